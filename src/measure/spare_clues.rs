//! `spare_clues`.

use super::builtin::{EFFORT, budgeted};
use super::{Measure, Reading};
use crate::setting::Entry;
use crate::solve::exact::{self, Clue};

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "spare_clues",
    about: "The clues of a unique puzzle that could each go and leave it unique.",
    parameters: &[EFFORT],
    build: |setting| {
        budgeted(setting, "Spare clues", |puzzle, work, _| {
            let solution = work.only_solution(puzzle)?;
            let (mut without, mut spare) = (puzzle.clone(), 0u32);
            for (cell, clue) in puzzle.filled() {
                without.cells_mut()[cell] = 0;
                let gone = Clue { cell, digit: clue };
                let is_spare = work.search(|m| exact::is_forced(&without, gone, &solution, m))?;
                spare += u32::from(is_spare);
                without.cells_mut()[cell] = clue;
            }
            Ok(Reading::Value(spare.into()))
        })
    },
};
