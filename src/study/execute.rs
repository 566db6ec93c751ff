//! Running a plan's missing trials and measures.

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::folder::{Done, Folder};
use super::log::Groups;
use super::points::{Cell, Puzzles};
use super::readings::{self, Entry, Found};
use super::trials::{Observation, Trial};
use super::{Plan, Progress, Run};
use crate::rng::derive_seed;
use crate::sample::Draw;
use crate::setting::base_name;
use crate::solve::{self, Meter, Solver, Status, Stop, exact};
use crate::{Error, ErrorKind, Grid, Result, Rng, Shape, measure};

/// The nodes that deciding a puzzle's uniqueness may take: a few seconds at worst.
fn uniqueness_steps(shape: Shape) -> u64 {
    let cells = shape.cells() as u64;
    if shape == Shape::NINE { 20_000_000 } else { 20_000_000 / cells + 2 * cells }
}

impl Plan {
    pub(crate) fn run(&self, dir: &Path, progress: &dyn Progress) -> Result<Run> {
        let (mut folder, done) = Folder::claim(dir, self, progress)?;
        if self.seed.is_none() {
            progress.note(&format!("seed {}", folder.seed));
        }
        self.cautions().iter().for_each(|caution| progress.note(caution));
        progress.start(done.count(), self.results(self.shard).iter().sum());

        // The first failure stops the other threads, whose errors are then only its echo.
        let failure: OnceLock<Error> = OnceLock::new();
        let stop = || failure.get().is_some() || progress.should_stop();
        let sweep = Sweep { plan: self, folder: &folder, progress, stop: &stop, failure: &failure };
        sweep.run(&done);
        drop(done);
        progress.finish();
        let settled = folder.settle_measures(dir, self);

        match failure.into_inner() {
            Some(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            interruption => {
                settled?;
                let run = Run::read(dir, &folder.file)?;
                run.summary().save(dir)?;
                interruption.map_or(Ok(run), Err)
            }
        }
    }
}

struct Sweep<'a> {
    plan: &'a Plan,
    folder: &'a Folder,
    progress: &'a dyn Progress,
    stop: Stop<'a>,
    failure: &'a OnceLock<Error>,
}

/// A puzzle, and all that its rows say of it.
struct Subject<'a> {
    cell: &'a Cell,
    sample: u32,
    draw: Draw,
    line: String,
    unique: Option<bool>,
}

/// What the folder holds of one point, for each solver and each measure.
struct Held<'a> {
    trials: Vec<&'a [Observation]>,
    readings: Vec<&'a [Entry]>,
}

impl Held<'_> {
    /// What a puzzle's row has for each measure; `None` if there is no row.
    fn found(&self, sample: u32) -> impl Iterator<Item = Option<Found>> {
        self.readings.iter().map(move |entries| {
            let index = entries.binary_search_by_key(&sample, |entry| entry.sample);
            index.ok().map(|index| entries[index].found)
        })
    }

    fn is_measured(&self, sample: u32) -> bool {
        self.found(sample).all(|found| found.is_some_and(|found| found != Found::NotYet))
    }
}

fn group<'a, T>(groups: &'a Groups<T>, cell: &Cell, name: &str) -> &'a [T] {
    groups.get(&(cell.point.clone(), name.to_owned())).map_or(&[], Vec::as_slice)
}

impl Sweep<'_> {
    fn run(&self, done: &Done) {
        let plan = self.plan;
        let done_at = |cell: &Cell| Held {
            trials: plan.solvers.iter().map(|s| group(&done.trials, cell, s.name())).collect(),
            readings: plan.measures.iter().map(|m| group(&done.readings, cell, m.name())).collect(),
        };
        let cells: Vec<_> = plan.cells.iter().map(|cell| (cell, done_at(cell))).collect();
        // Every point advances together, so the time left is honest and a part shows the whole.
        let samples = plan.cells.iter().map(|cell| cell.samples).max().unwrap_or(0);
        let jobs = (0..samples).flat_map(|sample| {
            let starting = cells
                .iter()
                .filter(move |(cell, _)| sample < cell.samples && sample % cell.block == 0);
            starting.map(move |job| (sample / job.0.block, job))
        });
        let jobs = jobs
            .filter(|(block, (cell, _))| plan.shard.is_none_or(|shard| shard.owns(cell, *block)));
        jobs.par_bridge()
            .try_for_each(|(block, (cell, done))| self.settle(self.run_block(cell, block, done)));
    }

    /// Keeps the first error, and tells rayon to stop.
    fn settle(&self, result: Result<()>) -> Option<()> {
        result.map_err(|error| self.failure.set(error)).ok()
    }

    fn run_block(&self, cell: &Cell, block: u64, done: &Held<'_>) -> Result<()> {
        let plan = self.plan;
        let samples =
            (block * cell.block) as u32..cell.samples.min((block + 1) * cell.block) as u32;
        let missing = |sample: u32| -> Vec<(&dyn Solver, u32)> {
            let runs = plan.solvers.iter().zip(&done.trials).flat_map(|(solver, done)| {
                let is_new = move |&repeat: &u32| {
                    done.binary_search_by_key(&(sample, repeat), Observation::identity).is_err()
                };
                (0..plan.repeats as u32).filter(is_new).map(|repeat| (&**solver, repeat))
            });
            runs.collect()
        };
        if samples.clone().all(|sample| done.is_measured(sample) && missing(sample).is_empty()) {
            return Ok(());
        }
        let draws: Vec<Draw> = match &cell.puzzles {
            Puzzles::Drawn(supply) => supply
                .block(self.folder.seed, block, self.stop)
                .take(samples.len())
                .collect::<Result<_>>()?,
            Puzzles::Given(members) => {
                let puzzles = plan.input.as_ref().map_or(&[][..], |input| &input.puzzles);
                let given = |sample: u32| puzzles[members[sample as usize]].clone();
                samples
                    .clone()
                    .map(|s| Draw { puzzle: given(s), solution: None, known_unique: false })
                    .collect()
            }
        };
        samples.into_par_iter().zip(draws).try_for_each(|(sample, draw)| {
            if !done.is_measured(sample) {
                self.measure(cell, sample, &draw.puzzle, done)?;
            }
            let mut runs = missing(sample);
            if !runs.is_empty() {
                // A run warms the caches for the next, so a fixed order would favour some solver.
                let identity = format!("order/{}/{sample}", cell.point.clues);
                Rng::new(derive_seed(self.folder.seed, &identity)).shuffle(&mut runs);
                let subject = self.examine(cell, sample, draw)?;
                runs.into_par_iter().try_for_each(|(solver, repeat)| {
                    self.settle(self.run_trial(&subject, solver, repeat))
                });
            }
            if (self.stop)() { Err(Error::interrupted()) } else { Ok(()) }
        })
    }

    /// Takes the measures that a puzzle lacks.
    fn measure(&self, cell: &Cell, sample: u32, puzzle: &Grid, done: &Held<'_>) -> Result<()> {
        let mut taken = Vec::new();
        for (measure, found) in self.plan.measures.iter().zip(done.found(sample)) {
            // Not the study's seed: a puzzle has one value, here and in `montedoku measure`.
            let take = || measure::take_until(&**measure, puzzle, 0, self.stop);
            let is_lacking = found.is_none_or(|found| found == Found::NotYet);
            taken.push((measure.name(), is_lacking.then(take).transpose()?));
        }
        let has_row = done.found(sample).any(|found| found.is_some());
        let log = if has_row { &self.folder.pending } else { &self.folder.measures };
        let place = [sample / cell.block as u32, sample];
        let line = readings::to_line(&cell.point, place, &puzzle.to_string(), &taken)?;
        log.as_ref().expect("the folder opens each file that has work").append(&line)?;
        self.progress.advance(taken.iter().filter(|(_, reading)| reading.is_some()).count() as u64);
        Ok(())
    }

    fn examine<'c>(&self, cell: &'c Cell, sample: u32, draw: Draw) -> Result<Subject<'c>> {
        let mut meter = Meter::new(uniqueness_steps(cell.point.shape), None, self.stop);
        let unique = if draw.known_unique {
            Some(true)
        } else {
            exact::is_unique(&draw.puzzle, draw.solution.as_ref(), &mut meter)
        };
        if (self.stop)() {
            return Err(Error::interrupted());
        }
        Ok(Subject { cell, sample, line: draw.puzzle.to_string(), draw, unique })
    }

    fn run_trial(&self, subject: &Subject<'_>, solver: &dyn Solver, repeat: u32) -> Result<()> {
        let Subject { cell: Cell { point, .. }, sample, draw, line, unique } = subject;
        let box_label = point.shape.box_label();
        // As for blocks, parameters stay out: two settings of a solver share their luck.
        let [ensemble, sampler, name] =
            [&point.ensemble, &point.sampler, solver.name()].map(base_name);
        let (pattern, clues) = (&point.pattern, point.clues);
        let identity = format!(
            "trial/{box_label}/{ensemble}/{sampler}/{pattern}/{clues}/{sample}/{repeat}/{name}"
        );
        let seed = derive_seed(self.folder.seed, &identity);

        let outcome = solve::run_until(solver, &draw.puzzle, self.plan.budget, seed, self.stop)?;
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
            block: sample / subject.cell.block as u32,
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
        self.folder.trials.append(&trial.to_line()?)?;
        self.progress.advance(1);
        Ok(())
    }
}
