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

use super::Point;
use super::task::{Batch, Bench, Chore, Subject};
use crate::rng::derive_seed;
use crate::sample::Draw;
use crate::{Result, Rng};

/// The other work that goes between two passes over a group, where the study has that much.
const WAIT: Duration = Duration::from_millis(20);

/// A puzzle's block and sample, what it lacks, and the puzzle.
type Drawn = ([u32; 2], Chore, Draw);

/// Puzzles of one point, and the runs that they lack.
struct Group<'a> {
    subjects: Vec<Subject<'a>>,
    /// A solver and a repeat, and the position of a subject. The runs of a pass are together.
    runs: Vec<((u32, u32), usize)>,
}

/// A group that has passes to come.
struct Waiting<'a> {
    /// Its place among the groups, in the order in which they were made.
    number: u64,
    group: Arc<Group<'a>>,
    next_run: usize,
    since: Instant,
}

enum Step<'a> {
    Draw(Batch<'a>),
    /// Measures some puzzles, and makes a group of them.
    Examine(&'a Point, Vec<Drawn>),
    Pass(Arc<Group<'a>>, Range<usize>),
}

struct Queue<'a> {
    batches: Box<dyn Iterator<Item = Batch<'a>> + Send + 'a>,
    drawn: VecDeque<(&'a Point, Vec<Drawn>)>,
    /// The one that has waited longest is first.
    waiting: VecDeque<Waiting<'a>>,
    /// Those that have waited enough, by number. The oldest goes first, so that samples are finished
    /// in order: an interrupted run can be compared, and a sample's number says when it was timed.
    ready: BTreeMap<u64, Waiting<'a>>,
    groups: u64,
    idle_threads: usize,
}

impl<'a> Queue<'a> {
    fn next(&mut self) -> Option<Step<'a>> {
        while self.waiting.front().is_some_and(|first| first.since.elapsed() >= WAIT) {
            self.ready.extend(self.waiting.pop_front().map(|first| (first.number, first)));
        }
        if self.ready.is_empty() {
            let drawn = self.drawn.pop_front().map(|(point, drawn)| Step::Examine(point, drawn));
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
    fn add(&mut self, group: Group<'a>) {
        self.groups += 1;
        self.wait(self.groups, Arc::new(group), 0);
    }

    fn wait(&mut self, number: u64, group: Arc<Group<'a>>, next_run: usize) {
        if next_run < group.runs.len() {
            self.waiting.push_back(Waiting { number, group, next_run, since: Instant::now() });
        }
    }
}

struct Schedule<'a> {
    bench: &'a Bench<'a>,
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
            if self.bench.settle(self.take(step)).is_none() {
                return;
            }
        }
    }

    fn take(&self, step: Step<'a>) -> Result<()> {
        let bench = self.bench;
        match step {
            Step::Draw(Batch { point, origin, tasks, group_size }) => {
                let mut all = Vec::new();
                for task in tasks {
                    let draws = bench.draw(&origin, &task)?;
                    let places = task.samples.map(|sample| [task.block, sample]);
                    all.extend(places.zip(task.chores).zip(draws).map(|((p, c), d)| (p, c, d)));
                }
                let (mut all, mut queue) = (all.into_iter().peekable(), self.queue());
                while all.peek().is_some() {
                    queue.drawn.push_back((point, all.by_ref().take(group_size).collect()));
                }
            }
            Step::Examine(point, drawn) => {
                let group = self.group(point, drawn)?;
                self.queue().add(group);
            }
            Step::Pass(group, runs) => {
                for &((solver, repeat), subject) in &group.runs[runs] {
                    bench.run_trial(&group.subjects[subject], solver as usize, repeat)?;
                }
            }
        }
        bench.check_stop()
    }

    fn group(&self, point: &'a Point, drawn: Vec<Drawn>) -> Result<Group<'a>> {
        let identity = format!("order/{}/{}", point.clues, drawn[0].0[1]);
        let (mut subjects, mut runs) = (Vec::new(), Vec::new());
        for (place, chore, draw) in drawn {
            if chore.lacking.contains(&true) {
                self.bench.measure(point, place, &draw.puzzle, &chore)?;
            }
            if !chore.runs.is_empty() {
                runs.extend(chore.runs.iter().map(|&pass| (pass, subjects.len())));
                subjects.push(self.bench.examine(point, place, draw)?);
            }
        }
        runs.sort_unstable();
        // In a random order, so that a drift in the machine's speed favours no solver.
        let mut passes = Vec::from_iter(runs.chunk_by(|a, b| a.0 == b.0));
        Rng::new(derive_seed(self.bench.seed, &identity)).shuffle(&mut passes);
        Ok(Group { subjects, runs: passes.concat() })
    }
}

/// Does all that `batches` lack, on rayon's threads, and leaves any error with the bench.
pub(super) fn run<'a>(bench: &'a Bench<'a>, batches: impl Iterator<Item = Batch<'a>> + Send + 'a) {
    let queue = Queue {
        batches: Box::new(batches.fuse()),
        drawn: VecDeque::new(),
        waiting: VecDeque::new(),
        ready: BTreeMap::new(),
        groups: 0,
        idle_threads: rayon::current_num_threads() - 1,
    };
    let schedule = Schedule { bench, queue: Mutex::new(queue) };
    rayon::scope(|scope| schedule.work(scope));
}
