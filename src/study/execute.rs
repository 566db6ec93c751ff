//! Finding a plan's missing trials and measures, and seeing them into its folder.

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::folder::Folder;
use super::log::Groups;
use super::points::{Cell, Puzzles};
use super::readings::{Entry, Found};
use super::task::{Bench, Chore, Destination, Task};
use super::trials::Observation;
use super::{Plan, Progress, Run};
use crate::sample::Draw;
use crate::{ErrorKind, Grid, Result};

/// One point, and what the folder holds of it for each solver and each measure.
pub(super) struct Held<'a> {
    pub(super) cell: &'a Cell,
    trials: Vec<&'a [Observation]>,
    readings: Vec<&'a [Entry]>,
}

fn group<'a, T>(groups: &'a Groups<T>, cell: &Cell, name: &str) -> &'a [T] {
    groups.get(&(cell.point.clone(), name.to_owned())).map_or(&[], Vec::as_slice)
}

impl Held<'_> {
    fn chore(&self, sample: u32, repeats: u32) -> Chore {
        let runs = (0..).zip(&self.trials).flat_map(|(solver, done)| {
            let is_new = move |&repeat: &u32| {
                done.binary_search_by_key(&(sample, repeat), Observation::identity).is_err()
            };
            (0..repeats).filter(is_new).map(move |repeat| (solver, repeat))
        });
        let mut found = self.readings.iter().map(|entries| {
            let index = entries.binary_search_by_key(&sample, |entry| entry.sample);
            index.ok().map(|index| entries[index].found)
        });
        let lacking = found.clone().map(|found| found.is_none_or(|found| found == Found::NotYet));
        Chore {
            runs: runs.collect(),
            lacking: lacking.collect(),
            has_row: found.any(|f| f.is_some()),
        }
    }
}

impl Plan {
    /// Runs it on rayon's threads.
    pub(crate) fn run(&self, dir: &Path, progress: &dyn Progress) -> Result<Run> {
        self.run_by(dir, rayon::current_num_threads(), progress, |bench, held| {
            self.blocks(held).par_bridge().try_for_each(|(held, block)| {
                let Some(task) = self.task(held, block) else { return Some(()) };
                let draws = match &held.cell.puzzles {
                    Puzzles::Drawn(supply) => bench.draw(supply, &task),
                    Puzzles::Given(members) => {
                        Ok(self.given(members, &task).map(Draw::from).collect())
                    }
                };
                bench.settle(draws.and_then(|draws| bench.run(&held.cell.point, task, draws)))
            });
        })
    }

    /// Runs it by `work`, which has this many `threads` and leaves any error with the bench.
    pub(super) fn run_by(
        &self,
        dir: &Path,
        threads: usize,
        progress: &dyn Progress,
        work: impl FnOnce(&Bench<'_>, &[Held<'_>]),
    ) -> Result<Run> {
        let (mut folder, done) = Folder::claim(dir, self, threads, progress)?;
        if self.seed.is_none() {
            progress.note(&format!("seed {}", folder.seed));
        }
        self.cautions().iter().for_each(|caution| progress.note(caution));
        progress.start(done.count(), self.results(self.shard).iter().sum());

        let keep = |destination, line: &[u8], results| {
            let log = match destination {
                Destination::Trials => Some(&folder.trials),
                Destination::Measures => folder.measures.as_ref(),
                Destination::Pending => folder.pending.as_ref(),
            };
            log.expect("the folder opens each file that has work").append(line)?;
            progress.advance(results);
            Ok(())
        };
        let Self { solvers, measures, budget, .. } = self;
        let (seed, failure) = (folder.seed, OnceLock::new());
        let bench =
            Bench { solvers, measures, budget: *budget, seed, keep: &keep, progress, failure };
        let held = self.cells.iter().map(|cell| Held {
            cell,
            trials: solvers.iter().map(|s| group(&done.trials, cell, s.name())).collect(),
            readings: measures.iter().map(|m| group(&done.readings, cell, m.name())).collect(),
        });
        work(&bench, &Vec::from_iter(held));
        let outcome = bench.outcome();
        drop(done);
        progress.finish();
        let settled = folder.settle_measures(dir, self);

        match outcome {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            interruption => {
                settled?;
                let run = Run::read(dir, &folder.file)?;
                run.summary().save(dir)?;
                interruption.map(|()| run)
            }
        }
    }

    /// Every block that is this run's. The points advance together, so the time left is honest and
    /// a part shows the whole.
    pub(super) fn blocks<'a>(
        &'a self,
        held: &'a [Held<'a>],
    ) -> impl Iterator<Item = (&'a Held<'a>, u64)> + Send {
        let samples = self.cells.iter().map(|cell| cell.samples).max().unwrap_or(0);
        let blocks = (0..samples).flat_map(move |sample| {
            let starts =
                move |held: &&Held<'_>| sample < held.cell.samples && sample % held.cell.block == 0;
            held.iter().filter(starts).map(move |held| (held, sample / held.cell.block))
        });
        blocks.filter(|(held, block)| self.shard.is_none_or(|shard| shard.owns(held.cell, *block)))
    }

    /// What a block lacks, if anything.
    pub(super) fn task(&self, held: &Held<'_>, block: u64) -> Option<Task> {
        let cell = held.cell;
        let samples =
            (block * cell.block) as u32..cell.samples.min((block + 1) * cell.block) as u32;
        let chores = Vec::from_iter(samples.clone().map(|s| held.chore(s, self.repeats as u32)));
        let is_due =
            chores.iter().any(|chore| !chore.runs.is_empty() || chore.lacking.contains(&true));
        is_due.then_some(Task { block: block as u32, samples, chores })
    }

    /// A task's puzzles, where they are the user's own.
    pub(super) fn given(&self, members: &[usize], task: &Task) -> impl Iterator<Item = Grid> {
        let puzzles = self.input.as_ref().map_or(&[][..], |input| &input.puzzles);
        task.samples.clone().map(move |sample| puzzles[members[sample as usize]].clone())
    }
}
