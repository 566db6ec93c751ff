//! The vector operations that the 9×9 kernel is written in, and their plain form.

use std::array;
use std::ops::{BitAnd, BitOr};

/// Eight 32-bit words: two halves of four, each half one digit.
///
/// A half holds bands 0, 1, 2 and band 0 again. The copy lets every test look at all eight words.
pub(super) trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn from_words(words: [u32; 8]) -> Self;
    fn to_words(self) -> [u32; 8];
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// Wrapping, word by word.
    fn plus(self, other: Self) -> Self;
    /// Wrapping, word by word.
    fn minus(self, other: Self) -> Self;
    fn shl<const BITS: i32>(self) -> Self;
    fn shr<const BITS: i32>(self) -> Self;
    /// Each band takes the word of the band after it, cyclically.
    fn next_band(self) -> Self;
    fn swap_halves(self) -> Self;
    fn is_zero(self) -> bool;
    /// All ones in the words that are 0, and 0 in the rest.
    fn zero_words(self) -> Self;
    /// For each value 0 to 9, the cells of `band` that hold it.
    fn cells_by_value(cells: &[u8; 81], band: usize) -> [u32; 10];

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self::from_words([word; 8])
    }
}

/// [`Lanes`] on any processor.
#[derive(Clone, Copy)]
pub(super) struct Plain([u32; 8]);

impl Plain {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        Self(array::from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }
}

impl BitAnd for Plain {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, u32::bitand)
    }
}

impl BitOr for Plain {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, u32::bitor)
    }
}

impl Lanes for Plain {
    #[inline(always)]
    fn from_words(words: [u32; 8]) -> Self {
        Self(words)
    }

    #[inline(always)]
    fn to_words(self) -> [u32; 8] {
        self.0
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_sub)
    }

    #[inline(always)]
    fn shl<const BITS: i32>(self) -> Self {
        Self(self.0.map(|word| word << BITS))
    }

    #[inline(always)]
    fn shr<const BITS: i32>(self) -> Self {
        Self(self.0.map(|word| word >> BITS))
    }

    #[inline(always)]
    fn next_band(self) -> Self {
        let [a, b, c, _, e, f, g, _] = self.0;
        Self([b, c, a, b, f, g, e, f])
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(array::from_fn(|lane| self.0[lane ^ 4]))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.into_iter().fold(0, u32::bitor) == 0
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        Self(self.0.map(|word| if word == 0 { u32::MAX } else { 0 }))
    }

    #[inline(always)]
    fn cells_by_value(cells: &[u8; 81], band: usize) -> [u32; 10] {
        let mut found = [0; 10];
        for (bit, &value) in cells[27 * band..][..27].iter().enumerate() {
            found[usize::from(value)] |= 1 << bit;
        }
        found
    }
}
