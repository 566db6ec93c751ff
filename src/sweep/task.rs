//! The work that one block of puzzles lacks, and the doing of it, here or on another machine.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Point;
use super::clock::Stopwatch;
use super::point::Cells;
use super::readings::{self, MEASURES_FILE, PENDING_FILE};
use super::trials::{TRIALS_FILE, Trial};
use crate::job::{Sink, csv_lines};
use crate::measure::{self, Measure};
use crate::rng::derive_seed;
use crate::sample::{Draw, Supply};
use crate::setting::base_name;
use crate::solve::{self, Budget, Meter, Solver, Status, exact};
use crate::{Error, Grid, Result, Shape};

/// One block of one point.
#[derive(Serialize, Deserialize)]
pub(crate) struct Task {
    pub(crate) block: u32,
    pub(crate) samples: Range<u32>,
    /// One for each sample.
    pub(crate) missing: Vec<Missing>,
}

/// Some blocks of one point, which are drawn together: a sweep's unit of work.
#[derive(Serialize, Deserialize)]
pub(crate) struct Batch {
    pub(crate) point: Cells,
    /// The digits of the user's own puzzles by sample, unless they are to be drawn.
    pub(crate) given: Option<BTreeMap<u32, Vec<u8>>>,
    pub(crate) tasks: Vec<Task>,
    /// The puzzles that one solver runs before another has its turn.
    pub(crate) group_size: usize,
}

/// What one puzzle lacks.
#[derive(Serialize, Deserialize)]
pub(crate) struct Missing {
    /// The position of a solver, and a repeat.
    pub(crate) runs: Vec<(u32, u32)>,
    /// By measure.
    pub(crate) lacking: Vec<bool>,
    /// Whether `measures.csv` has a row for it.
    pub(crate) has_row: bool,
}

/// What runs tasks.
pub(crate) struct Executor {
    pub(crate) solvers: Vec<Arc<dyn Solver>>,
    pub(crate) measures: Vec<Arc<dyn Measure>>,
    pub(crate) budget: Budget,
    pub(crate) seed: u64,
    /// For each point whose puzzles are drawn.
    pub(crate) supplies: HashMap<Point, Arc<Supply>>,
}

/// A puzzle, and all that its rows say of it.
pub(crate) struct Instance {
    point: Arc<Point>,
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
pub(crate) fn trial_seed(seed: u64, point: &Point, sample: u32, repeat: u32, solver: &str) -> u64 {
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

impl Executor {
    /// A puzzle for each sample of `task`, which is in a batch of `point`.
    pub(crate) fn draw(
        &self,
        point: &Point,
        batch: &Batch,
        task: &Task,
        sink: &Sink<'_>,
    ) -> Result<Vec<Draw>> {
        let stop = || sink.is_stopped();
        let Some(given) = &batch.given else {
            let draws = self.supplies[point].block(self.seed, task.block.into(), &stop);
            return draws.take(task.samples.len()).collect();
        };
        task.samples
            .clone()
            .map(|at| Ok(Grid::new(point.shape, given[&at].clone())?.into()))
            .collect()
    }

    pub(crate) fn measure(
        &self,
        point: &Point,
        place: [u32; 2],
        puzzle: &Grid,
        missing: &Missing,
        sink: &Sink<'_>,
    ) -> Result<()> {
        let mut taken = Vec::new();
        for (measure, is_lacking) in self.measures.iter().zip(&missing.lacking) {
            // Not the study's seed: a puzzle has one value, here and in `montedoku measure`.
            let take = || measure::take_until(&**measure, puzzle, 0, &|| sink.is_stopped());
            taken.push((measure.name(), is_lacking.then(take).transpose()?));
        }
        let file = if missing.has_row { PENDING_FILE } else { MEASURES_FILE };
        sink.append(file, &readings::to_line(point, place, &puzzle.to_string(), &taken)?)?;
        sink.advance(missing.lacking.iter().map(|&each| u64::from(each)).sum());
        Ok(())
    }

    pub(crate) fn examine(
        point: Arc<Point>,
        place: [u32; 2],
        draw: Draw,
        sink: &Sink<'_>,
    ) -> Result<Instance> {
        let stop = || sink.is_stopped();
        let mut meter = Meter::new(uniqueness_steps(point.shape), None, &stop);
        let unique = if draw.known_unique {
            Some(true)
        } else {
            exact::is_unique(&draw.puzzle, draw.solution.as_ref(), &mut meter)
        };
        sink.check_stop()?;
        Ok(Instance { point, place, line: draw.puzzle.to_string(), draw, unique })
    }

    /// Runs the solver at this position.
    pub(crate) fn run_trial(
        &self,
        instance: &Instance,
        solver: usize,
        repeat: u32,
        sink: &Sink<'_>,
    ) -> Result<()> {
        sink.check_stop()?;
        let Instance { point, place: [block, sample], draw, line, unique } = instance;
        let solver = &*self.solvers[solver];
        let seed = trial_seed(self.seed, point, *sample, repeat, solver.name());

        let stop = || sink.is_stopped();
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
        sink.append(TRIALS_FILE, &csv_lines([trial])?).map(|()| sink.advance(1))
    }
}
