//! The bivalue universal grave.
//!
//! If every blank had two marks, and every digit two places in each unit that lacks it, the marks
//! that a solution left unused would be another.

use super::guardians::Guardians;
use super::{Constraint, Continue, Flow, Marks, Search, bit, has_two};

/// Each cell whose marks keep the board from being a grave, with those marks' digits.
fn guardians(marks: &Marks) -> Option<Vec<(usize, u64)>> {
    let mut guardians = Vec::new();
    for constraint in marks.open_constraints() {
        if matches!(constraint, Constraint::Digit { .. }) && !has_two(marks.options(constraint)) {
            let mut crowded =
                marks.left(constraint).filter(|mark| !has_two(marks.digits(mark.cell)));
            let first = crowded.next()?;
            // Where several could be the odd one, another unit must tell which.
            guardians.extend(crowded.next().is_none().then_some(first));
        }
    }
    guardians.sort_unstable();
    guardians.dedup();
    let mut bare = marks.clone();
    guardians.iter().for_each(|&mark| bare.remove(mark));
    let is_bivalue = marks.open_constraints().all(|constraint| has_two(bare.options(constraint)));
    let by_cell = guardians.chunk_by(|a, b| a.cell == b.cell);
    let cells =
        by_cell.map(|marks| (marks[0].cell, marks.iter().map(|mark| bit(mark.digit)).sum()));
    (is_bivalue && !guardians.is_empty()).then(|| cells.collect())
}

pub(super) fn find(marks: &Marks, search: &mut Search) -> Flow {
    search.look(4 * marks.layout.cells().len())?;
    let Some(cells) = guardians(marks) else { return Continue(()) };
    let guardians = Guardians { marks, pattern: &[], cells: &cells };
    if cells.len() == 1 {
        return guardians.in_one_cell(0, search);
    }
    guardians.of_one_digit(1, search)?;
    guardians.beside_locked_digit(1, search)?;
    guardians.in_subset(|digits, _| Some(digits.count_ones() as u8), search)
}
