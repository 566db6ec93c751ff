//! `singles`.

use super::builtin::{NO_SOLUTION, OrReason, or_undefined, share_of_blanks};
use super::{Custom, Measure, Reading};
use crate::Grid;
use crate::board::{Cover, PartialGrid};
use crate::setting::Entry;

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "singles",
    about: "The share of blanks that naked and hidden singles fill.",
    parameters: &[],
    build: |setting| {
        let axis = "Share of blanks that singles fill";
        Ok(Box::new(Custom::new(setting.label(), axis, |grid| or_undefined(read(grid))).share()))
    },
};

fn read(puzzle: &Grid) -> OrReason<Reading> {
    let cover = Cover::new(puzzle).ok_or(NO_SOLUTION)?;
    let mut grid = PartialGrid::new(&cover);
    grid.place_singles(|_| true).filter(|()| !grid.is_broken).ok_or(NO_SOLUTION)?;
    share_of_blanks(cover.blanks - grid.blanks, puzzle)
}
