//! Local search over grids whose parts are already right.
//!
//! A board's *parts* are its boxes, its jigsaw regions, or else its rows. A state fills each with
//! its missing digits. Its cost is the number of digits missing from all other units, so a state of
//! cost 0 is a solution. Classic boards up to 64×64 have tuned code, in which parts are boxes.
//! Only [`ants`] has other states: grids that are partly filled, with no clash.

pub(super) mod anneal;
mod ant_grid;
pub(super) mod ants;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod breeding;
mod cell_genome;
mod conflicts;
pub(super) mod genetic;
mod genome;
pub(super) mod heat_bath;
mod ladder;
mod landscape;
mod line_counts;
mod lottery;
pub(super) mod memetic;
#[cfg(target_arch = "x86_64")]
mod nine_genome;
mod schedule;
mod selection;
pub(super) mod tabu;
pub(super) mod tempering;
mod unit_counts;

use super::builtin::Profile;
use crate::board::{BOX, Place, ROW, set_bits};
use crate::rng::pick;
use crate::{Grid, Rng, Shape};

/// The solvers whose step is a proposal. Their default budget is a second or two.
const PROPOSALS: Profile = Profile::stochastic("proposals", |_| 100_000_000);

/// Whether the tuned code covers this board.
fn is_tuned(shape: Shape) -> bool {
    shape.is_classic() && !shape.is_wide()
}

/// The kind of unit that a board's parts are.
fn part_kind(shape: Shape) -> usize {
    if shape.has_boxes() || shape.rules().is_jigsaw() { BOX } else { ROW }
}

/// A blank cell.
#[derive(Clone, Copy)]
struct Free {
    cell: usize,
    place: Place,
}

/// What one part leaves open: as many cells as digits. Digits count from 0 here.
#[derive(Clone, Default)]
struct OpenPart {
    cells: Vec<Free>,
    digits: Vec<u8>,
}

impl OpenPart {
    /// Every part of a puzzle whose clues do not clash.
    fn all(puzzle: &Grid) -> Vec<Self> {
        let (shape, missing) = (puzzle.shape(), puzzle.missing_digits());
        let (side, kind, geometry) = (shape.side(), part_kind(shape), shape.geometry());
        let open = |&digits: &u128| Self {
            cells: Vec::with_capacity(side),
            digits: set_bits(digits).map(|digit| digit as u8).collect(),
        };
        let mut parts = Vec::from_iter(missing.by_unit()[kind * side..][..side].iter().map(open));
        for (cell, place) in shape.places().enumerate().filter(|(c, _)| puzzle.cells()[*c] == 0) {
            let part = usize::from(geometry.units_of(cell)[kind]) - kind * side;
            parts[part].cells.push(Free { cell, place });
        }
        parts
    }

    /// A uniformly random filling.
    fn fill(&mut self, rng: &mut Rng) -> impl Iterator<Item = (Free, u8)> {
        rng.shuffle(&mut self.digits);
        self.cells.iter().copied().zip(self.digits.iter().copied())
    }

    /// A uniformly random filling of every part, as cells with their digits.
    fn fill_all<'a>(
        parts: &'a mut [Self],
        rng: &mut Rng,
    ) -> impl Iterator<Item = (usize, u8)> + use<'a> {
        parts.iter_mut().for_each(|open| rng.shuffle(&mut open.digits));
        let cells = parts.iter().flat_map(|open| open.cells.iter().zip(&open.digits));
        cells.map(|(free, &digit)| (free.cell, digit))
    }
}

/// Every unordered pair of `items`.
fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..items.len()).flat_map(move |i| items[..i].iter().map(move |&first| (first, items[i])))
}

/// The bound below which 32 random bits fall with this probability.
fn chance(probability: f64) -> u64 {
    (probability.min(1.0) * 4_294_967_296.0) as u64
}

/// The bound for accepting this rise of the cost at this temperature.
fn acceptance(rise: u32, temperature: f64) -> u64 {
    // A temperature of -0 would otherwise accept every rise.
    chance(libm::exp(-f64::from(rise) / temperature.abs()))
}
