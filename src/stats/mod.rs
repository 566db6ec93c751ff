//! Estimates with intervals, for experiments of your own. This module knows no Sudoku.
//!
//! Observations come in independent blocks; nothing is assumed about those within one.
//! Every interval is two-sided at 95%.
//!
//! ```
//! use montedoku::stats::Blocks;
//!
//! let before = Blocks::singly([3.0, 5.0, 4.0, 6.0, 2.0]).mean();
//! let after = Blocks::singly([13.0, 15.0, 14.0, 16.0, 12.0]).mean();
//! assert!(after.minus(before).low > 0.0);
//! ```

mod blocks;
mod chains;
mod curve;
mod estimate;
mod matrix;
mod mean;
mod order;
mod paired;
mod peak;
mod ranks;
mod replicas;
mod restart;
mod share;
mod survival;
mod tail;

use statrs::distribution::{ContinuousCDF, StudentsT};

pub use self::blocks::Blocks;
pub(crate) use self::chains::{Diagnosis, diagnose};
pub use self::curve::Curve;
pub use self::estimate::Estimate;
pub(crate) use self::matrix::Matrix;
pub(crate) use self::mean::mean;
pub(crate) use self::order::{finished_by, quantile};
pub(crate) use self::paired::{Totals, holm};
pub(crate) use self::peak::Highest;
pub use self::peak::Peak;
pub use self::ranks::spearman;
pub(crate) use self::ranks::{correlation, fisher, rank_interval, ranks};
pub(crate) use self::replicas::{Measured, effective_count};
pub(crate) use self::restart::{best_cutoff, expected_length, restarted};
pub(crate) use self::share::{share, unseen_share, wilson};
pub(crate) use self::survival::Survival;

/// The chance that each end of an interval is wrong.
const TAIL: f64 = 0.025;
/// The normal quantile at 1 - [`TAIL`].
const Z: f64 = 1.959_963_984_540_054;
/// Rounding in a share, or in the product of a curve's factors, stays far below this.
const SLACK: f64 = 1e-9;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Finished,
    /// It was stopped, and would have finished later.
    Censored,
    /// It would never finish, however long it ran.
    Failed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) length: f64,
    pub(crate) end: End,
}

impl Run {
    /// The least that it could take to finish.
    fn at_least(self) -> f64 {
        if self.end == End::Failed { f64::INFINITY } else { self.length }
    }

    /// The most that it could take to finish.
    fn at_most(self) -> f64 {
        if self.end == End::Finished { self.length } else { f64::INFINITY }
    }
}

/// The least that an average can be: values of which none is negative are taken never to be.
fn floor(mut values: impl Iterator<Item = f64>) -> f64 {
    if values.all(|value| value >= 0.0) { 0.0 } else { f64::NEG_INFINITY }
}

/// Student's quantile at 1 - [`TAIL`] for the mean of this many values, at least 2.
fn student(values: usize) -> f64 {
    let freedom = (values - 1) as f64;
    // Far out the library's inversion is slow, and the first correction to Z is exact to 1e-6.
    if freedom > 2000.0 {
        return Z + (Z.powi(3) + Z) / (4.0 * freedom);
    }
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |law| law.inverse_cdf(1.0 - TAIL))
}

/// The factor by which blocking widens a variance, from 1 to the mean size of a block.
///
/// `influence` is how far an observation moves the estimate; over all of them it sums to 0.
/// The factor compares the spread of block totals with that of single observations, and allows for
/// few blocks as Korn and Graubard do. With no spread to go on, a block counts as one observation.
fn design_effect<T>(observations: &Blocks<T>, influence: impl Fn(&T) -> f64) -> f64 {
    let (blocks, count) = (observations.count(), observations.values().len());
    if blocks == count {
        return 1.0;
    }
    let (mut worst, mut alone, mut together) = (0.0, 0.0, 0.0);
    for block in observations.iter() {
        worst += (block.len() as f64).powi(2);
        let influences = block.iter().map(&influence).inspect(|each| alone += each * each);
        together += influences.sum::<f64>().powi(2);
    }
    worst /= count as f64;
    if blocks < 2 || alone < 1e-18 {
        return worst;
    }
    let estimated = together / alone * blocks as f64 / (blocks - 1) as f64;
    (estimated.max(1.0) * (student(blocks) / student(count)).powi(2)).min(worst)
}

#[cfg(test)]
pub(crate) mod simulation {
    use super::{Blocks, End, Run};
    use crate::Rng;

    pub(crate) use super::peak::normal;

    /// Standard normal values whose correlation within a block is `shared`.
    pub(crate) fn blocks(count: usize, size: usize, shared: f64, rng: &mut Rng) -> Blocks<f64> {
        let block = |_| {
            let common = shared.sqrt() * normal(rng);
            (0..size).map(|_| common + (1.0 - shared).sqrt() * normal(rng)).collect::<Vec<_>>()
        };
        (0..count).map(block).collect()
    }

    /// The same values as if each were a block of its own: the mistake that tests must catch.
    pub(crate) fn unblocked<T: Copy>(blocks: &Blocks<T>) -> Blocks<T> {
        blocks.values().iter().map(|&value| [value]).collect()
    }

    /// A run that needs `length`, under `budget`.
    pub(crate) fn cut(length: f64, budget: f64) -> Run {
        let end = if length <= budget { End::Finished } else { End::Censored };
        Run { length: length.min(budget), end }
    }

    /// Lengths 1 to `count`, each a block of `repeats` copies.
    pub(crate) fn ladder(count: u32, repeats: usize, budget: f64) -> Blocks<Run> {
        (1..=count).map(|length| vec![cut(length.into(), budget); repeats]).collect()
    }

    /// The share of 1,000 seeded experiments whose interval holds `truth`.
    pub(crate) fn coverage(
        truth: f64,
        mut experiment: impl FnMut(&mut Rng) -> super::Estimate,
    ) -> f64 {
        let mut rng = Rng::new(1);
        let covers = |estimate: super::Estimate| (estimate.low..=estimate.high).contains(&truth);
        (0..1000).filter(|_| covers(experiment(&mut rng))).count() as f64 / 1000.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn student_matches_the_tables() {
        for (values, quantile) in [(2, 12.7062), (11, 2.2281), (1001, 1.9623), (5001, 1.9604)] {
            assert!((student(values) - quantile).abs() < 1e-4, "{values}");
        }
    }
}
