//! The walkers and moves of each level, which are fixed before a population sets out.
//!
//! Only the walkers that meet a spare clue have children, so a deep level may descend from a few
//! ancestors. Then an estimate is heavy-tailed and a sample is biased. So a pilot population goes
//! down first and counts the ancestors, and each level gets the walkers that should leave enough.
//! The pilot is thrown away, so whatever it chooses, the populations that follow estimate without bias.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::population::{GENERATIONS, Pace, Population};
use crate::sample::forecast::{Forecast, solve_seconds, tries_a_grid};
use crate::solve::Stop;
use crate::{Result, Rng, Shape};

/// The ancestors that a level should have, unless that is over a fifth of its fewest walkers.
const ENOUGH_ANCESTORS: usize = 40;

/// The effort at one level.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub(crate) clues: usize,
    pub(crate) walkers: usize,
    pub(crate) pace: Pace,
}

/// A stage for each clue count, falling.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Schedule(pub(crate) Vec<Stage>);

impl Schedule {
    /// The same walkers from `start` down to `last`, at the pace that the forecast gives.
    pub(crate) fn even(forecast: Forecast, start: usize, last: usize, walkers: usize) -> Self {
        let stage = |clues| Stage { clues, walkers, pace: forecast.pace(clues) };
        Self((last..=start).rev().map(stage).collect())
    }

    /// The walkers of the stage at `index`; none past the last.
    pub(crate) fn walkers(&self, index: usize) -> usize {
        self.0.get(index).map_or(0, |stage| stage.walkers)
    }

    /// This even schedule, as corrected by a `pilot` population at its first level.
    /// A level's walkers may grow by a factor of up to `growth`.
    pub(crate) fn piloted(
        mut self,
        growth: usize,
        mut pilot: Population,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Self> {
        let size = pilot.walkers.len();
        let is_nine = pilot.walkers.first().is_some_and(|walker| walker.shape() == Shape::NINE);
        let reaches_fewest = self.0.last().is_some_and(|it| it.clues == Shape::NINE.fewest_clues());
        // There the walks are too long for a pilot, and do not depend on one.
        let long_walks = self.0.len().checked_sub(2).filter(|_| is_nine && reaches_fewest);
        let mut shares = vec![0.0; long_walks.unwrap_or(self.0.len() - 1)];
        for (index, share) in shares.iter_mut().enumerate() {
            if pilot.is_starved() {
                break;
            }
            let Stage { clues, pace, .. } = self.0[index];
            let level = pilot.explore(pace, false, rng, stop)?;
            *share = level.ancestors / size as f64;
            self.0[index + 1].pace = Pace::below(level.spare_share * clues as f64);
            pilot.descend(size, rng);
        }
        let mut grown = self.grown(growth, &shares);
        if let Some(stage) = long_walks.map(|index| &mut grown.0[index]) {
            stage.pace = stage.pace.for_long_walks();
        }
        Ok(grown)
    }

    /// What [`Self::piloted`] is likely to give, for a forecast of its cost.
    pub(crate) fn likely(self, growth: usize, forecast: Forecast) -> Self {
        let parents = self.0.iter().take(self.0.len() - 1);
        let shares = Vec::from_iter(parents.map(|stage| forecast.ancestor_share(stage.clues)));
        self.grown(growth, &shares)
    }

    /// What splitting spends on one population, which must have a stage.
    pub(crate) fn seconds(&self, forecast: Forecast, grid_seconds: f64) -> Option<f64> {
        let (first, last) = (self.0.first()?, self.0.last()?);
        let grid_seconds = grid_seconds / tries_a_grid(forecast.shape) as f64;
        let founder =
            (grid_seconds + solve_seconds(forecast.shape)) / forecast.unique_rate(first.clues);
        let level = |&Stage { clues, walkers, pace }: &Stage| {
            (walkers * pace.sweeps) as f64 * forecast.sweep_seconds(clues)
        };
        let seconds = first.walkers as f64 * founder + self.0.iter().map(level).sum::<f64>();
        // A level that finds no spare clue sends its population back to the start.
        let restarts = 1.0 + 1e-3 / forecast.spare_clues(last.clues + 1);
        (!forecast.is_unknown(last.clues)).then_some(seconds * restarts)
    }

    /// `shares` has the ancestors for each walker, of the children of every stage but the last.
    fn grown(mut self, growth: usize, shares: &[f64]) -> Self {
        let least = self.walkers(0);
        let enough = ENOUGH_ANCESTORS.min(least.div_ceil(5)) as f64;
        for (index, share) in shares.iter().enumerate() {
            let wanted = ((enough / share) as usize).min(growth * least);
            // Copies add no ancestor, so the levels above grow too.
            for (up, stage) in self.0[..=index].iter_mut().rev().enumerate() {
                let halvings = (up + 1).saturating_sub(GENERATIONS).min(16);
                stage.walkers = stage.walkers.max(wanted >> halvings);
            }
        }
        self
    }
}

/// Each stage as `clues:walkers*pace`.
impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = |Stage { clues, walkers, pace }: &Stage| format!("{clues}:{walkers}*{pace}");
        f.write_str(&Vec::from_iter(self.0.iter().map(stage)).join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_with_few_ancestors_grows_with_those_above_it_up_to_the_limit() {
        let walkers = |shares: &[f64]| {
            let even = Schedule::even(Forecast::of(Shape::NINE), 26, 20, 200);
            Vec::from_iter(even.grown(8, shares).0.iter().map(|stage| stage.walkers))
        };
        assert_eq!(walkers(&[0.5; 6]), [200; 7]);
        assert_eq!(
            walkers(&[1.0, 1.0, 1.0, 1.0, 1.0, 0.04]),
            [200, 250, 500, 1000, 1000, 1000, 200]
        );
        assert_eq!(walkers(&[1.0, 0.0, 1.0, 1.0, 1.0, 1.0]), [1600, 1600, 200, 200, 200, 200, 200]);
    }
}
