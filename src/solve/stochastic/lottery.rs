//! A weighted choice from 32 random bits and one look-up, by Walker's alias method.

use super::chance;

/// One of equally likely columns. It is shared between its own index and one other.
#[derive(Clone, Copy, Debug)]
struct Column {
    /// The bound below which 32 random bits choose its own.
    own: u32,
    other: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Lottery(Vec<Column>);

impl Lottery {
    /// `odds` add up to 1.
    pub(super) fn new(odds: &[f64]) -> Self {
        // In columns: what each index has yet to be given.
        let mut due = Vec::from_iter(odds.iter().map(|each| each * odds.len() as f64));
        let mut columns =
            Vec::from_iter((0..odds.len() as u32).map(|other| Column { own: 0, other }));
        let (mut small, mut large): (Vec<_>, Vec<_>) =
            (0..odds.len()).partition(|&at| due[at] < 1.0);
        // Those left over are due a whole column but for rounding, and are their own `other`.
        while let (Some(short), Some(&tall)) = (small.pop(), large.last()) {
            columns[short] = Column { own: chance(due[short]) as u32, other: tall as u32 };
            due[tall] -= 1.0 - due[short];
            small.extend(large.pop_if(|tall| due[*tall] < 1.0));
        }
        Self(columns)
    }

    /// An index of the odds. Its bias is that of [`pick`](crate::rng::pick).
    #[inline(always)]
    pub(super) fn draw(&self, bits: u32) -> usize {
        // The whole part is the column, and the fraction is a height in it.
        let place = u64::from(bits) * self.0.len() as u64;
        let index = (place >> 32) as usize;
        let Column { own, other } = self.0[index];
        std::hint::select_unpredictable((place as u32) < own, index, other as usize)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn evenly_spaced_bits_give_each_index_its_odds(
            weights in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..9.0], 0..30),
        ) {
            let total = weights.iter().sum::<f64>() + 1.0;
            let odds = Vec::from_iter(weights.iter().chain(&[1.0]).map(|weight| weight / total));
            let (lottery, mut shares) = (Lottery::new(&odds), vec![0.0; odds.len()]);
            (0..1 << 16).for_each(|step| shares[lottery.draw(step << 16)] += 1.0 / 65_536.0);
            for (share, odds) in shares.into_iter().zip(odds) {
                prop_assert!((share - odds).abs() < 5e-4 && (odds > 0.0 || share == 0.0));
            }
        }
    }
}
