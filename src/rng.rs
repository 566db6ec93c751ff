//! Random streams that are the same on every platform, and the seeds that name them.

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

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }

    /// A uniform choice of `count` of `items`, which it reorders.
    pub(crate) fn choose<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        items.partial_shuffle(&mut self.0, count).0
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
