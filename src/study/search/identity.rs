//! Telling inequivalent puzzles apart, on any board.

use xxhash_rust::xxh3::xxh3_64;

use crate::Grid;
use crate::symmetry::canonical;

/// Each carries what is known of a clue one unit or one digit further.
const ROUNDS: usize = 4;

/// A number that equivalent puzzles share. So two puzzles that differ in it are inequivalent.
pub(super) fn class_of(puzzle: &Grid) -> u64 {
    canonical(puzzle).map_or_else(|_| invariant(puzzle), |form| xxh3_64(form.grid.cells()))
}

/// For boards that have no canonical forms. Each clue is hashed again and again with the others of
/// its units and of its digit, which no symmetry changes. Very regular puzzles, such as full grids,
/// can share it without being equivalent.
fn invariant(puzzle: &Grid) -> u64 {
    let geometry = puzzle.shape().geometry();
    let mix = |hash: u64| xxh3_64(&hash.to_le_bytes());
    let mut clues = Vec::from_iter(puzzle.filled().map(|(cell, digit)| (cell, digit, 1u64)));
    for _ in 0..ROUNDS {
        let (mut by_unit, mut by_digit) = (vec![0u64; geometry.units().len()], [0u64; 256]);
        for &(cell, digit, hash) in &clues {
            let units = geometry.units_of(cell).iter().map(|&unit| usize::from(unit));
            units.for_each(|unit| by_unit[unit] = by_unit[unit].wrapping_add(hash));
            by_digit[usize::from(digit)] = by_digit[usize::from(digit)].wrapping_add(hash);
        }
        for (cell, digit, hash) in &mut clues {
            let units =
                geometry.units_of(*cell).iter().map(|&unit| mix(by_unit[usize::from(unit)]));
            let own = mix(*hash ^ mix(!by_digit[usize::from(*digit)]));
            *hash = mix(units.fold(own, u64::wrapping_add));
        }
    }
    clues.iter().fold(0, |sum, clue| sum.wrapping_add(clue.2))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rng;
    use crate::board::scramble;
    use crate::testing::{any_planted, any_variant, seeded};

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn no_symmetry_changes_the_invariant_and_a_lost_clue_does(
            mut puzzle in prop_oneof![any_planted(16, 0.3..0.6), any_variant(9, 0.3..0.6)],
            seed: u64,
        ) {
            let before = invariant(&puzzle);
            prop_assert_eq!(invariant(&scramble(&puzzle, &mut Rng::new(seed))), before);
            let (cell, _) = puzzle.filled().next().unwrap();
            puzzle.cells_mut()[cell] = 0;
            prop_assert_ne!(invariant(&puzzle), before);
        }
    }
}
