//! `clues`.

use super::{Custom, Measure, Reading};
use crate::Grid;
use crate::setting::Entry;

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "clues",
    about: "The filled cells.",
    parameters: &[],
    build: |setting| {
        let read = |puzzle: &Grid| Reading::Value(puzzle.clues() as f64);
        Ok(Box::new(Custom::new(setting.label(), "Clues", read)))
    },
};
