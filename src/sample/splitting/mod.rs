//! Unique and minimal puzzles where rejection is hopeless.
//!
//! A population starts by rejection where that is cheap, and loses one clue a level. Its puzzles
//! are uniform in the limit of many walkers, with a bias of order 1 / ancestors.
//! Those of one population share ancestors, so they make one block.

mod patterned;
mod patterned_walker;
mod population;
mod schedule;
mod scored;
mod spare;
mod walker;

use std::sync::{Arc, Mutex, PoisonError};

use self::patterned::PatternedDescent;
pub(super) use self::population::{Pace, Population};
pub(super) use self::schedule::{Schedule, Stage};
pub(super) use self::scored::{Score, ScoreStage, ScoredPopulation};
use self::walker::{Gibbs, Mover, PatternedGibbs};
pub(super) use self::walker::{Walker, unique_move};
use super::digging::dig_to;
use super::forecast::{Forecast, tries_a_grid};
use super::grids::default_sampler;
use super::method::{Method, Request, Stream, check_patience, decided, in_blocks, spread};
use super::{Draw, Guarantee, Pattern, Subject};
use crate::setting::{AUTO, Parameter, Setting};
use crate::solve::{Stop, exact};
use crate::{Error, Result, Rng, Shape};

/// Raised whenever the seeded output of `unique`, `minimal` or an estimate changes, where no pilot
/// chose the schedule.
pub(super) const REVISION: u32 = 2;

/// Raised whenever a pilot's choices change. It is part of the name of a method that has one.
pub(crate) const PILOT_REVISION: u32 = 2;

/// Raised whenever the output changes of the populations that choose their own pace. It is part of
/// their method's name.
const ADAPTIVE_REVISION: u32 = 1;

pub(super) const WALKERS: Parameter = Parameter {
    name: "walkers",
    default: AUTO,
    about: "walkers in a population, which gives an eighth as many puzzles; by default 200, and \
            more at the levels where a pilot run finds few spare clues (splitting)",
};

pub(super) const START: Parameter = Parameter {
    name: "start",
    default: AUTO,
    about: "clues to start from, by default where 1 planted puzzle in 100 is unique (splitting)",
};

/// A population gives one puzzle for this many walkers.
pub(super) const WALKERS_A_PUZZLE: usize = 8;

/// The last level gets this many brief rounds, to part close relatives.
const FINAL_ROUNDS: usize = 12;

/// The walkers of a default population, and the factor by which a pilot may raise them.
const USUAL_WALKERS: usize = 200;
const GROWTH: usize = 64;

/// A sample's pilot has this many walkers, so that it can count a small share of ancestors.
const PILOT_WALKERS: usize = 800;

/// A population with fewer ancestors than this may leave a large bias.
const FEW_ANCESTORS: f64 = 15.0;

/// Where it is not known that the puzzles exist: the populations that may starve in a row, and the
/// walkers that may be seen before the first minimal one.
const MOST_STARVED: usize = 30;
const MOST_UNSUITED: usize = 100_000;

/// Where a smaller share of unique puzzles are minimal, looking for them takes longer than splitting.
const RARELY_MINIMAL: f64 = 0.003;

/// The populations that may starve in a row, where they choose their own pace and so try far longer.
const MOST_STARVED_ADAPTIVE: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Splitting {
    walkers: Option<usize>,
    start: Option<usize>,
}

/// One population's way down.
#[derive(Clone, Copy)]
struct Descent {
    shape: Shape,
    /// At the last level, and at least as many at the others.
    walkers: usize,
    start: usize,
    clues: usize,
}

impl Splitting {
    pub(super) fn read(setting: &Setting<'_>) -> Result<Self> {
        Ok(Self {
            walkers: setting.number_or_auto(WALKERS.name, WALKERS_A_PUZZLE..=1_000_000)?,
            start: setting.number_or_auto(START.name, 1..=10_000)?,
        })
    }

    fn descent(self, shape: Shape, clues: usize) -> Result<Descent> {
        let cells = shape.cells();
        let start =
            self.start.unwrap_or_else(|| Forecast::of(shape).start.max(clues + 1).min(cells));
        Error::unless((clues..=cells).contains(&start), || {
            let cure = format!("set start from {clues} to {cells}");
            format!("splitting cannot go from {start} clues down to {clues} on {shape}; {cure}")
        })?;
        Ok(Descent { shape, walkers: self.walkers.unwrap_or(USUAL_WALKERS), start, clues })
    }

    /// The method for unique puzzles, or for the minimal ones among them.
    pub(super) fn method(self, request: Request, only_minimal: bool) -> Result<Method> {
        let is_rare = || Forecast::of(request.shape).minimal_share(request.clues) < RARELY_MINIMAL;
        if request.pattern != Pattern::Uniform || (only_minimal && is_rare()) {
            return self.adaptive_method(request, only_minimal);
        }
        let Request { shape, clues, grid_seconds, .. } = request;
        let (descent, forecast) = (self.descent(shape, clues)?, Forecast::of(shape));
        let Descent { walkers, start, .. } = descent;
        let is_scarce = forecast.may_be_scarce(clues + 1);
        let has_pilot = self.walkers.is_none() && start > clues && is_scarce;
        let likely = descent.even().likely(if has_pilot { GROWTH } else { 1 }, forecast);
        let block = walkers / WALKERS_A_PUZZLE;
        let share = if only_minimal { forecast.minimal_share(clues) } else { 1.0 };
        let rounds = FINAL_ROUNDS as f64 + 0.5 / share;
        let filtering =
            rounds * forecast.pace(clues).shortened().sweeps as f64 * forecast.sweep_seconds(clues);
        let seconds = (likely.seconds(forecast, grid_seconds))
            .map(|seconds| WALKERS_A_PUZZLE as f64 * (seconds / walkers as f64 + filtering));
        let name = if has_pilot {
            format!("splitting:walkers={AUTO}:start={start}:pilot={PILOT_REVISION}")
        } else {
            format!("splitting:walkers={walkers}:start={start}")
        };
        // The pilot waits for the first draw, which can be interrupted.
        let schedule = Arc::new(Mutex::new((!has_pilot).then(|| descent.even())));
        let method = Method::new(&name, seconds, move || {
            let (schedule, mut ready) = (schedule.clone(), Vec::<Walker>::new());
            Box::new(move |stream| {
                if ready.is_empty() {
                    let schedule = descent.piloted_once(&schedule, stream.stop)?;
                    ready = descent.draw_all(&schedule, only_minimal, stream)?;
                    stream.rng.shuffle(&mut ready);
                    ready.truncate(block);
                }
                Ok(ready.swap_remove(0).into_draw())
            })
        });
        let most = likely.0.iter().map(|stage| stage.walkers).max().unwrap_or(walkers);
        let is_thin =
            is_scarce && forecast.ancestor_share(clues + 1) * (most as f64) < FEW_ANCESTORS;
        let warning = is_thin.then(|| few_ancestors(clues, most));
        Ok(Method { guarantee: Guarantee::Asymptotic, block, warning, ..method })
    }

    /// The method for puzzles with a pattern, and for minimal ones with many clues.
    fn adaptive_method(self, request: Request, only_minimal: bool) -> Result<Method> {
        let Request { shape, clues, pattern, grid_seconds } = request;
        let (descent, forecast) = (self.descent(shape, clues)?, Forecast::of(shape));
        let Descent { walkers, start, .. } = descent;
        let patterned =
            (pattern != Pattern::Uniform).then_some(PatternedDescent { request, walkers, start });
        let block = walkers / WALKERS_A_PUZZLE;
        let population = move |stream: &mut Stream<'_>| {
            for _ in 0..MOST_STARVED_ADAPTIVE {
                let unique = match patterned {
                    Some(patterned) => patterned.population(stream)?,
                    None => Some(descent.unique(stream)?),
                };
                let found = match unique {
                    Some(all) if only_minimal => spare::minimal_among(all, block, request, stream)?,
                    unique => unique.map(|all| spread(&all, block, stream.rng)),
                };
                if let Some(found) = found {
                    return Ok(found);
                }
            }
            let (kind, name) = (if only_minimal { "minimal" } else { "unique" }, pattern.name());
            Err(Error::input(format!(
                "none of {MOST_STARVED_ADAPTIVE} populations found a {kind} {shape} puzzle with \
                 {clues} clues in the `{name}` pattern, and there may be none; ask for other clues, \
                 or for more walkers, as in {kind}:walkers={}",
                5 * walkers
            )))
        };
        let seconds = match patterned {
            Some(patterned) => patterned.seconds(),
            None => descent.even().seconds(forecast, grid_seconds),
        };
        let filtering = if only_minimal { spare::seconds(request) } else { 0.0 };
        let seconds =
            seconds.map(|all| WALKERS_A_PUZZLE as f64 * (all / walkers as f64 + filtering));
        let name = format!("splitting:walkers={walkers}:start={start}:pace={ADAPTIVE_REVISION}");
        let is_thin = forecast.may_be_scarce(clues) && patterned.is_some()
            || only_minimal && forecast.spare_clues(clues) > 20.0;
        let warning = is_thin.then(|| few_ancestors(clues, walkers));
        let method = Method::new(&name, seconds, in_blocks(population));
        Ok(Method { guarantee: Guarantee::Asymptotic, block, warning, ..method })
    }

    /// The Gibbs chain at one clue count.
    pub(super) fn chain(self, request: Request) -> Result<Subject> {
        let Request { shape, clues, pattern, .. } = request;
        let patterned = (pattern != Pattern::Uniform).then(|| self.adaptive_method(request, false));
        let patterned = patterned.transpose()?;
        let with = if patterned.is_some() {
            format!(" in the `{}` pattern", pattern.name())
        } else {
            String::new()
        };
        let (descent, forecast) = (self.descent(shape, clues)?, Forecast::of(shape));
        let Pace { sweeps, cap, .. } = forecast.pace(clues).shortened();
        let level = (FINAL_ROUNDS * sweeps * clues) as u64;
        let can_dig = forecast.dig_rate(clues) > 1e-3;
        Ok(Subject {
            name: format!("the Gibbs chain over unique {shape} puzzles with {clues} clues{with}"),
            observables: walker::observables(shape),
            burn_in: 20 * level,
            thin: level,
            relies_on_mixing: false,
            start: Box::new(move |number, rng, stop| {
                let grids = &mut default_sampler(shape).start(shape);
                let stream = &mut Stream { grids, rng, stop };
                if let Some(method) = &patterned {
                    let draw = (method.start)()(stream)?;
                    return Ok(Box::new(PatternedGibbs {
                        draw,
                        step: unique_move(shape, pattern),
                    }));
                }
                let walker = if can_dig && number % 2 == 1 {
                    dig_to(clues, stream)?
                } else {
                    descent.draw_all(&descent.even(), false, stream)?.swap_remove(0)
                };
                Ok(Box::new(Gibbs { walker, mover: Mover::new(shape, cap) }))
            }),
        })
    }
}

fn few_ancestors(clues: usize, walkers: usize) -> String {
    format!(
        "at {clues} clues a population of {walkers} walkers has few ancestors, so its bias may be large: raise `walkers`"
    )
}

impl Descent {
    fn even(self) -> Schedule {
        Schedule::even(Forecast::of(self.shape), self.start, self.clues, self.walkers)
    }

    /// The schedule in `known`, which a pilot fills if it is empty. The pilot's seed is fixed, so a
    /// request has one schedule under every seed and on every machine.
    fn piloted_once(self, known: &Mutex<Option<Schedule>>, stop: Stop<'_>) -> Result<Schedule> {
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(schedule) = &*known {
            return Ok(schedule.clone());
        }
        let (grids, rng) = (&mut default_sampler(self.shape).start(self.shape), &mut Rng::new(0));
        let founders = self.founders(PILOT_WALKERS, &mut Stream { grids, rng, stop })?;
        let pilot = Population::new(&founders, PILOT_WALKERS, rng);
        Ok(known.insert(self.even().piloted(GROWTH, pilot, rng, stop)?).clone())
    }

    /// At least `count` unique puzzles at the starting level.
    fn founders(self, count: usize, stream: &mut Stream) -> Result<Vec<Walker>> {
        let mut masks = Pattern::Uniform.start(self.shape, self.start);
        let (mut founders, Stream { grids, rng, stop }) = (Vec::new(), stream);
        while founders.len() < count {
            if stop() {
                return Err(Error::interrupted());
            }
            let grid = grids(rng, *stop)?;
            for _ in 0..tries_a_grid(self.shape) {
                let puzzle = masks(&grid, rng, *stop)?;
                if decided(*stop, |meter| exact::is_unique(&puzzle, Some(&grid), meter))? {
                    founders.push(Walker::new(puzzle, grid.clone()));
                }
            }
        }
        Ok(founders)
    }

    /// A population at the last level. One that starves on the way is replaced.
    fn last_level(self, schedule: &Schedule, stream: &mut Stream) -> Result<Population> {
        let (Self { shape, clues, .. }, mut starved) = (self, 0);
        loop {
            check_patience(shape, [starved, MOST_STARVED], || {
                format!("none of {starved} populations found a unique puzzle with {clues} clues")
            })?;
            starved += 1;
            let founders = self.founders(schedule.walkers(0), stream)?;
            let mut population = Population::new(&founders, founders.len(), stream.rng);
            for (stage, next) in schedule.0.iter().zip(&schedule.0[1..]) {
                if !population.is_starved() {
                    population.explore(stage.pace, false, stream.rng, stream.stop)?;
                    population.descend(next.walkers, stream.rng);
                }
            }
            if !population.is_starved() {
                return Ok(population);
            }
        }
    }

    /// A unique puzzle for each walker, with relatives side by side.
    fn unique(self, stream: &mut Stream) -> Result<Vec<Draw>> {
        let population = self.last_level(&self.even(), stream)?;
        Ok(population.walkers.into_iter().map(Walker::into_draw).collect())
    }

    /// At least half as many puzzles as walkers, from one population.
    fn draw_all(
        self,
        schedule: &Schedule,
        only_minimal: bool,
        stream: &mut Stream,
    ) -> Result<Vec<Walker>> {
        let (mut population, mut found) = (self.last_level(schedule, stream)?, Vec::new());
        let pace = Forecast::of(self.shape).pace(self.clues).shortened();
        (1..FINAL_ROUNDS).try_for_each(|_| population.sweep(pace, stream.rng, stream.stop))?;
        // Whole rounds only: stopping at a find would favour the puzzles that are entered first.
        let (Self { shape, clues, .. }, mut unsuited) = (self, 0);
        while found.len() < self.walkers / 2 {
            check_patience(shape, [unsuited, MOST_UNSUITED], || {
                format!(
                    "{unsuited} looks at unique puzzles with {clues} clues found no minimal one"
                )
            })?;
            population.sweep(pace, stream.rng, stream.stop)?;
            for walker in &mut population.walkers {
                if !only_minimal || walker.is_minimal(stream.stop)? {
                    found.push(walker.clone());
                }
            }
            unsuited = if found.is_empty() { unsuited + population.walkers.len() } else { 0 };
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::NEVER;

    /// The mean ancestors of the last level, over a few populations.
    fn ancestors(descent: Descent, schedule: &Schedule) -> f64 {
        let grids = &mut default_sampler(descent.shape).start(descent.shape);
        let stream = &mut Stream { grids, rng: &mut Rng::new(1), stop: NEVER };
        let above = Schedule(schedule.0[..schedule.0.len() - 1].to_vec());
        let pace = above.0.last().unwrap().pace;
        let count = |_| {
            let mut population = descent.last_level(&above, stream).unwrap();
            population.explore(pace, false, stream.rng, NEVER).unwrap().ancestors
        };
        (0..2).map(count).sum::<f64>() / 2.0
    }

    #[test]
    fn a_pilot_gives_a_deep_population_the_ancestors_that_it_would_lack() {
        for (side, clues) in [(6, 8), (9, 20)] {
            let (shape, default) =
                (Shape::from_side(side).unwrap(), Splitting { walkers: None, start: None });
            let request = Request { shape, clues, pattern: Pattern::Uniform, grid_seconds: 0.0 };
            assert!(default.method(request, false).unwrap().name.contains("pilot"));
            let descent = default.descent(shape, clues).unwrap();
            let piloted = descent.piloted_once(&Mutex::new(None), NEVER).unwrap();
            let [before, after] = [descent.even(), piloted].map(|each| ancestors(descent, &each));
            assert!(before < 25.0 && after > 25.0, "{shape}: {before}, {after}");
        }
    }
}
