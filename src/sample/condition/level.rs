//! Names for ranges of the rating.

use crate::sample::Pattern;
use crate::sample::forecast::Forecast;
use crate::setting::{base_name, look_up};
use crate::{Result, Shape};

#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub(crate) name: &'static str,
    pub(crate) condition: &'static str,
    /// What a person needs to solve such a puzzle.
    pub(crate) about: &'static str,
    /// The usual clues on 9×9, less those at which 1 planted puzzle in 100 is unique.
    clues: isize,
}

const fn level(
    name: &'static str,
    condition: &'static str,
    clues: isize,
    about: &'static str,
) -> Level {
    Level { name, condition, about, clues }
}

/// Their ranges hold every rating once.
pub(crate) const LEVELS: [Level; 5] = [
    level("easy", "rating=..1.5", 5, "Hidden singles suffice."),
    level(
        "medium",
        "rating=1.6..2.5",
        1,
        "It takes naked singles, or a pair or triple that leaves a single.",
    ),
    level(
        "hard",
        "rating=2.6..6.4",
        -1,
        "It takes pencil marks: locked candidates, subsets, fish or wings.",
    ),
    level("expert", "rating=6.5..8.9", -3, "It takes chains."),
    level("extreme", "rating=9..", -7, "It takes long dynamic chains, or more."),
];

impl Level {
    /// The ensemble of a request that names a level and no other.
    pub(crate) const ENSEMBLE: &str = "unique";

    pub(crate) fn named(name: &str) -> Result<Self> {
        look_up("level", &name.trim().to_lowercase(), LEVELS.iter().map(|it| (it.name, *it)))
    }

    /// The clue count of a request that names none. Other ensembles than the default have none.
    pub(crate) fn clues(self, ensemble: &str, shape: Shape, pattern: Pattern) -> Option<usize> {
        (base_name(ensemble) == Self::ENSEMBLE).then(|| {
            let change = self.clues * shape.side() as isize / 9;
            let clues = Forecast::of(shape).start.saturating_add_signed(change);
            pattern.nearest(shape, clues.clamp(shape.fewest_clues(), shape.cells() - 1))[1]
        })
    }
}
