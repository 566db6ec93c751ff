//! `branchings`: the effort of a plain search, whichever way round the puzzle is put.

use super::builtin::{EFFORT, budgeted};
use super::{Measure, Reading};
use crate::board::scramble;
use crate::setting::{Entry, Parameter};
use crate::solve::{Meter, exact};
use crate::stats::Measured;
use crate::{Grid, Rng};

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "branchings",
    about: "The effort of a plain search on a unique puzzle: one plus the branchings in its whole \
            tree, as a geometric mean over random orientations. It is 1 exactly if singles solve it.",
    parameters: &[
        Parameter {
            name: "orientations",
            default: "100",
            about: "The random equivalent puzzles that are searched.",
        },
        EFFORT,
    ],
    build: |setting| {
        let orientations = setting.number("orientations", 2..=100_000)?;
        budgeted(setting, "1 + branchings of a plain search", move |puzzle, work, rng| {
            work.only_solution(puzzle)?;
            let each = work.walk_left / orientations;
            work.walk(|meter| Some(read(puzzle, orientations, each, meter, rng)))
        })
    },
};

/// `each` is the budget of one orientation.
fn read(puzzle: &Grid, orientations: u64, each: u64, meter: &mut Meter, rng: &mut Rng) -> Reading {
    let (mut logs, mut is_cut) = (Vec::new(), false);
    for _ in 0..orientations {
        let found = meter.within(each, |meter| exact::branchings(&scramble(puzzle, rng), meter));
        // What singles fill does not depend on the orientation.
        if found == Ok(0) {
            return Reading::Value(1.0);
        }
        is_cut |= found.is_err();
        logs.push(libm::log1p(found.unwrap_or_else(|so_far| so_far) as f64));
    }
    let value = libm::exp(logs.iter().sum::<f64>() / orientations as f64);
    if is_cut {
        return Reading::AtLeast(value);
    }
    // Orientations that all agree are taken to have missed one that differs by a branching.
    let least = 1.0 / orientations as f64;
    Reading::Estimate {
        value,
        standard_error: least.max(value * Measured::mean(&logs).standard_error),
    }
}
