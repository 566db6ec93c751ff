//! The meanings of "a random puzzle with this many clues".

mod dug;
mod ensemble;
mod own;
mod planted;
mod random;
mod solvable;
mod unique;

use std::sync::Arc;

pub(crate) use self::ensemble::Ensemble;
pub use self::own::{FullGrids, OwnEnsemble};
use super::condition::{Conditions, split_label};
use crate::Result;
use crate::measure::Measure;
use crate::setting::{self, Entry};

/// Every ensemble. The first is the default.
pub(crate) const ENSEMBLES: &[Entry<Ensemble>] =
    &[planted::ENTRY, unique::UNIQUE, solvable::ENTRY, unique::MINIMAL, random::ENTRY, dug::ENTRY];

/// Whether `label` names a built-in ensemble, with conditions on no measure of the user's.
pub(crate) fn is_built_in(label: &str) -> bool {
    let (base, conditions) = split_label(label);
    ENSEMBLES.iter().any(|entry| entry.name == setting::base_name(base))
        && Conditions::are_built_in(conditions)
}

/// The ensemble with this label, which may have conditions. The caller's own parts go before those
/// that are built in.
pub(crate) fn ensemble(
    label: &str,
    own: &[Arc<dyn OwnEnsemble>],
    own_measures: &[Arc<dyn Measure>],
) -> Result<Ensemble> {
    let with_label = |label: &str| own.iter().find(|own| own.name() == label).cloned();
    let (base, conditions) =
        if with_label(label).is_some() { (label, "") } else { split_label(label) };
    let ensemble = match with_label(base) {
        Some(own) => Ensemble::own(own),
        None => *setting::build("ensemble", ENSEMBLES, base)?,
    };
    ensemble.changed(|all| all.add_suffix(conditions, own_measures))
}
