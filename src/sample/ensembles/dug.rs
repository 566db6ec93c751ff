//! `dug`: the usual generator, which has no simple law.
//!
//! From a uniform grid it removes clues in a random order, keeping those that uniqueness needs. A
//! puzzle's chance then depends on how many orders lead to it, so it is **not** uniform.

use super::{Ensemble, check_fewest};
use crate::board::MAX_SIDE;
use crate::sample::Guarantee;
use crate::sample::forecast::{Outlook, solve_seconds};
use crate::sample::grids::Grids;
use crate::sample::method::{Method, Request};
use crate::sample::splitting::Walker;
use crate::setting::Entry;
use crate::solve::exact::{self, Clue};
use crate::solve::{Meter, Stop};
use crate::{Error, Grid, Result, Rng, Shape};

pub(super) const ENTRY: Entry<dyn Ensemble> = Entry {
    name: "dug",
    about: "BIASED. Remove clues in random order while the solution stays unique: down to the \
            clue count (9×9: about 20 and up), or without one until the puzzle is minimal.",
    parameters: &[],
    build: |_| Ok(Box::new(Dug)),
};

/// What the clues removed so far have left open, to pass over the search where a single decides.
struct Gaps {
    shape: Shape,
    /// By kind of unit and unit: the digits that it lacks.
    lacking: [[u64; MAX_SIDE]; 3],
    /// By box: its blanks, row by row.
    blanks: [u64; MAX_SIDE],
}

impl Gaps {
    fn new(shape: Shape) -> Self {
        Self { shape, lacking: [[0; MAX_SIDE]; 3], blanks: [0; MAX_SIDE] }
    }

    /// The row, column and box of a cell, and its position in the box.
    fn locate(shape: Shape, cell: usize) -> ([usize; 3], usize) {
        let (row, column, height, width) =
            (cell / shape.side(), cell % shape.side(), shape.box_rows(), shape.box_columns());
        (
            [row, column, row / height * height + column / width],
            row % height * width + column % width,
        )
    }

    fn add(&mut self, cell: usize, digit: u8) {
        let (units, position) = Self::locate(self.shape, cell);
        self.lacking
            .iter_mut()
            .zip(units)
            .for_each(|(lacking, unit)| lacking[unit] |= 1 << (digit - 1));
        self.blanks[units[2]] |= 1 << position;
    }

    /// Whether the other clues leave this clue's cell no other digit, or its digit no other place in the box.
    fn is_single(&self, cell: usize, digit: u8) -> bool {
        let ([row, column, its_box], _) = Self::locate(self.shape, cell);
        let ([rows, columns, boxes], height, width) =
            (&self.lacking, self.shape.box_rows(), self.shape.box_columns());
        let is_open = |lines: &[u64; MAX_SIDE], line: usize, own: usize| {
            line == own || lines[line] >> (digit - 1) & 1 == 1
        };
        let (top, left) = (row / height * height, column / width * width);
        let in_row = (0..width)
            .fold(0, |open, step| open | u64::from(is_open(columns, left + step, column)) << step);
        let open = (0..height).fold(0, |open, step| {
            open | (in_row * u64::from(is_open(rows, top + step, row))) << (step * width)
        });
        rows[row] & columns[column] & boxes[its_box] == 0 || self.blanks[its_box] & open == 0
    }
}

/// Digs until `clues` are left or none is spare. The flag is false if a meter ended it first.
pub(in crate::sample) fn dig<'a>(
    grid: &Grid,
    clues: usize,
    rng: &mut Rng,
    meter: &dyn Fn() -> Meter<'a>,
) -> (Grid, bool) {
    let mut order: Vec<usize> = (0..grid.shape().cells()).collect();
    rng.shuffle(&mut order);
    let (mut puzzle, mut left) = (grid.clone(), order.len());
    let mut gaps = Gaps::new(grid.shape());
    for cell in order {
        if left == clues {
            break;
        }
        let digit = std::mem::take(&mut puzzle.cells_mut()[cell]);
        let is_spare = if gaps.is_single(cell, digit) {
            Some(true)
        } else {
            exact::is_forced(&puzzle, Clue { cell, digit }, grid, &mut meter())
        };
        if is_spare == Some(true) {
            gaps.add(cell, digit);
            left -= 1;
            continue;
        }
        puzzle.cells_mut()[cell] = digit;
        if is_spare.is_none() {
            return (puzzle, false);
        }
    }
    (puzzle, true)
}

/// Digs new grids until one gets down to `clues`. With 0 it takes the first, wherever it ends.
pub(in crate::sample) fn dig_to(
    clues: usize,
    grids: &mut dyn Grids,
    rng: &mut Rng,
    stop: Stop<'_>,
) -> Result<Walker> {
    while !stop() {
        let grid = grids.next(rng, stop)?;
        let (puzzle, is_done) = dig(&grid, clues, rng, &|| Meter::unlimited(stop));
        if is_done && (clues == 0 || puzzle.clues() == clues) {
            return Ok(Walker::new(puzzle, grid));
        }
    }
    Err(Error::interrupted())
}

struct Dug;

fn digging(Request { shape, grid_seconds, .. }: Request, clues: usize) -> Method {
    let one_dig = grid_seconds + (shape.cells() - clues) as f64 * solve_seconds(shape);
    // No dig ends with most of the board full, and a large board's pilot is slow.
    let seconds = if clues * 5 > shape.cells() * 3 {
        Some(one_dig)
    } else {
        let outlook = Outlook::of(shape);
        (!outlook.is_unknown(clues))
            .then(|| one_dig / if clues == 0 { 1.0 } else { outlook.dig_rate(clues) })
    };
    let method = Method::new("digging", seconds, move || {
        Box::new(move |grids, rng, stop| Ok(dig_to(clues, grids, rng, stop)?.into_draw()))
    });
    let warning =
        "the ensemble `dug` is biased: its puzzles are not uniform, and `unique` and `minimal` are";
    Method { guarantee: Guarantee::Biased, warning: Some(warning.to_owned()), ..method }
}

impl Ensemble for Dug {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn revision(&self) -> u32 {
        1
    }

    fn method(&self, request: Request) -> Result<Method> {
        check_fewest(request.shape, request.clues)?;
        Ok(digging(request, request.clues))
    }

    fn method_without_count(&self, request: Request) -> Option<Method> {
        Some(digging(request, 0))
    }
}
