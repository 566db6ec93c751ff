//! A list of rows of whole numbers, in few bits where neighbouring rows are alike.

use std::array;

/// With this many rows, a column of `n` bits fills `n` words.
const CHUNK: usize = 64;

/// [`CHUNK`] rows. Each value is stored as its excess over the least of its column.
#[derive(Clone)]
struct Chunk<const COLUMNS: usize> {
    least: [u64; COLUMNS],
    /// The bits that hold the largest excess.
    widths: [u8; COLUMNS],
    /// Where the column starts, in words from `first_word`.
    offsets: [u16; COLUMNS],
    first_word: usize,
}

#[derive(Clone, Default)]
pub(super) struct Packed<const COLUMNS: usize> {
    chunks: Vec<Chunk<COLUMNS>>,
    words: Vec<u64>,
    /// The last rows, which are too few for a chunk.
    rest: Vec<[u64; COLUMNS]>,
}

impl<const COLUMNS: usize> Packed<COLUMNS> {
    pub(super) fn len(&self) -> usize {
        self.chunks.len() * CHUNK + self.rest.len()
    }

    pub(super) fn push(&mut self, row: [u64; COLUMNS]) {
        self.rest.push(row);
        if self.rest.len() == CHUNK {
            self.pack_rest();
        }
    }

    fn pack_rest(&mut self) {
        let first_word = self.words.len();
        let (mut least, mut widths, mut offsets) = ([0; COLUMNS], [0; COLUMNS], [0; COLUMNS]);
        for column in 0..COLUMNS {
            let values = self.rest.iter().map(|row| row[column]);
            let low = values.clone().fold(u64::MAX, u64::min);
            let excesses = values.map(|value| value - low);
            let width = 64 - excesses.clone().fold(0, u64::max).leading_zeros() as usize;
            (least[column], widths[column]) = (low, width as u8);
            offsets[column] = (self.words.len() - first_word) as u16;
            let (mut pending, mut bits) = (0u128, 0);
            for excess in excesses {
                pending |= u128::from(excess) << bits;
                bits += width;
                if bits >= 64 {
                    self.words.push(pending as u64);
                    (pending, bits) = (pending >> 64, bits - 64);
                }
            }
        }
        self.chunks.push(Chunk { least, widths, offsets, first_word });
        self.rest.clear();
    }

    /// # Panics
    /// If there is no such row.
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> [u64; COLUMNS] {
        let Some(chunk) = self.chunks.get(index / CHUNK) else {
            return self.rest[index - self.chunks.len() * CHUNK];
        };
        // Nothing here can panic, so the compiler leaves out the columns that a caller ignores.
        let word = |at: usize| u128::from(self.words.get(at).copied().unwrap_or(0));
        array::from_fn(
            #[inline(always)]
            |column| {
                let width = usize::from(chunk.widths[column]);
                let bit = index % CHUNK * width;
                let at = chunk.first_word + usize::from(chunk.offsets[column]) + bit / 64;
                let excess = (word(at) | word(at + 1) << 64) >> (bit % 64) & ((1 << width) - 1);
                chunk.least[column] + excess as u64
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rng;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn rows_of_any_width_come_back_as_they_were(
            columns in prop::array::uniform3((any::<u64>(), 0..=64u32)),
            count in 0..300usize,
            seed: u64,
        ) {
            let (mut rng, mut packed) = (Rng::new(seed), Packed::default());
            let mut value = |(base, shift): (u64, u32)| base ^ rng.bits().unbounded_shr(shift);
            let rows = Vec::from_iter((0..count).map(|_| columns.map(&mut value)));
            rows.iter().for_each(|&row| packed.push(row));
            prop_assert_eq!(Vec::from_iter((0..packed.len()).map(|at| packed.get(at))), rows);
        }
    }

    #[test]
    fn a_constant_takes_no_bits_and_a_count_six() {
        let mut packed = Packed::default();
        (0..640).for_each(|count| packed.push([u64::MAX, count]));
        assert_eq!(packed.words.len() * 64, 640 * 6);
    }
}
