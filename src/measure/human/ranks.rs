//! Spearman's rank correlation.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

use crate::Estimate;

/// The correlation of at least 4 pairs, with Bonett and Wright's 95% interval on Fisher's scale.
/// `None` if either side never varies.
pub(super) fn spearman(a: &[f64], b: &[f64]) -> Option<Estimate> {
    let [a, b] = [a, b].map(|values| Data::new(values.to_vec()).ranks(RankTieBreaker::Average));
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
        let tied = spearman(&[1.0, 5.0, 5.0, 90.0], &[0.1, 0.3, 0.2, 0.4]).unwrap();
        assert!((tied.value - 0.9f64.sqrt()).abs() < 1e-12);
        assert_eq!(spearman(&[2.0; 4], &[1.0, 2.0, 3.0, 4.0]), None);
    }

    #[test]
    fn the_interval_covers_the_rank_correlation_and_not_the_linear_one() {
        let linear = 0.7f64;
        let experiment = |count| {
            move |rng: &mut Rng| {
                let a = Vec::from_iter((0..count).map(|_| normal(rng)));
                let mix = |a: &f64| linear * a + (1.0 - linear * linear).sqrt() * normal(rng);
                spearman(&a, &Vec::from_iter(a.iter().map(mix))).unwrap()
            }
        };
        let truth = (linear / 2.0).asin() * 6.0 / std::f64::consts::PI;
        for count in [30, 2000] {
            assert!((0.93..0.98).contains(&coverage(truth, experiment(count))), "{count}");
        }
        assert!(coverage(linear, experiment(2000)) < 0.9);
    }
}
