//! The meanings of "a random puzzle with this many clues".

mod dug;
mod planted;
mod random;
mod solvable;
mod unique;

pub(super) use self::dug::{dig, dig_to};
pub(super) use self::unique::{by_rejection as unique_by_rejection, check_fewest, fewest_clues};
use super::Subject;
use super::method::{Method, Request};
use crate::Result;
use crate::setting::{self, Entry};

/// Every ensemble. The first is the default.
pub(crate) const ENSEMBLES: &[Entry<dyn Ensemble>] =
    &[planted::ENTRY, unique::UNIQUE, solvable::ENTRY, unique::MINIMAL, random::ENTRY, dug::ENTRY];

pub(crate) fn ensemble(label: &str) -> Result<Box<dyn Ensemble>> {
    setting::build("ensemble", ENSEMBLES, label)
}

/// A law over puzzles with a given number of clues.
pub(crate) trait Ensemble: Send + Sync {
    /// The name and the parameters that the user set.
    fn name(&self) -> &str;

    /// Raised whenever the seeded output changes, as it does when a request gets another method.
    fn revision(&self) -> u32;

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
