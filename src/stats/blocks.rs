//! Observations in independent blocks.

use super::{End, Estimate, Run};

/// Observations in blocks that are independent of one another. Collect it from one list for each
/// block. With no observations, every estimate is [`Estimate::UNKNOWN`].
#[derive(Clone, Debug)]
pub struct Blocks<T> {
    /// In order of block. Most blocks hold one value, so they share an allocation.
    values: Vec<T>,
    /// None is 0.
    sizes: Vec<u32>,
}

impl<T> Blocks<T> {
    /// Observations that are all independent.
    pub fn singly(values: impl IntoIterator<Item = T>) -> Self {
        values.into_iter().map(|value| [value]).collect()
    }

    /// The number of blocks.
    pub(crate) fn count(&self) -> usize {
        self.sizes.len()
    }

    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.sizes.iter().scan(&self.values[..], |rest, &size| rest.split_off(..size as usize))
    }

    pub(crate) fn map<U>(&self, change: impl FnMut(&T) -> U) -> Blocks<U> {
        Blocks { values: self.values.iter().map(change).collect(), sizes: self.sizes.clone() }
    }
}

impl Blocks<f64> {
    fn are_numbers(&self) -> bool {
        !self.values.is_empty() && self.values.iter().all(|value| value.is_finite())
    }

    /// The mean. It is unknown if a value is not finite.
    ///
    /// Its interval is Hall's skewness-corrected t interval, widened for the values that may lie
    /// beyond those seen. An end is infinite where the tail on that side may be too heavy to have a
    /// mean. So is the upper end of values that are all 0.
    pub fn mean(&self) -> Estimate {
        self.mean_up_to(f64::INFINITY)
    }

    /// [`Self::mean`], of values that can never exceed `ceiling`.
    pub(crate) fn mean_up_to(&self, ceiling: f64) -> Estimate {
        if self.are_numbers() { super::mean::with_tails(self, ceiling) } else { Estimate::UNKNOWN }
    }

    /// The median, with the exact interval between order statistics. It is unknown if a value is
    /// not finite.
    pub fn median(&self) -> Estimate {
        let runs = self.map(|&length| Run { length, end: End::Finished });
        if self.are_numbers() { super::quantile(&runs, 0.5, usize::MAX) } else { Estimate::UNKNOWN }
    }
}

impl Blocks<bool> {
    /// The share that are true, with Wilson's interval.
    pub fn share(&self) -> Estimate {
        if self.values.is_empty() { Estimate::UNKNOWN } else { super::share(self, usize::MAX) }
    }
}

/// An empty block is left out.
impl<T, Block: IntoIterator<Item = T>> FromIterator<Block> for Blocks<T> {
    fn from_iter<I: IntoIterator<Item = Block>>(blocks: I) -> Self {
        let (mut values, mut sizes) = (Vec::new(), Vec::new());
        for block in blocks {
            let start = values.len();
            values.extend(block);
            sizes.extend((values.len() > start).then_some((values.len() - start) as u32));
        }
        Self { values, sizes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_and_nonsense_give_no_estimate() {
        for values in [&[][..], &[1.0, f64::NAN], &[f64::INFINITY, 2.0]] {
            let blocks = Blocks::singly(values.iter().copied());
            assert!(blocks.mean().value.is_nan() && blocks.median().value.is_nan());
        }
        assert!(Blocks::<bool>::singly([]).share().value.is_nan());
    }
}
