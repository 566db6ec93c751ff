//! `unique`: uniform over the puzzles with exactly one solution, by rejection from `planted`.
//!
//! `planted` weighs a puzzle by its solutions, so all those with one weigh the same. Each try takes
//! a new grid: trying again on the same grid would favour grids that have few unique puzzles.

use std::collections::HashMap;
use std::sync::Mutex;

use super::planted::Planted;
use super::{Draw, Ensemble, Grids, chain};
use crate::setting::Entry;
use crate::solve::{Meter, NEVER, Stop, exact};
use crate::{Error, Result, Rng, Shape};

pub(super) const ENTRY: Entry<dyn Ensemble> = Entry {
    name: "unique",
    about: "Uniform over puzzles with one solution, by rejection from planted. \
            Refuses clue counts where almost every try would fail.",
    parameters: &[],
    build: |_| Ok(Box::new(Unique::default())),
};

/// The proved fewest clues that force one solution, by side.
const FEWEST_CLUES: [(usize, usize); 4] = [(4, 4), (6, 8), (8, 14), (9, 17)];

/// The grids that a pilot run reuses: it needs only the order of magnitude.
const PILOT_GRIDS: usize = 4;
/// A pilot puzzle that needs more nodes than this is too dear to draw thousands of.
const PILOT_STEPS: u64 = 2000;

#[derive(Default)]
struct Unique {
    reach: Mutex<HashMap<Shape, usize>>,
}

/// The tries that one puzzle may be expected to need: a second or two of grids.
fn affordable_tries(shape: Shape) -> usize {
    (100_000_000 / shape.cells().pow(2)).clamp(20, 15_000)
}

/// The fewest clues at which any of [`affordable_tries`] seeded pilot puzzles is unique.
fn pilot(shape: Shape) -> Result<usize> {
    let mut rng = Rng::new(0);
    let mut stream = chain::standard(shape);
    let grids =
        (0..PILOT_GRIDS).map(|_| stream.next(&mut rng, NEVER)).collect::<Result<Vec<_>>>()?;
    let mut order: Vec<usize> = (0..shape.cells()).collect();
    let mut fewest = shape.cells();
    for grid in grids.iter().cycle().take(affordable_tries(shape)) {
        rng.shuffle(&mut order);
        // More clues never add a solution, so the first count that fails is found by halving.
        let is_unique = |clues: usize| {
            let mut meter = Meter::new(PILOT_STEPS, None, NEVER);
            exact::is_unique(&grid.keeping(&order[..clues]), Some(grid), &mut meter) == Some(true)
        };
        let mut stride = 1;
        while stride > 0 {
            if stride <= fewest && is_unique(fewest - stride) {
                fewest -= stride;
                stride *= 2;
            } else {
                stride /= 2;
            }
        }
    }
    Ok(fewest)
}

impl Unique {
    /// The fewest clues that rejection reaches on this shape.
    fn reach(&self, shape: Shape) -> Result<usize> {
        let mut known = self.reach.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(&reach) = known.get(&shape) {
            return Ok(reach);
        }
        let reach = pilot(shape)?;
        known.insert(shape, reach);
        Ok(reach)
    }
}

impl Ensemble for Unique {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn revision(&self) -> u32 {
        1
    }

    fn check(&self, shape: Shape, clues: usize) -> Result<()> {
        let reach = self.reach(shape)?;
        if clues >= reach {
            return Ok(());
        }
        // With two digits absent, swapping them gives a second solution.
        let proved = FEWEST_CLUES.iter().find(|(side, _)| *side == shape.side());
        let fewest = proved.map_or(shape.side() - 1, |(_, fewest)| *fewest);
        let cause = if clues < fewest {
            format!(
                "no {shape} puzzle with {clues} clues has one solution (it takes at least {fewest})"
            )
        } else {
            format!(
                "rejection is hopeless on {shape} with {clues} clues: of {} pilot puzzles, none \
                 could be shown to have one solution",
                affordable_tries(shape)
            )
        };
        Err(Error::input(format!(
            "{cause}; the `unique` ensemble reaches down to {reach} clues, and `planted` has no limit"
        )))
    }

    /// Those of `planted` that are well within reach.
    fn default_clues(&self, shape: Shape) -> Vec<usize> {
        let reach = self.reach(shape).unwrap_or(shape.cells());
        let mut clues = Planted.default_clues(shape);
        clues.retain(|&clues| clues > reach + shape.cells() / 50);
        clues
    }

    fn draw(
        &self,
        grids: &mut dyn Grids,
        clues: usize,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Draw> {
        loop {
            let draw = Planted.draw(grids, clues, rng, stop)?;
            // No budget: giving up on the hard puzzles would change the law.
            match exact::is_unique(
                &draw.puzzle,
                draw.solution.as_ref(),
                &mut Meter::unlimited(stop),
            ) {
                Some(true) => return Ok(Draw { known_unique: true, ..draw }),
                Some(false) => {}
                None => return Err(Error::interrupted()),
            }
        }
    }
}
