//! Spearman's rank correlation.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

use crate::Estimate;

/// Spearman's correlation of independent pairs, with Bonett and Wright's interval on Fisher's scale.
/// `None` if there are fewer than 4, one holds a NaN, or either side never varies.
pub fn spearman(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<Estimate> {
    let (a, b): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
    if a.len() < 4 || a.iter().chain(&b).any(|value| value.is_nan()) {
        return None;
    }
    let [a, b] = [a, b].map(|values| Data::new(values).ranks(RankTieBreaker::Average));
    let spread = (&a).std_dev() * (&b).std_dev();
    let value = (spread > 0.0).then(|| ((&a).covariance(&b) / spread).clamp(-1.0, 1.0))?;
    let error = ((1.0 + value * value / 2.0) / (a.len() as f64 - 3.0)).sqrt();
    let [low, high] = [0.025, 0.975]
        .map(|tail| libm::tanh(libm::atanh(value) + Normal::standard().inverse_cdf(tail) * error));
    Some(Estimate { value, low, high, is_lower_bound: false })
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
