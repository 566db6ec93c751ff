//! `clues`.

use super::{Measure, Reading};
use crate::setting::Entry;
use crate::solve::Meter;
use crate::{Grid, Rng};

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "clues",
    about: "The filled cells.",
    parameters: &[],
    build: |_| Ok(Box::new(Clues)),
};

struct Clues;

impl Measure for Clues {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn axis(&self) -> &str {
        "Clues"
    }

    fn measure(&self, puzzle: &Grid, _: &mut Meter<'_>, _: &mut Rng) -> Reading {
        Reading::Value(puzzle.clues() as f64)
    }
}
