//! `backtrack`: the textbook most-constrained-cell search.
//!
//! It branches on the blank with the fewest candidates, the first of them on a tie, and tries
//! digits in rising order. It makes no other inference: its node count is a measure, not a race.

use super::{Meter, Solver, Verdict, set_bits};
use crate::board::{MAX_SIDE, Place};
use crate::setting::Entry;
use crate::{Grid, Rng};

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "backtrack",
    about: "Plain most-constrained-cell search. One step is one digit placed, forced or not.",
    parameters: &[],
    build: |_| Ok(Box::new(Backtrack)),
};

struct Backtrack;

impl Solver for Backtrack {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn steps(&self) -> &str {
        "nodes"
    }

    fn uses_chance(&self) -> bool {
        false
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, _: &mut Rng) -> Verdict {
        first_solution(puzzle, meter)
    }
}

/// Added to a filled cell's candidate count, so that it is never the least.
const FILLED: u8 = 128;

/// The search, on a puzzle whose clues do not clash.
pub(crate) fn first_solution(puzzle: &Grid, meter: &mut Meter<'_>) -> Verdict {
    let mut board = Board::new(puzzle);
    let mut path: Vec<Branch> = Vec::new();
    while let Some(cell) = board.most_constrained() {
        let mut branch = Branch { cell, untried: board.candidates(cell), mark: board.trail.len() };
        while branch.untried == 0 {
            let Some(parent) = path.pop() else { return Verdict::Unsolvable };
            board.unplace(parent.cell, parent.mark);
            branch = parent;
        }
        if !meter.step() {
            return Verdict::Exhausted;
        }
        board.place(branch.cell, branch.untried.trailing_zeros() as usize);
        branch.untried &= branch.untried - 1;
        path.push(branch);
    }
    Verdict::Solved(board.grid)
}

struct Branch {
    cell: usize,
    untried: u64,
    /// The length of the trail before this cell was filled.
    mark: usize,
}

/// A partial grid with every cell's candidate count. Digits count from 0 here.
struct Board {
    grid: Grid,
    places: Vec<Place>,
    /// The digits placed in each row, column and box.
    used: [[u64; MAX_SIDE]; 3],
    /// By digit and row: the columns where no placed copy of the digit rules it out.
    open: Vec<u64>,
    counts: Vec<u8>,
    /// The (row, column) of each candidate that a placement removed, to undo it.
    trail: Vec<(u8, u8)>,
}

impl Board {
    fn new(puzzle: &Grid) -> Self {
        let shape = puzzle.shape();
        let mut board = Self {
            grid: Grid::blank(shape),
            places: shape.places().collect(),
            used: [[0; MAX_SIDE]; 3],
            open: vec![shape.all_digits(); shape.cells()],
            counts: vec![shape.side() as u8; shape.cells()],
            trail: Vec::new(),
        };
        for (cell, &digit) in puzzle.cells().iter().enumerate().filter(|(_, digit)| **digit != 0) {
            board.place(cell, usize::from(digit - 1));
        }
        board
    }

    fn most_constrained(&self) -> Option<usize> {
        let least = self.counts.iter().fold(FILLED, |least, &count| least.min(count));
        self.counts.iter().position(|&count| count == least).filter(|_| least < FILLED)
    }

    fn candidates(&self, cell: usize) -> u64 {
        let units = self.used.iter().zip(self.places[cell].units());
        units.fold(self.grid.shape().all_digits(), |left, (used, unit)| left & !used[unit])
    }

    fn toggle_used(&mut self, cell: usize, digit: usize) {
        for (used, unit) in self.used.iter_mut().zip(self.places[cell].units()) {
            used[unit] ^= 1 << digit;
        }
    }

    fn place(&mut self, cell: usize, digit: usize) {
        let shape = self.grid.shape();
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
        self.grid.cells_mut()[cell] = digit as u8 + 1;
        self.toggle_used(cell, digit);
    }

    fn unplace(&mut self, cell: usize, mark: usize) {
        let side = self.grid.shape().side();
        let digit = usize::from(std::mem::take(&mut self.grid.cells_mut()[cell]) - 1);
        for (row, column) in self.trail.drain(mark..) {
            self.open[digit * side + usize::from(row)] |= 1 << column;
            self.counts[usize::from(row) * side + usize::from(column)] += 1;
        }
        self.counts[cell] -= FILLED;
        self.toggle_used(cell, digit);
    }
}
