//! The mean of skewed values.

use super::{Blocks, Estimate, student};

/// Hall's skewness-corrected t interval on the block totals (J. R. Stat. Soc. B 54, 1992).
///
/// No interval can vouch for a tail that the sample has not seen: on very skewed values the
/// upper end is too low more often than it should be.
pub(crate) fn mean(blocks: &Blocks<f64>) -> Estimate {
    let (values, n) = (blocks.values(), blocks.count() as f64);
    let value = values.iter().sum::<f64>() / values.len() as f64;
    let floor = super::floor(values.iter().copied());
    let interval =
        |low: f64, high| Estimate { value, low: low.max(floor), high, is_lower_bound: false };
    if blocks.count() < 2 {
        return interval(floor, f64::INFINITY);
    }
    // Scaled, so that the powers of very small or large values neither vanish nor overflow.
    let scale = values.iter().map(|each| each.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let excess = |block: &[f64]| {
        block.iter().map(|each| (each - value) / scale).sum::<f64>() * n / values.len() as f64
    };
    let moment = |power| blocks.iter().map(|block| excess(block).powi(power)).sum::<f64>() / n;
    let variance = moment(2);
    if variance == 0.0 {
        return interval(value, value);
    }
    let skew = moment(3) / (variance * variance.sqrt()) / n.sqrt();
    let error = (variance / (n - 1.0)).sqrt() * scale;
    let end = |quantile: f64| {
        // (root - 1) * 3 / skew, in a form that is stable as the skew nears 0.
        let shifted = quantile - skew / 6.0;
        let root = libm::cbrt(1.0 + skew * shifted);
        value - error * 3.0 * shifted / (root * root + root + 1.0)
    };
    // The correction may lengthen a side of the plain t interval, but is not trusted to shorten it.
    let t = student(blocks.count());
    interval(end(t).min(value - t * error), end(-t).max(value + t * error))
}

#[cfg(test)]
mod tests {
    use super::super::simulation::{blocks, coverage, unblocked};
    use super::*;
    use crate::Rng;

    fn lognormal(count: usize, size: usize, shared: f64, sigma: f64, rng: &mut Rng) -> Blocks<f64> {
        blocks(count, size, shared, rng).map(|value| (sigma * value).exp())
    }

    #[test]
    fn without_skew_it_is_students_interval() {
        for unit in [1.0, -1.0, 1e-200, 1e200] {
            let estimate = mean(&(11..=15).map(|value| [f64::from(value) * unit]).collect());
            let reaches = [estimate.value - estimate.low, estimate.high - estimate.value];
            assert!((estimate.value / unit - 13.0).abs() < 1e-12);
            assert!(reaches.iter().all(|reach| (reach / unit.abs() - 1.9632).abs() < 1e-4));
        }
    }

    #[test]
    fn one_block_bounds_nothing() {
        let estimate = mean(&Blocks::from_iter([[4.0, 6.0]]));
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
