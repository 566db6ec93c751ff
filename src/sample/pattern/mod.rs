//! Clue patterns. Each means uniform over the sets of cells that it admits.

mod balanced;
mod mask;
mod orbits;

use itertools::Itertools;

use self::balanced::Balanced;
use self::mask::Mask;
pub(crate) use self::mask::{names_file, spelt_out};
use self::orbits::{DIAGONAL, HALF_TURN, Image, MIRROR, QUARTER_TURN};
pub(crate) use self::orbits::{Orbits, ln_choose};
use super::{Guarantee, Subject};
use crate::setting::{base_name, look_up};
use crate::solve::Stop;
use crate::{Error, Grid, Result, Rng, Shape};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pattern {
    #[default]
    Uniform,
    Balanced,
    Digits,
    HalfTurn,
    Mirror,
    Diagonal,
    QuarterTurn,
    Dihedral,
    Mask(Mask),
}

const MASK: &str = "mask";

/// Every pattern, with its name and what it admits.
pub(crate) const PATTERNS: [(Pattern, &str, &str); 9] = [
    (Pattern::Uniform, "uniform", "Any cells."),
    (
        Pattern::Balanced,
        "balanced",
        "The clues of any two rows, columns, boxes or other units differ in number by at most 1. Exact up to 6×6 (classic and latin) or 5×5, asymptotic beyond.",
    ),
    (Pattern::Digits, "digits", "The clues of any two digits differ in number by at most 1."),
    (
        Pattern::HalfTurn,
        "half-turn",
        "The cells look the same upside down. Even sides need an even clue count.",
    ),
    (
        Pattern::Mirror,
        "mirror",
        "The cells look the same with left and right swapped. Even sides need an even clue count.",
    ),
    (Pattern::Diagonal, "diagonal", "The cells look the same with rows and columns swapped."),
    (
        Pattern::QuarterTurn,
        "quarter-turn",
        "The cells look the same after a quarter turn. The clue count is a multiple of 4, or on odd sides 1 more.",
    ),
    (
        Pattern::Dihedral,
        "dihedral",
        "The cells have the full symmetry of the square: every turn and reflection. Clue counts are as for quarter-turn.",
    ),
    (
        Pattern::Mask(Mask { label: MASK }),
        MASK,
        "mask:file=FILE takes exactly the cells that FILE marks with x, or in which its one puzzle has clues.",
    ),
];

impl Pattern {
    pub(crate) fn named(label: &str) -> Result<Self> {
        if base_name(label) == MASK {
            return Mask::named(label).map(Self::Mask);
        }
        look_up("pattern", label.trim(), PATTERNS.iter().map(|&(pattern, name, _)| (name, pattern)))
    }

    /// The label from which [`Self::named`] makes it again, on any machine.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Mask(mask) => mask.label,
            _ => PATTERNS.iter().find(|listed| listed.0 == self).expect("all are listed").1,
        }
    }

    /// The clue count, if it has only one.
    pub(crate) fn clues(self) -> Option<usize> {
        if let Self::Mask(mask) = self { Some(mask.cells().len()) } else { None }
    }

    /// The symmetries from which all that it has follow.
    fn images(self) -> &'static [Image] {
        match self {
            Self::HalfTurn => &[HALF_TURN],
            Self::Mirror => &[MIRROR],
            Self::Diagonal => &[DIAGONAL],
            Self::QuarterTurn => &[QUARTER_TURN],
            Self::Dihedral => &[QUARTER_TURN, MIRROR],
            _ => &[],
        }
    }

    /// The groups of cells that become clues or blanks together. A mask has none, since it is fixed.
    pub(super) fn orbits(self, shape: Shape) -> Orbits {
        match self {
            Self::Mask(_) => Orbits::default(),
            _ => Orbits::new(shape, self.images()),
        }
    }

    /// For `balanced` and `digits`: the groups of cells of `grid` that must have as many clues as
    /// each other, to within one.
    pub(super) fn even_groups(self, grid: &Grid) -> Vec<Vec<usize>> {
        let with =
            |digit| grid.filled().filter(|clue| clue.1 == digit).map(|clue| clue.0).collect();
        match self {
            Self::Balanced => grid.shape().units(),
            Self::Digits => (1..=grid.shape().side() as u8).map(with).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether these clues of `grid` are spread evenly over any [`Self::even_groups`].
    pub(super) fn is_even(self, grid: &Grid, is_clue: impl Fn(usize) -> bool) -> bool {
        let groups = self.even_groups(grid);
        let counts = groups.iter().map(|cells| cells.iter().filter(|&&at| is_clue(at)).count());
        counts.clone().max() <= counts.min().map(|fewest| fewest + 1)
    }

    /// Refuses a mask for another board.
    pub(crate) fn check_board(self, shape: Shape) -> Result<()> {
        let Self::Mask(mask) = self else { return Ok(()) };
        let fits = |side: &usize| {
            mask.figures() == mask::figures(*side) && mask.cells().last() < Some(&(side * side))
        };
        Error::unless(fits(&shape.side()), || match (2..=100).find(fits) {
            Some(side) => {
                format!("the mask is {side}×{side}, and the board is {shape}; set --size")
            }
            None => "the mask's cells make no square".to_owned(),
        })
    }

    /// Refuses a mask that leaves two lines empty which any solution could exchange.
    pub(super) fn check_unique(self, shape: Shape) -> Result<()> {
        let Self::Mask(mask) = self else { return Ok(()) };
        let (side, cells) = (shape.side(), mask.cells());
        let kinds = [("rows", side, shape.box_rows()), ("columns", 1, shape.box_columns())];
        for (lines, stride, together) in
            kinds.into_iter().filter(|_| shape.is_classic() || shape.is_latin())
        {
            let together = if shape.is_latin() { side } else { together };
            let empty = (0..side).filter(|&line| cells.iter().all(|at| at / stride % side != line));
            if let Some((a, b)) = empty.tuple_windows().find(|(a, b)| a / together == b / together)
            {
                return Err(Error::input(format!(
                    "no puzzle with this mask has one solution: its {lines} {} and {} are empty, and \
                     could be exchanged",
                    a + 1,
                    b + 1
                )));
            }
        }
        Ok(())
    }

    /// The clue counts nearest to `clues` that some admitted set has, at or below it and at or above.
    pub(crate) fn nearest(self, shape: Shape, clues: usize) -> [usize; 2] {
        match self.clues() {
            Some(only) => [only; 2],
            None if self.images().is_empty() => [clues; 2],
            None => {
                let orbits = self.orbits(shape);
                let fewer = (0..=clues).rfind(|&count| orbits.make(count));
                let more = (clues..=shape.cells()).find(|&count| orbits.make(count));
                [fewer, more].map(|count| count.expect("no cells and all cells are symmetric"))
            }
        }
    }

    /// Refuses a clue count that no admitted set has.
    pub(super) fn check(self, shape: Shape, clues: usize) -> Result<()> {
        self.check_board(shape)?;
        let [fewer, more] = self.nearest(shape, clues);
        Error::unless(fewer == clues, || match self {
            Self::Mask(_) => format!("the mask has {more} cells, not {clues}; leave the count out"),
            _ => format!(
                "no set of {clues} cells of a {shape} board has the `{}` pattern; the nearest are \
                 {fewer} and {more}, and a range takes a step of {}",
                self.name(),
                if self.images().len() == 1 && self != Self::QuarterTurn { 2 } else { 4 }
            ),
        })
    }

    pub(super) fn guarantee(self, shape: Shape) -> Guarantee {
        let is_exact = self != Self::Balanced || balanced::is_exact(shape);
        if is_exact { Guarantee::Exact } else { Guarantee::Asymptotic }
    }

    /// Refuses a board and a clue count at which its chain is too slow to trust.
    pub(super) fn check_mixing(self, shape: Shape, clues: usize) -> Result<()> {
        if self == Self::Balanced { Balanced::new(shape, clues).check_mixing() } else { Ok(()) }
    }

    /// Roughly what a set of cells takes on one core.
    pub(super) fn seconds(self, shape: Shape, clues: usize) -> f64 {
        match self {
            Self::Balanced => Balanced::new(shape, clues).seconds(),
            _ => shape.cells() as f64 * 5e-9,
        }
    }

    /// The Markov chain that serves it on large boards, if it needs one.
    pub(super) fn chain(self, shape: Shape, clues: usize) -> Option<Subject> {
        (self == Self::Balanced).then(|| Balanced::new(shape, clues).subject())
    }

    /// A stream of sets of `clues` cells. The count must have passed [`Self::check`].
    pub(super) fn start(self, shape: Shape, clues: usize) -> Masks {
        match self {
            Self::Uniform if clues == shape.cells() => Box::new(|grid, _, _| Ok(grid.clone())),
            Self::Uniform => {
                let mut cells = Vec::from_iter(0..shape.cells());
                Box::new(move |grid, rng, _| Ok(grid.keeping(rng.choose(&mut cells, clues))))
            }
            Self::Balanced => {
                let mut sets = Balanced::new(shape, clues).sets();
                Box::new(move |grid, rng, stop| Ok(grid.keeping(&sets(rng, stop)?)))
            }
            Self::Digits => Box::new(move |grid, rng, _| Ok(even_digits(grid, clues, rng))),
            Self::Mask(mask) => {
                let cells = mask.cells();
                Box::new(move |grid, _, _| Ok(grid.keeping(&cells)))
            }
            _ => {
                let mut sets = self.orbits(shape).sets(clues);
                Box::new(move |grid, rng, _| Ok(grid.keeping(&sets(rng))))
            }
        }
    }
}

/// Shows each grid that it is given through the next set of cells.
pub(super) type Masks = Box<dyn FnMut(&Grid, &mut Rng, Stop<'_>) -> Result<Grid>>;

/// Every grid has as many such sets as any other, so the grid stays uniform.
fn even_digits(grid: &Grid, clues: usize, rng: &mut Rng) -> Grid {
    let side = grid.shape().side();
    let mut cells: Vec<usize> = (0..side * side).collect();
    cells.sort_by_key(|&cell| grid.cells()[cell]);
    let mut by_digit: Vec<&mut [usize]> = cells.chunks_exact_mut(side).collect();
    rng.shuffle(&mut by_digit);
    let mut kept = Vec::with_capacity(clues);
    for (rank, cells) in by_digit.into_iter().enumerate() {
        kept.extend(rng.choose(cells, clues / side + usize::from(rank < clues % side)));
    }
    grid.keeping(&kept)
}
