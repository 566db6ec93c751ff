//! The work that one block of puzzles lacks, and the doing of it, here or on another machine.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clock::Stopwatch;
use super::trials::Trial;
use super::{Point, Progress, readings};
use crate::measure::{self, Measure};
use crate::rng::derive_seed;
use crate::sample::{Draw, Supply};
use crate::setting::base_name;
use crate::solve::{self, Budget, Meter, Solver, Status, exact};
use crate::{Error, Grid, Result, Shape};

/// One block of one point.
#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) block: u32,
    pub(super) samples: Range<u32>,
    /// One for each sample.
    pub(super) chores: Vec<Chore>,
}

/// Some blocks of one point, which are drawn together.
pub(super) struct Batch<'a> {
    pub(super) point: &'a Point,
    pub(super) origin: Origin<'a>,
    pub(super) tasks: Vec<Task>,
    /// The puzzles that one solver runs before another has its turn.
    pub(super) group_size: usize,
}

/// Where the puzzles of a [`Batch`] come from.
pub(super) enum Origin<'a> {
    Drawn(&'a Supply),
    /// The user's own, by sample.
    Given(BTreeMap<u32, Grid>),
}

/// What one puzzle lacks.
#[derive(Serialize, Deserialize)]
pub(super) struct Chore {
    /// The position of a solver, and a repeat.
    pub(super) runs: Vec<(u32, u32)>,
    /// By measure.
    pub(super) lacking: Vec<bool>,
    /// Whether `measures.csv` has a row for it.
    pub(super) has_row: bool,
}

/// The file of a run folder that a line is for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Destination {
    Trials,
    Measures,
    Pending,
}

/// Takes a line, and the number of trials or readings in it.
pub(super) type Keep<'a> = &'a (dyn Fn(Destination, &[u8], u64) -> Result<()> + Sync);

/// What runs tasks.
pub(super) struct Bench<'a> {
    pub(super) solvers: &'a [Arc<dyn Solver>],
    pub(super) measures: &'a [Arc<dyn Measure>],
    pub(super) budget: Budget,
    pub(super) seed: u64,
    pub(super) keep: Keep<'a>,
    pub(super) progress: &'a dyn Progress,
    /// The first failure stops the other threads, whose errors are then only its echo.
    pub(super) failure: OnceLock<Error>,
}

/// A puzzle, and all that its rows say of it.
pub(super) struct Subject<'a> {
    point: &'a Point,
    /// Its block and sample.
    place: [u32; 2],
    draw: Draw,
    line: String,
    unique: Option<bool>,
}

/// The nodes that deciding a puzzle's uniqueness may take: a few seconds at worst.
fn uniqueness_steps(shape: Shape) -> u64 {
    let cells = shape.cells() as u64;
    if shape == Shape::NINE { 20_000_000 } else { 20_000_000 / cells + 2 * cells }
}

/// The seed of one run in a study that has `seed`.
pub(super) fn trial_seed(seed: u64, point: &Point, sample: u32, repeat: u32, solver: &str) -> u64 {
    // As for blocks, parameters stay out: two settings of a solver share their luck.
    let [ensemble, sampler, name] = [&point.ensemble, &point.sampler, solver].map(base_name);
    let (label, pattern, clues) = (point.shape.box_label(), &point.pattern, point.clues);
    let identity =
        format!("trial/{label}/{ensemble}/{sampler}/{pattern}/{clues}/{sample}/{repeat}/{name}");
    derive_seed(seed, &identity)
}

/// The nearest number to a whole count of nanoseconds, which prints short.
fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}

impl Bench<'_> {
    pub(super) fn check_stop(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::interrupted()) } else { Ok(()) }
    }

    fn is_stopped(&self) -> bool {
        self.failure.get().is_some() || self.progress.should_stop()
    }

    /// Keeps the first error, and gives `None` if there is one.
    pub(super) fn settle(&self, result: Result<()>) -> Option<()> {
        result.map_err(|error| self.failure.set(error)).ok()
    }

    /// The first error, if there was one.
    pub(super) fn outcome(self) -> Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    /// A puzzle for each chore.
    pub(super) fn draw(&self, origin: &Origin<'_>, task: &Task) -> Result<Vec<Draw>> {
        let stop = || self.is_stopped();
        match origin {
            Origin::Drawn(supply) => {
                supply.block(self.seed, task.block.into(), &stop).take(task.chores.len()).collect()
            }
            Origin::Given(puzzles) => {
                Ok(task.samples.clone().map(|sample| puzzles[&sample].clone().into()).collect())
            }
        }
    }

    pub(super) fn measure(
        &self,
        point: &Point,
        place: [u32; 2],
        puzzle: &Grid,
        chore: &Chore,
    ) -> Result<()> {
        let mut taken = Vec::new();
        for (measure, is_lacking) in self.measures.iter().zip(&chore.lacking) {
            // Not the study's seed: a puzzle has one value, here and in `montedoku measure`.
            let take = || measure::take_until(&**measure, puzzle, 0, &|| self.is_stopped());
            taken.push((measure.name(), is_lacking.then(take).transpose()?));
        }
        let file = if chore.has_row { Destination::Pending } else { Destination::Measures };
        let line = readings::to_line(point, place, &puzzle.to_string(), &taken)?;
        (self.keep)(file, &line, chore.lacking.iter().map(|&each| u64::from(each)).sum())
    }

    pub(super) fn examine<'p>(
        &self,
        point: &'p Point,
        place: [u32; 2],
        draw: Draw,
    ) -> Result<Subject<'p>> {
        let stop = || self.is_stopped();
        let mut meter = Meter::new(uniqueness_steps(point.shape), None, &stop);
        let unique = if draw.known_unique {
            Some(true)
        } else {
            exact::is_unique(&draw.puzzle, draw.solution.as_ref(), &mut meter)
        };
        self.check_stop()?;
        Ok(Subject { point, place, line: draw.puzzle.to_string(), draw, unique })
    }

    /// Runs the solver at this position.
    pub(super) fn run_trial(
        &self,
        subject: &Subject<'_>,
        solver: usize,
        repeat: u32,
    ) -> Result<()> {
        self.check_stop()?;
        let Subject { point, place: [block, sample], draw, line, unique } = subject;
        let solver = &*self.solvers[solver];
        let seed = trial_seed(self.seed, point, *sample, repeat, solver.name());

        let stop = || self.is_stopped();
        let stopwatch = Stopwatch::start(!solve::is_built_in(solver.name()));
        let outcome = solve::run_until(solver, &draw.puzzle, self.budget, seed, &stop)?;
        let cpu_time = stopwatch.stop(outcome.elapsed);
        if outcome.status == Status::Unsolvable
            && (draw.solution.is_some() || *unique == Some(true))
        {
            return Err(Error::failure(format!(
                "solver `{}` (seed {seed}) claimed that {line} is unsolvable, but it has a solution",
                solver.name()
            )));
        }
        let trial = Trial {
            size: point.shape.side(),
            box_label: &point.shape.box_label(),
            ensemble: &point.ensemble,
            sampler: &point.sampler,
            pattern: &point.pattern,
            clues: point.clues,
            block: *block,
            sample: *sample,
            repeat,
            puzzle: line,
            solver: solver.name(),
            seed,
            status: outcome.status,
            steps: outcome.steps,
            best_cost: outcome.best_cost,
            seconds: seconds(outcome.elapsed),
            unique: *unique,
            cpu_seconds: Some(seconds(cpu_time)),
        };
        (self.keep)(Destination::Trials, &trial.to_line()?, 1)
    }
}
