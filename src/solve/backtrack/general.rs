//! The board of any shape, with a byte for each cell's candidate count.

use super::Board;
use crate::Shape;
use crate::board::{MAX_SIDE, Place};
use crate::solve::set_bits;

/// Added to a filled cell's candidate count, so that it is never the least.
const FILLED: u8 = 128;

pub(super) struct General {
    shape: Shape,
    places: Vec<Place>,
    /// The digits placed in each row, column and box.
    used: [[u64; MAX_SIDE]; 3],
    /// By digit and row: the columns where no placed copy of the digit rules it out.
    open: Vec<u64>,
    counts: Vec<u8>,
    /// The (row, column) of each candidate that a placement removed, to undo it.
    trail: Vec<(u8, u8)>,
}

impl General {
    fn toggle_used(&mut self, cell: usize, digit: usize) {
        for (used, unit) in self.used.iter_mut().zip(self.places[cell].units()) {
            used[unit] ^= 1 << digit;
        }
    }
}

impl Board for General {
    /// The length of the trail before the cell was filled.
    type Undo = usize;

    fn blank(shape: Shape) -> Self {
        Self {
            shape,
            places: shape.places().collect(),
            used: [[0; MAX_SIDE]; 3],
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
        let units = self.used.iter().zip(self.places[cell].units());
        units.fold(self.shape.all_digits(), |left, (used, unit)| left & !used[unit])
    }

    fn place(&mut self, cell: usize, digit: usize) -> usize {
        let (shape, mark) = (self.shape, self.trail.len());
        let (side, height, width) = (shape.side(), shape.box_rows(), shape.box_columns());
        let [row, column, _] = self.places[cell].units();
        let band = row / height * height..(row / height + 1) * height;
        let stack = ((1u64 << width) - 1) << (column / width * width);
        for (other, open) in self.open[digit * side..][..side].iter_mut().enumerate() {
            let seen = match other {
                _ if other == row => u64::MAX,
                _ if band.contains(&other) => stack,
                _ => 1 << column,
            };
            for lost in set_bits(*open & seen) {
                self.counts[other * side + lost] -= 1;
                self.trail.push((other as u8, lost as u8));
            }
            *open &= !seen;
        }
        self.counts[cell] += FILLED;
        self.toggle_used(cell, digit);
        mark
    }

    fn unplace(&mut self, cell: usize, digit: usize, mark: usize) {
        let side = self.shape.side();
        for (row, column) in self.trail.drain(mark..) {
            self.open[digit * side + usize::from(row)] |= 1 << column;
            self.counts[usize::from(row) * side + usize::from(column)] += 1;
        }
        self.counts[cell] -= FILLED;
        self.toggle_used(cell, digit);
    }
}
