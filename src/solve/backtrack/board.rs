//! What the search asks of a board.

use crate::Shape;

/// A partial grid that knows every cell's candidate count. Digits count from 0 here.
pub(super) trait Board {
    /// What taking a placement back needs.
    type Undo;

    fn blank(shape: Shape) -> Self;
    /// The first of the blanks with the fewest candidates.
    fn most_constrained(&self) -> Option<usize>;
    fn candidates(&self, cell: usize) -> u64;
    fn place(&mut self, cell: usize, digit: usize) -> Self::Undo;
    /// Takes back the last placement.
    fn unplace(&mut self, cell: usize, digit: usize, undo: Self::Undo);
}
