//! What a sample says of the values beyond its largest, which decide a heavy-tailed mean.

use super::unseen_share;

/// Fewer excesses than this give no shape, and the tail is taken to be exponential.
const FEWEST: usize = 5;
/// Logarithms that are more skewed than this look like a power law, and unlike a log-normal.
const SKEWED: f64 = 1.0;
/// Over √n, how far a shape fitted to half of n values can fall below a true shape of 1. It is 1.96
/// standard errors, each of (1 + shape) / √(n / 2).
const SHAPE_MARGIN: f64 = 5.5;
/// The mean excess is taken at no greater shape, since it grows without limit towards 1.
const HEAVIEST: f64 = 0.9;

/// The moments of some values, taken one at a time.
#[derive(Default)]
pub(super) struct Moments {
    /// The first value. Powers are taken about it, so that a small spread is not lost to rounding.
    origin: Option<f64>,
    /// The sums of the powers from 0 to 3.
    sums: [f64; 4],
    /// The largest value, less the origin.
    largest: f64,
}

impl Moments {
    pub(super) fn add(&mut self, value: f64) {
        let x = value - *self.origin.get_or_insert(value);
        self.sums.iter_mut().zip([1.0, x, x * x, x * x * x]).for_each(|(sum, power)| *sum += power);
        self.largest = self.largest.max(x);
    }

    /// 0 where there is no spread.
    fn skewness(&self) -> f64 {
        let [_, mean, second, third] = self.sums.map(|sum| sum / self.sums[0]);
        let variance = second - mean * mean;
        let central = third - 3.0 * mean * variance - mean * mean * mean;
        if variance > 0.0 { central / (variance * variance.sqrt()) } else { 0.0 }
    }

    /// For the logarithms of independent run lengths: how much their mean could rise from long runs
    /// that the sample lacks.
    ///
    /// Where the logarithms are skewed, the share of puzzles that can have gone unseen is taken to
    /// be ten times as long. Lengths that hardly vary get less: four times their largest deviation.
    pub(super) fn unseen_in_logs(&self) -> f64 {
        let deviation = self.largest - self.sums[1] / self.sums[0];
        let excess = (4.0 * deviation).min(std::f64::consts::LN_10);
        (self.skewness() - SKEWED).clamp(0.0, 1.0) * unseen_share(self.sums[0] as usize) * excess
    }
}

/// The shape and scale of a generalised Pareto law, by the estimator of Zhang and Stephens
/// (Technometrics 51, 2009). `excesses` are positive and rise.
///
/// A shape k is a tail that falls as x^(-1/k). From 0.5 it has no variance, and from 1 no mean.
fn pareto(excesses: &[f64]) -> (f64, f64) {
    let (count, largest) = (excesses.len() as f64, excesses[excesses.len() - 1]);
    let quartile = excesses[(excesses.len() + 2) / 4 - 1] / largest;
    // A rate is the shape over the scale, in units of the largest excess. It fixes the best shape.
    let shape =
        |rate: f64| excesses.iter().map(|x| libm::log1p(rate * (x / largest))).sum::<f64>() / count;
    let points = 20 + count.sqrt() as u32;
    let candidate = |index: u32| {
        let rate = ((f64::from(points) / (f64::from(index) + 0.5)).sqrt() - 1.0) / (3.0 * quartile);
        let (rate, shape) = (rate - 1.0, shape(rate - 1.0));
        (rate, count * (libm::log(rate / shape) - shape))
    };
    let grid = Vec::from_iter((0..points).map(candidate).filter(|(_, score)| score.is_finite()));
    let best = grid.iter().map(|&(_, score)| score).fold(f64::NEG_INFINITY, f64::max);
    let weighted = |of: fn(f64) -> f64| {
        grid.iter().map(|&(rate, score)| of(rate) * libm::exp(score - best)).sum::<f64>()
    };
    let rate = weighted(|rate| rate) / weighted(|_| 1.0);
    (shape(rate), shape(rate) / rate * largest)
}

/// The largest of at least 2 independent `values`, and how far a value beyond it would lie beyond
/// it on average. That is infinite where the tail may have no mean. It reorders the values.
pub(super) fn beyond_largest(values: &mut [f64]) -> (f64, f64) {
    let (count, root) = (values.len(), (values.len() as f64).sqrt());
    let mut logs = Moments::default();
    values.iter().filter(|&&value| value > 0.0).for_each(|&value| logs.add(libm::log(value)));
    let median = *values.select_nth_unstable_by(count / 2, f64::total_cmp).1;
    let mostly_agree = 2 * values.iter().filter(|&&value| value == median).count() > count;
    let above_median: f64 = values[count / 2..].iter().map(|value| value - median).sum();

    let in_tail = (count / 2).min((3.0 * root) as usize);
    let (_, &mut threshold, tail) =
        values.select_nth_unstable_by(count - in_tail - 1, f64::total_cmp);
    tail.sort_unstable_by(f64::total_cmp);
    let largest = tail[in_tail - 1];
    let excesses = Vec::from_iter(tail.iter().map(|x| x - threshold).filter(|&x| x > 0.0));
    let (shape, scale) = match excesses.len() {
        FEWEST.. => pareto(&excesses),
        few => (0.0, excesses.iter().sum::<f64>() / few.max(1) as f64),
    };

    // A small sample of a power law often lacks its large values, so its shape is not taken on
    // trust.
    let margin = if logs.skewness() > SKEWED { SHAPE_MARGIN / root } else { 0.0 };
    // Values in clusters, such as whole numbers of restarts, can fit a shape far too heavy. At a
    // shape of 1, the largest of m excesses is nearly always over 1 / (4 ln m) of their sum.
    let stands_out = 4.0 * libm::log(count as f64 / 2.0) * (largest - median) >= above_median;
    let most = if stands_out { f64::INFINITY } else { 0.5 };
    let (shape, worst) = (shape.min(most), (shape + margin).min(most));
    let excess = if worst < 1.0 {
        (scale + shape * (largest - threshold)).max(0.0) / (1.0 - worst.min(HEAVIEST))
    } else {
        f64::INFINITY
    };
    // Values that mostly agree say little of those that do not, which may be twice the largest.
    (largest, if mostly_agree { excess.max(largest.abs()) } else { excess })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Evenly spaced quantiles of the generalised Pareto law of scale 2.
    fn quantiles(shape: f64, count: u32) -> Vec<f64> {
        let above = |rank| 1.0 - (f64::from(rank) + 0.5) / f64::from(count);
        Vec::from_iter((0..count).map(|rank| 2.0 * (above(rank).powf(-shape) - 1.0) / shape))
    }

    #[test]
    fn a_pareto_law_gives_back_its_shape_and_scale() {
        for shape in [-0.4, 0.1, 0.7, 2.0] {
            let found = pareto(&quantiles(shape, 2000));
            assert!((found.0 - shape).abs() < 0.02 && (found.1 - 2.0).abs() < 0.05, "{found:?}");
        }
    }

    #[test]
    fn the_mean_excess_is_the_laws_and_is_infinite_where_it_has_no_mean() {
        let (largest, excess) = beyond_largest(&mut quantiles(0.3, 10_000));
        assert!((excess / ((2.0 + 0.3 * largest) / 0.7) - 1.0).abs() < 0.05, "{excess}");
        assert_eq!(beyond_largest(&mut quantiles(1.2, 10_000)).1, f64::INFINITY);
    }

    #[test]
    fn clusters_are_not_taken_for_a_heavy_tail() {
        // A tenth of the values are near 100, and three in a hundred near 200.
        let cluster = |rank: u32| 100.0 * (f64::from(rank >= 1740) + f64::from(rank >= 1940));
        let mut values =
            Vec::from_iter((0..2000).map(|rank| cluster(rank) + f64::from(rank) / 1e3));
        assert!(beyond_largest(&mut values).1 < 200.0);
    }

    #[test]
    fn skewness_does_not_depend_on_where_the_values_lie() {
        for shift in [0.0, 1e9] {
            let mut moments = Moments::default();
            [1.0, 0.0, 0.0, 0.0, 0.0].into_iter().for_each(|value| moments.add(value + shift));
            assert!((moments.skewness() - 1.5).abs() < 1e-12);
        }
    }
}
