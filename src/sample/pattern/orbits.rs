//! The sets of cells that a symmetry of the square keeps: those made of whole orbits.

use rand::distr::weighted::WeightedIndex;

use crate::{Rng, Shape};

/// Where a symmetry sends a row and a column, on a board whose last line has the third number.
pub(super) type Image = fn(usize, usize, usize) -> [usize; 2];

pub(super) const HALF_TURN: Image = |row, column, last| [last - row, last - column];
pub(super) const QUARTER_TURN: Image = |row, column, last| [column, last - row];
pub(super) const MIRROR: Image = |row, column, last| [row, last - column];
pub(super) const DIAGONAL: Image = |row, column, _| [column, row];

pub(crate) fn ln_choose(n: usize, k: usize) -> f64 {
    let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k)
}

/// The cells of a board, in the groups that some symmetries move among themselves.
#[derive(Clone, Default)]
pub(crate) struct Orbits {
    /// The largest ones.
    pub(crate) full: Vec<Vec<usize>>,
    /// Those of half that size, which lie on an axis.
    pub(crate) halves: Vec<Vec<usize>>,
    /// The middle cell, if it is smaller still. The clue count alone says whether it is a clue.
    pub(crate) centre: Option<usize>,
}

impl Orbits {
    pub(super) fn new(shape: Shape, images: &[Image]) -> Self {
        let side = shape.side();
        let orbit_of = |first: usize| {
            let (mut orbit, mut done) = (vec![first], 0);
            while let Some(&cell) = orbit.get(done) {
                for [row, column] in images.iter().map(|to| to(cell / side, cell % side, side - 1))
                {
                    let image = row * side + column;
                    orbit.extend((!orbit.contains(&image)).then_some(image));
                }
                done += 1;
            }
            orbit.iter().all(|&cell| cell >= first).then_some(orbit)
        };
        let all = Vec::from_iter((0..shape.cells()).filter_map(orbit_of));
        let (size, mut orbits) = (all.iter().map(Vec::len).max().unwrap_or(1), Self::default());
        for orbit in all {
            match orbit.len() {
                cells if cells == size => orbits.full.push(orbit),
                cells if 2 * cells == size => orbits.halves.push(orbit),
                _ => orbits.centre = Some(orbit[0]),
            }
        }
        orbits
    }

    /// Each of them, the centre too.
    pub(crate) fn all(self) -> Vec<Vec<usize>> {
        [self.full, self.halves, Vec::from_iter(self.centre.map(|cell| vec![cell]))].concat()
    }

    /// Each number of halves and of full orbits that make `clues` cells, with the centre if it must be.
    fn mixtures(&self, clues: usize) -> Vec<[usize; 2]> {
        let (size, rest) = (self.full[0].len(), clues - usize::from(self.has_centre(clues)));
        let with = |halves: usize| {
            let left = rest.checked_sub(halves * size / 2)?;
            (left % size == 0 && left / size <= self.full.len()).then_some([halves, left / size])
        };
        (0..=self.halves.len()).filter_map(with).collect()
    }

    fn has_centre(&self, clues: usize) -> bool {
        self.centre.is_some() && clues % 2 == 1
    }

    /// Whether some of them have `clues` cells in all.
    pub(super) fn make(&self, clues: usize) -> bool {
        !self.mixtures(clues).is_empty()
    }

    /// A stream of uniform sets of `clues` cells, which they must [make](Self::make).
    pub(super) fn sets(mut self, clues: usize) -> impl FnMut(&mut Rng) -> Vec<usize> {
        let mixtures = self.mixtures(clues);
        let ln_sets = |&[halves, full]: &[usize; 2]| {
            ln_choose(self.halves.len(), halves) + ln_choose(self.full.len(), full)
        };
        let most = mixtures.iter().map(ln_sets).fold(f64::MIN, f64::max);
        let shares = WeightedIndex::new(mixtures.iter().map(|it| libm::exp(ln_sets(it) - most)));
        let shares = shares.expect("the clue count was checked");
        let centre = self.centre.filter(|_| self.has_centre(clues));
        move |rng| {
            let [halves, full] = mixtures[rng.sample(&shares)];
            let halves = rng.choose(&mut self.halves, halves);
            let mut cells = Vec::with_capacity(clues);
            let orbits = halves.iter().chain(rng.choose(&mut self.full, full));
            cells.extend(orbits.flatten().chain(&centre));
            cells
        }
    }
}
