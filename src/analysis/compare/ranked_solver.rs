//! One solver's figures in a comparison.

use super::paired::PairedRuns;
use crate::Estimate;
use crate::analysis::deduction;
use crate::solve::propagation::LEVELS;
use crate::stats::{self, Blocks, End, Run, Totals};

/// The share of runs that [`RankedSolver::to_99`] is for.
const NEARLY_ALL: f64 = 0.99;
/// The points of a run-length curve in each factor of ten.
const POINTS_A_DECADE: f64 = 10.0;

/// One solver in a [`Ranking`](crate::study::Ranking). Lengths are in the comparison's
/// [`Effort`](crate::study::Effort).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedSolver {
    /// The solver, with any parameters that the user set.
    pub solver: String,
    /// The best and worst places, from 1, that the ranking's pairs leave open to it.
    pub ranks: (usize, usize),
    /// The share of runs that finished.
    pub success_rate: Estimate,
    /// What it is ranked by: the geometric mean length, with each unfinished run charged ten times
    /// the longest run at its point.
    pub score: Estimate,
    /// The median length.
    pub median: Estimate,
    /// The mean over puzzles of the expected length to finish, starting again after each unfinished
    /// run. It is a lower bound if some puzzle was never finished.
    pub expected: Estimate,
    /// The length within which 99% of runs on such puzzles finish, restarting at [`Self::cutoff`].
    pub to_99: Estimate,
    /// The restart cutoff that did best on other puzzles; `None` if restarts did not help there, or
    /// there are no repeats to tell.
    pub cutoff: Option<f64>,
    /// What it deduces before it searches, if it has the parameter `propagate`.
    pub propagate: Option<String>,
    /// The share of runs that deduction alone finished. `None` without `propagate`, or where rows
    /// of format 1 do not say.
    pub deduced: Option<Estimate>,
    /// Lengths, each with the share of runs that finish within it. Only an overall ranking has
    /// them.
    pub(crate) curve: Vec<(f64, Estimate)>,
}

/// One of several settings of a solver.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// The solver and its parameters.
    pub solver: String,
    /// Whether it had its solver's best score on the tuning puzzles.
    pub is_chosen: bool,
    /// Its score on the tuning puzzles, which flatters the chosen setting.
    pub tuning_score: Estimate,
    /// Its score on the other puzzles.
    pub score: Estimate,
    /// The share of its runs on the other puzzles that finished.
    pub success_rate: Estimate,
    /// Whether any of its runs on the tuning puzzles did not.
    pub(crate) is_tuning_charged: bool,
}

/// One solver's score on some paired runs.
pub(super) struct Score {
    pub(super) solver: usize,
    /// The logarithms of its lengths.
    pub(super) logs: Totals,
    pub(super) success_rate: Estimate,
}

impl Score {
    pub(super) fn new(paired: PairedRuns<'_>, solver: usize) -> Self {
        let finished = paired.values(solver, |run| run.end() == End::Finished);
        let success_rate = stats::share(&finished, finished.values().len() / paired.repeats);
        Self { solver, logs: paired.logs(solver, &[]), success_rate }
    }

    pub(super) fn geometric_mean(&self) -> Estimate {
        self.logs.test().estimate.map(f64::exp)
    }
}

fn expected(runs: &Blocks<Run>, repeats: usize) -> Estimate {
    let blocks = || runs.iter().map(|block| block.chunks(repeats).map(stats::expected_length));
    let is_open = blocks().flatten().any(|puzzle| puzzle.end != End::Finished);
    let puzzles = runs.values().len() / repeats;
    let lengths = || Blocks::with_room(puzzles, blocks().map(|block| block.map(|it| it.length)));
    stats::mean_up_to(lengths, f64::INFINITY).open_above(is_open)
}

/// The length to 99% success and its cutoff.
fn to_99(paired: PairedRuns<'_>, solver: usize) -> (Estimate, Option<f64>) {
    let repeats = paired.repeats;
    let best = |tuning: PairedRuns<'_>| {
        stats::best_cutoff(tuning.runs(solver).values(), repeats, NEARLY_ALL)
    };
    let halves = paired.halves().filter(|_| repeats > 1);
    let (cutoff, paired) = halves.map_or((None, paired), |[tuning, test]| (best(tuning), test));
    let mut runs = paired.runs(solver);
    if let Some(cutoff) = cutoff {
        let chains = |puzzle| stats::restarted(puzzle, cutoff);
        runs = runs.iter().map(|block| block.chunks(repeats).flat_map(chains)).collect();
    }
    // No number of repeats says anything of a kind of puzzle that is too rare to have been drawn.
    (stats::quantile(&runs, NEARLY_ALL, paired.puzzles()), cutoff)
}

fn curve(runs: &Blocks<Run>, paired: PairedRuns<'_>) -> Vec<(f64, Estimate)> {
    let lengths = runs.values().iter().map(|run| run.length.max(paired.effort.least()));
    let ends = [lengths.clone().fold(f64::MAX, f64::min), lengths.fold(0.0, f64::max)];
    let [first, last] = ends.map(|length| (POINTS_A_DECADE * libm::log10(length)).ceil() as i32);
    let point = |index| {
        let length = libm::exp10(f64::from(index) / POINTS_A_DECADE);
        (length, stats::finished_by(runs, length, runs.values().len() / paired.repeats))
    };
    (first - 1..=last).map(point).collect()
}

fn deduced(paired: PairedRuns<'_>, solver: usize, setting: &str) -> Option<Estimate> {
    if setting == LEVELS[0] {
        return Some(Estimate::exact(0.0));
    }
    let runs = paired.values(solver, |run| deduction::is_deduced(run, Some(setting)));
    let share = || stats::share(&runs.map(|&run| run == Some(true)), paired.puzzles());
    runs.values().iter().all(Option::is_some).then(share)
}

impl RankedSolver {
    /// `score` is the solver's on the runs of `paired`. Its ranks are not yet known.
    pub(super) fn new(paired: PairedRuns<'_>, score: &Score, has_curve: bool) -> Self {
        let (to_99, cutoff) = to_99(paired, score.solver);
        let runs = paired.runs(score.solver);
        let name = paired.solvers[score.solver];
        let propagate = deduction::setting(paired.record, name, paired.points[0].point.shape);
        Self {
            solver: name.to_owned(),
            ranks: (0, 0),
            success_rate: score.success_rate,
            score: score.geometric_mean(),
            median: stats::quantile(&runs, 0.5, usize::MAX),
            expected: expected(&runs, paired.repeats),
            to_99,
            cutoff,
            propagate: propagate.map(str::to_owned),
            deduced: propagate.and_then(|setting| deduced(paired, score.solver, setting)),
            curve: if has_curve { curve(&runs, paired) } else { Vec::new() },
        }
    }
}
