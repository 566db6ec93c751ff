//! Random streams that are the same on every platform, and the seeds that name them.

use rand::distr::Distribution;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng as _, RngExt, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A portable random stream (xoshiro256++).
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The stream with this seed.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform number in `0..bound`.
    ///
    /// # Panics
    /// If `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.below_wide(bound as u64) as usize
    }

    /// [`Self::below`], for bounds that may not fit a `usize`.
    #[inline]
    pub(crate) fn below_wide(&mut self, bound: u64) -> u64 {
        self.0.random_range(0..bound)
    }

    /// A uniform number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        self.0.random()
    }

    /// A draw from a library's distribution.
    #[inline]
    pub(crate) fn sample<T>(&mut self, law: &impl Distribution<T>) -> T {
        law.sample(&mut self.0)
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }

    /// A uniform choice of `count` of `items`, which it reorders.
    pub(crate) fn choose<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        items.partial_shuffle(&mut self.0, count).0
    }

    /// Systematic resampling: `count` of `0..total`, evenly spaced from a random start, so that each
    /// has the same expected number of copies and little chance in it. Of nothing it gives none.
    pub(crate) fn spread(
        &mut self,
        total: usize,
        count: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let (offset, count) = if total == 0 { (0, 0) } else { (self.below(total), count) };
        let [offset, total, count] = [offset, total, count].map(|number| number as u64);
        (0..count).map(move |pick| ((offset + pick * total) / count) as usize)
    }
}

/// An index below `len` from 32 random bits. Its bias, under `len / 2^32`, is nothing to a search.
#[inline(always)]
pub(crate) fn pick(bits: u32, len: usize) -> usize {
    ((u64::from(bits) * len as u64) >> 32) as usize
}

/// A seed from the operating system, short enough to retype and to survive a spreadsheet.
pub(crate) fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000_000_000_000)
}

/// The seed of the stream that `identity` names under `seed`. It fits a signed 64-bit column.
pub(crate) fn derive_seed(seed: u64, identity: &str) -> u64 {
    xxh3_64_with_seed(identity.as_bytes(), seed) >> 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_gives_everything_its_fair_share_of_copies() {
        let mut rng = Rng::new(1);
        for (total, count) in [(7, 3), (3, 7), (5, 5)] {
            let mut copies = vec![0.0f64; total];
            (0..20_000)
                .for_each(|_| rng.spread(total, count).for_each(|pick| copies[pick] += 5e-5));
            assert!(
                copies.iter().all(|mean| (mean - count as f64 / total as f64).abs() < 0.015),
                "{copies:?}"
            );
        }
    }
}
