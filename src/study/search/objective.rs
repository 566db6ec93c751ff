//! What a search is for: the score that steers it, and the reading that ranks its result.

use std::cell::LazyCell;
use std::sync::Arc;

use super::hardness::{self, Hardness};
use super::identity::class_of;
use super::moves::{is_small, minimise};
use super::pool::{Member, Pool};
use crate::measure::{self, Measure, Reading, take_until};
use crate::solve::Stop;
use crate::{Error, Grid, Result, Rng, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Steering {
    /// By [`hardness`], which gives up early on most puzzles.
    Hardness,
    /// By the measure, where spare clues can only be in the way.
    Minimal,
    Measure,
}

pub(super) struct Objective {
    pub(super) measure: Arc<dyn Measure>,
    pub(super) is_minimised: bool,
    /// Whether the user named no measure.
    pub(super) is_default: bool,
    steering: Steering,
    shape: Shape,
}

/// A unique puzzle that may join the pool.
pub(super) struct Trial {
    pub(super) puzzle: Grid,
    /// From [`hardness::hope_near`] the puzzle that it is a neighbour of.
    /// `None` for a starting puzzle, which is scored as it is.
    pub(super) hope: Option<f64>,
}

impl Objective {
    /// `goal` has a label, and whether its measure is minimised. `own` replaces a built-in measure.
    pub(super) fn new(
        goal: Option<(&str, bool)>,
        own: Option<&Arc<dyn Measure>>,
        shape: Shape,
    ) -> Result<Self> {
        let Some((label, is_minimised)) = goal else {
            let (measure, steering) = (Arc::new(Hardness), Steering::Hardness);
            return Ok(Self { measure, is_minimised: false, is_default: true, steering, shape });
        };
        let key = if is_minimised { "minimize" } else { "maximize" };
        let named = || measure::named(label).map(Arc::from).map_err(Error::at_option(key));
        let measure = own.cloned().map_or_else(named, Ok)?;
        let steering = match (measure.name(), is_minimised) {
            _ if own.is_some() => Steering::Measure,
            ("clues", true) => Steering::Minimal,
            // A hard puzzle takes a thousand times as long to rate, and most stop at one bound.
            ("rating", false) if shape == Shape::NINE => Steering::Hardness,
            _ => Steering::Measure,
        };
        Ok(Self { measure, is_minimised, is_default: false, steering, shape })
    }

    /// The fresh puzzles that it starts from, the members that a round visits, and the neighbours
    /// that a visit tries. There are few where each may be dear.
    pub(super) fn pace(&self) -> (u64, usize, usize) {
        match self.steering {
            _ if !is_small(self.shape) => (4, 4, 32),
            Steering::Measure => (32, 8, 8),
            _ if self.shape == Shape::NINE => (2000, 32, usize::MAX),
            _ => (64, 16, usize::MAX),
        }
    }

    /// The hope for the neighbours of `member`.
    pub(super) fn hope_near(&self, member: &Member) -> f64 {
        if self.steering == Steering::Hardness {
            hardness::hope_near(member)
        } else {
            f64::INFINITY
        }
    }

    /// The member that `trial` makes, unless its score is below `bar` or `pool` is seen to have its
    /// like. The inner error says why it has no score.
    pub(super) fn assess(
        &self,
        Trial { mut puzzle, hope }: Trial,
        (pool, bar): (&Pool, f64),
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Result<Option<Member>, String>> {
        if let Some(hope) = hope {
            if self.steering == Steering::Hardness && !hardness::is_promising(&puzzle, bar, hope) {
                return Ok(Ok(None));
            }
            if self.steering != Steering::Measure || rng.below(2) == 0 {
                minimise(&mut puzzle, rng, stop);
            }
        }
        // Whichever is dearer, the class or the score, is found last.
        let class = LazyCell::new(|| class_of(&puzzle));
        let score = match self.steering {
            Steering::Hardness => hardness::score(&puzzle, bar, rng, stop),
            Steering::Minimal => Some(-(puzzle.clues() as f64)),
            Steering::Measure if pool.has_class(*class) => None,
            Steering::Measure => {
                match self.score_of(&take_until(&*self.measure, &puzzle, rng.bits(), stop)?) {
                    Ok(score) => Some(score),
                    Err(reason) => return Ok(Err(reason)),
                }
            }
        };
        let kept = score.filter(|&score| score >= bar).map(|score| (score, *class));
        Ok(Ok(kept.map(|(score, class)| Member { puzzle, class, score, visits: 0 })))
    }

    /// Higher for a better reading. The error says why it cannot be ranked.
    pub(super) fn score_of(&self, reading: &Reading) -> Result<f64, String> {
        match *reading {
            Reading::Undefined(ref reason) => Err(reason.clone()),
            Reading::AtLeast(_) if self.is_minimised => {
                Err("there is only a lower bound, which cannot show that a value is low".to_owned())
            }
            Reading::AtLeast(bound) => Ok(bound.next_up()),
            Reading::Value(value) | Reading::Estimate { value, .. } => {
                Ok(if self.is_minimised { -value } else { value })
            }
        }
    }
}
