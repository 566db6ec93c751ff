//! Choosing a cell to branch on, and splitting the candidates there.

use super::lanes::Lanes;
use super::rules::{self, Candidates};
use crate::solve::exact::kernel::Clue;

/// Each band's words, in both halves.
const BAND_WORDS: [[u32; 8]; 3] =
    [[!0, 0, 0, !0, !0, 0, 0, !0], [0, !0, 0, 0, 0, !0, 0, 0], [0, 0, !0, 0, 0, 0, !0, 0]];

const HALVES: [[u32; 8]; 2] = [[!0, !0, !0, !0, 0, 0, 0, 0], [0, 0, 0, 0, !0, !0, !0, !0]];

/// By cell: those that share a unit with it. Both are numbered as [`cells`] has them.
static PEERS: [u128; 128] = {
    let (mut peers, mut pair) = ([0; 128], 0);
    while pair < 81 * 81 {
        let (a, b) = (pair / 81, pair % 81);
        if a / 9 == b / 9 || a % 9 == b % 9 || (a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3) {
            peers[a / 27 * 32 + a % 27] |= 1 << (b / 27 * 32 + b % 27);
        }
        pair += 1;
    }
    peers
};

/// One cell, in both halves.
#[inline(always)]
pub(super) fn one_cell<L: Lanes>(band: usize, bit: usize) -> L {
    L::splat(1 << bit) & L::from_words(BAND_WORDS[band])
}

/// The half of its pair that a digit has, counting from 0. The last digit has both.
#[inline(always)]
pub(super) fn only_digit<L: Lanes>(digit: usize) -> L {
    L::from_words(if digit == 8 { [!0; 8] } else { HALVES[digit % 2] })
}

/// The candidates with only `digit`, counting from 0, left in `cell`.
#[inline(always)]
pub(super) fn placing<L: Lanes>(
    candidates: &Candidates<L>,
    cell: L,
    digit: usize,
) -> Candidates<L> {
    let mut placed = *candidates;
    for pair in &mut placed {
        *pair = pair.without(cell);
    }
    placed[digit / 2] = placed[digit / 2] | (cell & only_digit(digit));
    placed
}

#[inline(always)]
pub(super) fn remove<L: Lanes>(candidates: &mut Candidates<L>, Clue { cell, digit }: Clue) {
    let digit = usize::from(digit - 1);
    let own = only_digit::<L>(digit) & one_cell(cell / 27, cell % 27);
    candidates[digit / 2] = candidates[digit / 2].without(own);
}

/// A set of cells, with 32 bits to a band.
#[inline(always)]
pub(super) fn cells<L: Lanes>(set: L) -> u128 {
    let [a, b, c, ..] = set.to_words();
    u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64
}

/// The first of `choices` with the most peers in `open`, where a guess reaches furthest.
#[inline(always)]
fn best_connected(mut choices: u128, open: u128) -> u32 {
    let mut best = 0;
    while choices != 0 {
        let cell = choices.trailing_zeros();
        choices &= choices - 1;
        best = best.max((PEERS[cell as usize] & open).count_ones() << 7 | (127 - cell));
    }
    127 - best % 128
}

/// Gives a most constrained cell its lowest candidate, and returns the state with its others.
#[inline(always)]
pub(super) fn guess<L: Lanes>(candidates: &mut Candidates<L>, is_careful: bool) -> Candidates<L> {
    let [open, three_up] = rules::open_cells(candidates);
    let mut fewest = open.without(three_up);
    if fewest.is_zero() {
        let three = open.without(rules::crowded_cells(candidates));
        fewest = if three.is_zero() { open } else { three };
    }
    let chosen = if is_careful {
        best_connected(cells(fewest), cells(open))
    } else {
        cells(fewest).trailing_zeros()
    };
    let cell: L = one_cell(chosen as usize / 32, chosen as usize % 32);

    // For every cell at once, so that it need not wait for the choice: who has a lower digit.
    let (mut others, mut seen) = (*candidates, L::splat(0));
    for (index, (pair, other)) in candidates.iter_mut().zip(&mut others).enumerate() {
        // Within a pair the lower half goes first; the last pair is one digit twice.
        let swapped = pair.swap_halves();
        let has_lower = if index == 4 { seen } else { seen | (swapped & L::from_words(HALVES[1])) };
        seen = seen | *pair | swapped;
        *other = other.without(cell.without(has_lower));
        *pair = pair.without(cell & has_lower);
    }
    others
}
