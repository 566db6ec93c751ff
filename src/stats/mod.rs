//! Intervals for shares, means and censored run lengths, and diagnostics of Markov chains.
//!
//! Observations come in independent blocks; nothing is assumed about those within one.
//! Every interval is two-sided at 95%.

mod chains;
mod mean;
mod quantile;
mod replicas;
mod share;

use statrs::distribution::{ContinuousCDF, StudentsT};

pub(crate) use self::chains::{Diagnosis, diagnose};
pub(crate) use self::mean::mean;
pub(crate) use self::quantile::{End, Run, Survival};
pub(crate) use self::replicas::Measured;
pub(crate) use self::share::{share, wilson};

/// The chance that each end of an interval is wrong.
const TAIL: f64 = 0.025;
/// The normal quantile at 1 - [`TAIL`].
const Z: f64 = 1.959_963_984_540_054;

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The estimate itself.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end: infinite where the data set no bound.
    pub high: f64,
    /// Whether censoring hides the true estimate, so that `value` is only a lower bound on it.
    pub is_lower_bound: bool,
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
/// `influences` has, block by block, how far each observation moves the estimate; they sum to 0.
/// The factor compares the spread of block totals with that of single observations, and allows for
/// few blocks as Korn and Graubard do. With no spread to go on, a block counts as one observation.
fn design_effect(influences: &[Vec<f64>]) -> f64 {
    let blocks = influences.len();
    let count = influences.iter().map(Vec::len).sum::<usize>();
    let sizes_squared = influences.iter().map(|block| block.len().pow(2)).sum::<usize>();
    let worst = sizes_squared as f64 / count as f64;
    let alone: f64 = influences.iter().flatten().map(|influence| influence.powi(2)).sum();
    if blocks == count || blocks < 2 || alone < 1e-18 {
        return worst;
    }
    let together: f64 = influences.iter().map(|block| block.iter().sum::<f64>().powi(2)).sum();
    let estimated = together / alone * blocks as f64 / (blocks - 1) as f64;
    (estimated.max(1.0) * (student(blocks) / student(count)).powi(2)).min(worst)
}

#[cfg(test)]
pub(crate) mod simulation {
    use crate::Rng;

    pub(crate) fn normal(rng: &mut Rng) -> f64 {
        (-2.0 * (1.0 - rng.unit()).ln()).sqrt() * (std::f64::consts::TAU * rng.unit()).cos()
    }

    /// Standard normal values whose correlation within a block is `shared`.
    pub(crate) fn blocks(count: usize, size: usize, shared: f64, rng: &mut Rng) -> Vec<Vec<f64>> {
        let block = |_| {
            let common = shared.sqrt() * normal(rng);
            (0..size).map(|_| common + (1.0 - shared).sqrt() * normal(rng)).collect()
        };
        (0..count).map(block).collect()
    }

    /// The same values as if each were a block of its own: the mistake that tests must catch.
    pub(crate) fn unblocked<T: Clone>(blocks: &[Vec<T>]) -> Vec<Vec<T>> {
        blocks.concat().into_iter().map(|value| vec![value]).collect()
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
