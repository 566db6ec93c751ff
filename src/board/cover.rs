//! A puzzle as exact cover: choose candidates so that each constraint gets exactly one.

use std::ops::Range;

use super::short_list::ShortList;
use super::{Bits, Grid, set_bits};

/// One digit in one blank cell.
pub(crate) struct Candidate {
    pub(crate) cell: u16,
    pub(crate) digit: u8,
    /// Its cell, then its digit in each unit of that cell.
    pub(crate) constraints: ShortList<u16, 4>,
}

/// The candidates and constraints that the clues leave, each in order of cell or unit and then of
/// digit. The constraints are the blanks, then the digits that each unit lacks.
pub(crate) struct Cover {
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) blanks: usize,
    /// Constraint `c` holds `members[starts[c]..starts[c + 1]]`.
    pub(crate) starts: Vec<u32>,
    pub(crate) members: Vec<u32>,
}

impl Cover {
    /// `None` if the clues clash or leave a constraint without a candidate.
    pub(crate) fn new(puzzle: &Grid) -> Option<Self> {
        Self::within(puzzle, &|_| !0)
    }

    /// [`Self::new`], with only the digits that are `allowed` in each blank.
    pub(crate) fn within(puzzle: &Grid, allowed: &dyn Fn(usize) -> u128) -> Option<Self> {
        let build = if puzzle.shape().is_wide() { Self::build::<u128> } else { Self::build::<u64> };
        build(puzzle, allowed)
    }

    fn build<B: Bits>(puzzle: &Grid, allowed: &dyn Fn(usize) -> u128) -> Option<Self> {
        let (shape, missing) = (puzzle.shape(), puzzle.missing_digits::<B>());
        let (side, geometry, blanks) = (shape.side(), shape.geometry(), puzzle.blanks().count());
        // By unit and digit: the constraint.
        let (mut numbers, mut count) = (vec![0; missing.by_unit().len() * side], blanks);
        for (numbers, &digits) in numbers.chunks_exact_mut(side).zip(missing.by_unit()) {
            set_bits(digits).for_each(|digit| (numbers[digit], count) = (count as u16, count + 1));
        }
        let mut candidates = Vec::with_capacity(4 * shape.cells());
        let (mut starts, mut needed) = (vec![0u32; count + 1], blanks);
        for (blank, cell) in puzzle.blanks().enumerate() {
            let units = geometry.units_of(cell);
            needed += units.len();
            for digit in set_bits(missing.candidates(cell) & B::narrowed(allowed(cell))) {
                let mut constraints = ShortList::default();
                constraints.push(blank as u16);
                units.each(|unit| constraints.push(numbers[usize::from(unit) * side + digit]));
                constraints.each(|constraint| starts[usize::from(constraint)] += 1);
                let (cell, digit) = (cell as u16, digit as u8 + 1);
                candidates.push(Candidate { cell, digit, constraints });
            }
        }
        // A unit with a clash lacks more digits than it has blanks.
        let is_possible = count <= needed && !starts[..count].contains(&0);
        is_possible.then(|| Self::with_members(candidates, blanks, starts))
    }

    /// `starts` holds the size of each constraint, and then 0.
    fn with_members(candidates: Vec<Candidate>, blanks: usize, mut starts: Vec<u32>) -> Self {
        // Sizes become ends, and filling from the back turns ends into starts.
        (1..starts.len()).for_each(|constraint| starts[constraint] += starts[constraint - 1]);
        let mut members = vec![0; starts[starts.len() - 1] as usize];
        for (index, candidate) in candidates.iter().enumerate().rev() {
            candidate.constraints.each(|constraint| {
                starts[usize::from(constraint)] -= 1;
                members[starts[usize::from(constraint)] as usize] = index as u32;
            });
        }
        Self { candidates, blanks, starts, members }
    }

    /// The same cover, with its candidates in order of digit and then of cell.
    pub(crate) fn by_digit(mut self) -> Self {
        let sizes = self.sizes().into_iter().map(u32::from).chain([0]).collect();
        self.candidates.sort_by_key(|candidate| candidate.digit);
        Self::with_members(self.candidates, self.blanks, sizes)
    }

    /// `puzzle`, which this was made from, with these candidates placed.
    pub(crate) fn fill(&self, puzzle: &Grid, placed: impl Iterator<Item = usize>) -> Grid {
        let mut grid = puzzle.clone();
        for Candidate { cell, digit, .. } in placed.map(|candidate| &self.candidates[candidate]) {
            grid.cells_mut()[usize::from(*cell)] = *digit;
        }
        grid
    }

    pub(crate) fn constraints(&self) -> Range<u16> {
        0..self.starts.len() as u16 - 1
    }

    /// The candidates of a constraint.
    #[inline]
    pub(crate) fn members(&self, constraint: u16) -> &[u32] {
        let constraint = usize::from(constraint);
        &self.members[self.starts[constraint] as usize..self.starts[constraint + 1] as usize]
    }

    /// By constraint: how many candidates it has.
    pub(crate) fn sizes(&self) -> Vec<u8> {
        self.starts.windows(2).map(|span| (span[1] - span[0]) as u8).collect()
    }
}
