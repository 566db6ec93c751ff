//! A value with its interval, the level of every interval, and arithmetic that keeps one.

use std::fmt;

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance that each end of an interval is wrong.
pub(super) const TAIL: f64 = 0.025;
/// The normal quantile at 1 - [`TAIL`].
pub(super) const Z: f64 = 1.959_963_984_540_054;
/// Rounding in a share, or in the product of a curve's factors, stays far below this.
pub(super) const TOLERANCE: f64 = 1e-9;

/// The least that an average can be: values of which none is negative are taken never to be.
pub(super) fn floor(mut values: impl Iterator<Item = f64>) -> f64 {
    if values.all(|value| value >= 0.0) { 0.0 } else { f64::NEG_INFINITY }
}

/// Student's quantile at 1 - [`TAIL`] for the mean of this many values, at least 2.
pub(super) fn student(values: usize) -> f64 {
    let freedom = (values - 1) as f64;
    // Far out the library's inversion is slow, and the first correction to Z is exact to 1e-6.
    if freedom > 2000.0 {
        return Z + (Z.powi(3) + Z) / (4.0 * freedom);
    }
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |law| law.inverse_cdf(1.0 - TAIL))
}

/// A value with its 95% interval. `Display` gives `value (low to high)` to four figures.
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

impl Estimate {
    /// What no data give: a value that is NaN, and no bound either way.
    pub const UNKNOWN: Self = Self::within(f64::NAN, f64::NEG_INFINITY, f64::INFINITY);

    /// A value that is known, so that its interval has no width.
    pub const fn exact(value: f64) -> Self {
        Self::within(value, value, value)
    }

    pub(super) const fn within(value: f64, low: f64, high: f64) -> Self {
        Self { value, low, high, is_lower_bound: false }
    }

    /// A value whose interval has this `margin` on each side.
    pub fn around(value: f64, margin: f64) -> Self {
        Self::within(value, value - margin, value + margin)
    }

    /// If `is_open`, it was taken from values of which some were cut short, and has no upper end.
    pub(crate) fn open_above(self, is_open: bool) -> Self {
        if is_open { Self { high: f64::INFINITY, is_lower_bound: true, ..self } } else { self }
    }

    /// The same on another scale. `rising` must never fall as its argument rises.
    #[must_use]
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        let [value, low, high] = [self.value, self.low, self.high].map(rising);
        Self { value, low, high, ..self }
    }

    /// The difference from an independent estimate, by Zou and Donner's method. For a − b, the upper
    /// margin is √(a's upper margin² + b's lower margin²), and the lower one likewise. So skewed
    /// intervals stay skewed.
    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        let low = value - libm::hypot(self.value - self.low, other.high - other.value);
        let high = value + libm::hypot(self.high - self.value, other.value - other.low);
        match (self.is_lower_bound, other.is_lower_bound) {
            _ if value.is_nan() => Self::UNKNOWN,
            (is_open, false) => Self::within(value, low, high).open_above(is_open),
            // Less a lower bound, only the upper end means anything.
            (false, true) => Self { high, ..Self::UNKNOWN },
            (true, true) => Self::UNKNOWN,
        }
    }

    /// The ratio to an independent estimate: [`Self::minus`], on logarithms. It is unknown unless
    /// both values are above 0.
    #[must_use]
    pub fn over(self, other: Self) -> Self {
        if !(self.value > 0.0 && other.value > 0.0) {
            return Self::UNKNOWN;
        }
        let log = |x: f64| libm::log(x.max(0.0));
        self.map(log).minus(other.map(log)).map(libm::exp)
    }
}

fn figures(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    let is_plain = rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs());
    if is_plain { (rounded + 0.0).to_string() } else { format!("{rounded:e}") }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, low, high] = [self.value, self.low, self.high].map(figures);
        match self.is_lower_bound {
            true => write!(f, "≥ {value} ({low} to {high})"),
            false if self.low == self.high => f.write_str(&value),
            false => write!(f, "{value} ({low} to {high})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::share::wilson;
    use super::super::simulation::{blocks, coverage};
    use super::*;
    use crate::Rng;

    #[test]
    fn student_matches_the_tables() {
        for (values, quantile) in [(2, 12.7062), (11, 2.2281), (1001, 1.9623), (5001, 1.9604)] {
            assert!((student(values) - quantile).abs() < 1e-4, "{values}");
        }
    }

    #[test]
    fn a_difference_of_shares_is_newcombes() {
        // Statistics in Medicine 17 (1998), 873-890: 56/70 less 48/80, from Wilson's intervals.
        let Estimate { low, high, .. } =
            Estimate::within(0.8, 0.6918, 0.877).minus(wilson(0.6, 80.0));
        assert!((low - 0.0524).abs() < 1e-4 && (high - 0.3339).abs() < 1e-4, "{low}, {high}");
    }

    #[test]
    fn a_ratio_of_medians_is_covered_and_is_not_if_one_is_taken_as_known() {
        let median = |shift: f64, rng: &mut Rng| {
            blocks(60, 1, 0.0, rng).map(|log| (log + shift).exp()).median()
        };
        let truth = 1f64.exp();
        let both = coverage(truth, |rng| median(1.0, rng).over(median(0.0, rng)));
        let one =
            coverage(truth, |rng| median(1.0, rng).over(Estimate::exact(median(0.0, rng).value)));
        assert!((0.93..0.99).contains(&both) && one < 0.9, "{both}, {one}");
    }

    #[test]
    fn a_lower_bound_bounds_a_ratio_one_way_only() {
        let (bound, two) = (Estimate::exact(8.0).open_above(true), Estimate::exact(2.0));
        assert_eq!(bound.over(two).to_string(), "≥ 4 (4 to inf)");
        assert_eq!(two.over(bound).to_string(), "NaN (0 to 0.25)");
        assert!(bound.over(bound).value.is_nan() && two.over(Estimate::exact(0.0)).value.is_nan());
    }
}
