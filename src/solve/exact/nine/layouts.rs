//! The *layouts* of a chute, which is a band or a stack: the ways to give three digits to each of
//! its nine triads, so that each of its lines and boxes has every digit.

use std::array;

use arrayvec::ArrayVec;

use crate::board::set_bits;

/// Box after box, the digits of the first two triads, in nine bits each. The third has the rest.
pub(super) type Layout = u64;

/// The bits of a [`Layout`] for each box.
pub(super) const BOX_BITS: usize = 18;

/// A chute's cells, or something of each, by box and triad.
pub(super) type Chute<T> = [[[T; 3]; 3]; 3];

/// The digits of one box's three triads, in nine bits each.
type Deal = u32;

/// Every digit, as bits from 0.
const DIGITS: u16 = 0o777;

/// The sets of three digits.
static TRIPLES: [u16; 84] = {
    let (mut triples, mut found, mut set) = ([0; 84], 0, 0);
    while set <= DIGITS {
        if set.count_ones() == 3 {
            triples[found] = set;
            found += 1;
        }
        set += 1;
    }
    triples
};

/// By set of digits: the [`TRIPLES`] that have none of them, a bit for each.
static AVOIDING: [u128; 512] = {
    let (mut avoiding, mut pair) = ([0; 512], 0);
    while pair < 512 * 84 {
        let (set, triple) = (pair / 84, pair % 84);
        avoiding[set] |= ((TRIPLES[triple] & set as u16 == 0) as u128) << triple;
        pair += 1;
    }
    avoiding
};

#[inline(always)]
fn avoiding(digits: u16) -> u128 {
    AVOIDING[usize::from(digits & DIGITS)]
}

/// The cells of a chute. The bands are numbered 0 to 2, and the stacks 3 to 5.
#[inline(always)]
pub(super) fn cells(chute: usize) -> Chute<usize> {
    let (across, along) = if chute < 3 { (9, 1) } else { (1, 9) };
    let cell = |line, place| across * (3 * (chute % 3) + line) + along * place;
    array::from_fn(|third| array::from_fn(|line| array::from_fn(|n| cell(line, 3 * third + n))))
}

/// The triples that are made of a triad's candidates, and have one for each of its cells.
#[inline(always)]
fn triples_for([a, b, c]: [u16; 3]) -> u128 {
    avoiding(!(a | b | c)) & !(avoiding(a) | avoiding(b) | avoiding(c))
}

/// Adds the deals that a box's candidates allow.
#[inline(always)]
fn deal(triads: [[u16; 3]; 3], deals: &mut ArrayVec<Deal, 1680>) {
    let [first, second, third] = triads.map(triples_for);
    for a in set_bits(first).map(|triple| TRIPLES[triple]) {
        for b in set_bits(second & avoiding(a)).map(|triple| TRIPLES[triple]) {
            if third & avoiding(a | b) != 0 {
                deals.push(Deal::from(a) | Deal::from(b) << 9 | Deal::from(DIGITS ^ a ^ b) << 18);
            }
        }
    }
}

/// Lists the layouts that a chute's candidates allow, and stops soon after it has more than `most`.
/// It returns its work, in about nanoseconds.
///
/// A cell with one candidate has that digit in its triad in every layout.
#[inline(always)]
pub(super) fn list(candidates: Chute<u16>, most: usize, layouts: &mut Vec<Layout>) -> usize {
    let mut deals = [const { ArrayVec::new_const() }; 3];
    for (triads, deals) in candidates.into_iter().zip(&mut deals) {
        deal(triads, deals);
    }
    // Two boxes leave one deal for the third, so the longest list need not be searched.
    let mut order = [0, 1, 2];
    order.sort_by_key(|&place| deals[place].len());
    let [first, second, third] = order;
    let triple = |deal: Deal, triad: usize| (deal >> (9 * triad)) as usize % 512;
    let mut is_allowed = [[false; 512]; 3];
    for &deal in &deals[third] {
        (0..3).for_each(|triad| is_allowed[triad][triple(deal, triad)] = true);
    }

    let placed = |deal: Deal, place| Layout::from(deal % (1 << BOX_BITS)) << (BOX_BITS * place);
    let mut work = 1000 + 20 * deals[third].len();
    layouts.clear();
    for &a in &deals[first] {
        for &b in deals[second].iter().filter(|&b| a & b == 0) {
            let c = !(a | b);
            if (0..3).all(|triad| is_allowed[triad][triple(c, triad)]) {
                layouts.push(placed(a, first) | placed(b, second) | placed(c, third));
            }
        }
        work += 2 * deals[second].len();
        if layouts.len() > most {
            break;
        }
    }
    work
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_chute_has_the_known_number_and_a_clue_leaves_a_third() {
        let (mut candidates, mut layouts) = ([[[DIGITS; 3]; 3]; 3], Vec::new());
        list(candidates, usize::MAX, &mut layouts);
        assert_eq!(layouts.len(), 1680 * 56);
        candidates[1][2][0] = 1 << 4;
        list(candidates, usize::MAX, &mut layouts);
        assert_eq!(layouts.len(), 1680 * 56 / 3);
    }
}
