//! The mean of skewed values that are never negative.

use super::{Estimate, student};

/// Hall's skewness-corrected t interval on the block totals (J. R. Stat. Soc. B 54, 1992).
///
/// No interval can vouch for a tail that the sample has not seen: on very skewed values the
/// upper end is too low more often than it should be.
pub(crate) fn mean(blocks: &[Vec<f64>]) -> Estimate {
    let count = blocks.iter().map(Vec::len).sum::<usize>() as f64;
    let value = blocks.iter().flatten().sum::<f64>() / count;
    let interval = |low, high| Estimate { value, low, high, is_lower_bound: false };
    if blocks.len() < 2 {
        return interval(0.0, f64::INFINITY);
    }
    let n = blocks.len() as f64;
    let excess = |block: &Vec<f64>| block.iter().map(|each| each - value).sum::<f64>() * n / count;
    let moment = |power| blocks.iter().map(|block| excess(block).powi(power)).sum::<f64>() / n;
    let variance = moment(2);
    if variance == 0.0 {
        return interval(value, value);
    }
    let skew = moment(3) / (variance * variance.sqrt()) / n.sqrt();
    let error = (variance / (n - 1.0)).sqrt();
    let end = |quantile: f64| {
        // (root - 1) * 3 / skew, in a form that is stable as the skew nears 0.
        let shifted = quantile - skew / 6.0;
        let root = libm::cbrt(1.0 + skew * shifted);
        value - error * 3.0 * shifted / (root * root + root + 1.0)
    };
    // The correction may lengthen a side of the plain t interval, but is not trusted to shorten it.
    let t = student(blocks.len());
    interval(end(t).min(value - t * error).max(0.0), end(-t).max(value + t * error))
}

#[cfg(test)]
mod tests {
    use super::super::simulation::{blocks, coverage, unblocked};
    use super::*;
    use crate::Rng;

    fn lognormal(
        count: usize,
        size: usize,
        shared: f64,
        sigma: f64,
        rng: &mut Rng,
    ) -> Vec<Vec<f64>> {
        let raise = |block: Vec<f64>| block.iter().map(|value| (sigma * value).exp()).collect();
        blocks(count, size, shared, rng).into_iter().map(raise).collect()
    }

    #[test]
    fn without_skew_it_is_students_interval() {
        let estimate = mean(&[11.0, 12.0, 13.0, 14.0, 15.0].map(|value| vec![value]));
        assert_eq!(estimate.value, 13.0);
        assert!((estimate.low - 11.0368).abs() < 1e-4 && (estimate.high - 14.9632).abs() < 1e-4);
    }

    #[test]
    fn one_block_bounds_nothing() {
        let estimate = mean(&[vec![4.0, 6.0]]);
        assert_eq!((estimate.low, estimate.value, estimate.high), (0.0, 5.0, f64::INFINITY));
    }

    #[test]
    fn it_covers_the_mean_of_heavy_tailed_values() {
        for (count, sigma) in [(30, 1.0f64), (400, 1.5)] {
            let truth = (sigma * sigma / 2.0).exp();
            let covered = coverage(truth, |rng| mean(&lognormal(count, 1, 0.0, sigma, rng)));
            assert!((0.93..0.99).contains(&covered), "{count}: {covered}");
        }
    }

    #[test]
    fn it_covers_on_correlated_blocks_where_ignoring_them_does_not() {
        let (truth, draw) = (0.5f64.exp(), |rng: &mut Rng| lognormal(40, 10, 0.6, 1.0, rng));
        assert!((0.93..0.99).contains(&coverage(truth, |rng| mean(&draw(rng)))));
        assert!(coverage(truth, |rng| mean(&unblocked(&draw(rng)))) < 0.8);
    }
}
