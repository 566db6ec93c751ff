//! Finding a plan's missing trials and measures, and seeing them into its folder.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use super::folder::Folder;
use super::log::Groups;
use super::points::{Cell, Puzzles};
use super::readings::{Entry, Found};
use super::task::{Batch, Bench, Chore, Destination, Origin, Task};
use super::trials::Observation;
use super::{Plan, Progress, Run, schedule};
use crate::{ErrorKind, Result};

/// The most puzzles that one solver runs before another has its turn.
const LARGEST_GROUP: u64 = 16;
/// A point has at least this many groups, so that their spread shows the noise of the timing.
const FEWEST_GROUPS: u64 = 32;
/// A puzzle that takes longer than this to draw, in seconds, is not kept waiting for others.
const SLOW_DRAW: f64 = 1e-2;

/// One point, and what the folder holds of it for each solver and each measure.
pub(super) struct Held<'a> {
    cell: &'a Cell,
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
            schedule::run(bench, self.batches(held, rayon::current_num_threads()));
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

    /// All that this run lacks, for so many `threads`. The points advance together, so the time left
    /// is honest and a part shows the whole.
    pub(super) fn batches<'a>(
        &'a self,
        held: &'a [Held<'a>],
        threads: usize,
    ) -> impl Iterator<Item = Batch<'a>> + Send {
        let shards = self.shard.map_or(1, |shard| shard.count);
        let groups = FEWEST_GROUPS.max(4 * threads as u64) * shards;
        // A point, the size of its groups, and the blocks that it takes to fill one in this shard.
        let sized = Vec::from_iter(held.iter().map(|held| {
            let is_slow = matches!(&held.cell.puzzles, Puzzles::Drawn(supply)
                if supply.method.seconds.is_none_or(|seconds| seconds > SLOW_DRAW));
            let size =
                (held.cell.samples / groups).clamp(1, if is_slow { 1 } else { LARGEST_GROUP });
            (held, size, size.div_ceil(held.cell.block) * shards)
        }));
        let samples = self.cells.iter().map(|cell| cell.samples).max().unwrap_or(0);
        (0..samples).flat_map(move |sample| {
            let batch = |&(held, size, blocks): &(&'a Held<'a>, u64, u64)| {
                let (cell, first) = (held.cell, sample / held.cell.block);
                let starts = sample < cell.samples && sample % (blocks * cell.block) == 0;
                let end = (first + blocks).min(cell.samples.div_ceil(cell.block));
                starts.then(|| self.batch(held, first..end, size as usize)).flatten()
            };
            Vec::from_iter(sized.iter().filter_map(batch))
        })
    }

    /// What this run's share of some blocks lacks, if anything.
    fn batch<'a>(
        &'a self,
        held: &Held<'a>,
        blocks: Range<u64>,
        group_size: usize,
    ) -> Option<Batch<'a>> {
        let Cell { point, puzzles, .. } = held.cell;
        let own = blocks.filter(|&block| self.shard.is_none_or(|shard| shard.owns(point, block)));
        let tasks = Vec::from_iter(own.filter_map(|block| self.task(held, block)));
        let origin = match puzzles {
            Puzzles::Drawn(supply) => Origin::Drawn(supply),
            Puzzles::Given(members) => {
                let all = self.input.as_ref().map_or(&[][..], |input| &input.puzzles);
                let samples = tasks.iter().flat_map(|task| task.samples.clone());
                Origin::Given(samples.map(|at| (at, all[members[at as usize]].clone())).collect())
            }
        };
        (!tasks.is_empty()).then_some(Batch { point, origin, tasks, group_size })
    }

    /// What a block lacks, if anything.
    fn task(&self, held: &Held<'_>, block: u64) -> Option<Task> {
        let cell = held.cell;
        let samples =
            (block * cell.block) as u32..cell.samples.min((block + 1) * cell.block) as u32;
        let chores = Vec::from_iter(samples.clone().map(|s| held.chore(s, self.repeats as u32)));
        let is_due =
            chores.iter().any(|chore| !chore.runs.is_empty() || chore.lacking.contains(&true));
        is_due.then_some(Task { block: block as u32, samples, chores })
    }
}
