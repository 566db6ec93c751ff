//! Sets of digits, or of positions in a unit, as the bits of a word.

/// The positions of a word's set bits, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = word.trailing_zeros() as usize;
        word &= word.checked_sub(1)?;
        Some(position)
    })
}

/// The set that holds only `position`.
pub(crate) const fn bit(position: usize) -> u64 {
    1 << position
}

/// The lowest member of a set that has one.
pub(crate) const fn lowest(set: u64) -> usize {
    set.trailing_zeros() as usize
}

// These beat `count_ones`, which is no single instruction on a baseline x86-64.
pub(crate) const fn has_one(set: u64) -> bool {
    set != 0 && !has_several(set)
}

pub(crate) const fn has_several(set: u64) -> bool {
    set & set.wrapping_sub(1) != 0
}

pub(crate) const fn has_two(set: u64) -> bool {
    has_one(set & set.wrapping_sub(1))
}
