//! The mean of skewed values.

use super::estimate::{floor, student};
use super::tail::beyond_largest;
use super::{Blocks, Estimate, unseen_share};

impl Blocks<f64> {
    /// The mean. It is unknown if a value is not finite.
    ///
    /// Its interval is Hall's skewness-corrected t interval, widened for the values that may lie
    /// beyond those seen. An end is infinite where the tail on that side may be too heavy to have a
    /// mean. So is the upper end of values that are all 0.
    pub fn mean(&self) -> Estimate {
        mean_up_to(|| self.clone(), f64::INFINITY)
    }
}

/// [`mean`], with each end moved out by what the values beyond the sample's could add: the greatest
/// share of blocks that can have gone unseen, times their mean excess. No value can exceed `ceiling`.
///
/// Each end uses up the values, so `make` is called for each. Only one copy is held at a time.
pub(crate) fn mean_up_to(make: impl Fn() -> Blocks<f64>, ceiling: f64) -> Estimate {
    let blocks = make();
    if !blocks.are_numbers() {
        return Estimate::UNKNOWN;
    }
    let (seen, count) = (mean(&blocks), blocks.count());
    if count < 2 {
        return seen;
    }
    let floor = floor(blocks.values().iter().copied());
    let margin = |blocks: Blocks<f64>, sign: f64, limit: f64| {
        let mut means = blocks.into_means();
        means.iter_mut().for_each(|mean| *mean *= sign);
        let (largest, excess) = beyond_largest(&mut means);
        unseen_share(count) * excess.min(sign * limit - largest).max(0.0)
    };
    // Zeros alone give no scale for the values that differ.
    let is_blank = blocks.values().iter().all(|&value| value == 0.0);
    let low = seen.low - margin(blocks, -1.0, floor);
    let high = if is_blank { ceiling } else { seen.high + margin(make(), 1.0, ceiling) };
    Estimate::within(seen.value, low.max(floor), high.min(ceiling))
}

/// Hall's skewness-corrected t interval on the block totals (J. R. Stat. Soc. B 54, 1992).
///
/// It knows only the values that were seen, so under a heavy tail its upper end is too low.
/// [`Blocks::mean`] allows for that.
pub(crate) fn mean(blocks: &Blocks<f64>) -> Estimate {
    let (values, n) = (blocks.values(), blocks.count() as f64);
    let value = values.iter().sum::<f64>() / values.len() as f64;
    let floor = floor(values.iter().copied());
    let interval = |low: f64, high| Estimate::within(value, low.max(floor), high);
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

    /// Like a backtracking search: most runs take about 65 steps, and a few any number up to a budget.
    fn search(above: f64) -> f64 {
        (60.0 + 2.0 * above.powf(-1.8)).min(1e7)
    }

    #[test]
    fn a_power_law_is_covered_on_either_side_where_halls_interval_alone_fails() {
        let truth = (0..1_000_000).map(|rank| search((f64::from(rank) + 0.5) / 1e6) / 1e6).sum();
        for count in [50, 400] {
            let draw = |rng: &mut Rng| Blocks::singly((0..count).map(|_| search(rng.unit())));
            assert!(coverage(truth, |rng| draw(rng).mean()) > 0.95);
            assert!(coverage(truth, |rng| mean(&draw(rng))) < 0.8);
            assert!(coverage(-truth, |rng| draw(rng).map(|value| -value).mean()) > 0.93);
        }
    }

    #[test]
    fn a_light_tail_keeps_a_finite_interval_that_is_little_wider() {
        for (count, sigma, most) in [(100, 0.3, 1.15), (100, 1.0, 1.4), (400, 1.2, 1.5)] {
            let mut rng = Rng::new(1);
            let mut ratios = Vec::from_iter((0..200).map(|_| {
                let values = lognormal(count, 1, 0.0, sigma, &mut rng);
                let [wide, plain] = [values.mean(), mean(&values)].map(|e| e.high - e.low);
                wide / plain
            }));
            ratios.sort_by(f64::total_cmp);
            assert!(ratios[100] < most && ratios[195].is_finite(), "{sigma}: {ratios:?}");
        }
    }

    #[test]
    fn values_that_agree_still_have_an_interval() {
        // The unseen share among 100 is 0.037.
        let of = |value| Blocks::singly([value; 100]).mean().to_string();
        assert_eq!([of(100.0), of(0.0)], ["100 (96.3 to 103.7)", "0 (0 to inf)"]);
    }

    #[test]
    fn a_ceiling_closes_the_interval() {
        let values = Blocks::singly((0..400).map(|rank| search(f64::from(rank) / 400.0)));
        assert_eq!(values.mean().high, f64::INFINITY);
        assert_eq!(mean_up_to(|| values.clone(), 1e7).high, mean(&values).high);
    }

    #[test]
    fn it_covers_on_correlated_blocks_where_ignoring_them_does_not() {
        let (truth, draw) = (0.5f64.exp(), |rng: &mut Rng| lognormal(40, 10, 0.6, 1.0, rng));
        assert!((0.93..0.99).contains(&coverage(truth, |rng| mean(&draw(rng)))));
        assert!(coverage(truth, |rng| mean(&unblocked(&draw(rng)))) < 0.8);
    }
}
