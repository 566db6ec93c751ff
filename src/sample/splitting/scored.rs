//! Splitting on a score: a population that has an ensemble's law, given a score within some level.
//!
//! The walkers move by a chain that keeps the ensemble's law, and refuse each move that would leave
//! the level. Every puzzle that they are seen at then has that law too. The next level is resampled
//! from the sightings within it, and their share is the chance of one level given the last. The
//! product of those shares is unbiased if the levels and sweeps were fixed beforehand. A level takes
//! in all of a tie, so a score may be discrete.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use crate::sample::Draw;
use crate::sample::method::{Move, spread};
use crate::solve::Stop;
use crate::stats::effective_count;
use crate::{Error, Grid, Result, Rng};

/// The share of its sightings that a level should pass on.
const SHARE: f64 = 0.25;

/// A level is explored until those are so many different puzzles for each walker, or for so many sweeps.
const ENOUGH_SURVIVORS: f64 = 0.5;
const MOST_SWEEPS: usize = 8;
/// With no survivor at all it goes on for longer, since the alternative is to give up.
const LAST_SWEEP: usize = 32;

/// The most sightings of one walker in a sweep.
const SIGHTINGS: usize = 32;

/// Scores are remembered for puzzles with this many cells in all.
const REMEMBERED_CELLS: usize = 20_000_000;

/// How far a puzzle is from what is wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Score {
    /// The conditions after the first that it fails. Fewer is better, whatever the distance.
    pub(crate) unchecked: usize,
    pub(crate) distance: f64,
    /// Whether a better reading might have given a better score.
    pub(crate) is_undecided: bool,
}

impl Score {
    /// The level that holds every puzzle.
    pub(crate) const ANY: Self = Self { unchecked: usize::MAX, ..Self::at(f64::INFINITY) };

    pub(crate) const fn at(distance: f64) -> Self {
        Self { unchecked: 0, distance, is_undecided: false }
    }

    fn rank(self) -> (usize, f64) {
        (self.unchecked, self.distance)
    }

    pub(crate) fn is_within(self, level: Self) -> bool {
        self.rank() <= level.rank()
    }
}

/// Scores a puzzle. Outside the level that it is given, any score outside that level will do.
pub(crate) type Scorer<'a> = &'a dyn Fn(&Grid, Score) -> Result<Score>;

#[derive(Clone)]
pub(crate) struct Sighting {
    pub(crate) draw: Rc<Draw>,
    pub(crate) score: Score,
}

/// A level, and the sweeps that are made in it.
#[derive(Clone, Copy)]
pub(crate) struct ScoreStage {
    pub(crate) level: Score,
    pub(crate) sweeps: usize,
}

pub(crate) struct ScoredPopulation<'a> {
    /// Resampling keeps their order, so relatives are neighbours. It is empty once it has starved.
    walkers: Vec<Sighting>,
    /// By walker: where it has been seen in this level.
    sightings: Vec<Vec<Sighting>>,
    level: Score,
    /// The estimated chance that a puzzle of the ensemble is within `level`.
    pub(crate) chance: f64,
    /// Without one, the walkers stay where they are.
    mover: Option<Move>,
    scorer: Scorer<'a>,
    /// Walkers often come back to a puzzle, and a measure may be slow.
    known: HashMap<Grid, Score>,
    stop: Stop<'a>,
}

impl<'a> ScoredPopulation<'a> {
    /// `founders` have the ensemble's law.
    pub(crate) fn new(
        founders: Vec<Draw>,
        mover: Option<Move>,
        scorer: Scorer<'a>,
        stop: Stop<'a>,
    ) -> Result<Self> {
        let (walkers, sightings, known) = Default::default();
        let (level, chance) = (Score::ANY, 1.0);
        let mut population = Self { walkers, sightings, level, chance, mover, scorer, known, stop };
        let walkers = founders.into_iter().map(|draw| population.sighting(draw)).try_collect()?;
        population.settle(walkers);
        Ok(population)
    }

    fn settle(&mut self, walkers: Vec<Sighting>) {
        self.sightings = walkers.iter().map(|walker| vec![walker.clone()]).collect();
        self.walkers = walkers;
    }

    fn sighting(&mut self, draw: Draw) -> Result<Sighting> {
        if self.known.len() * draw.puzzle.cells().len() > REMEMBERED_CELLS {
            self.known.clear();
        }
        let score = match self.known.get(&draw.puzzle) {
            Some(&score) => score,
            None => {
                let score = (self.scorer)(&draw.puzzle, self.level)?;
                self.known.insert(draw.puzzle.clone(), score);
                score
            }
        };
        Ok(Sighting { draw: draw.into(), score })
    }

    /// The scores of all that has been seen in this level.
    pub(crate) fn scores(&self) -> impl Iterator<Item = Score> + Clone {
        self.sightings.iter().flatten().map(|sighting| sighting.score)
    }

    pub(crate) fn is_starved(&self) -> bool {
        self.walkers.is_empty()
    }

    /// Gives each walker about a move for each clue, so many times.
    pub(crate) fn sweep(&mut self, sweeps: usize, rng: &mut Rng) -> Result<()> {
        for place in (0..self.walkers.len()).cycle().take(sweeps * self.walkers.len()) {
            let moves = self.walkers[place].draw.puzzle.clues().max(8);
            for number in 0..moves {
                let Some(mover) = &mut self.mover else { return Ok(()) };
                if (self.stop)() {
                    return Err(Error::interrupted());
                }
                if let Some(draw) = mover(&self.walkers[place].draw, rng, self.stop)? {
                    let moved = self.sighting(draw)?;
                    if moved.score.is_within(self.level) {
                        self.walkers[place] = moved;
                    }
                }
                if (number + 1).is_multiple_of(moves.div_ceil(SIGHTINGS)) {
                    self.sightings[place].push(self.walkers[place].clone());
                }
            }
        }
        Ok(())
    }

    fn survivors(&self, level: Score) -> impl Iterator<Item = &Sighting> {
        self.sightings.iter().flatten().filter(move |sighting| sighting.score.is_within(level))
    }

    /// Moves on to `level`.
    pub(crate) fn descend(&mut self, level: Score, rng: &mut Rng) {
        let survivors = Vec::from_iter(self.survivors(level));
        let share = survivors.len() as f64 / self.scores().count().max(1) as f64;
        let picks = rng.spread(survivors.len(), self.walkers.len());
        let walkers = picks.map(|pick| survivors[pick].clone()).collect();
        (self.level, self.chance) = (level, self.chance * share);
        self.settle(walkers);
    }

    /// The level, no stricter than `goal`, that passes on a share nearest to [`SHARE`]. There is none
    /// if all that has been seen is equally far from the goal.
    fn next_level(&self, goal: Score) -> Option<Score> {
        let scores = self.scores().map(|score| if score.is_within(goal) { goal } else { score });
        let mut scores = Vec::from_iter(scores);
        scores.sort_by(|a, b| a.rank().partial_cmp(&b.rank()).expect("scores are numbers"));
        let last = scores.len().checked_sub(1)?;
        let ends_tie = |&at: &usize| match scores.get(at + 1) {
            Some(next) => !next.is_within(scores[at]),
            None => scores[at].is_within(goal),
        };
        let miss = |at: &usize| libm::log((at + 1) as f64 / scores.len() as f64 / SHARE).abs();
        (0..=last).filter(ends_tie).min_by(|a, b| miss(a).total_cmp(&miss(b))).map(|at| scores[at])
    }

    /// Sweeps until the next level towards `goal` has enough survivors. It gives what it did, and that
    /// level if it found any.
    pub(crate) fn explore(
        &mut self,
        goal: Score,
        rng: &mut Rng,
    ) -> Result<(ScoreStage, Option<Score>)> {
        for sweeps in 1.. {
            self.sweep(1, rng)?;
            let next = self.next_level(goal);
            let is_enough = |next: Score| {
                let copies = self.survivors(next).map(|it| &it.draw.puzzle).counts().into_values();
                let copies = Vec::from_iter(copies.sorted().map(|count| count as f64));
                effective_count(&copies) >= ENOUGH_SURVIVORS * self.walkers.len() as f64
            };
            if next.map_or(sweeps == LAST_SWEEP, |next| sweeps >= MOST_SWEEPS || is_enough(next)) {
                return Ok((ScoreStage { level: self.level, sweeps }, next));
            }
        }
        unreachable!("the last sweep ends it")
    }

    pub(crate) fn has_reached(&self, goal: Score) -> bool {
        self.level.is_within(goal)
    }

    /// So many of its puzzles, as [`spread`] picks them.
    pub(crate) fn pick(&self, count: usize, rng: &mut Rng) -> Vec<Draw> {
        spread(&self.walkers, count, rng)
            .into_iter()
            .map(|it| Rc::unwrap_or_clone(it.draw))
            .collect()
    }
}
