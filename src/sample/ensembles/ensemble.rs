//! What an ensemble must do.

use crate::Result;
use crate::sample::Subject;
use crate::sample::method::{Method, Request};

/// A law over puzzles with a given number of clues.
pub(crate) trait Ensemble: Send + Sync {
    /// The name and the parameters that the user set.
    fn name(&self) -> &str;

    /// Raised whenever the seeded output changes, as it does when a request gets another method.
    fn revision(&self) -> u32 {
        1
    }

    /// The way to meet a request, or the reason why there is none.
    fn method(&self, request: Request) -> Result<Method>;

    /// The way to draw when no clue count is given, if that is not the full grid.
    fn method_without_count(&self, _request: Request) -> Option<Method> {
        None
    }

    /// Whether it can be had with a pattern other than `uniform`.
    fn takes_patterns(&self) -> bool {
        false
    }

    /// Whether some of its puzzles have no solution.
    fn may_be_unsolvable(&self) -> bool {
        false
    }

    /// The Markov chain that serves it where exact methods do not, if there is one.
    fn chain(&self, _request: Request) -> Result<Option<Subject>> {
        Ok(None)
    }
}
