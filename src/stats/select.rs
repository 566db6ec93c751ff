//! Exact order statistics, with no copy of a long list.

/// The most values that are copied. More are first narrowed down by counting their leading digits.
const MOST_COPIED: usize = 1 << 16;
const DIGIT_BITS: u32 = 16;
const SIGN: u64 = 1 << 63;

/// A whole number in the order of [`f64::total_cmp`].
fn key(value: f64) -> u64 {
    if value.is_sign_negative() { !value.to_bits() } else { value.to_bits() | SIGN }
}

fn value_of(key: u64) -> f64 {
    f64::from_bits(if key < SIGN { !key } else { key - SIGN })
}

/// The value that would be at `index` if they were sorted. There must be one.
pub(super) fn nth_least(
    values: impl ExactSizeIterator<Item = f64> + Clone,
    mut index: usize,
) -> f64 {
    // The candidates are the keys that have the `known` bits of `prefix`.
    let (mut candidates, mut known, mut prefix) = (values.len(), 0, 0);
    while known != u64::MAX {
        let keys = values.clone().map(key).filter(move |key| key & known == prefix);
        if candidates <= MOST_COPIED {
            let mut copy = Vec::with_capacity(candidates);
            copy.extend(keys);
            return value_of(*copy.select_nth_unstable(index).1);
        }
        let (shift, mut counts) = (known.trailing_zeros() - DIGIT_BITS, vec![0; 1 << DIGIT_BITS]);
        keys.for_each(|key| counts[((key & !known) >> shift) as usize] += 1);
        let mut digit = 0;
        while index >= counts[digit] {
            index -= counts[digit];
            digit += 1;
        }
        (candidates, known) = (counts[digit], u64::MAX << shift);
        prefix |= (digit as u64) << shift;
    }
    value_of(prefix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn it_agrees_with_sorting_however_close_the_values_are() {
        let laws: [fn(&mut Rng) -> f64; 4] = [
            |rng| f64::from_bits(rng.bits()),
            |rng| 1.0 + rng.unit() * 1e-12,
            |rng| -1.0 - rng.unit() * 1e-3,
            |rng| [-0.0, 0.0, 7.0, 7.0, 7.0, 7.0, 7.0, f64::INFINITY][rng.below(8)],
        ];
        for (law, count) in itertools::iproduct!(laws, [1, 100, 2 * MOST_COPIED]) {
            let mut rng = Rng::new(1);
            let values = Vec::from_iter((0..count).map(|_| law(&mut rng)));
            let mut sorted = values.clone();
            sorted.sort_unstable_by(f64::total_cmp);
            for index in [0, count / 5, count / 2, count - 1] {
                let found = nth_least(values.iter().copied(), index);
                assert_eq!(found.to_bits(), sorted[index].to_bits());
            }
        }
    }
}
