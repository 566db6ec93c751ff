//! Canonical forms.

use super::least::{Partial, SIDE, Search};
use super::{Symmetry, full};
use crate::{Error, Grid, Result, Shape};

/// The representative of a puzzle's class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Canonical {
    /// The least equivalent puzzle, read row by row with a blank before every digit.
    pub grid: Grid,
    /// The number of symmetries that leave the puzzle as it is, the identity included. Those that
    /// only exchange absent digits count, so the class has [`order`](super::order) ÷ this members.
    pub automorphisms: u64,
    /// One symmetry that turns the puzzle into `grid`.
    pub symmetry: Symmetry,
}

/// Refuses a shape that has no canonical forms here.
pub(crate) fn check_shape(shape: Shape) -> Result<()> {
    Error::unless(shape.side() <= SIDE, || {
        format!("canonical forms are for boards up to {SIDE}×{SIDE}, not {shape}")
    })
}

/// The canonical form of a puzzle or a full grid, whose clues may clash.
///
/// # Errors
/// If the board is larger than 9×9.
pub fn canonical(puzzle: &Grid) -> Result<Canonical> {
    let shape = puzzle.shape();
    check_shape(shape)?;
    let mut search = Search::new(puzzle);
    let starts = [false, true].map(Partial::new);
    let starts = &starts[..if shape.box_rows() == shape.box_columns() { 2 } else { 1 }];
    if puzzle.solves(puzzle) {
        full::search(&mut search, starts);
    } else {
        starts.iter().for_each(|&start| search.next_row(start, 0));
    }

    let Partial { transposes, rows, columns, labels, mut named, .. } = search.winner;
    let absent = shape.side() - usize::from(named);
    let mut symmetry = Symmetry::identity(shape);
    symmetry.transposes = transposes;
    symmetry.rows[..SIDE].copy_from_slice(&rows);
    symmetry.columns[..SIDE].copy_from_slice(&columns);
    for (label, &given) in symmetry.labels.iter_mut().zip(&labels).skip(1).take(shape.side()) {
        named += u8::from(given == 0);
        *label = if given == 0 { named } else { given };
    }
    let grid = symmetry.image(puzzle);
    let automorphisms = search.ties * factorial(absent) * orders_of_blank_columns(&grid);
    Ok(Canonical { grid, automorphisms, symmetry })
}

/// The ways to arrange the blank columns and blank stacks, of which the search tries only one.
fn orders_of_blank_columns(grid: &Grid) -> u64 {
    let (side, width) = (grid.shape().side(), grid.shape().box_columns());
    let is_blank = |&column: &usize| grid.cells()[column..].iter().step_by(side).all(|&d| d == 0);
    let by_stack = (0..side).step_by(width).map(|at| (at..at + width).filter(is_blank).count());
    let blank_stacks = by_stack.clone().filter(|&blanks| blanks == width).count();
    by_stack.chain([blank_stacks]).map(factorial).product()
}

fn factorial(n: usize) -> u64 {
    (1..=n as u64).product()
}
