//! One round of a search: some starting puzzles, or the neighbours of a few members of the pool.

use std::collections::HashSet;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::moves::{minimise, neighbours};
use super::objective::{Objective, Trial};
use super::pool::{Member, Pool};
use crate::job::Progress;
use crate::rng::derive_seed;
use crate::sample::default_sampler;
use crate::solve::Stop;
use crate::{Error, ErrorKind, Grid, Result, Rng, Shape};

/// The fresh puzzles that may all lack a value, before the measure is taken to have none there.
const PATIENCE: u64 = 16;

pub(super) struct Search<'a> {
    pub(super) objective: &'a Objective,
    pub(super) shape: Shape,
    /// The user's puzzles to start from. Without any, it digs its own.
    pub(super) input: &'a [Grid],
    pub(super) seed: u64,
    pub(super) progress: &'a dyn Progress,
}

impl Search<'_> {
    /// Adds a round to `pool`. One that the time limit cuts short keeps what it has finished. One that
    /// the caller stops leaves the pool as it was, so that a seed still gives the same result.
    pub(super) fn round(&self, pool: &mut Pool, stop: Stop<'_>) -> Result<()> {
        let (starts, visits, most) = self.objective.pace();
        let last_start = match self.input.len() {
            0 if pool.members().is_empty() => starts * PATIENCE,
            0 => starts,
            given => given as u64,
        };
        let first = pool.evaluations;
        let is_starting = first < last_start || pool.members().is_empty();
        let (visited, bar) = pool.next_visits(if is_starting { 0 } else { visits });
        let assess =
            |trial: Trial, rng: &mut Rng| self.objective.assess(trial, (pool, bar), rng, stop);
        let assessed = if is_starting {
            // An empty pool that is resumed meets its last puzzles again, and so their reason.
            let numbers = Vec::from_iter(first.min(last_start - 1)..last_start.min(first + starts));
            each(numbers, stop, |number| {
                let rng = &mut Rng::new(derive_seed(self.seed, &format!("search/start/{number}")));
                assess(self.start(number, rng, stop)?, rng)
            })?
        } else {
            let trials = self.trials(pool, &visited, most, stop)?;
            each(trials, stop, |trial| {
                let rng = &mut self.stream(&trial.puzzle, 0);
                assess(trial, rng)
            })?
        };
        if self.progress.should_stop() {
            return Err(Error::interrupted());
        }
        let done = assessed.iter().take_while(|each| each.is_some()).count();
        // A visit that finds no neighbour counts too, so that every budget ends.
        pool.evaluations += done.max(visited.len()) as u64;
        let reason = assessed.iter().flatten().find_map(|each| each.as_ref().err()).cloned();
        let newcomers = assessed.into_iter().flatten().flatten().flatten().collect();
        pool.update(if stop() { &[] } else { &visited }, newcomers);
        let is_hopeless = pool.members().is_empty() && pool.evaluations >= last_start;
        reason.filter(|_| is_hopeless).map_or(Ok(()), |reason| {
            let name = self.objective.measure.name();
            Err(Error::input(format!(
                "`{name}` gives no value on any of the first {last_start} puzzles: {reason}"
            )))
        })
    }

    fn start(&self, number: u64, rng: &mut Rng, stop: Stop<'_>) -> Result<Trial> {
        if let Some(puzzle) = self.input.get(number as usize) {
            return Ok(Trial { puzzle: puzzle.clone(), hope: None });
        }
        let mut puzzle = default_sampler(self.shape).start(self.shape)(rng, stop)?;
        minimise(&mut puzzle, rng, stop);
        Ok(Trial { puzzle, hope: None })
    }

    /// The different neighbours of the members at the positions `visited`.
    fn trials(
        &self,
        pool: &Pool,
        visited: &[usize],
        most: usize,
        stop: Stop<'_>,
    ) -> Result<Vec<Trial>> {
        let found = each(visited.to_vec(), stop, |at| {
            let member @ Member { puzzle, visits, .. } = &pool.members()[at];
            let rng = &mut self.stream(puzzle, u64::from(*visits) + 1);
            let mut near = neighbours(puzzle, *visits, most, rng, stop)?;
            near.retain(|puzzle| !pool.has_puzzle(puzzle));
            let hope = Some(self.objective.hope_near(member));
            Ok(Vec::from_iter(near.into_iter().map(|puzzle| Trial { puzzle, hope })))
        })?;
        let mut seen = HashSet::new();
        let is_new = |trial: &Trial| seen.insert(xxh3_64_with_seed(trial.puzzle.cells(), 0));
        Ok(found.into_iter().flatten().flatten().filter(is_new).collect())
    }

    /// The chance for one `purpose` on `puzzle`. There are too many of these to spell each one out.
    fn stream(&self, puzzle: &Grid, purpose: u64) -> Rng {
        Rng::new(xxh3_64_with_seed(puzzle.cells(), self.seed).wrapping_add(purpose))
    }
}

/// What `work` makes of each item, in order, or `None` where `stop` may have cut it short.
pub(super) fn each<T: Send, U: Send>(
    items: Vec<T>,
    stop: Stop<'_>,
    work: impl Fn(T) -> Result<U> + Sync,
) -> Result<Vec<Option<U>>> {
    let one = |item| match (!stop()).then(|| work(item)) {
        Some(Err(error)) if error.kind() != ErrorKind::Interrupted => Err(error),
        result => Ok(result.and_then(Result::ok).filter(|_| !stop())),
    };
    items.into_par_iter().map(one).collect()
}
