//! The harness that every sampler passes, and that every wrong one must fail.

use std::collections::HashMap;
use std::hash::Hash;

use statrs::distribution::{ChiSquared, ContinuousCDF};

/// A fit fails below this p-value, and a mean beyond this many standard errors.
pub const P_VALUE: f64 = 1e-4;
pub const ERRORS: f64 = 4.0;

/// The p-value of Pearson's test of `draws` against `weights`; 0 if one has no weight.
pub fn fit<K: Eq + Hash>(draws: impl IntoIterator<Item = K>, weights: &HashMap<K, f64>) -> f64 {
    let mut seen: HashMap<K, f64> = HashMap::new();
    draws.into_iter().for_each(|draw| *seen.entry(draw).or_default() += 1.0);
    if seen.keys().any(|draw| !weights.contains_key(draw)) {
        return 0.0;
    }
    let scale = seen.values().sum::<f64>() / weights.values().sum::<f64>();
    let mut classes: Vec<(f64, f64)> = weights
        .iter()
        .map(|(key, weight)| (weight * scale, seen.get(key).copied().unwrap_or(0.0)))
        .collect();
    // Classes too rare for the test are pooled.
    let rare = classes.extract_if(.., |(expected, _)| *expected < 5.0);
    let pooled = rare.fold((0.0, 0.0), |(a, b), (expected, seen)| (a + expected, b + seen));
    classes.extend((pooled.0 > 0.0).then_some(pooled));
    let statistic: f64 =
        classes.iter().map(|(expected, seen)| (seen - expected).powi(2) / expected).sum();
    ChiSquared::new(classes.len() as f64 - 1.0).unwrap().sf(statistic)
}

pub fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (
        mean,
        values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64,
    )
}

/// How many standard errors the mean of `values` is from `reference`, which has an `error` too.
pub fn distance(values: &[f64], (reference, error): (f64, f64)) -> f64 {
    let (mean, variance) = mean_and_variance(values);
    (mean - reference).abs() / (variance / values.len() as f64 + error * error).sqrt()
}

/// The correlation of each value with the next.
pub fn lag_correlation(values: &[f64]) -> f64 {
    let (mean, variance) = mean_and_variance(values);
    let products = values.windows(2).map(|pair| (pair[0] - mean) * (pair[1] - mean));
    products.sum::<f64>() / (values.len() - 1) as f64 / variance
}
