//! What every interval shares: its level, and the quantiles at that level.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn student_matches_the_tables() {
        for (values, quantile) in [(2, 12.7062), (11, 2.2281), (1001, 1.9623), (5001, 1.9604)] {
            assert!((student(values) - quantile).abs() < 1e-4, "{values}");
        }
    }
}
