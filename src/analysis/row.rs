//! The statistics of one solver at one point: a row of `summary.csv`.

use crate::Estimate;
use crate::solve::Status;
use crate::stats::{self, Blocks, End, Survival};
use crate::sweep::Point;
use crate::sweep::trials::Observation;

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
    /// capped mean: nothing bounds what the unfinished runs would have taken. Its upper end is
    /// infinite where the tail may be too heavy for the runs to bound the mean.
    pub mean_steps: Estimate,
    /// The share of puzzles with exactly one solution.
    pub unique_share: Estimate,
    pub(crate) blocks: u64,
    /// The puzzles whose uniqueness is not known.
    pub(crate) undecided: u64,
    /// At [`QUANTILES`].
    pub(crate) quantiles: [Estimate; 4],
    /// Which of a summary's runs it is from.
    pub(crate) origin: usize,
}

/// The quantiles beside the median, in percent.
const QUANTILES: [u8; 4] = [10, 25, 75, 90];

fn by_block<T>(runs: &[Observation], value: impl Fn(&Observation) -> T) -> Blocks<T> {
    runs.chunk_by(|a, b| a.block == b.block).map(|block| block.iter().map(&value)).collect()
}

impl Row {
    /// `runs` are in order of sample, and there is at least one.
    pub(crate) fn new(point: Point, solver: String, runs: &[Observation]) -> Self {
        let with = |status| runs.iter().filter(|run| run.status == status).count() as u64;
        let puzzle = |same: &[Observation]| same[0].unique;
        let blocks = runs.chunk_by(|a, b| a.block == b.block);
        let unique: Blocks<Option<bool>> =
            blocks.map(|block| block.chunk_by(|a, b| a.sample == b.sample).map(puzzle)).collect();
        let puzzles = unique.values().len();
        let success_rate = stats::share(&by_block(runs, |run| run.end() == End::Finished), puzzles);
        // Where a budget stopped the longest run, no run can be longer.
        let longest = runs.iter().max_by_key(|run| (run.steps, run.end() == End::Censored));
        let cap = longest.filter(|run| run.end() == End::Censored).map(|run| run.steps as f64);
        let mean = by_block(runs, |run| run.steps as f64).mean_up_to(cap.unwrap_or(f64::INFINITY));
        let lengths = by_block(runs, |run| stats::Run { length: run.steps as f64, end: run.end() });
        let survival = Survival::new(&lengths);

        // An undecided puzzle may be either, so each end of the interval takes it the worse way.
        let undecided = unique.values().iter().filter(|unique| unique.is_none()).count() as u64;
        let [least, most] = [false, true]
            .map(|guess| stats::share(&unique.map(|unique| unique.unwrap_or(guess)), puzzles));
        Self {
            point,
            solver,
            runs: runs.len() as u64,
            solved: with(Status::Solved),
            unsolvable: with(Status::Unsolvable),
            exhausted: with(Status::Exhausted),
            stuck: with(Status::Stuck),
            puzzles: puzzles as u64,
            success_rate,
            median_steps: survival.quantile(0.5),
            mean_steps: Estimate { is_lower_bound: success_rate.value < 1.0, ..mean },
            unique_share: Estimate { high: most.high, is_lower_bound: undecided > 0, ..least },
            blocks: lengths.count() as u64,
            undecided,
            quantiles: QUANTILES.map(|percent| survival.quantile(f64::from(percent) / 100.0)),
            origin: 0,
        }
    }

    pub(crate) fn unfinished(&self) -> u64 {
        self.exhausted + self.stuck
    }
}
