//! Walkers that go down the clue counts together.
//!
//! A unique puzzle with k − 1 clues has one unique parent for each blank, so removing the clue of a
//! uniform (puzzle, spare clue) pair at k gives a uniform puzzle at k − 1, and
//! P(unique | k − 1) / P(unique | k) is the mean share of spare clues. Each level moves every
//! walker. A move drops a uniform clue and finds the solutions, so it shows for nothing whether that
//! clue is spare; the next level is resampled from the pairs that the moves met. The product of the
//! shares is an unbiased estimate for any number of walkers, however slowly they mix. That needs
//! each level's pace to be fixed before the run, and not taken from the walkers themselves.

use super::walker::{Mover, Walker};
use crate::solve::Stop;
use crate::{Result, Rng};

/// What one level saw.
#[derive(Clone, Copy)]
pub(in crate::sample) struct Level {
    /// The share of clues that are spare.
    pub(in crate::sample) spare_share: f64,
    /// The share of puzzles that are minimal, if an estimate asked for it.
    pub(in crate::sample) minimal_share: f64,
}

/// The effort at one level.
#[derive(Clone, Copy)]
pub(in crate::sample) struct Pace {
    pub(in crate::sample) sweeps: usize,
    /// The solutions past which a Gibbs move gives up.
    pub(in crate::sample) cap: u64,
    /// Whether nearly every puzzle has a spare clue, so that minimal ones are sought at every move.
    is_crowded: bool,
    /// Otherwise one walker in this many is asked, after its sweeps, whether it is minimal.
    poll: usize,
}

impl Pace {
    /// From a forecast of the mean spare clues of the level above.
    ///
    /// A low cap gives the most moves for the time. But as spare clues grow rare it leaves walkers
    /// on small islands, and new spare clues take longer to find, so both figures rise.
    pub(in crate::sample) fn below(spare_clues: f64) -> Self {
        Self {
            sweeps: (1.2 * libm::pow(spare_clues, -1.5)).ceil().clamp(1.0, 12.0) as usize,
            cap: (20.0 + 15.0 / (spare_clues * spare_clues)).min(520.0) as u64,
            is_crowded: spare_clues > 3.5,
            poll: if spare_clues > 1.0 { 1 } else { 4 },
        }
    }

    /// For an estimate's last level, which gives only its minimal share.
    pub(in crate::sample) fn at_a_glance(self) -> Self {
        Self { sweeps: usize::from(self.is_crowded), ..self }
    }

    /// For the many rounds at the level that puzzles are taken from.
    pub(in crate::sample) fn briefly(self) -> Self {
        Self { sweeps: self.sweeps.div_ceil(4), cap: self.cap.min(128), ..self }
    }
}

pub(in crate::sample) struct Population {
    walkers: Vec<Walker>,
    size: usize,
}

/// `count` of `0..total`, each with the same expected number of copies and little chance in it.
fn spread(total: usize, count: usize, rng: &mut Rng) -> impl Iterator<Item = usize> + use<> {
    let offset = rng.below_wide(total as u64);
    (0..count as u64).map(move |pick| ((offset + pick * total as u64) / count as u64) as usize)
}

impl Population {
    /// `size` walkers, resampled from independent uniform `founders`. It is empty if they are.
    pub(in crate::sample) fn new(founders: &[Walker], size: usize, rng: &mut Rng) -> Self {
        let mut walkers = Vec::new();
        if !founders.is_empty() {
            walkers.extend(spread(founders.len(), size, rng).map(|pick| founders[pick].clone()));
        }
        Self { walkers, size }
    }

    /// Whether a level above found no spare clue.
    pub(in crate::sample) fn is_starved(&self) -> bool {
        self.walkers.is_empty()
    }

    pub(super) fn walkers(&mut self) -> &mut [Walker] {
        &mut self.walkers
    }

    /// Sweeps every walker for this level's time.
    pub(super) fn roam(&mut self, pace: Pace, rng: &mut Rng, stop: Stop<'_>) -> Result<()> {
        self.sweep(pace, &mut self.mover(pace), false, rng, stop).map(drop)
    }

    fn mover(&self, pace: Pace) -> Mover {
        Mover::new(self.walkers[0].shape(), pace.cap)
    }

    /// If `is_watched`, it returns the share of the states visited that were minimal.
    fn sweep(
        &mut self,
        pace: Pace,
        mover: &mut Mover,
        is_watched: bool,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<f64> {
        let mut minimal = 0.0;
        for walker in &mut self.walkers {
            for _ in 0..pace.sweeps {
                minimal += walker.sweep(mover, is_watched, rng, stop)?;
            }
        }
        Ok(minimal / (self.walkers.len() * pace.sweeps).max(1) as f64)
    }

    /// The share that are minimal, among one walker in `poll`.
    fn poll(&mut self, poll: usize, rng: &mut Rng, stop: Stop<'_>) -> Result<f64> {
        let (total, asked) = (self.walkers.len(), self.walkers.len().div_ceil(poll));
        let answers = spread(total, asked, rng).map(|pick| self.walkers[pick].is_minimal(stop));
        Ok(answers.map(|answer| answer.map(f64::from)).sum::<Result<f64>>()? / asked as f64)
    }

    /// Measures this level and moves to the next. The population must not be starved.
    ///
    /// If it is `for_estimate`, it counts minimal puzzles, and shrinks where it finds few spare clues.
    pub(in crate::sample) fn descend(
        &mut self,
        pace: Pace,
        for_estimate: bool,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Level> {
        let mut mover = self.mover(pace);
        mover.children = Some(Vec::new());
        let is_watched = for_estimate && pace.is_crowded;
        let mut minimal_share = self.sweep(pace, &mut mover, is_watched, rng, stop)?;
        if for_estimate && !is_watched {
            minimal_share = self.poll(pace.poll, rng, stop)?;
        }
        let moves = self.walkers.len() * self.walkers[0].clues() * pace.sweeps;
        let children = mover.children.unwrap_or_default();
        self.walkers.clear();
        if !children.is_empty() {
            // More copies of few ancestors would mostly repeat each other's work.
            let most = if for_estimate { 4 * children.len() } else { usize::MAX };
            let chosen = spread(children.len(), self.size.min(most), rng);
            self.walkers.extend(chosen.map(|pick| children[pick].grow()));
        }
        Ok(Level { spare_share: children.len() as f64 / moves.max(1) as f64, minimal_share })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_gives_everything_its_fair_share_of_copies() {
        let mut rng = Rng::new(1);
        for (total, count) in [(7, 3), (3, 7), (5, 5)] {
            let mut copies = vec![0.0f64; total];
            (0..20_000)
                .for_each(|_| spread(total, count, &mut rng).for_each(|pick| copies[pick] += 5e-5));
            assert!(
                copies.iter().all(|mean| (mean - count as f64 / total as f64).abs() < 0.015),
                "{copies:?}"
            );
        }
    }
}
