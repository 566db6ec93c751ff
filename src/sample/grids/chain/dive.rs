//! Refilling holes in one pass, with the probability of the result known.

use crate::board::{MAX_SIDE, Place};
use crate::solve::set_bits;
use crate::{Grid, Rng};

/// By kind of unit and unit: the digits that it lacks.
type Lacking = [[u64; MAX_SIDE]; 3];

#[derive(Clone, Copy)]
struct Hole {
    cell: u16,
    place: Place,
}

/// The holes of one step, and scratch space for diving into them.
pub(in crate::sample::grids) struct Diver {
    places: Vec<Place>,
    /// `ln n` for each number of candidates.
    logs: [f64; MAX_SIDE + 1],
    holes: Vec<Hole>,
    lacking: Lacking,
    open: Vec<Hole>,
    /// The digit, as a bit, that the last refill gave each hole's cell.
    refill: Vec<u64>,
}

impl Diver {
    pub(in crate::sample::grids) fn new(grid: &Grid) -> Self {
        let shape = grid.shape();
        let mut logs = [0.0; MAX_SIDE + 1];
        (2..=shape.side()).for_each(|count| logs[count] = libm::log(count as f64));
        Self {
            places: shape.places().collect(),
            logs,
            holes: Vec::new(),
            lacking: [[0; MAX_SIDE]; 3],
            open: Vec::new(),
            refill: vec![0; shape.cells()],
        }
    }

    /// Sets the holes for the dives that follow.
    pub(in crate::sample::grids) fn aim(&mut self, cells: &[usize]) {
        self.holes.clear();
        self.holes
            .extend(cells.iter().map(|&cell| Hole { cell: cell as u16, place: self.places[cell] }));
    }

    /// Refills the holes at random, for [`Self::commit`]. Returns `ln W`, or `None` at a dead end.
    pub(super) fn propose(&mut self, grid: &Grid, rng: &mut Rng) -> Option<f64> {
        let mut refill = std::mem::take(&mut self.refill);
        let choose = |_, candidates: u64, count| {
            set_bits(candidates).nth(rng.below(count)).map_or(0, |digit| 1 << digit)
        };
        let weight = self.dive(grid, choose, |cell, digit| refill[cell] = digit);
        self.refill = refill;
        weight
    }

    /// `ln W` of the dive that would put back the digits that `grid` has in the holes.
    pub(in crate::sample::grids) fn retrace(&mut self, grid: &Grid) -> f64 {
        let weight = self.dive(grid, |cell, _, _| 1 << (grid.cells()[cell] - 1), |_, _| ());
        weight.expect("a full grid's own digits meet no dead end")
    }

    /// Writes the last proposal into `grid`, and says whether that changed it.
    pub(super) fn commit(&self, grid: &mut Grid) -> bool {
        let mut changed = false;
        for cell in self.holes.iter().map(|hole| usize::from(hole.cell)) {
            let digit = self.refill[cell].trailing_zeros() as u8 + 1;
            changed |= std::mem::replace(&mut grid.cells_mut()[cell], digit) != digit;
        }
        changed
    }

    /// Places singles, and otherwise lets `choose` fill the first hole with the fewest candidates.
    ///
    /// The order of cells depends only on the digits placed so far. So each completion has one
    /// path, and random choices follow it with probability 1 / W, W being the product of the
    /// candidate counts.
    #[inline]
    fn dive(
        &mut self,
        grid: &Grid,
        mut choose: impl FnMut(usize, u64, usize) -> u64,
        mut placed: impl FnMut(usize, u64),
    ) -> Option<f64> {
        let Self { logs, holes, lacking, open, .. } = self;
        lacking.iter_mut().for_each(|units| units[..grid.shape().side()].fill(0));
        for hole in holes.iter() {
            toggle(lacking, hole.place, 1 << (grid.cells()[usize::from(hole.cell)] - 1));
        }
        open.clone_from(holes);

        let mut weight = 0.0;
        while !open.is_empty() {
            let (mut kept, mut dead) = (0, false);
            for index in 0..open.len() {
                let hole = open[index];
                let digits = candidates(lacking, hole.place);
                let is_single = digits & digits.wrapping_sub(1) == 0;
                dead |= digits == 0;
                toggle(lacking, hole.place, if is_single { digits } else { 0 });
                placed(hole.cell.into(), digits);
                open[kept] = hole;
                kept += usize::from(!is_single);
            }
            if dead {
                return None;
            }
            if kept < open.len() {
                open.truncate(kept);
                continue;
            }

            let (mut fewest, mut first) = (usize::MAX, 0);
            for (index, hole) in open.iter().enumerate() {
                let count = candidates(lacking, hole.place).count_ones() as usize;
                if count < fewest {
                    (fewest, first) = (count, index);
                    if count == 2 {
                        break;
                    }
                }
            }
            let hole = open.remove(first);
            let digit = choose(hole.cell.into(), candidates(lacking, hole.place), fewest);
            toggle(lacking, hole.place, digit);
            placed(hole.cell.into(), digit);
            weight += logs[fewest];
        }
        Some(weight)
    }
}

#[inline]
fn candidates(lacking: &Lacking, place: Place) -> u64 {
    let [row, column, box_index] = place.units().map(|unit| unit % MAX_SIDE);
    lacking[0][row] & lacking[1][column] & lacking[2][box_index]
}

#[inline]
fn toggle(lacking: &mut Lacking, place: Place, digit: u64) {
    for (units, unit) in lacking.iter_mut().zip(place.units()) {
        units[unit % MAX_SIDE] ^= digit;
    }
}
