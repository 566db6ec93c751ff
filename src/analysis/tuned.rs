//! What a tuning found, from its runs on fresh puzzles.

use std::path::PathBuf;

use itertools::Itertools;

use super::compare::{Comparison, Effort, Finding, RankedSolver, Terms};
use crate::solve::Status;
use crate::stats::{End, PENALTY, Run, Totals};
use crate::sweep::observations::Observation;
use crate::sweep::trials::Trials;
use crate::sweep::{Point, StudyManifest};
use crate::{Estimate, Result};

/// The parts into which a chart's runs are cut, whose differences show the noise of their timing.
const PERIODS: usize = 10;

/// The setting that a tuning chose, and how it did on puzzles that had no part in the choice.
/// `Display` gives what `montedoku tune` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// The label of the chosen setting.
    pub chosen: String,
    /// The label of the default: the fixed values, and the middle of any range that has no default.
    pub baseline: String,
    /// The default's score over the chosen setting's, so that above 1 the chosen one is faster. It
    /// is unknown if the budget left no room for a fresh puzzle.
    pub gain: Estimate,
    /// Whether the one with the better score, which may be the default, was shown to be faster.
    pub finding: Finding,
    /// The chosen setting on the fresh puzzles, and then the default unless it is the same.
    pub standings: Vec<RankedSolver>,
    /// The number of those puzzles.
    pub fresh_puzzles: u64,
    /// The number of settings that were raced.
    pub settings: u64,
    /// The number of runs that the choice took.
    pub racing_runs: u64,
    /// The processor seconds or the steps that were spent in all, as the budget counts them.
    pub spent: f64,
    /// Where its runs, tables and charts are, unless it was kept in memory.
    pub folder: Option<PathBuf>,
    pub(crate) budget: Allowance,
    pub(crate) effort: Effort,
    pub(crate) seed: u64,
    pub(crate) points: Vec<Point>,
    pub(crate) warnings: Vec<String>,
    /// The parameters that have no default.
    pub(crate) midpoints: Vec<String>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) fresh: FreshRuns,
    pub(crate) responses: Vec<Response>,
}

/// The budget of a whole tuning.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Allowance {
    /// Of processor time.
    Seconds(f64),
    Steps(u64),
}

impl Allowance {
    pub(crate) fn amount(self) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Steps(steps) => steps as f64,
        }
    }
}

/// The runs that had one kind of fault, with the setting and the note of the first.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) status: Status,
    pub(crate) count: u64,
    pub(crate) solver: String,
    pub(crate) note: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FreshRun {
    /// Blocks are numbered in the order in which they were first run.
    pub(crate) block: u32,
    /// Whether its puzzle has been run before, with another seed.
    pub(crate) is_repeat: bool,
    pub(crate) status: Status,
    pub(crate) run: Run,
}

/// Some settings on the same puzzles, under one cap.
#[derive(Clone, Debug)]
pub(crate) struct FreshRuns {
    pub(crate) cap: f64,
    /// By setting, the chosen one first, and then by puzzle. One may have only the first puzzles.
    pub(crate) runs: Vec<Vec<FreshRun>>,
}

/// The fields of [`Tuned`] that compare two settings.
pub(crate) struct Versus {
    pub(crate) standings: Vec<RankedSolver>,
    pub(crate) gain: Estimate,
    pub(crate) finding: Finding,
}

impl Versus {
    /// A comparison like any other, with all its clue counts pooled under `point`.
    pub(crate) fn new(
        labels: [&str; 2],
        fresh: &FreshRuns,
        (manifest, point): (&StudyManifest, &Point),
        effort: Effort,
    ) -> Result<Self> {
        let observe = |(sample, &FreshRun { block, status, run, .. }): (u32, &FreshRun)| {
            // A crash or a hang is short, and must not look better than a run to the cap.
            let is_cut = status.is_fault() || run.end == End::Censored;
            let length = if is_cut { run.length.max(fresh.cap) } else { run.length };
            // What the user's own limit stopped would finish under no cap.
            let has_failed = status == Status::Exhausted && run.end == End::Failed;
            let status = if has_failed { Status::Stuck } else { status };
            let (steps, seconds) = (length as u64, length);
            Observation {
                sample,
                repeat: 0,
                block,
                status,
                unique: None,
                is_deduced: None,
                has_steps: true,
                steps,
                seconds,
                cpu_seconds: seconds,
            }
        };
        let group = |(label, runs): (&str, &Vec<FreshRun>)| {
            let runs = (0..).zip(runs.iter().sorted_by_key(|run| run.block));
            ((point.clone(), label.to_owned()), runs.map(observe).collect())
        };
        let trials: Trials = labels.into_iter().zip(&fresh.runs).map(group).collect();
        let terms = Terms::default().by(effort).tuning(false);
        // Its record has the default's budget, whereas both settings had the cap.
        let mut manifest = manifest.clone();
        manifest.record.solvers.clear();
        let comparison = Comparison::new(&manifest, &trials, &terms)?;
        let mut versus =
            Self { standings: Vec::new(), gain: Estimate::UNKNOWN, finding: Finding::Indistinct };
        let Some(ranking) = comparison.as_ref().map(|it| &it.rankings()[0]) else {
            return Ok(versus);
        };
        versus.standings = ranking.standings.clone();
        versus.standings.sort_by_key(|it| it.solver != labels[0]);
        (versus.gain, versus.finding) = match ranking.pairs.first() {
            None => (Estimate::exact(1.0), Finding::Indistinct),
            Some(pair) if pair.solver == labels[0] => (pair.ratio, pair.finding),
            Some(pair) => {
                let Estimate { value, low, high, .. } = pair.ratio;
                let [value, low, high] = [value, high, low].map(f64::recip);
                (Estimate { value, low, high, ..pair.ratio }, pair.finding)
            }
        };
        Ok(versus)
    }
}

/// One parameter's values against the chosen setting.
#[derive(Clone, Debug)]
pub(crate) struct Response {
    pub(crate) parameter: String,
    pub(crate) is_named: bool,
    pub(crate) is_log: bool,
    pub(crate) cap: f64,
    pub(crate) points: Vec<ResponsePoint>,
}

#[derive(Clone, Debug)]
pub(crate) struct ResponsePoint {
    pub(crate) value: String,
    pub(crate) solver: String,
    pub(crate) runs: u64,
    pub(crate) finished: u64,
    /// Its score over the chosen setting's on the same puzzles, with the cap as the budget of both.
    pub(crate) ratio: Estimate,
}

impl ResponsePoint {
    /// That of the setting at this position in `fresh`, unless it has no runs.
    pub(crate) fn new(
        value: &str,
        solver: &str,
        fresh: &FreshRuns,
        at: usize,
        effort: Effort,
    ) -> Option<Self> {
        let runs = Some(&fresh.runs[at]).filter(|runs| !runs.is_empty())?;
        let finishes = |it: &FreshRun| it.run.end == End::Finished && it.run.length <= fresh.cap;
        let log =
            |it: &FreshRun| if finishes(it) { it.run.length } else { PENALTY * fresh.cap }.ln();
        let pairs = runs.iter().zip(&fresh.runs[0]).sorted_by_key(|(it, _)| it.block).collect_vec();
        let blocks = pairs.chunk_by(|a, b| a.0.block == b.0.block).collect_vec();
        let periods = if effort == Effort::Steps { 1 } else { PERIODS };
        let logs = blocks.iter().enumerate().map(|(index, block)| {
            (index * periods / blocks.len(), block.iter().map(|(it, chosen)| log(it) - log(chosen)))
        });
        let finished = runs.iter().filter(|run| finishes(run)).count() as u64;
        let ratio = match at {
            0 => Estimate::exact(1.0),
            _ => Totals::by_period(logs).test().estimate.map(f64::exp),
        };
        let (value, solver) = (value.to_owned(), solver.to_owned());
        Some(Self { value, solver, runs: runs.len() as u64, finished, ratio })
    }
}
