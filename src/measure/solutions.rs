//! `solutions`.

use super::builtin::{EFFORT, NO_SOLUTION, OrReason, Work, budgeted};
use super::{Measure, Reading};
use crate::Grid;
use crate::setting::{Entry, Parameter};
use crate::solve::{auto, exact};

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "solutions",
    about: "The number of solutions, or a lower bound if it reaches the limit.",
    parameters: &[
        Parameter { name: "limit", default: "1000000", about: "Counting stops at this many." },
        EFFORT,
    ],
    build: |setting| {
        let limit = setting.number("limit", 1..=MAX_LIMIT)?;
        budgeted(setting, "Solutions", move |puzzle, work, _| count(puzzle, limit, work))
    },
};

/// Every count up to this is exact as an `f64`.
pub(super) const MAX_LIMIT: u64 = 1_000_000_000_000_000;

/// Counts to ever higher limits, so that a budget that ends on the way still leaves a bound,
/// which is never 0.
pub(super) fn count(puzzle: &Grid, limit: u64, work: &mut Work) -> OrReason<Reading> {
    let lower = |&stage: &u64| (stage > 2).then_some((stage / 32).max(2));
    let stages = Vec::from_iter(std::iter::successors(Some(limit), lower));
    let guide = match auto::guides_counts(puzzle.shape()).then(|| work.any_solution(puzzle)) {
        Some(Err(NO_SOLUTION)) => return Ok(Reading::Value(0.0)),
        guide => guide.transpose()?,
    };
    let mut reached = u64::from(guide.is_some());
    for stage in stages.into_iter().rev() {
        match work.search(|meter| exact::count_near(puzzle, guide.as_ref(), stage, meter)) {
            Ok(found) if found < stage => return Ok(Reading::Value(found as f64)),
            Ok(found) => reached = found,
            Err(reason) if reached == 0 => return Err(reason),
            Err(_) => break,
        }
    }
    Ok(Reading::AtLeast(reached as f64))
}
