//! Unique puzzles that keep a pattern, where rejection is hopeless.
//!
//! Removing a whole orbit of up to eight clues would leave too few unique puzzles for one level, and
//! a mask has no orbit to spare. So the pattern has its final size from the start, and a walker shows
//! some extra cells as well, which go one a level. The extras are drawn without regard to the rest,
//! so the walkers that stay unique without their last extra are a uniform population of the next level.

use itertools::Itertools;

use super::patterned_walker::{PatternedMover, PatternedWalker};
use crate::sample::Draw;
use crate::sample::forecast::{Forecast, solve_seconds, tries_a_grid};
use crate::sample::method::{Request, Stream};
use crate::solve::Stop;
use crate::stats::effective_count;
use crate::{Error, Result, Rng};

/// A level ends once its survivors have this many different patterns of digits for each walker, or
/// after so many sweeps.
const ENOUGH_SURVIVORS: f64 = 0.3;
const MOST_SWEEPS: usize = 32;

/// The sweeps at the last level, to part close relatives.
const FINAL_SWEEPS: usize = 4;

/// The moves between two looks at whether a walker could spare an extra.
const STRIDE: usize = 4;

/// The founding tries for each walker after which a mask is taken to need more extras.
const MOST_TRIES: usize = 2000;

#[derive(Clone, Copy)]
pub(super) struct PatternedDescent {
    pub(super) request: Request,
    pub(super) walkers: usize,
    /// The cells that the first level shows, on average.
    pub(super) start: usize,
}

impl PatternedDescent {
    /// The extras with which a walker shows so many cells, on average.
    fn extras(self, shown: usize) -> usize {
        let (cells, clues) = (self.request.shape.cells() as f64, self.request.clues as f64);
        let blanks = (cells - shown as f64).max(0.5) / (cells - clues).max(0.5);
        (libm::log(blanks) / libm::log1p(-1.0 / cells)).ceil() as usize
    }

    /// Roughly what a population takes.
    pub(super) fn seconds(self) -> Option<f64> {
        let Request { shape, clues, pattern, grid_seconds } = self.request;
        let (forecast, solve) = (Forecast::of(shape), solve_seconds(shape));
        let level = |shown| (0.1 * shown as f64 / forecast.spare_clues(shown)).clamp(1.0, 32.0);
        let sweeps = (clues + 1..=self.start).map(level).sum::<f64>() + FINAL_SWEEPS as f64;
        let one_try = grid_seconds / tries_a_grid(shape) as f64 + pattern.seconds(shape, clues);
        let founder = (one_try + solve) / forecast.unique_rate(self.start);
        let walker = founder + sweeps * clues as f64 * 20.0 * solve;
        (!forecast.is_unknown(clues)).then_some(self.walkers as f64 * walker)
    }

    /// A unique puzzle for each walker, with relatives side by side, unless a level starves.
    pub(super) fn population(self, stream: &mut Stream) -> Result<Option<Vec<Draw>>> {
        let mover = PatternedMover::new(self.request.shape, self.request.pattern);
        let (mut survivors, Stream { rng, stop, .. }) = (self.founders(stream)?, stream);
        loop {
            let picks = rng.spread(survivors.len(), self.walkers);
            let mut walkers = Vec::from_iter(picks.map(|pick| survivors[pick].clone()));
            match walkers.first().map(PatternedWalker::extras) {
                None => return Ok(None),
                Some(1..) => survivors = self.survivors(&mut walkers, &mover, rng, *stop)?,
                Some(0) => {
                    for walker in &mut walkers {
                        mover.advance(walker, FINAL_SWEEPS * self.request.clues, rng, *stop)?;
                    }
                    return Ok(Some(walkers.into_iter().map(PatternedWalker::into_draw).collect()));
                }
            }
        }
    }

    /// Independent walkers, by rejection. Where a mask leaves much of the board empty, they may
    /// take more extras than `start` says.
    fn founders(self, stream: &mut Stream) -> Result<Vec<PatternedWalker>> {
        let (Request { shape, clues, pattern, .. }, Stream { grids, rng, stop }) =
            (self.request, stream);
        let (mut masks, mut extras) = (pattern.start(shape, clues), self.extras(self.start));
        let (mut founders, mut tries) = (Vec::new(), 0);
        while founders.len() < self.walkers {
            if stop() {
                return Err(Error::interrupted());
            }
            if tries > MOST_TRIES * (founders.len() + 5) {
                (founders, tries, extras) = (Vec::new(), 0, extras + 1 + extras / 4);
            }
            let grid = grids(rng, *stop)?;
            for _ in 0..tries_a_grid(shape) {
                let puzzle = masks(&grid, rng, *stop)?;
                let cells = (0..extras).map(|_| rng.below(shape.cells())).collect();
                let walker = PatternedWalker::new(&puzzle, grid.clone(), cells);
                founders.extend(walker.is_unique(*stop)?.then_some(walker));
                tries += 1;
            }
        }
        Ok(founders)
    }

    /// Moves the walkers, and gives what is left of one each time that it could spare a random extra.
    fn survivors(
        self,
        walkers: &mut [PatternedWalker],
        mover: &PatternedMover,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Vec<PatternedWalker>> {
        let mut by_walker = vec![Vec::new(); walkers.len()];
        for _ in 0..MOST_SWEEPS {
            for (walker, survivors) in walkers.iter_mut().zip(&mut by_walker) {
                for _ in 0..self.request.clues.div_ceil(STRIDE) {
                    mover.advance(walker, STRIDE, rng, stop)?;
                    let child = walker.without_an_extra(rng);
                    survivors.extend(child.is_unique(stop)?.then_some(child));
                }
            }
            let copies = by_walker.iter().flatten().map(|it| it.shown(0)).counts().into_values();
            let copies = Vec::from_iter(copies.sorted().map(|count| count as f64));
            if effective_count(&copies) >= ENOUGH_SURVIVORS * walkers.len() as f64 {
                break;
            }
        }
        Ok(by_walker.concat())
    }
}
