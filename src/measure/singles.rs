//! `singles`.

use super::board::{Board, Geometry};
use super::builtin::{NO_SOLUTION, OUT_OF_BUDGET, Reason, or_undefined, share_of_blanks};
use super::{Measure, Reading};
use crate::setting::Entry;
use crate::solve::Meter;
use crate::{Grid, Rng};

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "singles",
    about: "The share of blanks that naked and hidden singles fill.",
    parameters: &[],
    build: |_| Ok(Box::new(Singles)),
};

struct Singles;

impl Measure for Singles {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn axis(&self) -> &str {
        "Share of blanks that singles fill"
    }

    fn is_share(&self) -> bool {
        true
    }

    fn measure(&self, puzzle: &Grid, meter: &mut Meter<'_>, _: &mut Rng) -> Reading {
        or_undefined(read(puzzle, meter))
    }
}

fn read(puzzle: &Grid, meter: &mut Meter<'_>) -> Result<Reading, Reason> {
    let geometry = Geometry::new(puzzle.shape());
    let mut board = Board::new(&geometry, puzzle);
    let blanks = board.blanks;
    board.place_singles(meter).ok_or(OUT_OF_BUDGET)?;
    if board.is_broken { Err(NO_SOLUTION) } else { share_of_blanks(blanks - board.blanks, puzzle) }
}
