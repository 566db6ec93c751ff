//! A puzzle as exact cover: choose candidates so that each constraint gets exactly one.

use crate::Grid;
use crate::solve::set_bits;

/// One digit in one blank cell.
pub(crate) struct Candidate {
    pub(crate) cell: u16,
    pub(crate) digit: u8,
    /// Its cell, and its digit in its row, column and box.
    pub(super) constraints: [u32; 4],
}

/// The candidates and constraints that the clues leave.
pub(super) struct Cover {
    pub(super) candidates: Vec<Candidate>,
    /// Constraint `c` holds `members[starts[c]..starts[c + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Cover {
    /// `None` if the clues clash or leave a constraint without a candidate.
    pub(super) fn new(puzzle: &Grid, allowed: &dyn Fn(usize) -> u64) -> Option<Self> {
        if puzzle.clash().is_some() {
            return None;
        }
        let shape = puzzle.shape();
        let (side, cells) = (shape.side(), shape.cells());
        let mut candidates = Vec::with_capacity(4 * cells);
        let mut starts = vec![0u32; 4 * cells + 1];
        for (cell, place, free) in puzzle.blanks() {
            let [row, column, box_index] = place.units();
            for digit in set_bits(free & allowed(cell)) {
                let unit = |kind: usize, unit: usize| (kind * cells + unit * side + digit) as u32;
                let constraints = [cell as u32, unit(1, row), unit(2, column), unit(3, box_index)];
                constraints.iter().for_each(|&constraint| starts[constraint as usize] += 1);
                candidates.push(Candidate {
                    cell: cell as u16,
                    digit: digit as u8 + 1,
                    constraints,
                });
            }
        }
        // Each blank leaves four constraints open.
        if starts.iter().filter(|&&size| size > 0).count() < 4 * (cells - puzzle.clues()) {
            return None;
        }

        // Sizes become ends, and filling from the back turns ends into starts.
        (1..starts.len()).for_each(|constraint| starts[constraint] += starts[constraint - 1]);
        let mut members = vec![0; 4 * candidates.len()];
        for (index, candidate) in candidates.iter().enumerate().rev() {
            for constraint in candidate.constraints {
                starts[constraint as usize] -= 1;
                members[starts[constraint as usize] as usize] = index as u32;
            }
        }
        Some(Self { candidates, starts, members })
    }

    /// `puzzle`, which this was made from, with these candidates placed.
    pub(super) fn fill(&self, puzzle: &Grid, placed: impl Iterator<Item = usize>) -> Grid {
        let mut grid = puzzle.clone();
        for Candidate { cell, digit, .. } in placed.map(|candidate| &self.candidates[candidate]) {
            grid.cells_mut()[usize::from(*cell)] = *digit;
        }
        grid
    }

    pub(super) fn constraints(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The candidates of each constraint that no clue meets: cells, rows, columns, then boxes.
    pub(super) fn open(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.constraints()).map(|each| self.members(each)).filter(|all| !all.is_empty())
    }

    /// The candidates of a constraint; none if a clue meets it.
    pub(super) fn members(&self, constraint: u32) -> &[u32] {
        let constraint = constraint as usize;
        &self.members[self.starts[constraint] as usize..self.starts[constraint + 1] as usize]
    }
}
