//! The lengths that a program's unfinished runs count with.
//!
//! A crash or a hang costs a program almost no processor time, and it may have printed no steps.
//! Taken as they are, such runs would look short, and the program better than one that kept trying.

use std::time::Duration;

use crate::solve::{Budget, Program, Status};
use crate::stats::End;
use crate::sweep::StudyManifest;
use crate::sweep::observations::{Observation, Observations};
use crate::sweep::trials::Trials;

/// Whether the runs of one solver at one point have steps, once [`lengthen`] has seen them.
pub(super) fn have_steps(runs: &Observations) -> bool {
    runs.iter().any(|run| run.has_steps)
}

/// Gives each unfinished run with no true count the most steps of any run. If a finished run has
/// none, or no search was counted at all, none has steps.
fn lengthen_steps(runs: &mut Observations) {
    if runs.iter().all(|run| run.has_steps && run.end() == End::Finished) {
        return;
    }
    let is_finished = |run: &Observation| run.end() == End::Finished;
    // The 0 steps of a run that deduction finished do not show that a program counts any.
    let is_counted = runs.iter().any(|run| run.has_steps && run.is_deduced != Some(true))
        && runs.iter().all(|run| run.has_steps || !is_finished(&run));
    let most = runs.iter().map(|run| run.steps).max().unwrap_or(0);
    let lengthened = |mut run: Observation| {
        // The last count of a run that was killed may be an old one.
        if !run.has_steps || run.status.is_fault() || run.status == Status::Exhausted {
            run.steps = most;
        }
        run.has_steps &= is_counted;
        run
    };
    *runs = runs.iter().map(lengthened).collect();
}

/// A run that was stopped counts with its wall-clock time if that is more, and a fault as if it had
/// lasted until the time limit.
fn lengthen_times(runs: &mut Observations, limit: f64) {
    let lengthened = |mut run: Observation| {
        if run.status.is_fault() {
            run.seconds = run.seconds.max(limit);
        }
        if run.status.is_fault() || run.status == Status::Exhausted {
            run.cpu_seconds = run.cpu_seconds.max(run.seconds);
        }
        run
    };
    *runs = runs.iter().map(lengthened).collect();
}

/// Changes the lengths in `trials`, and so must follow any check of them against the spec.
pub(super) fn lengthen(trials: &mut Trials, manifest: &StudyManifest) {
    let timeout = manifest.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let limit = Program::time_limit(Budget { timeout, ..Budget::default() }).as_secs_f64();
    for ((_, solver), runs) in trials {
        let is_program = manifest.record.is_program(solver);
        if is_program || runs.iter().any(|run| !run.has_steps) {
            lengthen_steps(runs);
        }
        if is_program {
            lengthen_times(runs, limit);
        }
    }
}
