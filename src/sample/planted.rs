//! `planted`: a uniform grid, seen through a uniform set of cells.
//!
//! Each solution of a puzzle is one way to draw it, so a puzzle's weight is its number of solutions.

use super::{Draw, Ensemble, Grids};
use crate::setting::Entry;
use crate::solve::Stop;
use crate::{Grid, Result, Rng, Shape};

pub(super) const ENTRY: Entry<dyn Ensemble> = Entry {
    name: "planted",
    about: "Random cells of a random grid. A puzzle's weight is its number of solutions.",
    parameters: &[],
    build: |_| Ok(Box::new(Planted)),
};

pub(super) struct Planted;

/// Keeps a uniform set of `clues` cells.
pub(super) fn reveal(grid: &Grid, clues: usize, rng: &mut Rng) -> Grid {
    let mut cells: Vec<usize> = (0..grid.shape().cells()).collect();
    grid.keeping(rng.choose(&mut cells, clues))
}

impl Ensemble for Planted {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn revision(&self) -> u32 {
        1
    }

    fn check(&self, _: Shape, _: usize) -> Result<()> {
        Ok(())
    }

    /// About 30 steps from the blank board to three quarters full.
    fn default_clues(&self, shape: Shape) -> Vec<usize> {
        let last = shape.cells() * 3 / 4;
        (0..=last).step_by((last / 30).max(1)).collect()
    }

    fn draw(
        &self,
        grids: &mut dyn Grids,
        clues: usize,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Draw> {
        let grid = grids.next(rng, stop)?;
        Ok(Draw { puzzle: reveal(&grid, clues, rng), solution: Some(grid), known_unique: false })
    }
}
