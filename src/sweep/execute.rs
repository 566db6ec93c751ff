//! Finding a plan's missing trials and measures, and seeing them into its folder.

use std::ops::Range;
use std::sync::Arc;

use super::groups::Groups;
use super::observations::Observations;
use super::points::PointPlan;
use super::readings::{self, Entry, Found, PENDING_FILE};
use super::task::{Batch, Competitor, Executor, Task};
use super::{Plan, folder};
use crate::job::{Folder, Runner};
use crate::solve::{FirstRuns, Solver};
use crate::{ErrorKind, Result};

/// The most puzzles that one solver runs before another has its turn.
const LARGEST_GROUP: u64 = 16;
/// A point has at least this many groups, so that their spread shows the noise of the timing.
const FEWEST_GROUPS: u64 = 32;
/// A puzzle that takes longer than this to draw, in seconds, is not kept waiting for others.
const SLOW_DRAW: f64 = 1e-2;

/// One point, and what the folder holds of it for each solver and each measure.
struct Held<'a> {
    planned: &'a PointPlan,
    trials: Vec<Option<&'a Observations>>,
    readings: Vec<Option<&'a Vec<Entry>>>,
}

fn group<'a, T>(groups: &'a Groups<T>, planned: &PointPlan, name: &str) -> Option<&'a T> {
    groups.get(&(planned.point.clone(), name.to_owned()))
}

impl Plan<'_> {
    /// Runs what the runner's folder lacks. `outputs` are the files that its report will replace.
    /// Gives the folder, still locked, and the interruption if there was one.
    pub(crate) fn execute(
        &self,
        outputs: &[String],
        runner: Runner<'_>,
    ) -> Result<(Folder, Result<()>)> {
        let (mut folder, seed, done) = folder::claim(self, outputs, &runner)?;
        if self.spec.seed.is_none() {
            runner.progress.note(&format!("seed {seed}"));
        }
        self.cautions().iter().for_each(|caution| runner.progress.note(caution));

        let (solvers, measures) = (self.solvers.clone(), self.measures.clone());
        let held = Vec::from_iter(self.points.iter().map(|planned| Held {
            planned,
            trials: solvers.iter().map(|s| group(&done.trials, planned, s.name())).collect(),
            readings: measures.iter().map(|m| group(&done.readings, planned, m.name())).collect(),
        }));
        let competitor = |(at, solver): (usize, Arc<dyn Solver>)| Competitor {
            is_built_in: self.is_built_in(&*solver),
            first_runs: FirstRuns::new(held.iter().any(|held| held.trials[at].is_some())),
            solver,
        };
        let solvers = solvers.into_iter().enumerate().map(competitor).collect();
        let (programs, budget, is_shard) =
            (self.programs.clone(), self.spec.budget, self.shard.is_some());
        let own_ensembles = self.spec.own_ensembles.clone();
        let executor =
            Executor { solvers, programs, is_shard, measures, own_ensembles, budget, seed };
        let steps = [done.count(), self.results(self.shard).iter().sum()];
        let outcome =
            runner.execute(&folder, &executor, self.batches(&held, runner.threads()?), steps);
        drop(done);

        folder.close();
        let is_pending = !self.measures.is_empty() && folder.dir.join(PENDING_FILE).exists();
        let folded =
            if is_pending { readings::fold(&folder.dir, &self.measure_names()) } else { Ok(()) };
        match outcome {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            interruption => folded.map(|()| (folder, interruption)),
        }
    }

    /// All that this run lacks, for so many `threads`. The points advance together, so the time left
    /// is honest and a part shows the whole.
    fn batches<'a>(
        &'a self,
        held: &'a [Held<'a>],
        threads: usize,
    ) -> impl Iterator<Item = Batch> + Send {
        let shards = self.shard.map_or(1, |shard| shard.count);
        let groups = FEWEST_GROUPS.max(4 * threads as u64) * shards;
        // A point, the size of its groups, and the blocks that it takes to fill one in this shard.
        let sized = Vec::from_iter(held.iter().map(|held| {
            let method = held.planned.supply.as_ref().map(|supply| &supply.method);
            let is_slow = method.is_some_and(|it| it.seconds.is_none_or(|time| time > SLOW_DRAW));
            let size =
                (held.planned.samples / groups).clamp(1, if is_slow { 1 } else { LARGEST_GROUP });
            (held, size, size.div_ceil(held.planned.block) * shards)
        }));
        let samples = self.points.iter().map(|planned| planned.samples).max().unwrap_or(0);
        (0..samples).flat_map(move |sample| {
            let batch = |&(held, size, blocks): &(&'a Held<'a>, u64, u64)| {
                let (planned, first) = (held.planned, sample / held.planned.block);
                let starts = sample < planned.samples && sample % (blocks * planned.block) == 0;
                let end = (first + blocks).min(planned.samples.div_ceil(planned.block));
                starts.then(|| self.batch(held, first..end, size as usize)).flatten()
            };
            Vec::from_iter(sized.iter().filter_map(batch))
        })
    }

    /// What this run's share of some blocks lacks, if anything.
    fn batch(&self, held: &Held<'_>, blocks: Range<u64>, group_size: usize) -> Option<Batch> {
        let PointPlan { point, supply, samples, block: length, .. } = held.planned;
        let is_own = |block: &u64| self.shard.is_none_or(|shard| shard.owns(point.unit(*block)));
        let mut tasks = Vec::new();
        for block in blocks.filter(is_own) {
            let samples = block * length..((block + 1) * length).min(*samples);
            let all = Vec::from_iter(samples.map(|at| self.task(held, block as u32, at as u32)));
            // A block is drawn from its start, so it goes whole.
            if all.iter().any(|task| !task.runs.is_empty() || task.lacking.contains(&true)) {
                tasks.extend(all);
            }
        }
        let supply = supply.clone();
        (!tasks.is_empty()).then(|| Batch { point: point.clone(), supply, tasks, group_size })
    }

    fn task(&self, held: &Held<'_>, block: u32, sample: u32) -> Task {
        let runs = (0..).zip(&held.trials).flat_map(|(solver, done)| {
            let is_new = move |&repeat: &u32| done.is_none_or(|done| !done.has((sample, repeat)));
            (0..self.repeats as u32).filter(is_new).map(move |repeat| (solver, repeat))
        });
        let mut found = held.readings.iter().map(|&entries| {
            let index = entries?.binary_search_by_key(&sample, |entry| entry.sample);
            Some(entries?[index.ok()?].found)
        });
        let lacking = found.clone().map(|found| found.is_none_or(|found| found == Found::NotYet));
        let has_row = found.any(|found| found.is_some());
        let puzzle = self.input.as_ref().map(|it| &it.puzzles[held.planned.given[sample as usize]]);
        let given = puzzle.map(|puzzle| puzzle.cells().to_vec());
        Task { block, sample, given, runs: runs.collect(), lacking: lacking.collect(), has_row }
    }
}
