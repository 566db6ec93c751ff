//! Walkers that go down the clue counts together.
//!
//! A unique puzzle with k − 1 clues has one unique parent for each blank, so removing the clue of a
//! uniform (puzzle, spare clue) pair at k gives a uniform puzzle at k − 1, and
//! P(unique | k − 1) / P(unique | k) is the mean share of spare clues. Each level moves every
//! walker, takes its pairs from all the states visited, and resamples them. The product of the
//! shares is an unbiased estimate for any number of walkers, however slowly they mix. That needs
//! each level's pace to be fixed before the run, and not taken from the walkers themselves.

use super::walker::Walker;
use crate::solve::Stop;
use crate::{Result, Rng};

/// What one level saw, as means over the states visited.
#[derive(Clone, Copy)]
pub(in crate::sample) struct Level {
    pub(in crate::sample) spare_clues: f64,
    pub(in crate::sample) minimal_share: f64,
}

/// The effort at one level.
#[derive(Clone, Copy)]
pub(in crate::sample) struct Pace {
    pub(in crate::sample) sweeps: usize,
    /// The solutions past which a Gibbs move gives up.
    pub(in crate::sample) cap: u64,
    /// The times in each sweep that the spare clues are counted.
    looks: usize,
    /// Whether nearly every puzzle has a spare clue.
    is_crowded: bool,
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
            looks: if spare_clues > 2.0 { 1 } else { 3 },
            is_crowded: spare_clues > 3.5,
        }
    }

    /// For an estimate's last level, which gives only its minimal share.
    pub(in crate::sample) fn at_a_glance(self) -> Self {
        Self { is_crowded: self.is_crowded, ..Self::below(f64::INFINITY) }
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
        for walker in &mut self.walkers {
            (0..pace.sweeps)
                .try_for_each(|_| walker.sweep([0, 1], pace.cap, false, rng, stop).map(drop))?;
        }
        Ok(())
    }

    /// Measures this level and moves to the next. The population must not be starved.
    ///
    /// If it is `for_estimate`, it looks after every move at the levels where minimal puzzles are
    /// too rare to count once a sweep, and shrinks where it finds few spare clues.
    pub(in crate::sample) fn descend(
        &mut self,
        pace: Pace,
        for_estimate: bool,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Level> {
        let is_watched = for_estimate && pace.is_crowded;
        let (mut minimal, mut parents, mut pairs) = (0.0, Vec::new(), Vec::new());
        for walker in &mut self.walkers {
            for look in 0..pace.sweeps * pace.looks {
                let watched = walker.sweep(
                    [look % pace.looks, pace.looks],
                    pace.cap,
                    is_watched,
                    rng,
                    stop,
                )?;
                let spare = walker.spare_cells(stop)?;
                minimal += if is_watched { watched } else { f64::from(spare.is_empty()) };
                if !spare.is_empty() {
                    pairs.extend(spare.iter().map(|&cell| (parents.len(), cell)));
                    parents.push(walker.clone());
                }
            }
        }
        let states = (self.walkers.len() * pace.sweeps * pace.looks) as f64;
        self.walkers.clear();
        if !pairs.is_empty() {
            // More copies of few ancestors would mostly repeat each other's work.
            let most = if for_estimate { 4 * pairs.len() } else { usize::MAX };
            let chosen = spread(pairs.len(), self.size.min(most), rng).map(|pick| pairs[pick]);
            self.walkers.extend(chosen.map(|(parent, cell)| parents[parent].without(cell)));
        }
        let spare_clues = pairs.len() as f64 / states;
        Ok(Level { spare_clues, minimal_share: minimal / states })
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
