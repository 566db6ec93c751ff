//! What the search asks of a board, and the board of any shape.

use crate::Shape;
use crate::board::{MissingDigits, bit, set_bits};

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

/// Added to a filled cell's candidate count, so that it is never the least.
const FILLED: u8 = 128;

/// It has a byte for each cell's candidate count.
pub(super) struct General {
    side: usize,
    peers: &'static [u64],
    missing: MissingDigits,
    /// By digit and row: the columns where no placed copy of the digit rules it out.
    open: Vec<u64>,
    counts: Vec<u8>,
    /// The (row, column) of each candidate that a placement removed, to undo it.
    trail: Vec<(u8, u8)>,
}

impl Board for General {
    /// The length of the trail before the cell was filled.
    type Undo = usize;

    fn blank(shape: Shape) -> Self {
        Self {
            side: shape.side(),
            peers: shape.geometry().peers(),
            missing: MissingDigits::all(shape),
            open: vec![shape.all_digits(); shape.cells()],
            counts: vec![shape.side() as u8; shape.cells()],
            trail: Vec::new(),
        }
    }

    fn most_constrained(&self) -> Option<usize> {
        let least = self.counts.iter().fold(FILLED, |least, &count| least.min(count));
        memchr::memchr(least, &self.counts).filter(|_| least < FILLED)
    }

    fn candidates(&self, cell: usize) -> u64 {
        self.missing.candidates(cell)
    }

    fn place(&mut self, cell: usize, digit: usize) -> usize {
        let (side, mark) = (self.side, self.trail.len());
        let rows = self.open[digit * side..][..side].iter_mut().zip(&self.peers[cell * side..]);
        for (other, (open, seen)) in rows.enumerate() {
            for lost in set_bits(*open & seen) {
                self.counts[other * side + lost] -= 1;
                self.trail.push((other as u8, lost as u8));
            }
            *open &= !seen;
        }
        self.counts[cell] += FILLED;
        self.missing.toggle(cell, bit(digit));
        mark
    }

    fn unplace(&mut self, cell: usize, digit: usize, mark: usize) {
        let side = self.side;
        for (row, column) in self.trail.drain(mark..) {
            self.open[digit * side + usize::from(row)] |= 1 << column;
            self.counts[usize::from(row) * side + usize::from(column)] += 1;
        }
        self.counts[cell] -= FILLED;
        self.missing.toggle(cell, bit(digit));
    }
}
