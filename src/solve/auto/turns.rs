//! Taking turns between clause learning and other searches, on any number of threads.
//!
//! The turns have a fixed order and fixed lengths. The answer is that of the first turn in this order
//! to give one, whichever thread is quickest. So threads change the time and nothing else.

use std::iter::Peekable;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Grid;
use crate::solve::exact::Learning;
use crate::solve::{Meter, Verdict};

/// The steps of a turn of clause learning, and of the attempt by another search that follows it.
pub(super) type Round = [u64; 2];

/// Takes the turns of `round(0)`, `round(1)` and so on. Clause learning goes on from where it
/// stopped, while each `attempt` stands alone and is told its round.
pub(super) fn take_turns(
    learning: Learning<'_>,
    round: impl Fn(u64) -> Round + Sync,
    attempt: impl Fn(u64, &mut Meter<'_>) -> Option<Grid> + Sync,
    meter: &mut Meter<'_>,
) -> Verdict {
    let (budget, whole) = (meter.allowance().0, &*meter);
    let [learning_turns, attempts] = [0, 1].map(|kind| turns(&round, kind, budget).peekable());
    let queue =
        Mutex::new(Queue { learning: Some(learning), learning_turns, attempts, answer: None });
    let lock = || queue.lock().expect("no thread panics while it holds the queue");
    let (answered_at, spent) = (AtomicU64::new(u64::MAX), AtomicU64::new(0));

    // False once there is no turn for this thread to take.
    let take_turn = || {
        let Some((turn, mut learning)) = lock().next(answered_at.load(Relaxed)) else {
            return false;
        };
        let stop = || (whole.stop)() || answered_at.load(Relaxed) < turn.start;
        let mut meter = whole.part(turn.steps, &stop);
        let verdict = match &mut learning {
            Some(learning) => learning.go_on(&mut meter),
            None => attempt(turn.round, &mut meter).map_or(Verdict::Exhausted, Verdict::Solved),
        };
        spent.fetch_add(meter.steps(), Relaxed);
        let mut queue = lock();
        queue.learning = queue.learning.take().or(learning);
        if verdict != Verdict::Exhausted && turn.start < answered_at.fetch_min(turn.start, Relaxed)
        {
            queue.answer = Some((verdict, turn.start + meter.steps()));
        }
        !whole.part(0, whole.stop).is_halted()
    };
    std::thread::scope(|scope| {
        while take_turn() {
            while let Some(loan) = whole
                .spare_threads
                .filter(|_| answered_at.load(Relaxed) == u64::MAX)
                .and_then(|spare| spare.borrow())
            {
                let help = move || {
                    while take_turn() {}
                    drop(loan);
                };
                // The search needs no help to be right.
                if std::thread::Builder::new().spawn_scoped(scope, help).is_err() {
                    break;
                }
            }
        }
    });
    let (verdict, steps) = lock().answer.take().unwrap_or((Verdict::Exhausted, spent.into_inner()));
    meter.charge(steps);
    // The caller's meter must know if time ended the search.
    if verdict == Verdict::Exhausted {
        meter.is_halted();
    }
    verdict
}

#[derive(Clone, Copy)]
struct Turn {
    round: u64,
    /// The steps of all the turns before it.
    start: u64,
    steps: u64,
}

/// The first or the second turn of each round, as far as `budget` reaches.
fn turns(round: impl Fn(u64) -> Round, kind: usize, budget: u64) -> impl Iterator<Item = Turn> {
    let all = (0..).scan(0u64, move |end, number| {
        let steps = round(number);
        let start = end.saturating_add(steps[..kind].iter().sum());
        *end = end.saturating_add(steps.iter().sum());
        Some(Turn { round: number, start, steps: steps[kind].min(budget.saturating_sub(start)) })
    });
    all.take_while(move |turn| turn.start < budget)
}

struct Queue<'a, T: Iterator> {
    /// `None` while a thread has it.
    learning: Option<Learning<'a>>,
    learning_turns: Peekable<T>,
    attempts: Peekable<T>,
    /// The verdict of the earliest turn that has given one, and the steps up to it.
    answer: Option<(Verdict, u64)>,
}

impl<'a, T: Iterator<Item = Turn>> Queue<'a, T> {
    /// The earliest turn that can be taken now and starts before `end`.
    fn next(&mut self, end: u64) -> Option<(Turn, Option<Learning<'a>>)> {
        let attempt_starts = self.attempts.peek().map_or(end, |turn| turn.start.min(end));
        let can_learn = |turn: &Turn| self.learning.is_some() && turn.start < attempt_starts;
        match self.learning_turns.next_if(can_learn) {
            Some(turn) => Some((turn, self.learning.take())),
            None => Some((self.attempts.next_if(|turn| turn.start < end)?, None)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Shape;
    use crate::board::Cover;
    use crate::solve::{NEVER, SpareThreads};

    /// Rounds of 1 guess and 10 other steps, in which the attempts from round 3 on succeed after 4
    /// steps. That of round 3 is slow, so with threads a later one ends first.
    fn race(threads: usize, budget: u64) -> (Verdict, u64, usize) {
        let blank = Grid::blank(Shape::from_side(12).unwrap());
        let (cover, seen) = (Cover::new(&blank).unwrap(), Mutex::new(Vec::new()));
        let attempt = |round, meter: &mut Meter<'_>| {
            seen.lock().unwrap().push(std::thread::current().id());
            while round == 3
                && threads > 1
                && !seen.lock().unwrap().iter().any(|&id| id != std::thread::current().id())
            {
                std::thread::yield_now();
            }
            std::thread::sleep(Duration::from_millis(if round == 3 { 20 } else { 0 }));
            (0..if round < 3 { 11 } else { 4 }).all(|_| meter.step()).then(|| marked(round))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (spare, mut meter) =
            (pool.install(|| SpareThreads::for_batch(1)), Meter::new(budget, None, NEVER));
        meter.spare_threads = Some(&spare);
        let learning = Learning::new(&blank, &cover, Grid::shifted_rows(blank.shape()));
        let verdict = take_turns(learning, |_| [1, 10], attempt, &mut meter);
        (
            verdict,
            meter.steps(),
            itertools::Itertools::unique(seen.into_inner().unwrap().into_iter()).count(),
        )
    }

    fn marked(round: u64) -> Grid {
        Grid::shifted_rows(Shape::NINE).keeping(&[round as usize % 81])
    }

    #[test]
    fn the_earliest_turn_answers_on_any_number_of_threads() {
        assert_eq!(race(1, 500), (Verdict::Solved(marked(3)), 38, 1));
        let (verdict, steps, threads) = race(4, 500);
        assert_eq!((verdict, steps, threads > 1), (Verdict::Solved(marked(3)), 38, true));
    }

    #[test]
    fn a_budget_is_met_to_the_step() {
        for budget in [0, 1, 2, 12, 37] {
            assert_eq!(race(1, budget).1, budget);
            assert_eq!(race(1, budget).0, Verdict::Exhausted);
        }
    }
}
