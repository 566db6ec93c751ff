//! What makes up an ensemble.

use crate::Result;
use crate::sample::Subject;
use crate::sample::method::{Method, Request};
use crate::setting::Setting;

type Answer<T> = Box<dyn Fn(Request) -> Result<T> + Send + Sync>;

/// A law over puzzles with a given number of clues.
pub(crate) struct Ensemble {
    pub(super) name: String,
    pub(super) revision: u32,
    /// The way to meet a request, or the reason why there is none.
    pub(crate) method: Answer<Method>,
    /// The way to draw when no clue count is given, if that is not the full grid.
    pub(crate) method_without_count: Option<fn(Request) -> Method>,
    /// Whether it can be had with a pattern other than `uniform`.
    pub(crate) takes_patterns: bool,
    /// Whether some of its puzzles have no solution.
    pub(crate) may_be_unsolvable: bool,
    /// The Markov chain that serves it where exact methods do not, if there is one.
    pub(crate) chain: Answer<Option<Subject>>,
}

impl Ensemble {
    /// Solvable puzzles with a clue count, and no pattern or chain.
    pub(super) fn new(
        setting: &Setting<'_>,
        method: impl Fn(Request) -> Result<Method> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: setting.label(),
            revision: 1,
            method: Box::new(method),
            method_without_count: None,
            takes_patterns: false,
            may_be_unsolvable: false,
            chain: Box::new(|_| Ok(None)),
        }
    }

    /// The name and the parameters that the user set.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Raised whenever the seeded output changes, as it does when a request gets another method.
    pub(crate) fn revision(&self) -> u32 {
        self.revision
    }
}
