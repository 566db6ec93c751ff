//! Unique and minimal puzzles where rejection is hopeless.
//!
//! A population starts by rejection where that is cheap, and loses one clue a level. Its puzzles
//! are uniform in the limit of many walkers, with a bias of order 1 / walkers. Those of one
//! population share ancestors, so they make one block.

mod population;
mod walker;

pub(super) use self::population::{Pace, Population};
pub(super) use self::walker::Walker;
use self::walker::{Gibbs, Mover};
use super::ensembles::{dig_to, unique_by_rejection};
use super::forecast::Outlook;
use super::grids::{Grids, default_sampler};
use super::method::{Method, Request};
use super::{Guarantee, Pattern, Subject};
use crate::setting::{AUTO, Parameter, Setting};
use crate::solve::Stop;
use crate::{Error, Result, Rng, Shape};

/// Raised whenever the seeded output of `unique`, `minimal` or an estimate changes.
pub(super) const REVISION: u32 = 2;

pub(super) const WALKERS: Parameter = Parameter {
    name: "walkers",
    default: "200",
    about: "walkers in a population; an eighth as many puzzles are taken from it (splitting)",
};

pub(super) const START: Parameter = Parameter {
    name: "start",
    default: AUTO,
    about: "clues to start from, by default where 1 planted puzzle in 100 is unique (splitting)",
};

/// A population gives one puzzle for this many walkers.
const WALKERS_A_PUZZLE: usize = 8;

/// The last level gets this many brief rounds, to part close relatives.
const FINAL_ROUNDS: usize = 12;

/// Below this many spare clues a puzzle, a default population descends from only a few.
const SCARCE_SPARE_CLUES: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Splitting {
    walkers: usize,
    start: Option<usize>,
}

/// One population's way down.
#[derive(Clone, Copy)]
struct Descent {
    shape: Shape,
    walkers: usize,
    start: usize,
    clues: usize,
}

impl Splitting {
    pub(super) fn read(setting: &Setting<'_>) -> Result<Self> {
        Ok(Self {
            walkers: setting.number(WALKERS.name, WALKERS_A_PUZZLE..=1_000_000)?,
            start: setting.number_or_auto(START.name, 1..=4096)?,
        })
    }

    fn descent(self, shape: Shape, clues: usize) -> Result<Descent> {
        let start = self
            .start
            .unwrap_or_else(|| Outlook::of(shape).start.max(clues + 1).min(shape.cells()));
        if !(clues..=shape.cells()).contains(&start) {
            return Err(Error::input(format!(
                "splitting cannot go from {start} clues down to {clues} on {shape}; set start from {clues} to {}",
                shape.cells()
            )));
        }
        Ok(Descent { shape, walkers: self.walkers, start, clues })
    }

    /// The method for unique puzzles, or for the minimal ones among them.
    pub(super) fn method(self, request: Request, only_minimal: bool) -> Result<Method> {
        let Request { shape, clues, grid_seconds, .. } = request;
        let (descent, outlook) = (self.descent(shape, clues)?, Outlook::of(shape));
        let block = self.walkers / WALKERS_A_PUZZLE;
        let share = if only_minimal { outlook.minimal_share(clues) } else { 1.0 };
        let rounds = FINAL_ROUNDS as f64 + 0.5 / share;
        let filtering =
            rounds * outlook.pace(clues).briefly().sweeps as f64 * outlook.sweep_seconds(clues);
        let per_walker = outlook.walker_seconds(descent.start, clues, grid_seconds);
        let seconds = per_walker.map(|seconds| WALKERS_A_PUZZLE as f64 * (seconds + filtering));
        let name = format!("splitting:walkers={}:start={}", self.walkers, descent.start);
        let method = Method::new(&name, seconds, move || {
            let mut ready: Vec<Walker> = Vec::new();
            Box::new(move |grids, rng, stop| {
                if ready.is_empty() {
                    ready = descent.harvest(only_minimal, grids, rng, stop)?;
                    rng.shuffle(&mut ready);
                    ready.truncate(block);
                }
                Ok(ready.swap_remove(0).into_draw())
            })
        });
        let is_thin =
            outlook.spare_clues(clues + 1) * self.walkers as f64 / 200.0 < SCARCE_SPARE_CLUES;
        let warning = is_thin.then(|| {
            format!("at {clues} clues a population of {} walkers has few ancestors, so its bias may be large: raise `walkers`", self.walkers)
        });
        Ok(Method { guarantee: Guarantee::Asymptotic, block, warning, ..method })
    }

    /// The Gibbs chain at one clue count.
    pub(super) fn chain(self, shape: Shape, clues: usize) -> Result<Subject> {
        let (descent, outlook) = (self.descent(shape, clues)?, Outlook::of(shape));
        let Pace { sweeps, cap, .. } = outlook.pace(clues).briefly();
        let level = (FINAL_ROUNDS * sweeps * clues) as u64;
        let can_dig = outlook.dig_rate(clues) > 1e-3;
        Ok(Subject {
            name: format!("the Gibbs chain over unique {shape} puzzles with {clues} clues"),
            observables: walker::OBSERVABLES,
            burn_in: 20 * level,
            thin: level,
            relies_on_mixing: false,
            start: Box::new(move |number, rng, stop| {
                let grids = &mut *default_sampler(shape).start(shape);
                let walker = if can_dig && number % 2 == 1 {
                    dig_to(clues, grids, rng, stop)?
                } else {
                    descent.harvest(false, grids, rng, stop)?.swap_remove(0)
                };
                Ok(Box::new(Gibbs { walker, mover: Mover::new(shape, cap) }))
            }),
        })
    }
}

impl Descent {
    /// A population at the last level. One that starves on the way is replaced.
    fn arrive(self, grids: &mut dyn Grids, rng: &mut Rng, stop: Stop<'_>) -> Result<Population> {
        let mut masks = Pattern::Uniform.start(self.shape, self.start);
        loop {
            let founder = |_| unique_by_rejection(&mut masks, grids, rng, stop);
            let founders = (0..self.walkers).map(founder).collect::<Result<Vec<_>>>()?;
            let (mut population, mut clues) =
                (Population::new(&founders, self.walkers, rng), self.start);
            while clues > self.clues && !population.is_starved() {
                population.descend(Outlook::of(self.shape).pace(clues), false, rng, stop)?;
                clues -= 1;
            }
            if !population.is_starved() {
                return Ok(population);
            }
        }
    }

    /// At least half as many puzzles as walkers, from one population.
    fn harvest(
        self,
        only_minimal: bool,
        grids: &mut dyn Grids,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Vec<Walker>> {
        let (mut population, mut found) = (self.arrive(grids, rng, stop)?, Vec::new());
        let pace = Outlook::of(self.shape).pace(self.clues).briefly();
        (1..FINAL_ROUNDS).try_for_each(|_| population.roam(pace, rng, stop))?;
        // Whole rounds only: stopping at a find would favour the puzzles that are entered first.
        while found.len() < self.walkers / 2 {
            population.roam(pace, rng, stop)?;
            for walker in population.walkers() {
                if !only_minimal || walker.is_minimal(stop)? {
                    found.push(walker.clone());
                }
            }
        }
        Ok(found)
    }
}
