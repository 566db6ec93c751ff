//! Means and ratios over independent, unbiased replicas, of which there are at least 2.

use super::chains::moments;
use super::{Estimate, mean};

/// An estimate with its standard error.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measured {
    pub(crate) estimate: Estimate,
    pub(crate) standard_error: f64,
}

impl Measured {
    /// The mean of values that are never negative.
    pub(crate) fn mean(values: &[f64]) -> Self {
        // Scaled, so that the powers of very small values do not vanish.
        let scale = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let scaled: Vec<f64> = values.iter().map(|value| value / scale).collect();
        Self {
            estimate: mean(&values.iter().map(|&each| [each]).collect()),
            standard_error: (moments(&scaled).1 / values.len() as f64).sqrt() * scale,
        }
    }

    /// The ratio of the means of `parts` and `wholes` and its standard error, by the delta method.
    pub(crate) fn ratio(parts: &[f64], wholes: &[f64]) -> (f64, f64) {
        let (part, whole) = (moments(parts).0, moments(wholes).0);
        let residuals: Vec<f64> =
            parts.iter().zip(wholes).map(|(a, b)| (a - part / whole * b) / whole).collect();
        (part / whole, (moments(&residuals).1 / parts.len() as f64).sqrt())
    }

    /// The standard error of the estimate's base-10 logarithm.
    pub(crate) fn log10_error(self) -> f64 {
        self.standard_error / self.estimate.value / std::f64::consts::LN_10
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replicas_are_averaged_before_any_logarithm_and_a_zero_counts() {
        let measured = Measured::mean(&[0.0, 1e-200, 2e-200, 5e-200]);
        assert!((measured.estimate.value / 2e-200 - 1.0).abs() < 1e-12);
        assert!((measured.standard_error / 1.080_123e-200 - 1.0).abs() < 1e-6);
        assert!((measured.log10_error() - 0.234_546).abs() < 1e-6);
    }

    #[test]
    fn a_ratio_has_no_error_from_what_its_terms_share() {
        assert_eq!(Measured::ratio(&[1.0, 2.0, 3.0], &[4.0, 8.0, 12.0]), (0.25, 0.0));
        let (ratio, error) = Measured::ratio(&[1.0, 3.0], &[4.0, 4.0]);
        assert_eq!((ratio, error), (0.5, 0.25));
    }
}
