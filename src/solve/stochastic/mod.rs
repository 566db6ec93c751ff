//! Local search over grids whose boxes are already right.
//!
//! A state fills each box with its missing digits. Its cost is the number of digits missing from
//! rows and columns, so a state of cost 0 is a solution.

pub(super) mod anneal;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod breeding;
pub(super) mod genetic;
mod genome;
pub(super) mod heat_bath;
mod ladder;
mod landscape;
pub(super) mod memetic;
mod schedule;
pub(super) mod tempering;

use super::builtin::Profile;
use crate::board::{BOX, Place, set_bits};
use crate::rng::pick;
use crate::{Grid, Rng};

/// The solvers whose step is a proposal. Their default budget is a second or two.
const PROPOSALS: Profile = Profile::stochastic("proposals", |_| 100_000_000);

/// A blank cell.
#[derive(Clone, Copy)]
struct Free {
    cell: usize,
    place: Place,
}

/// What one box leaves open: as many cells as digits. Digits count from 0 here.
#[derive(Clone, Default)]
struct OpenBox {
    cells: Vec<Free>,
    digits: Vec<u8>,
}

impl OpenBox {
    /// Every box of a puzzle whose clues do not clash.
    fn all(puzzle: &Grid) -> Vec<Self> {
        let (shape, missing) = (puzzle.shape(), puzzle.missing_digits());
        let open = |&digits: &u64| Self {
            cells: Vec::with_capacity(shape.side()),
            digits: set_bits(digits).map(|digit| digit as u8).collect(),
        };
        let mut boxes = Vec::from_iter(missing.by_unit()[BOX * shape.side()..].iter().map(open));
        for (cell, place) in shape.places().enumerate().filter(|(c, _)| puzzle.cells()[*c] == 0) {
            boxes[place[BOX]].cells.push(Free { cell, place });
        }
        boxes
    }

    /// A uniformly random filling.
    fn fill(&mut self, rng: &mut Rng) -> impl Iterator<Item = (Free, u8)> {
        rng.shuffle(&mut self.digits);
        self.cells.iter().copied().zip(self.digits.iter().copied())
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
