//! The meanings of "a random puzzle with this many clues".

mod dug;
mod ensemble;
mod planted;
mod random;
mod solvable;
mod unique;

pub(crate) use self::ensemble::Ensemble;
use crate::Result;
use crate::setting::{self, Entry};

/// Every ensemble. The first is the default.
pub(crate) const ENSEMBLES: &[Entry<Ensemble>] =
    &[planted::ENTRY, unique::UNIQUE, solvable::ENTRY, unique::MINIMAL, random::ENTRY, dug::ENTRY];

pub(crate) fn ensemble(label: &str) -> Result<Box<Ensemble>> {
    setting::build("ensemble", ENSEMBLES, label)
}
