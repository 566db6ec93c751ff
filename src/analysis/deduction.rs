//! What a solver deduces before it searches.

use crate::Shape;
use crate::solve::Status;
use crate::solve::propagation::{LEVELS, NAME};
use crate::sweep::Record;
use crate::sweep::observations::Observation;

/// The solver's `propagate` on this board, if it has one. What a program deduces by itself is unknown.
pub(crate) fn setting<'a>(record: &'a Record, solver: &str, shape: Shape) -> Option<&'a str> {
    record.setting(solver, shape, NAME)
}

/// Whether deduction alone finished a run of a solver with this `setting`, if that is known.
pub(crate) fn is_deduced(run: &Observation, setting: Option<&str>) -> Option<bool> {
    // Clues that clash never reach the solver. In format 1 they look like a deduction.
    let is_clash = run.status == Status::Unsolvable && !run.cpu_seconds.is_nan();
    run.is_deduced.or_else(|| (setting? == LEVELS[0] || is_clash).then_some(false))
}
