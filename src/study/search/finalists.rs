//! From the pool to the result: measuring the best afresh, and checking that they are unique.
//!
//! The best of many noisy scores are mostly the lucky ones. So the finalists are ranked by readings
//! that had no part in choosing them.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::identity::class_of;
use super::objective::Objective;
use super::pool::Pool;
use super::round::each;
use crate::measure::{Reading, take_until};
use crate::rng::derive_seed;
use crate::solve::{Meter, Stop, exact, sat};
use crate::symmetry::check_shape;
use crate::{Error, Grid, Result};

pub(super) struct Finalists<'a> {
    pub(super) objective: &'a Objective,
    /// The puzzles that the result should have.
    pub(super) count: usize,
    pub(super) seed: u64,
    /// Whether the caller wants it to end.
    pub(super) stop: Stop<'a>,
}

impl Finalists<'_> {
    /// How many there are.
    pub(super) fn size(&self) -> usize {
        self.count + self.count / 2 + 20
    }

    /// Roughly how long [`Self::best`] takes, by trying it on a few.
    pub(super) fn forecast(&self, pool: &Pool) -> Result<Duration> {
        let (start, few) = (Instant::now(), rayon::current_num_threads().min(self.size()));
        let puzzles = Vec::from_iter(pool.members().iter().take(few).map(|it| &it.puzzle));
        each(puzzles, self.stop, |puzzle| self.judge(puzzle, 0, self.stop))?;
        Ok(start.elapsed() * self.size().div_ceil(few) as u32)
    }

    /// The result, best first. Once `is_late`, it makes do with the first that it needs.
    pub(super) fn best(&self, pool: &Pool, is_late: Stop<'_>) -> Result<Vec<(Grid, Reading)>> {
        let (mut needed, mut judged) = (self.choose(pool), Vec::new());
        let spare = needed.split_off(self.count.min(needed.len()));
        for (puzzles, stop) in [(needed, self.stop), (spare, is_late)] {
            let judge =
                |puzzle: &Grid| Ok((puzzle.clone(), self.judge(puzzle, pool.evaluations, stop)?));
            judged.extend(each(puzzles, stop, judge)?.into_iter().flatten());
        }
        if (self.stop)() {
            return Err(Error::interrupted());
        }
        let scored =
            |found: (Grid, Reading)| Some((self.objective.score_of(&found.1).ok()?, found));
        let mut ranked = Vec::from_iter(judged.into_iter().filter_map(scored));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(ranked.into_iter().take(self.count).map(|(_, found)| found).collect())
    }

    /// The best members. With no measure named, one whose solution is equivalent to that of a better
    /// one is passed over while there are others: it is mostly the same puzzle with a clue moved.
    fn choose<'p>(&self, pool: &'p Pool) -> Vec<&'p Grid> {
        let (mut chosen, mut copies, mut solutions) = (Vec::new(), Vec::new(), HashSet::new());
        // Only a canonical form tells full grids apart, and small boards have too few.
        let is_varied = |puzzle: &Grid| {
            self.objective.is_default
                && puzzle.shape().side() > 7
                && check_shape(puzzle.shape()).is_ok()
        };
        for puzzle in pool.members().iter().map(|member| &member.puzzle) {
            let solution = is_varied(puzzle).then(|| exact::solve(puzzle)).flatten();
            let is_copy = solution.is_some_and(|grid| !solutions.insert(class_of(&grid)));
            if is_copy { &mut copies } else { &mut chosen }.push(puzzle);
            if chosen.len() == self.size() {
                break;
            }
        }
        copies.truncate(self.count.saturating_sub(chosen.len()));
        [chosen, copies].concat()
    }

    /// A reading with chance of its own, once a solver that the search never used finds `puzzle` unique.
    fn judge(&self, puzzle: &Grid, evaluations: u64, stop: Stop<'_>) -> Result<Reading> {
        if !sat::is_unique(puzzle, &mut Meter::unlimited(stop)).ok_or_else(Error::interrupted)? {
            return Err(Error::failure(format!(
                "the pool holds {puzzle}, which does not have exactly one solution"
            )));
        }
        let seed = derive_seed(self.seed, &format!("search/finalists/{evaluations}"));
        take_until(&*self.objective.measure, puzzle, seed, stop)
    }
}
