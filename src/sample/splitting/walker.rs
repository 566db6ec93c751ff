//! A unique puzzle under the Gibbs move.
//!
//! The move drops one clue, and adds another that leaves exactly one solution, uniformly among
//! those that could. Both directions pass through the same puzzle and so choose from the same list,
//! which makes the move symmetric and the uniform law stationary. Giving up when that puzzle has
//! too many solutions is symmetric for the same reason.

use crate::sample::Draw;
use crate::sample::markov::{Markov, fingerprint};
use crate::sample::method::decided;
use crate::solve::exact::{self, Clue};
use crate::solve::{Meter, Stop};
use crate::{Error, Grid, Result, Rng};

#[derive(Clone)]
pub(in crate::sample) struct Walker {
    puzzle: Grid,
    solution: Grid,
    /// The cells of the clues.
    cells: Vec<usize>,
    /// Those that it could lose and stay unique, once known.
    spare: Option<Vec<usize>>,
}

impl Walker {
    /// `solution` must be the only one of `puzzle`.
    pub(in crate::sample) fn new(puzzle: Grid, solution: Grid) -> Self {
        let cells = (0..puzzle.cells().len()).filter(|&cell| puzzle.cells()[cell] != 0).collect();
        Self { puzzle, solution, cells, spare: None }
    }

    pub(in crate::sample) fn into_draw(self) -> Draw {
        Draw::unique(self.puzzle, self.solution)
    }

    /// The puzzle without the spare clue in `cell`.
    pub(super) fn without(&self, cell: usize) -> Self {
        let mut puzzle = self.puzzle.clone();
        puzzle.cells_mut()[cell] = 0;
        Self::new(puzzle, self.solution.clone())
    }

    fn is_spare(&mut self, slot: usize, stop: Stop<'_>) -> Result<bool> {
        let cell = self.cells[slot];
        let digit = std::mem::take(&mut self.puzzle.cells_mut()[cell]);
        let is_forced =
            exact::is_forced(&self.puzzle, &self.solution, cell, &mut Meter::unlimited(stop));
        self.puzzle.cells_mut()[cell] = digit;
        decided(is_forced)
    }

    pub(super) fn spare_cells(&mut self, stop: Stop<'_>) -> Result<&[usize]> {
        if self.spare.is_none() {
            let mut spare = Vec::new();
            for slot in 0..self.cells.len() {
                spare.extend(self.is_spare(slot, stop)?.then_some(self.cells[slot]));
            }
            self.spare = Some(spare);
        }
        Ok(self.spare.as_deref().unwrap_or_default())
    }

    pub(in crate::sample) fn is_minimal(&mut self, stop: Stop<'_>) -> Result<bool> {
        if let Some(spare) = &self.spare {
            return Ok(spare.is_empty());
        }
        for slot in 0..self.cells.len() {
            if self.is_spare(slot, stop)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A sweep moves each clue once, in a random order; this makes `part` of its `parts`, counted
    /// from 0. If `is_watched`, it returns the share of those moves that left the puzzle minimal.
    pub(super) fn sweep(
        &mut self,
        [part, parts]: [usize; 2],
        cap: u64,
        is_watched: bool,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<f64> {
        if stop() {
            return Err(Error::interrupted());
        }
        if part == 0 {
            rng.shuffle(&mut self.cells);
        }
        let slots = part * self.cells.len() / parts..(part + 1) * self.cells.len() / parts;
        let (mut is_minimal, mut minimal) = (false, 0);
        for slot in slots.clone() {
            if (self.replace(slot, cap, rng, stop)? || slot == slots.start) && is_watched {
                is_minimal = self.is_minimal(stop)?;
            }
            minimal += u32::from(is_minimal);
        }
        Ok(f64::from(minimal) / slots.len().max(1) as f64)
    }

    /// The Gibbs move on one clue. Returns whether the puzzle changed.
    fn replace(&mut self, slot: usize, cap: u64, rng: &mut Rng, stop: Stop<'_>) -> Result<bool> {
        let cell = self.cells[slot];
        let old = Clue { cell, digit: std::mem::take(&mut self.puzzle.cells_mut()[cell]) };
        let mut others =
            exact::sole_clues(&self.puzzle, &self.solution, cap, stop)?.unwrap_or_default();
        // Leaving out the old clue keeps the move symmetric, and wastes fewer of them.
        others.retain(|&clue| clue != old);
        let new = if others.is_empty() { old } else { others[rng.below(others.len())] };
        self.puzzle.cells_mut()[new.cell] = new.digit;
        self.cells[slot] = new.cell;
        if self.solution.cells()[new.cell] != new.digit {
            let found =
                exact::solve_near(&self.puzzle, Some(&self.solution), &mut Meter::unlimited(stop));
            self.solution = decided(found)?.expect("the new clue was seen in a solution");
        }
        if new != old {
            self.spare = None;
        }
        Ok(new != old)
    }
}

pub(super) const OBSERVABLES: &[&str] = &["spare_clues", "rectangles", "fingerprint"];

/// A walker that moves one random clue at each step.
pub(super) struct Gibbs {
    pub(super) walker: Walker,
    pub(super) cap: u64,
}

impl Markov for Gibbs {
    fn step(&mut self, rng: &mut Rng, stop: Stop<'_>) -> Result<bool> {
        self.walker.replace(rng.below(self.walker.cells.len()), self.cap, rng, stop)
    }

    fn observe(&mut self, stop: Stop<'_>) -> Result<Vec<f64>> {
        let spare = self.walker.spare_cells(stop)?.len();
        let Walker { puzzle, solution, .. } = &self.walker;
        Ok(vec![spare as f64, solution.rectangles() as f64, fingerprint(puzzle)])
    }
}
