//! The statistics of one solver at one point: a row of `summary.csv`.

use super::trials::Observation;
use crate::solve::Status;
use crate::stats::{self, End, Survival};
use crate::{Estimate, Shape};

/// One kind of puzzle in a study.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Point {
    /// The board.
    pub shape: Shape,
    /// The ensemble, or `input` for a user's own puzzles.
    pub ensemble: String,
    /// The sampler, with any parameters that the user set.
    pub sampler: String,
    /// The clue pattern.
    pub pattern: String,
    /// The number of clues.
    pub clues: usize,
}

impl Point {
    pub(super) fn new(shape: Shape, names: [&str; 3], clues: usize) -> Self {
        let [ensemble, sampler, pattern] = names.map(str::to_owned);
        Self { shape, ensemble, sampler, pattern, clues }
    }
}

/// One solver's statistics at one point. Intervals treat only blocks as independent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The kind of puzzle.
    pub point: Point,
    /// The solver, with any parameters that the user set.
    pub solver: String,
    /// The number of runs: puzzles times repeats.
    pub runs: u64,
    /// The runs that found a solution.
    pub solved: u64,
    /// The runs that proved that there is none.
    pub unsolvable: u64,
    /// The runs that their budget censored.
    pub exhausted: u64,
    /// The runs that failed with budget to spare.
    pub stuck: u64,
    /// The number of puzzles.
    pub puzzles: u64,
    /// The share of runs that finished: solved or unsolvable.
    pub success_rate: Estimate,
    /// The Kaplan-Meier median of the steps to finish.
    pub median_steps: Estimate,
    /// The mean steps, with an unfinished run counted where it ended. The interval is for this
    /// capped mean: nothing bounds what the unfinished runs would have taken.
    pub mean_steps: Estimate,
    /// The share of puzzles with exactly one solution.
    pub unique_share: Estimate,
    pub(super) blocks: u64,
    /// The puzzles whose uniqueness is not known.
    pub(super) undecided: u64,
    /// At [`QUANTILES`].
    pub(super) quantiles: [Estimate; 4],
    /// Which of a summary's runs it is from.
    pub(super) origin: usize,
}

/// The quantiles beside the median, in percent.
pub(super) const QUANTILES: [u8; 4] = [10, 25, 75, 90];

fn end(status: Status) -> End {
    match status {
        Status::Solved | Status::Unsolvable => End::Finished,
        Status::Exhausted => End::Censored,
        Status::Stuck => End::Failed,
    }
}

fn by_block<T>(runs: &[Observation], value: impl Fn(&Observation) -> T) -> Vec<Vec<T>> {
    runs.chunk_by(|a, b| a.block == b.block)
        .map(|block| block.iter().map(&value).collect())
        .collect()
}

impl Row {
    /// `runs` are in order of sample, and there is at least one.
    pub(super) fn new(point: Point, solver: String, runs: &[Observation]) -> Self {
        let with = |status| runs.iter().filter(|run| run.status == status).count() as u64;
        let puzzles: Vec<Observation> =
            runs.chunk_by(|a, b| a.sample == b.sample).map(|same| same[0]).collect();
        let lengths =
            by_block(runs, |run| stats::Run { length: run.steps as f64, end: end(run.status) });
        let survival = Survival::new(&lengths);
        let success_rate =
            stats::share(&by_block(runs, |run| end(run.status) == End::Finished), puzzles.len());
        let mean = stats::mean(&by_block(runs, |run| run.steps as f64));

        // An undecided puzzle may be either, so each end of the interval takes it the worse way.
        let undecided = puzzles.iter().filter(|puzzle| puzzle.unique.is_none()).count() as u64;
        let [least, most] = [false, true].map(|guess| {
            stats::share(
                &by_block(&puzzles, |puzzle| puzzle.unique.unwrap_or(guess)),
                puzzles.len(),
            )
        });
        Self {
            point,
            solver,
            runs: runs.len() as u64,
            solved: with(Status::Solved),
            unsolvable: with(Status::Unsolvable),
            exhausted: with(Status::Exhausted),
            stuck: with(Status::Stuck),
            puzzles: puzzles.len() as u64,
            success_rate,
            median_steps: survival.quantile(0.5),
            mean_steps: Estimate { is_lower_bound: success_rate.value < 1.0, ..mean },
            unique_share: Estimate { high: most.high, is_lower_bound: undecided > 0, ..least },
            blocks: lengths.len() as u64,
            undecided,
            quantiles: QUANTILES.map(|percent| survival.quantile(f64::from(percent) / 100.0)),
            origin: 0,
        }
    }

    pub(super) fn unfinished(&self) -> u64 {
        self.exhausted + self.stuck
    }

    /// Its cells in `summary.csv`, each with its column's name.
    pub(super) fn columns(&self) -> Vec<(String, String)> {
        let Point { shape, ensemble, sampler, pattern, clues } = &self.point;
        let plain = [
            ("size", shape.side().to_string()),
            ("box", shape.box_label()),
            ("ensemble", ensemble.clone()),
            ("sampler", sampler.clone()),
            ("pattern", pattern.clone()),
            ("clues", clues.to_string()),
            ("solver", self.solver.clone()),
            ("runs", self.runs.to_string()),
            ("solved", self.solved.to_string()),
            ("unsolvable", self.unsolvable.to_string()),
            ("exhausted", self.exhausted.to_string()),
            ("stuck", self.stuck.to_string()),
            ("puzzles", self.puzzles.to_string()),
            ("blocks", self.blocks.to_string()),
        ];
        let mut columns: Vec<(String, String)> =
            plain.map(|(name, cell)| (name.to_owned(), cell)).into();
        let mut add = |stem: &str, unit: &str, estimate: Estimate, may_be_bound: bool| {
            // Eight figures hide the last-bit differences between platforms.
            let text = |number: f64| format!("{number:.7e}").parse().unwrap_or(number).to_string();
            let exact = |number: f64| {
                if (2.0 * number).fract() == 0.0 { number.to_string() } else { text(number) }
            };
            columns.push((format!("{stem}_{unit}"), exact(estimate.value)));
            columns.push((format!("{stem}_low"), exact(estimate.low)));
            columns.push((format!("{stem}_high"), exact(estimate.high)));
            if may_be_bound {
                columns
                    .push((format!("{stem}_is_lower_bound"), estimate.is_lower_bound.to_string()));
            }
        };
        add("success", "rate", self.success_rate, false);
        add("median", "steps", self.median_steps, true);
        add("mean", "steps", self.mean_steps, true);
        for (percent, estimate) in QUANTILES.iter().zip(self.quantiles) {
            add(&format!("q{percent}"), "steps", estimate, true);
        }
        add("unique", "share", self.unique_share, false);
        columns.push(("unique_undecided".to_owned(), self.undecided.to_string()));
        columns
    }
}
