//! Spearman's rank correlation.

use std::iter::zip;

use statrs::statistics::Statistics;

use super::estimate::{Estimate, Z};

/// For each of `values`, the total weight of the smaller ones and half that of the equal ones.
pub(super) fn weight_below(values: &[f64], weight: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut totals, mut below) = (vec![0.0; values.len()], 0.0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let here: f64 = tied.iter().map(|&index| weight(index)).sum();
        tied.iter().for_each(|&index| totals[index] = below + here / 2.0);
        below += here;
    }
    totals
}

/// Each value's rank less the mean rank. Ties share their ranks.
pub(crate) fn ranks(values: &[f64]) -> Vec<f64> {
    let middle = values.len() as f64 / 2.0;
    weight_below(values, |_| 1.0).into_iter().map(|rank| rank - middle).collect()
}

/// Pearson's correlation; `None` if either side never varies.
pub(crate) fn correlation(a: &[f64], b: &[f64]) -> Option<f64> {
    let spread = a.std_dev() * b.std_dev();
    (spread > 0.0).then(|| (a.covariance(b) / spread).clamp(-1.0, 1.0))
}

/// A correlation on Fisher's scale, where no ranking of this many `pairs` counts as better than one
/// with two neighbours swapped. A perfect one would be infinitely far from every other.
pub(crate) fn fisher(correlation: f64, pairs: usize) -> f64 {
    let most = 1.0 - (12.0 / ((pairs as f64).powi(3) - pairs as f64)).max(f64::EPSILON);
    libm::atanh(correlation.clamp(-most, most))
}

/// A rank correlation of at least 4 `pairs`, whose standard error on Fisher's scale is `error`, or
/// Bonett and Wright's for normal values if that is more.
pub(crate) fn rank_interval(value: f64, pairs: usize, error: f64) -> Estimate {
    let error = error.max(((1.0 + value * value / 2.0) / (pairs as f64 - 3.0)).sqrt());
    let [low, high] = [-Z, Z].map(|z| libm::tanh(fisher(value, pairs) + z * error));
    Estimate::within(value, low.min(value), high.max(value))
}

/// How far each pair moves the sum of the products of [`ranks`] `a` and `b`: by its own product, and
/// by shifting the other pairs' ranks.
fn influences(a: &[f64], b: &[f64]) -> impl Iterator<Item = f64> {
    let shifts = zip(weight_below(a, |index| b[index]), weight_below(b, |index| a[index]));
    zip(zip(a, b), shifts).map(|((a, b), (by_a, by_b))| a * b - by_a - by_b)
}

/// Spearman's correlation of independent pairs. Its interval is on Fisher's scale, with the larger
/// of two standard errors: Bonett and Wright's, and the sample's own by the delta method.
/// `None` if there are fewer than 4, one holds a NaN, or either side never varies.
pub fn spearman(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<Estimate> {
    let (a, b): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
    if a.len() < 4 || a.iter().chain(&b).any(|value| value.is_nan()) {
        return None;
    }
    let (a, b) = (ranks(&a), ranks(&b));
    let value = correlation(&a, &b)?;
    let [aa, bb] = [&a, &b].map(|ranks| ranks.population_variance());
    let each = zip(influences(&a, &b), zip(influences(&a, &a), influences(&b, &b))).map(
        |(both, (of_a, of_b))| both / (aa * bb).sqrt() - value / 2.0 * (of_a / aa + of_b / bb),
    );
    let slope = libm::cosh(fisher(value, a.len())).powi(2);
    Some(rank_interval(value, a.len(), (each.variance() / a.len() as f64).sqrt() * slope))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::stats::simulation::{coverage, normal};

    #[test]
    fn ties_share_their_ranks() {
        // The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
        let tied = spearman([(1.0, 0.1), (5.0, 0.3), (5.0, 0.2), (90.0, 0.4)]).unwrap();
        assert!((tied.value - 0.9f64.sqrt()).abs() < 1e-12);
        assert_eq!(spearman([1.0, 2.0, 3.0, 4.0].map(|b| (2.0, b))), None);
    }

    #[test]
    fn a_perfect_order_of_few_pairs_is_not_certain() {
        let perfect = spearman((0..6).map(|x| (f64::from(x), f64::from(x)))).unwrap();
        assert!(perfect.value > 0.999_999 && perfect.low < 0.6, "{perfect}");
    }

    #[test]
    fn it_covers_where_some_pairs_are_unrelated_and_the_normal_error_does_not() {
        // Four pairs in five are equal, so the correlation is 0.8.
        let draw = |rng: &mut Rng| {
            let pair = |_| (rng.unit(), rng.unit(), rng.below(5));
            spearman((0..200).map(pair).map(|(a, b, kind)| (a, if kind == 0 { b } else { a })))
        };
        assert!((0.93..0.98).contains(&coverage(0.8, |rng| draw(rng).unwrap())));
        assert!(coverage(0.8, |rng| rank_interval(draw(rng).unwrap().value, 200, 0.0)) < 0.85);
    }

    #[test]
    fn the_interval_covers_the_rank_correlation_and_not_the_linear_one() {
        let linear = 0.7f64;
        let experiment = |count| {
            move |rng: &mut Rng| {
                let a = Vec::from_iter((0..count).map(|_| normal(rng)));
                let mix = |a: f64| (a, linear * a + (1.0 - linear * linear).sqrt() * normal(rng));
                spearman(a.into_iter().map(mix)).unwrap()
            }
        };
        let truth = (linear / 2.0).asin() * 6.0 / std::f64::consts::PI;
        for count in [30, 2000] {
            assert!((0.93..0.98).contains(&coverage(truth, experiment(count))), "{count}");
        }
        assert!(coverage(linear, experiment(2000)) < 0.9);
    }
}
