//! Which layouts of a band and a stack *fit*: in the box where they cross, each triad of one shares
//! exactly one digit with each triad of the other. That digit goes in the cell that they share.

use super::layouts::{BOX_BITS, Layout};

/// Up to 64 layouts of a chute: for each bit of a [`Layout`], the set of those that have it.
pub(super) struct Block([u64; 64]);

impl Block {
    /// Transposes the square of bits, by swapping ever smaller corners.
    #[inline(always)]
    pub(super) fn of(layouts: &[Layout]) -> Self {
        let mut square = [0; 64];
        square[..layouts.len()].copy_from_slice(layouts);
        for size in [32, 16, 8, 4, 2, 1] {
            let low = u64::MAX / ((1 << size) + 1);
            for rows in square.chunks_exact_mut(2 * size) {
                let (upper, lower) = rows.split_at_mut(size);
                for (upper, lower) in upper.iter_mut().zip(lower) {
                    let swapped = (*upper >> size ^ *lower) & low;
                    *upper ^= swapped << size;
                    *lower ^= swapped;
                }
            }
        }
        Self(square)
    }

    /// The set of its layouts that fit `theirs`, where its box `our_box` is their `their_box`.
    ///
    /// Three digits are in three triads just if the first two triads each have an odd number of
    /// them. If that holds for two of their triads, it holds for the third.
    #[inline(always)]
    pub(super) fn fitting(&self, our_box: usize, theirs: Layout, their_box: usize) -> u64 {
        let (ours, mut fitting) = (&self.0[BOX_BITS * our_box..][..BOX_BITS], u64::MAX);
        for triad in [0, 9] {
            let mut digits = theirs >> (BOX_BITS * their_box + triad);
            let (mut in_first, mut in_second) = (0, 0);
            for _ in 0..3 {
                let digit = digits.trailing_zeros() as usize;
                digits &= digits - 1;
                (in_first, in_second) = (in_first ^ ours[digit], in_second ^ ours[9 + digit]);
            }
            fitting &= in_first & in_second;
        }
        fitting
    }
}
