//! `hybrid`: the selected deductions, and a guess whenever they run out.
//!
//! It guesses the first candidate of the cell, or of the digit in a unit, that has the fewest. If
//! that leads to a contradiction, it takes the guess back, removes the candidate and deduces on.

use super::logic::{self, Deducer, End, Search, Techniques};
use super::{Meter, Solver, Verdict};
use crate::setting::{Entry, InForce, Parameter};
use crate::{Grid, Rng, Shape};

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
        Ok(Box::new(Hybrid { label: setting.label(), techniques, in_force: setting.in_force() }))
    },
};

const NO_ASSUMING: &str = "leave it out, as this solver must work on any puzzle";

struct Hybrid {
    label: String,
    techniques: Techniques,
    in_force: InForce,
}

impl Solver for Hybrid {
    fn name(&self) -> &str {
        &self.label
    }

    fn steps(&self) -> &str {
        "guesses"
    }

    fn uses_chance(&self) -> bool {
        false
    }

    fn settings(&self, _: Shape) -> String {
        self.in_force.describe(&[])
    }

    // A guess costs more on a larger board.
    fn default_max_steps(&self, shape: Shape) -> u64 {
        400_000_000 / shape.cells() as u64
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, _: &mut Rng) -> Verdict {
        let mut deducer = Deducer::new(puzzle, self.techniques);
        let mut search = Search::new(meter);
        let mut guesses = Vec::new();
        loop {
            match deducer.settle(&mut search) {
                End::Solved => return Verdict::Solved(deducer.grid().clone()),
                End::Stuck if search.step() => guesses.push(deducer.guess()),
                End::Stuck | End::Exhausted => return Verdict::Exhausted,
                End::Contradiction => match guesses.pop() {
                    Some(guess) => deducer.refute(guess),
                    None => return Verdict::Unsolvable,
                },
            }
        }
    }
}
