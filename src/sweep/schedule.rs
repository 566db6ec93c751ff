//! The order of a sweep's runs, which keeps a solver's time from depending on the rest of the study.
//!
//! A processor remembers the branches of a search, so the same path is up to 30% quicker the second
//! time; settings of one solver share a seed, and often a path. It also takes a run or two to get a
//! solver's code into its caches. So puzzles go in small groups, and a *pass* runs one repeat of
//! one solver over a whole group. After each pass the group waits while other groups have theirs.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::task::{Batch, Executor, Instance};
use crate::job::Sink;
use crate::rng::derive_seed;
use crate::{Result, Rng};

/// The other work that goes between two passes over a group, where the study has that much.
const WAIT: Duration = Duration::from_millis(20);

/// Puzzles of one point, and the runs that they lack.
struct Group {
    instances: Vec<Instance>,
    /// A solver and a repeat, and the position of an instance. The runs of a pass are together.
    runs: Vec<((u32, u32), usize)>,
}

/// A group that has passes to come.
struct Waiting {
    /// Its place among the groups, in the order in which they were made.
    number: u64,
    group: Arc<Group>,
    next_run: usize,
    since: Instant,
}

enum Step {
    Draw(Batch),
    /// Measures some puzzles, and makes a group of them.
    Examine(Vec<Instance>),
    Pass(Arc<Group>, Range<usize>),
}

struct Queue<'a> {
    batches: Box<dyn Iterator<Item = Batch> + Send + 'a>,
    drawn: VecDeque<Vec<Instance>>,
    /// The one that has waited longest is first.
    waiting: VecDeque<Waiting>,
    /// Those that have waited enough, by number. The oldest goes first, so that samples are finished
    /// in order: an interrupted run can be compared, and a sample's number says when it was timed.
    ready: BTreeMap<u64, Waiting>,
    groups: u64,
    idle_threads: usize,
}

impl<'a> Queue<'a> {
    fn next(&mut self) -> Option<Step> {
        while self.waiting.front().is_some_and(|first| first.since.elapsed() >= WAIT) {
            self.ready.extend(self.waiting.pop_front().map(|first| (first.number, first)));
        }
        if self.ready.is_empty() {
            let drawn = self.drawn.pop_front().map(Step::Examine);
            if let Some(step) = drawn.or_else(|| self.batches.next().map(Step::Draw)) {
                return Some(step);
            }
        }
        let oldest = self.ready.pop_first().map(|(_, oldest)| oldest);
        let Waiting { number, group, next_run: start, .. } =
            oldest.or_else(|| self.waiting.pop_front())?;
        let pass = group.runs[start..].iter().take_while(|run| run.0 == group.runs[start].0);
        let end = start + pass.count();
        self.wait(number, group.clone(), end);
        Some(Step::Pass(group, start..end))
    }

    /// Examining a puzzle is a search too, so even the first pass waits.
    fn add(&mut self, group: Group) {
        self.groups += 1;
        self.wait(self.groups, Arc::new(group), 0);
    }

    fn wait(&mut self, number: u64, group: Arc<Group>, next_run: usize) {
        if next_run < group.runs.len() {
            self.waiting.push_back(Waiting { number, group, next_run, since: Instant::now() });
        }
    }
}

struct Schedule<'a> {
    executor: &'a Executor,
    sink: &'a Sink<'a>,
    queue: Mutex<Queue<'a>>,
}

impl<'a> Schedule<'a> {
    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes steps until none is left. While there are some, it puts idle threads to work too.
    fn work<'s>(&'s self, scope: &rayon::Scope<'s>) {
        loop {
            let mut queue = self.queue();
            let Some(step) = queue.next() else { return queue.idle_threads += 1 };
            if queue.idle_threads > 0 {
                queue.idle_threads -= 1;
                scope.spawn(|scope| self.work(scope));
            }
            drop(queue);
            if self.sink.settle(self.take(step)).is_none() {
                return;
            }
        }
    }

    fn take(&self, step: Step) -> Result<()> {
        let Self { executor, sink, .. } = self;
        match step {
            Step::Draw(batch) => {
                let (size, mut all) = (batch.group_size, executor.draw(batch, sink)?.into_iter());
                let groups = std::iter::repeat_with(|| Vec::from_iter(all.by_ref().take(size)));
                self.queue().drawn.extend(groups.take_while(|group| !group.is_empty()));
            }
            Step::Examine(instances) => {
                let group = self.group(instances)?;
                self.queue().add(group);
            }
            Step::Pass(group, runs) => {
                for &(pass, instance) in &group.runs[runs] {
                    executor.run_trial(&group.instances[instance], pass, sink)?;
                }
            }
        }
        sink.check_stop()
    }

    fn group(&self, mut instances: Vec<Instance>) -> Result<Group> {
        let identity = format!("order/{}/{}", instances[0].point.clues, instances[0].task.sample);
        let mut runs = Vec::new();
        for (position, instance) in instances.iter_mut().enumerate() {
            self.executor.examine(instance, self.sink)?;
            runs.extend(instance.task.runs.iter().map(|&pass| (pass, position)));
        }
        runs.sort_unstable();
        // In a random order, so that a drift in the machine's speed favours no solver.
        let mut passes = Vec::from_iter(runs.chunk_by(|a, b| a.0 == b.0));
        Rng::new(derive_seed(self.executor.seed, &identity)).shuffle(&mut passes);
        Ok(Group { instances, runs: passes.concat() })
    }
}

/// Does all that `batches` lack, on rayon's threads, and leaves any error with `sink`.
pub(super) fn run(
    executor: &Executor,
    batches: impl Iterator<Item = Batch> + Send,
    sink: &Sink<'_>,
) {
    let queue = Queue {
        batches: Box::new(batches.fuse()),
        drawn: VecDeque::new(),
        waiting: VecDeque::new(),
        ready: BTreeMap::new(),
        groups: 0,
        idle_threads: rayon::current_num_threads() - 1,
    };
    let schedule = Schedule { executor, sink, queue: Mutex::new(queue) };
    rayon::scope(|scope| schedule.work(scope));
}
