//! Threads that have no puzzle of their own, and may help with another's.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

/// The threads, less the puzzles that are unfinished and the threads on loan.
pub(crate) struct SpareThreads(AtomicI64);

/// Leave to run one more thread, until it is dropped.
pub(super) struct Loan<'a>(&'a SpareThreads);

impl SpareThreads {
    /// For a batch of this many puzzles, on the current pool of threads.
    pub(crate) fn for_batch(puzzles: u64) -> Self {
        let threads = rayon::current_num_threads() as i64;
        Self(AtomicI64::new(threads.saturating_sub_unsigned(puzzles)))
    }

    /// Call it when a puzzle is finished.
    pub(super) fn release(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    pub(super) fn borrow(&self) -> Option<Loan<'_>> {
        let one_fewer = |spare: i64| (spare > 0).then(|| spare - 1);
        self.0.fetch_update(Relaxed, Relaxed, one_fewer).is_ok().then(|| Loan(self))
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.release();
    }
}
