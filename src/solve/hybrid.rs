//! `hybrid`: the selected deductions, and a guess whenever they run out.
//!
//! It guesses the first candidate of the cell, or of the digit in a unit, that has the fewest. If
//! that leads to a contradiction, it takes the guess back, removes the candidate and deduces on.

use super::builtin::Profile;
use super::logic::{self, Deducer, Search, Techniques};
use super::{Meter, Solver, Status, Verdict};
use crate::Grid;
use crate::setting::{Entry, Parameter};

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "hybrid",
    about: "Deduces as `logic` does, and guesses when no deduction is left. One step is one guess; \
            with techniques past the default, a very long search between two guesses costs more.",
    parameters: &[Parameter {
        name: "techniques",
        default: "singles+locked",
        about: "As for `logic`, without those that assume one solution",
    }],
    build: |setting| {
        let techniques = logic::selection(setting, Some(NO_ASSUMING))?;
        Ok(PROFILE.solver(setting, move |puzzle, meter, _| search(puzzle, techniques, meter)))
    },
};

const NO_ASSUMING: &str = "leave it out, as this solver must work on any puzzle";

// A guess costs more on a larger board.
const PROFILE: Profile =
    Profile::deterministic("guesses", |shape| 400_000_000 / shape.cells() as u64);

fn search(puzzle: &Grid, techniques: Techniques, meter: &mut Meter<'_>) -> Verdict {
    let mut deducer = Deducer::new(puzzle, techniques);
    match deducer.settle_by_guessing(&mut Search::new(meter)) {
        Status::Solved => Verdict::Solved(deducer.grid().clone()),
        Status::Unsolvable => Verdict::Unsolvable,
        Status::Stuck | Status::Exhausted => Verdict::Exhausted,
    }
}
