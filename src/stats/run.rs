//! The length of a run, which may have been cut short.

/// An unfinished run is charged this many times its cap, or the longest run at its point. All
/// solvers pay the same, so failing never beats finishing, and a small budget gains nothing.
pub(crate) const PENALTY: f64 = 10.0;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Finished,
    /// It was stopped, and would have finished later.
    Censored,
    /// It would never finish, however long it ran.
    Failed,
}

// A summary may hold millions, and padding would take them from 9 bytes to 16.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed)]
pub(crate) struct Run {
    pub(crate) length: f64,
    pub(crate) end: End,
}

impl Run {
    /// The least that it could take to finish.
    pub(super) fn at_least(self) -> f64 {
        if self.end == End::Failed { f64::INFINITY } else { self.length }
    }

    /// The most that it could take to finish.
    pub(super) fn at_most(self) -> f64 {
        if self.end == End::Finished { self.length } else { f64::INFINITY }
    }
}
