//! Budgets, and the meter that holds a search to one.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::SpareThreads;

/// Tells a long job whether its caller wants it to end.
pub(crate) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// A [`Stop`] for callers that cannot be interrupted.
pub(crate) const NEVER: Stop<'static> = &|| false;

/// The meter aims to look at the clock about this often.
const POLL_TIME: Duration = Duration::from_millis(1);
/// Bounds the overrun when cheap steps turn dear.
const MAX_POLL_STEPS: u64 = 1024;

/// The limits on one run. With neither set, the solver's own step budget holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    pub(crate) max_steps: Option<u64>,
    pub(crate) timeout: Option<Duration>,
}

impl Budget {
    /// The step limit of a run that has none. It is small enough for a TOML integer.
    pub(crate) const UNLIMITED: u64 = i64::MAX as u64;

    /// Allows this many steps.
    #[must_use]
    pub fn max_steps(self, max_steps: u64) -> Self {
        Self { max_steps: Some(max_steps), ..self }
    }

    /// Allows this much time. A run that it cuts off is not repeatable.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// The step limit in force, where `default` is the solver's own.
    pub(crate) fn steps_or(self, default: u64) -> u64 {
        self.max_steps.unwrap_or(if self.timeout.is_some() { Self::UNLIMITED } else { default })
    }

    /// A meter for this budget, where `default` is the solver's own step limit.
    pub(super) fn meter(self, default: u64, stop: Stop<'_>) -> Meter<'_> {
        Meter::new(self.steps_or(default), self.timeout, stop)
    }
}

/// A search's cost after some of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The steps taken.
    pub steps: u64,
    /// The cost of the state that it was in.
    pub cost: u64,
    /// The lowest cost so far.
    pub best_cost: u64,
}

/// A trace takes a point each time that the steps have grown by this fraction's inverse.
const TRACE_DENSITY: u64 = 32;

/// Counts a search's steps, says when it must end, and remembers its lowest cost.
pub struct Meter<'a> {
    steps: u64,
    /// Steps below this need no other check.
    checkpoint: u64,
    limit: u64,
    deadline: Option<Instant>,
    /// The thread's processor time at which to end, and the earliest instant at which that can be.
    processor_limit: Option<(Duration, Instant)>,
    pub(crate) stop: Stop<'a>,
    poll_steps: u64,
    last_poll: Option<Instant>,
    halted: bool,
    best_cost: Option<u64>,
    last_cost: u64,
    /// The step from which a cost goes into the trace; never, unless one was asked for.
    trace_due: u64,
    trace: Vec<Checkpoint>,
    note: Option<String>,
    /// Whether the deductions before a search left it nothing to do.
    pub(super) is_deduced: Option<bool>,
    /// Where the search may ask for more threads.
    pub(super) spare_threads: Option<&'a SpareThreads>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(max_steps: u64, timeout: Option<Duration>, stop: Stop<'a>) -> Self {
        // Without a deadline, short searches never read the clock.
        let poll_steps = if timeout.is_some() { 1 } else { 64 };
        Self {
            steps: 0,
            checkpoint: max_steps.min(poll_steps),
            limit: max_steps,
            deadline: timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            processor_limit: None,
            stop,
            poll_steps,
            last_poll: None,
            halted: false,
            best_cost: None,
            last_cost: 0,
            trace_due: u64::MAX,
            trace: Vec::new(),
            note: None,
            is_deduced: None,
            spare_threads: None,
        }
    }

    /// A meter that refuses a step only when `stop` says so.
    pub(crate) fn unlimited(stop: Stop<'a>) -> Self {
        Self::new(u64::MAX, None, stop)
    }

    /// A meter with this one's limits on time, for a part of the search that counts its own steps.
    pub(crate) fn part<'b>(&self, max_steps: u64, stop: Stop<'b>) -> Meter<'b> {
        let Self { deadline, processor_limit, .. } = *self;
        let fresh = Meter::new(max_steps, None, stop);
        Meter { deadline, processor_limit, poll_steps: 1, checkpoint: 0, ..fresh }
    }

    /// Counts one step and returns true, or returns false if the budget has none left.
    #[inline]
    #[must_use]
    pub fn step(&mut self) -> bool {
        if self.steps >= self.checkpoint && !self.poll() {
            return false;
        }
        self.steps += 1;
        true
    }

    /// Reports the cost of the search's present state. The lowest becomes `best_cost`, and a
    /// [`trace`](super::trace) keeps some of them.
    #[inline]
    pub fn record_cost(&mut self, cost: u64) {
        let best_cost = self.record_best(cost);
        self.last_cost = cost;
        if self.steps >= self.trace_due {
            self.trace.push(Checkpoint { steps: self.steps, cost, best_cost });
            self.trace_due = self.steps + 1 + self.steps / TRACE_DENSITY;
        }
    }

    /// Reports a cost that the search has passed through, and returns the lowest so far.
    #[inline]
    pub(crate) fn record_best(&mut self, cost: u64) -> u64 {
        *self.best_cost.insert(self.best_cost.map_or(cost, |best| best.min(cost)))
    }

    /// The steps that a search may take before a trace wants its cost again: at least 1.
    pub(crate) fn steps_to_trace(&self) -> u64 {
        self.trace_due.saturating_sub(self.steps).max(1)
    }

    pub(super) fn start_trace(&mut self) {
        self.trace_due = 0;
    }

    /// Sets what the outcome says of the search beside its numbers. It holds no comma or quote.
    pub(crate) fn set_note(&mut self, note: String) {
        self.note = Some(note);
    }

    /// The trace, ended at the last step, and the note.
    pub(super) fn into_records(mut self) -> (Vec<Checkpoint>, Option<String>) {
        if let Some(best_cost) = self.best_cost.filter(|_| !self.trace.is_empty()) {
            self.trace.pop_if(|last| last.steps == self.steps);
            self.trace.push(Checkpoint { steps: self.steps, cost: self.last_cost, best_cost });
        }
        (self.trace, self.note)
    }

    /// Also ends the search once this thread has used `time` more of a processor.
    pub(crate) fn limit_processor_time(&mut self, time: Duration) {
        let end = ThreadTime::now().as_duration().saturating_add(time);
        self.processor_limit = Instant::now().checked_add(time).map(|earliest| (end, earliest));
        (self.poll_steps, self.checkpoint) = (1, self.steps);
    }

    /// The thread's clock is slow to read, so it is read only when the limit may have been reached.
    fn is_out_of_processor_time(&mut self) -> bool {
        let Some((end, earliest)) = &mut self.processor_limit else { return false };
        let now = Instant::now();
        if now >= *earliest {
            *earliest = now + end.saturating_sub(ThreadTime::now().as_duration());
        }
        now >= *earliest
    }

    /// For long work between steps: whether the time is up or the caller wants it to end.
    pub(crate) fn is_halted(&mut self) -> bool {
        self.halted |= self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.is_out_of_processor_time()
            || (self.stop)();
        if self.halted {
            self.checkpoint = 0;
        }
        self.halted
    }

    #[cold]
    fn poll(&mut self) -> bool {
        if self.is_spent() || self.is_halted() {
            return false;
        }
        let now = Instant::now();
        if let Some(last) = self.last_poll.replace(now) {
            self.poll_steps = if now - last < POLL_TIME {
                (self.poll_steps * 2).min(MAX_POLL_STEPS)
            } else {
                self.poll_steps.div_ceil(4)
            };
        }
        self.checkpoint = self.limit.min(self.steps.saturating_add(self.poll_steps));
        true
    }

    /// Whether only an interruption can end the search.
    pub(super) fn is_unlimited(&self) -> bool {
        self.limit == u64::MAX && self.deadline.is_none() && self.processor_limit.is_none()
    }

    /// Whether every further step will be refused.
    pub(crate) fn is_spent(&self) -> bool {
        self.halted || self.steps >= self.limit
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn best_cost(&self) -> Option<u64> {
        self.best_cost
    }

    /// Runs `attempt` with at most `steps` of the remaining budget.
    pub(crate) fn within<T>(&mut self, steps: u64, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let limit = self.limit;
        self.limit = limit.min(self.steps.saturating_add(steps));
        self.checkpoint = self.checkpoint.min(self.limit);
        let result = attempt(self);
        self.limit = limit;
        result
    }

    /// For a search that counts by itself: the steps that it may take, and the time by which.
    pub(crate) fn allowance(&self) -> (u64, Option<Instant>) {
        (self.limit.saturating_sub(self.steps), self.deadline)
    }

    /// Whether such a search may take this many steps now.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(crate) fn has_room(&mut self, steps: u64) -> bool {
        (self.steps < self.checkpoint || self.poll()) && steps <= self.limit - self.steps
    }

    /// Counts the steps that such a search took.
    #[inline]
    pub(crate) fn charge(&mut self, steps: u64) {
        self.steps += steps;
    }

    /// Allows `steps` more from here, if that is more than is left.
    pub(crate) fn renew(&mut self, steps: u64) {
        self.limit = self.limit.max(self.steps.saturating_add(steps));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(meter: &mut Meter<'_>) -> u64 {
        while meter.step() {}
        meter.steps()
    }

    #[test]
    fn a_budget_is_met_to_the_step() {
        for budget in [0, 1, 63, 64, 65, 100_003] {
            assert_eq!(drain(&mut Meter::new(budget, None, NEVER)), budget);
        }
    }

    #[test]
    fn an_attempt_takes_its_share_and_never_more_than_is_left() {
        let mut meter = Meter::new(25, None, NEVER);
        assert_eq!(meter.within(10, drain), 10);
        assert!(!meter.is_spent());
        assert_eq!(meter.within(100, drain), 25);
        assert!(meter.is_spent());
    }

    #[test]
    fn a_deadline_or_a_stop_ends_an_unlimited_search() {
        assert_eq!(drain(&mut Meter::new(u64::MAX, Some(Duration::ZERO), NEVER)), 1);
        assert_eq!(drain(&mut Meter::unlimited(&|| true)), 64);
    }
}
