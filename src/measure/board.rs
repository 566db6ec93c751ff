//! A partial grid that keeps its list of singles up to date.
//!
//! It is exact cover. A constraint is a cell, or a digit in a row, column or box, and holds its
//! remaining candidates as bits. A single is a constraint with one left. Digits count from 0 here.

use crate::solve::{Meter, set_bits};
use crate::{Grid, Shape};

/// The kinds of constraint.
const CELL: usize = 0;
const ROW: usize = 1;
const COLUMN: usize = 2;
const BOX: usize = 3;

/// A cell and a digit.
pub(super) type Candidate = (usize, usize);

pub(super) struct Geometry {
    side: usize,
    /// By cell: its row, column and box, and its place in the box.
    places: Vec<[u8; 4]>,
    /// By box and place in it: the cell.
    box_cells: Vec<u16>,
}

impl Geometry {
    pub(super) fn new(shape: Shape) -> Self {
        let (side, height, width) = (shape.side(), shape.box_rows(), shape.box_columns());
        let (mut places, mut box_cells) = (Vec::new(), vec![0; shape.cells()]);
        for (place, cell) in shape.places().zip(0..) {
            let [row, column, box_index] = place.units();
            let in_box = row % height * width + column % width;
            places.push([place.row, place.column, place.box_index, in_box as u8]);
            box_cells[box_index * side + in_box] = cell;
        }
        Self { side, places, box_cells }
    }

    /// By kind: the two coordinates of a candidate's constraint, and its bit there.
    #[inline]
    fn links(&self, (cell, digit): Candidate) -> [[usize; 3]; 4] {
        let [row, column, box_index, in_box] = self.places[cell].map(usize::from);
        [
            [row, column, digit],
            [row, digit, column],
            [column, digit, row],
            [box_index, digit, in_box],
        ]
    }

    /// The inverse of [`Self::links`].
    #[inline]
    fn candidate(&self, kind: usize, [major, minor, bit]: [usize; 3]) -> Candidate {
        match kind {
            CELL => (major * self.side + minor, bit),
            ROW => (major * self.side + bit, minor),
            COLUMN => (bit * self.side + major, minor),
            _ => (self.box_cells[major * self.side + bit].into(), minor),
        }
    }

    #[inline]
    fn constraint(&self, kind: usize, [major, minor, _]: [usize; 3]) -> usize {
        (kind * self.side + major) * self.side + minor
    }
}

/// A blank that some single fills.
#[derive(Clone, Copy)]
pub(super) struct Single {
    cell: u16,
    digit: u8,
    /// The kinds of constraint that show it, as bits.
    kinds: u8,
}

impl Single {
    pub(super) fn candidate(self) -> Candidate {
        (self.cell.into(), self.digit.into())
    }

    /// Whether it is its digit's only place in some row, column or box.
    pub(super) fn is_hidden(self) -> bool {
        self.kinds != 1 << CELL
    }

    pub(super) fn is_hidden_in_box(self) -> bool {
        self.kinds >> BOX & 1 == 1
    }
}

#[derive(Clone)]
pub(super) struct Board<'a> {
    geometry: &'a Geometry,
    /// By constraint: its candidates, or none once it is met.
    open: Vec<u64>,
    /// By constraint: how many those are.
    sizes: Vec<u8>,
    pub(super) singles: Vec<Single>,
    pub(super) blanks: usize,
    pub(super) candidates: usize,
    /// Whether a constraint has lost every candidate. Nothing else means anything then.
    pub(super) is_broken: bool,
}

impl<'a> Board<'a> {
    pub(super) fn new(geometry: &'a Geometry, puzzle: &Grid) -> Self {
        let shape = puzzle.shape();
        let (mut open, blanks) = (vec![0u64; 4 * shape.cells()], shape.cells() - puzzle.clues());
        for (cell, _, free) in puzzle.blanks() {
            for digit in set_bits(free) {
                for (kind, link) in geometry.links((cell, digit)).into_iter().enumerate() {
                    open[geometry.constraint(kind, link)] |= 1 << link[2];
                }
            }
        }
        let sizes = Vec::from_iter(open.iter().map(|bits| bits.count_ones() as u8));
        let candidates = sizes[..shape.cells()].iter().map(|&size| usize::from(size)).sum();
        // Each blank leaves four constraints open, and each of those needs a candidate.
        let is_short = sizes.iter().filter(|&&size| size > 0).count() < 4 * blanks;
        let (singles, is_broken) = (Vec::new(), is_short || puzzle.clash().is_some());
        let mut board = Self { geometry, open, sizes, singles, blanks, candidates, is_broken };
        for constraint in 0..board.sizes.len() {
            if board.sizes[constraint] == 1 {
                let only = board.members(constraint).next().expect("it has one candidate");
                board.add_single(constraint / shape.cells(), only);
            }
        }
        board
    }

    /// By cell: its candidates as bits, or none if it is filled.
    pub(super) fn cells(&self) -> &[u64] {
        &self.open[..self.geometry.places.len()]
    }

    pub(super) fn members(&self, constraint: usize) -> impl Iterator<Item = Candidate> {
        let side = self.geometry.side;
        let (kind, major, minor) =
            (constraint / side / side, constraint / side % side, constraint % side);
        set_bits(self.open[constraint])
            .map(move |bit| self.geometry.candidate(kind, [major, minor, bit]))
    }

    /// The open constraints with the fewest candidates, cells first, on a board with no single.
    pub(super) fn tightest(&self) -> impl Iterator<Item = usize> {
        // A met constraint's 0 wraps round to the top, and the fold compiles to vector code.
        let least =
            self.sizes.iter().fold(u8::MAX - 1, |least, size| least.min(size.wrapping_sub(1)));
        self.sizes.iter().enumerate().filter(move |(_, size)| **size == least + 1).map(|(at, _)| at)
    }

    /// Places a candidate, as one step; `None` if the meter refuses.
    #[must_use]
    pub(super) fn place(&mut self, placed: Candidate, meter: &mut Meter<'_>) -> Option<()> {
        meter.step().then_some(())?;
        let (geometry, links) = (self.geometry, self.geometry.links(placed));
        for (kind, link @ [major, minor, own]) in links.into_iter().enumerate() {
            for bit in set_bits(self.open[geometry.constraint(kind, link)] & !(1 << own)) {
                self.remove(geometry.candidate(kind, [major, minor, bit]), placed.0);
            }
        }
        for (kind, link) in links.into_iter().enumerate() {
            let met = geometry.constraint(kind, link);
            (self.open[met], self.sizes[met]) = (0, 0);
        }
        self.singles.retain(|single| usize::from(single.cell) != placed.0);
        (self.blanks, self.candidates) = (self.blanks - 1, self.candidates - 1);
        Some(())
    }

    /// Places singles until there is none or the board breaks; `None` if the meter refuses.
    #[must_use]
    pub(super) fn place_singles(&mut self, meter: &mut Meter<'_>) -> Option<()> {
        while let Some(single) = self.singles.last().filter(|_| !self.is_broken) {
            self.place(single.candidate(), meter)?;
        }
        Some(())
    }

    #[inline]
    fn remove(&mut self, candidate: Candidate, filling: usize) {
        let geometry = self.geometry;
        self.candidates -= 1;
        for (kind, link @ [major, minor, bit]) in geometry.links(candidate).into_iter().enumerate()
        {
            let constraint = geometry.constraint(kind, link);
            let (left, size) = (&mut self.open[constraint], &mut self.sizes[constraint]);
            *left &= !(1 << bit);
            *size -= 1;
            self.is_broken |= *size == 0;
            if *size == 1 {
                let last = geometry.candidate(kind, [major, minor, left.trailing_zeros() as usize]);
                if last.0 != filling {
                    self.add_single(kind, last);
                }
            }
        }
    }

    /// A cell forced to two digits keeps the first, and placing that breaks the board.
    fn add_single(&mut self, kind: usize, (cell, digit): Candidate) {
        match self.singles.iter_mut().find(|single| usize::from(single.cell) == cell) {
            Some(single) => single.kinds |= 1 << kind,
            None => self.singles.push(Single {
                cell: cell as u16,
                digit: digit as u8,
                kinds: 1 << kind,
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rng;
    use crate::solve::NEVER;
    use crate::testing::{any_planted, seeded};

    fn singles(board: &Board<'_>) -> Vec<(u16, u8)> {
        let mut singles = Vec::from_iter(board.singles.iter().map(|s| (s.cell, s.kinds)));
        singles.sort_unstable();
        singles
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_board_kept_up_to_date_is_the_one_built_afresh(mut puzzle in any_planted(12, 0.0..0.6), seed: u64) {
            let (geometry, mut rng) = (Geometry::new(puzzle.shape()), Rng::new(seed));
            let mut board = Board::new(&geometry, &puzzle);
            while !board.is_broken && board.blanks > 0 {
                let all = Vec::from_iter((0..puzzle.cells().len()).flat_map(|cell| board.members(cell)));
                prop_assert_eq!(all.len(), board.candidates);
                let (cell, digit) = all[rng.below(all.len())];
                board.place((cell, digit), &mut Meter::unlimited(NEVER)).unwrap();
                puzzle.cells_mut()[cell] = digit as u8 + 1;
                let fresh = Board::new(&geometry, &puzzle);
                prop_assert_eq!(board.is_broken, fresh.is_broken);
                prop_assert_eq!((&board.open, &board.sizes), (&fresh.open, &fresh.sizes));
                prop_assert!(board.is_broken || singles(&board) == singles(&fresh));
            }
        }
    }
}
