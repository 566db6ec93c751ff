//! What may spoil a comparison, each as a sentence.

use itertools::Itertools;

use super::paired::PointRuns;
use super::ranking::ALL_PAIRS;
use super::{Effort, Ranking};
use crate::analysis::numbers::{percent, whole};
use crate::setting::base_name;
use crate::sweep::Record;
use crate::sweep::observations::{Observation, Subset};

/// A run is held up if it takes this many times what its steps explain, and this many seconds more.
const HELD_UP: (f64, f64) = (3.0, 1e-3);
/// The share of a solver's time that may be lost so without a caution.
const TOLERATED: f64 = 0.1;
/// A run whose processor time is under this share of its wall-clock time has mostly waited.
const WORKING: f64 = 0.2;

/// The seconds that `runs` of one solver at one point lost to hold-ups, as when another program has
/// the core. A typical run's time stands for setting up, so this errs low.
fn lost_seconds(runs: &Subset<'_>) -> f64 {
    let median = |of: fn(Observation) -> f64| {
        let mut values = runs.iter().map(of).collect_vec();
        *values.select_nth_unstable_by(runs.len() / 2, f64::total_cmp).1
    };
    let typical = median(|run| run.seconds);
    let pace = median(|run| run.seconds / run.steps.max(1) as f64);
    let lost = |run: Observation| {
        let due = typical + pace * run.steps as f64;
        if run.seconds > HELD_UP.0 * due + HELD_UP.1 { run.seconds - due } else { 0.0 }
    };
    runs.iter().map(lost).sum()
}

/// What may spoil times.
pub(crate) fn of_clock(
    effort: Effort,
    record: &Record,
    solvers: &[&str],
    points: &[PointRuns<'_>],
) -> Vec<String> {
    let mut cautions = match effort {
        Effort::CpuSeconds => Vec::from_iter(of_processor_time(record, solvers, points)),
        Effort::Seconds => of_wall_clock(record, solvers, points),
        Effort::Steps => return Vec::new(),
    };
    let mut joined = solvers.iter().filter_map(|name| Some(record.solvers.get(*name)?.joined));
    if !joined.all_equal() {
        let caution = "Some solvers joined the run later, so a change in the machine's speed would \
                       look like a difference between them. Sweep them together into a new folder.";
        cautions.push(caution.to_owned());
    }
    cautions
}

/// Work that a user's solver hands to a server or a graphics card is in no processor time of ours.
fn of_processor_time(
    record: &Record,
    solvers: &[&str],
    points: &[PointRuns<'_>],
) -> Option<String> {
    let mostly_waits = |solver: usize| {
        let runs = || points.iter().flat_map(|at| at.runs[solver].iter());
        2 * runs().filter(|run| run.cpu_seconds < WORKING * run.seconds).count() > runs().count()
    };
    let (_, name) =
        (0..).zip(solvers).find(|&(at, name)| !record.is_built_in(name) && mostly_waits(at))?;
    Some(format!(
        "{name} spent most of its time waiting, which processor time leaves out. A busy machine \
         does that too. But if something else works for it meanwhile, compare with --by seconds."
    ))
}

fn of_wall_clock(record: &Record, solvers: &[&str], points: &[PointRuns<'_>]) -> Vec<String> {
    let mut cautions = Vec::new();
    if record.threads > 1 {
        cautions.push(format!(
            "These wall-clock times were taken on {} threads at once, which compete for the \
             machine. Processor time, the default for a new sweep, leaves that out.",
            record.threads
        ));
    }
    let lost = |solver: usize| {
        let runs = || points.iter().map(|at| &at.runs[solver]);
        let total: f64 = runs().flat_map(Subset::iter).map(|run| run.seconds).sum();
        (solvers[solver], runs().map(lost_seconds).sum::<f64>() / total)
    };
    // A program's steps, if it has any, do not explain its starting or its faults.
    let counted = (0..solvers.len()).filter(|&solver| !record.is_program(solvers[solver]));
    let disturbed = counted.map(lost).filter(|(_, share)| *share > TOLERATED);
    if let Some((solver, share)) = disturbed.max_by(|a, b| a.1.total_cmp(&b.1)) {
        cautions.push(format!(
            "The machine may have been busy: {} of the time of {solver} is not explained by its \
             steps. That spoils expected and 99% times most.",
            percent(share)
        ));
    }
    cautions
}

/// What may spoil the rest. `left_out` trials are on puzzles that some solver lacks.
pub(crate) fn of_design(
    rankings: &[Ranking],
    effort: Effort,
    solvers: &[&str],
    left_out: usize,
    tunes: bool,
) -> Vec<String> {
    let kinds = solvers.iter().map(|name| base_name(name)).unique().count();
    let overall = || rankings.chunk_by(|a, b| a.points[0].is_akin(&b.points[0])).map(|all| &all[0]);
    let is_charged = |ranking: &Ranking| {
        ranking.standings.iter().any(|it| it.success_rate.value < 1.0)
            || ranking.tuning.iter().any(|it| it.is_tuning_charged || it.success_rate.value < 1.0)
    };
    let mut cautions = Vec::new();
    if effort == Effort::Steps && kinds > 1 {
        cautions.push("A step differs by solver, so steps do not say which is faster. Compare by time for that.".into());
    }
    if left_out > 0 {
        let count = whole(left_out as f64);
        cautions
            .push(format!("Trials left out, on puzzles that not every solver has run: {count}."));
    }
    if tunes && kinds < solvers.len() && overall().any(|ranking| ranking.tuning.is_empty()) {
        cautions.push("There are too few blocks to keep some for tuning, so every setting is ranked; raise --samples.".into());
    }
    if overall().any(|ranking| ranking.standings.len() > ALL_PAIRS) {
        cautions.push(format!("Only the best {ALL_PAIRS} solvers are tested against one another; the rest are tested against the first."));
    }
    if overall().any(is_charged) {
        let caution = "Some runs did not finish (†). Each is charged ten times the longest run at its clue count, \
                       where a program's fault counts as its whole budget, \
                       so those scores and their ratios depend on the budgets, and are no measure of speed.";
        cautions.push(caution.into());
    }
    cautions
}
