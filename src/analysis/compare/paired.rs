//! The runs that a comparison rests on, paired by puzzle.

use super::Effort;
use crate::solve::Budget;
use crate::stats::{Blocks, End, PENALTY, Run, Totals};
use crate::sweep::observations::{Observation, Observations, Runs, Subset};
use crate::sweep::trials::Trials;
use crate::sweep::{Point, Record};

/// The parts into which a run is cut, whose differences show the noise of its timing.
const PERIODS: u64 = 10;

/// The runs at one point, on the puzzles that have every repeat of every solver.
pub(crate) struct PointRuns<'a> {
    pub(crate) point: Point,
    /// By solver, in order of sample and repeat.
    pub(crate) runs: Vec<Subset<'a>>,
    /// By solver: the shortest of its runs that a budget stopped.
    limits: Vec<f64>,
    /// What an unfinished run is charged.
    charge: f64,
    last_sample: u32,
}

impl<'a> PointRuns<'a> {
    /// `None` if there are no such puzzles.
    pub(crate) fn new(
        point: &Point,
        solvers: &[&str],
        trials: &'a Trials,
        record: &Record,
        repeats: usize,
        effort: Effort,
    ) -> Option<Self> {
        let group = |solver: &&str| trials.get(&(point.clone(), (*solver).to_owned()));
        let groups: Vec<&Observations> = solvers.iter().map(group).collect::<Option<_>>()?;
        let whole = |runs: &'a Observations| {
            let whole = runs.iter().puzzles().filter(|runs| runs.len() == repeats);
            whole.map(|runs| (runs.first().sample, runs.first().block))
        };
        let mut shared = Vec::with_capacity(groups.first()?.len());
        shared.extend(whole(groups[0]));
        for runs in &groups[1..] {
            let mut others = whole(runs).peekable();
            shared.retain(|puzzle| {
                while others.next_if(|other| other < puzzle).is_some() {}
                others.peek() == Some(puzzle)
            });
        }
        let is_shared = |run: Observation| shared.binary_search(&(run.sample, run.block)).is_ok();
        let paired = |runs: &'a Observations| {
            let is_whole = runs.len() == shared.len() * repeats;
            runs.only(|run| is_whole || is_shared(run))
        };
        let runs = Vec::from_iter(groups.into_iter().map(paired));
        let limit = |runs: &Subset<'_>| {
            let stopped = runs.iter().filter(|run| run.end() == End::Censored);
            stopped.map(|run| effort.of(&run)).fold(f64::INFINITY, f64::min)
        };
        let lengths = runs.iter().flat_map(Subset::iter).map(|run| effort.of(&run));
        // A program that broke off pays as if it had used its steps. A fault's time is already its limit.
        let budgets = solvers.iter().zip(&runs).filter_map(|(solver, runs)| {
            let is_cut = |run: Observation| run.status.is_fault() || !run.has_steps;
            let budget =
                record.budget(solver, point.shape).filter(|&steps| steps < Budget::UNLIMITED)?;
            (effort == Effort::Steps && runs.iter().any(is_cut)).then_some(budget as f64)
        });
        let charge = PENALTY * lengths.chain(budgets).fold(effort.least(), f64::max);
        let limits = runs.iter().map(limit).collect();
        let &(last_sample, _) = shared.last()?;
        Some(Self { point: point.clone(), runs, limits, charge, last_sample })
    }

    /// A sweep runs the samples of a point in order, so this says when one was timed.
    fn period(&self, sample: u32) -> usize {
        (u64::from(sample) * PERIODS / (u64::from(self.last_sample) + 1)) as usize
    }
}

/// Blocks alternate between two halves, and keep theirs when a run is extended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Half {
    /// Where settings and cutoffs are chosen.
    Tuning,
    /// Where they are reported.
    Test,
}

/// How one solver did on one puzzle.
pub(crate) struct PuzzleLength {
    pub(crate) clues: usize,
    pub(crate) sample: u32,
    /// The median of its repeats, with an unfinished one taken as infinite.
    pub(crate) length: f64,
    pub(crate) has_unfinished: bool,
}

/// The runs at some points of one kind of puzzle: on all their blocks, or on one half of them.
#[derive(Clone, Copy)]
pub(crate) struct PairedRuns<'a> {
    pub(crate) points: &'a [PointRuns<'a>],
    pub(crate) solvers: &'a [&'a str],
    pub(crate) record: &'a Record,
    pub(crate) effort: Effort,
    pub(crate) repeats: usize,
    pub(crate) half: Option<Half>,
}

impl<'a> PairedRuns<'a> {
    /// Its runs at one of its points, unless it has none there.
    pub(crate) fn at(self, at: usize) -> Option<Self> {
        Self { points: &self.points[at..=at], ..self }.unless_empty()
    }

    /// The tuning half of its blocks and the test half, unless one is empty.
    pub(crate) fn halves(self) -> Option<[Self; 2]> {
        let [tuning, test] =
            [Half::Tuning, Half::Test].map(|half| Self { half: Some(half), ..self });
        Some([tuning.unless_empty()?, test.unless_empty()?])
    }

    fn unless_empty(self) -> Option<Self> {
        self.blocks(0).next().map(|_| self)
    }

    fn blocks(self, solver: usize) -> impl Iterator<Item = (&'a PointRuns<'a>, Runs<'a>)> {
        let blocks = self
            .points
            .iter()
            .flat_map(move |at| at.runs[solver].iter().blocks().map(move |block| (at, block)));
        // With the clue count, so that points of one block do not all fall in one half.
        blocks.filter(move |(at, block)| {
            let is_even =
                (block.first().block as usize).wrapping_add(at.point.clues).is_multiple_of(2);
            self.half.is_none_or(|half| is_even == (half == Half::Tuning))
        })
    }

    pub(crate) fn puzzles(self) -> usize {
        self.blocks(0).map(|(_, block)| block.len()).sum::<usize>() / self.repeats
    }

    /// Each puzzle's repeats are together.
    pub(crate) fn runs(self, solver: usize) -> Blocks<Run> {
        self.values(solver, |run| Run { length: self.effort.of(run), end: run.end() })
    }

    pub(crate) fn values<T>(self, solver: usize, of: impl Fn(&Observation) -> T) -> Blocks<T> {
        let most = self.points.iter().map(|at| at.runs[solver].len()).sum();
        Blocks::with_room(most, self.blocks(solver).map(|(_, block)| block.map(|run| of(&run))))
    }

    /// The lengths of a solver's finished runs.
    pub(crate) fn finished(self, solver: usize) -> impl Iterator<Item = f64> {
        let runs = self.blocks(solver).flat_map(|(_, block)| block);
        runs.filter(|run| run.end() == End::Finished).map(move |run| self.effort.of(&run))
    }

    /// The puzzles come in the same order for every solver.
    pub(crate) fn by_puzzle(self, solver: usize) -> impl Iterator<Item = PuzzleLength> {
        let puzzles = self
            .blocks(solver)
            .flat_map(|(at, block)| block.puzzles().map(|runs| (at.point.clues, runs)));
        let mut lengths = Vec::new();
        puzzles.map(move |(clues, runs)| {
            let sample = runs.first().sample;
            lengths.clear();
            lengths.extend(runs.map(|run| match run.end() {
                End::Finished => self.effort.of(&run),
                _ => f64::INFINITY,
            }));
            lengths.sort_unstable_by(f64::total_cmp);
            let last = lengths.len() - 1;
            let length = lengths[last / 2].midpoint(lengths[last.div_ceil(2)]);
            let has_unfinished = lengths[last].is_infinite();
            PuzzleLength { clues, sample, length, has_unfinished }
        })
    }

    /// The logarithms of a solver's lengths, with unfinished runs charged for. So are any that go
    /// on past where a budget stopped one of `limited` at the same point.
    pub(crate) fn logs(self, solver: usize, limited: &[usize]) -> Totals {
        let logs = |(at, block): (&'a PointRuns<'a>, Runs<'a>)| {
            let limit = limited.iter().map(|&each| at.limits[each]).fold(f64::INFINITY, f64::min);
            let period =
                if self.effort == Effort::Steps { 0 } else { at.period(block.first().sample) };
            let logs = block.map(move |run| match self.effort.of(&run) {
                length if run.end() == End::Finished && length <= limit => {
                    length.max(self.effort.least()).ln()
                }
                _ => at.charge.ln(),
            });
            (period, logs)
        };
        Totals::by_period(self.blocks(solver).map(logs))
    }

    /// Whether a budget stopped any run of a solver.
    pub(crate) fn is_limited(self, solver: usize) -> bool {
        self.points.iter().any(|at| at.limits[solver].is_finite())
    }
}
