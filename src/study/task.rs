//! The work that one block of puzzles lacks, and the doing of it, here or on another machine.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::trials::Trial;
use super::{Point, Progress, readings};
use crate::measure::{self, Measure};
use crate::rng::derive_seed;
use crate::sample::{Draw, Supply};
use crate::setting::base_name;
use crate::solve::{self, Budget, Meter, Solver, Status, exact};
use crate::{Error, Grid, Result, Rng, Shape};

/// One block of one point.
#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) block: u32,
    pub(super) samples: Range<u32>,
    /// One for each sample.
    pub(super) chores: Vec<Chore>,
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
struct Subject<'a> {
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

impl Bench<'_> {
    fn check_stop(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::interrupted()) } else { Ok(()) }
    }

    fn is_stopped(&self) -> bool {
        self.failure.get().is_some() || self.progress.should_stop()
    }

    /// Keeps the first error, and tells rayon to stop.
    pub(super) fn settle(&self, result: Result<()>) -> Option<()> {
        result.map_err(|error| self.failure.set(error)).ok()
    }

    /// The first error, if there was one.
    pub(super) fn outcome(self) -> Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    pub(super) fn draw(&self, supply: &Supply, task: &Task) -> Result<Vec<Draw>> {
        let stop = || self.is_stopped();
        supply.block(self.seed, task.block.into(), &stop).take(task.chores.len()).collect()
    }

    /// `draws` has a puzzle for each chore.
    pub(super) fn run(&self, point: &Point, task: Task, draws: Vec<Draw>) -> Result<()> {
        let Task { block, samples, chores } = task;
        samples.into_par_iter().zip(chores).zip(draws).try_for_each(|((sample, chore), draw)| {
            if chore.lacking.contains(&true) {
                self.measure(point, [block, sample], &draw.puzzle, &chore)?;
            }
            let mut runs = chore.runs;
            if !runs.is_empty() {
                // A run warms the caches for the next, so a fixed order would favour some solver.
                let identity = format!("order/{}/{sample}", point.clues);
                Rng::new(derive_seed(self.seed, &identity)).shuffle(&mut runs);
                let subject = self.examine(point, [block, sample], draw)?;
                runs.into_par_iter().try_for_each(|(solver, repeat)| {
                    self.settle(self.run_trial(&subject, &*self.solvers[solver as usize], repeat))
                });
            }
            self.check_stop()
        })
    }

    fn measure(&self, point: &Point, place: [u32; 2], puzzle: &Grid, chore: &Chore) -> Result<()> {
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

    fn examine<'p>(&self, point: &'p Point, place: [u32; 2], draw: Draw) -> Result<Subject<'p>> {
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

    fn run_trial(&self, subject: &Subject<'_>, solver: &dyn Solver, repeat: u32) -> Result<()> {
        let Subject { point, place: [block, sample], draw, line, unique } = subject;
        let box_label = point.shape.box_label();
        // As for blocks, parameters stay out: two settings of a solver share their luck.
        let [ensemble, sampler, name] =
            [&point.ensemble, &point.sampler, solver.name()].map(base_name);
        let (pattern, clues) = (&point.pattern, point.clues);
        let identity = format!(
            "trial/{box_label}/{ensemble}/{sampler}/{pattern}/{clues}/{sample}/{repeat}/{name}"
        );
        let seed = derive_seed(self.seed, &identity);

        let stop = || self.is_stopped();
        let outcome = solve::run_until(solver, &draw.puzzle, self.budget, seed, &stop)?;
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
            box_label: &box_label,
            ensemble: &point.ensemble,
            sampler: &point.sampler,
            pattern,
            clues,
            block: *block,
            sample: *sample,
            repeat,
            puzzle: line,
            solver: solver.name(),
            seed,
            status: outcome.status,
            steps: outcome.steps,
            best_cost: outcome.best_cost,
            seconds: outcome.elapsed.as_nanos() as f64 / 1e9,
            unique: *unique,
        };
        (self.keep)(Destination::Trials, &trial.to_line()?, 1)
    }
}
