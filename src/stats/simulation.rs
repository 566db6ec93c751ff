//! Data of a known law, for the tests of coverage.

use super::{Blocks, Curve, End, Estimate, Run};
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
    Blocks::singly(blocks.values().iter().copied())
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
pub(crate) fn coverage(truth: f64, mut experiment: impl FnMut(&mut Rng) -> Estimate) -> f64 {
    let mut rng = Rng::new(1);
    let covers = |estimate: Estimate| (estimate.low..=estimate.high).contains(&truth);
    (0..1000).filter(|_| covers(experiment(&mut rng))).count() as f64 / 1000.0
}

pub(crate) fn exact(points: impl IntoIterator<Item = (f64, f64)>) -> Curve {
    points.into_iter().map(|(x, y)| (x, Estimate::exact(y))).collect()
}
