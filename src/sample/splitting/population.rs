//! Walkers that go down the clue counts together.
//!
//! A unique puzzle with k − 1 clues has one unique parent for each blank, so removing the clue of a
//! uniform (puzzle, spare clue) pair at k gives a uniform puzzle at k − 1, and
//! P(unique | k − 1) / P(unique | k) is the mean share of spare clues. Each level moves every
//! walker. A move drops a uniform clue and finds the solutions, so it shows for nothing whether that
//! clue is spare; the next level is resampled from the pairs that the moves met. The product of the
//! shares is an unbiased estimate for any number of walkers, however slowly they mix. That needs
//! each level's pace to be fixed before the run, and not taken from the walkers themselves.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::walker::{Child, Mover, NO_CAP, Walker};
use crate::solve::Stop;
use crate::stats::effective_count;
use crate::{Result, Rng};

/// The levels over which ancestors are counted. Moves part relatives that are more distant.
pub(super) const GENERATIONS: usize = 3;

/// A puzzle's ancestors, nearest first, by their places in their populations.
type Lineage = [usize; GENERATIONS];

/// What one level saw.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    /// The share of clues that are spare.
    pub(crate) spare_share: f64,
    /// The share of puzzles that are minimal, if an estimate asked for it.
    pub(crate) minimal_share: f64,
    /// The walkers from [`GENERATIONS`] levels above the children that have any among them. Unequal
    /// families count as fewer equal ones.
    pub(super) ancestors: f64,
}

/// How walkers move at one level.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) sweeps: usize,
    /// The solutions past which a Gibbs move gives up, or [`NO_CAP`].
    pub(crate) cap: u64,
    /// Whether nearly every puzzle has a spare clue, so that minimal ones are sought at every move.
    is_crowded: bool,
    /// Otherwise one walker in this many is asked, after its sweeps, whether it is minimal.
    poll: usize,
}

impl Pace {
    /// From the mean spare clues of the level above, as forecast or as a pilot found them.
    ///
    /// A low cap gives the most moves for the time. But as spare clues grow rare it leaves walkers
    /// on small islands, and new spare clues take longer to find, so both figures rise.
    pub(crate) fn below(spare_clues: f64) -> Self {
        Self {
            sweeps: (1.2 * libm::pow(spare_clues, -1.5)).ceil().clamp(1.0, 12.0) as usize,
            cap: (20.0 + 15.0 / (spare_clues * spare_clues)).min(520.0) as u64,
            is_crowded: spare_clues > 3.5,
            poll: if spare_clues > 1.0 { 1 } else { 4 },
        }
    }

    /// For the level just above the fewest clues on 9×9. A cap would keep its walkers on islands of a
    /// few puzzles, and a new puzzle costs far less by a move than by coming down from above.
    pub(super) fn for_long_walks(self) -> Self {
        Self { sweeps: 48, cap: NO_CAP, ..self }
    }

    /// For an estimate's last level, which gives only its minimal share.
    pub(crate) fn for_last_level(self) -> Self {
        Self { sweeps: usize::from(self.is_crowded), ..self }
    }

    /// For the many rounds at the level that puzzles are taken from.
    pub(crate) fn shortened(self) -> Self {
        Self { sweeps: self.sweeps.div_ceil(4), cap: self.cap.min(128), ..self }
    }
}

/// As `sweeps/cap/poll`, with a poll of 0 where minimal puzzles are sought at every move.
impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.sweeps, self.cap, if self.is_crowded { 0 } else { self.poll })
    }
}

pub(crate) struct Population {
    pub(super) walkers: Vec<Walker>,
    /// By walker. Resampling keeps the order, so relatives are neighbours.
    lineages: Vec<Lineage>,
    /// What [`Self::explore`] found: a puzzle of the next level for each spare clue that was met.
    children: Vec<(Child, Lineage)>,
}

impl Population {
    /// `size` walkers, resampled from independent uniform `founders`. It is empty if they are.
    pub(crate) fn new(founders: &[Walker], size: usize, rng: &mut Rng) -> Self {
        let copy = |pick: usize| (founders[pick].clone(), [pick; GENERATIONS]);
        let (walkers, lineages) = rng.spread(founders.len(), size).map(copy).unzip();
        Self { walkers, lineages, children: Vec::new() }
    }

    /// Whether a level above found no spare clue.
    pub(crate) fn is_starved(&self) -> bool {
        self.walkers.is_empty()
    }

    /// Sweeps every walker for this level's time.
    pub(super) fn sweep(&mut self, pace: Pace, rng: &mut Rng, stop: Stop<'_>) -> Result<()> {
        let mut mover = self.mover(pace);
        for walker in &mut self.walkers {
            for _ in 0..pace.sweeps {
                walker.sweep(&mut mover, false, rng, stop)?;
            }
        }
        Ok(())
    }

    fn mover(&self, pace: Pace) -> Mover {
        Mover::new(self.walkers[0].shape(), pace.cap)
    }

    /// The share that are minimal, among one walker in `poll`.
    fn poll(&mut self, poll: usize, rng: &mut Rng, stop: Stop<'_>) -> Result<f64> {
        let (total, asked) = (self.walkers.len(), self.walkers.len().div_ceil(poll));
        let answers = rng.spread(total, asked).map(|pick| self.walkers[pick].is_minimal(stop));
        Ok(answers.map(|answer| answer.map(f64::from)).sum::<Result<f64>>()? / asked as f64)
    }

    /// Moves the walkers, measures this level and finds children. The population must not be starved.
    pub(crate) fn explore(
        &mut self,
        pace: Pace,
        counts_minimal: bool,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Level> {
        let (mut mover, is_watched) = (self.mover(pace), counts_minimal && pace.is_crowded);
        let mut minimal = 0.0;
        for (place, (walker, &lineage)) in self.walkers.iter_mut().zip(&self.lineages).enumerate() {
            mover.children = Some(Vec::new());
            for _ in 0..pace.sweeps {
                minimal += walker.sweep(&mut mover, is_watched, rng, stop)?;
            }
            let lineage = std::array::from_fn(|up| if up == 0 { place } else { lineage[up - 1] });
            let children = mover.children.take().into_iter().flatten();
            self.children.extend(children.map(|child| (child, lineage)));
        }
        let families = self.children.chunk_by(|(_, a), (_, b)| a.last() == b.last());
        let ancestors = effective_count(&Vec::from_iter(families.map(|all| all.len() as f64)));
        let sweeps = self.walkers.len() * pace.sweeps;
        let moves = sweeps * self.walkers[0].clues();
        let spare_share = self.children.len() as f64 / moves.max(1) as f64;
        let minimal_share = if counts_minimal && !is_watched {
            self.poll(pace.poll, rng, stop)?
        } else {
            minimal / sweeps.max(1) as f64
        };
        Ok(Level { spare_share, minimal_share, ancestors })
    }

    /// The puzzles that [`Self::explore`] found for the next level.
    pub(crate) fn children(&self) -> usize {
        self.children.len()
    }

    /// Moves to the next level, as `size` walkers resampled from the children.
    pub(crate) fn descend(&mut self, size: usize, rng: &mut Rng) {
        let children = std::mem::take(&mut self.children);
        let chosen = rng.spread(children.len(), size).map(|pick| &children[pick]);
        (self.walkers, self.lineages) =
            chosen.map(|(child, lineage)| (child.grow(), *lineage)).unzip();
    }
}
