//! The tree of the plain search on 9×9: singles and nothing else, for any [`Lanes`].

use super::guess::{cells, one_cell, placing};
use super::lanes::Lanes;
use super::rules::{self, BAND, Candidates, coverage, each, whole_rows};
use super::search::load;
use crate::solve::Meter;

/// Adds the branchings to `count`. False if the meter, whose steps are nodes, ends first.
#[inline(always)]
pub(super) fn branchings_with<L: Lanes>(
    puzzle: &[u8; 81],
    count: &mut u64,
    meter: &mut Meter<'_>,
) -> bool {
    let mut waiting = Vec::with_capacity(32);
    waiting.push(load::<L>(puzzle));
    while let Some(mut candidates) = waiting.pop() {
        if !meter.step() {
            return false;
        }
        if !place_singles(&mut candidates) {
            continue;
        }
        *count += 1;
        let chosen = first_with_fewest(&candidates);
        let cell: L = one_cell(chosen / 32, chosen % 32);
        let mut digits = digits_in(&candidates, chosen);
        while digits != 0 {
            waiting.push(placing(&candidates, cell, digits.trailing_zeros() as usize));
            digits &= digits - 1;
        }
    }
    true
}

/// Places naked and hidden singles. False if they fill the board or meet a contradiction.
#[inline(always)]
fn place_singles<L: Lanes>(candidates: &mut Candidates<L>) -> bool {
    let all = L::splat(BAND);
    let mut solved = all.without(coverage(candidates).1);
    loop {
        *candidates = each!(clear_peers(*candidates, solved));
        let (mut pinned, mut broken) = (L::splat(0), L::splat(0));
        let alone = each!(alone_in_unit(*candidates, solved));
        for (alone, fault) in alone {
            (pinned, broken) = (pinned | alone, broken | fault);
        }
        pinned = pinned | pinned.swap_halves();
        for (digit, (alone, _)) in candidates.iter_mut().zip(alone) {
            *digit = digit.without(pinned) | alone;
        }
        let (some, several) = coverage(candidates);
        if !(broken | all.without(some) | (pinned & several)).is_zero() || several.is_zero() {
            return false;
        }
        if all.without(several | solved).is_zero() {
            return true;
        }
        solved = all.without(several);
    }
}

/// Clears the digit from the peers of the `solved` cells that hold it.
#[inline(always)]
fn clear_peers<L: Lanes>(digit: L, solved: L) -> L {
    let placed = digit & solved;
    let in_band = placed | placed.shr::<9>() | placed.shr::<18>();
    let columns = in_band | (in_band | in_band.next_band()).next_band();
    let boxes = in_band | in_band.shr::<1>() | in_band.shr::<2>();
    digit.without(whole_rows(placed) | whole_columns(columns, boxes)) | placed
}

/// The digit's only places in a row, column or box; and some bit if a unit has no place for it, or
/// holds it in two `solved` cells.
#[inline(always)]
fn alone_in_unit<L: Lanes>(digit: L, solved: L) -> (L, L) {
    let low = L::splat(0o377_377_377);
    let in_rows = (digit & low).plus(low) | digit;
    let crowded_rows = whole_rows(digit & digit.minus(L::splat(0o001_001_001)));
    let none = L::splat(0);
    let in_band = add((digit, none), (digit.shr::<9>(), none), (digit.shr::<18>(), none));
    let (one, two) = in_band;
    let next = (one.next_band(), two.next_band());
    let columns = add(in_band, next, (next.0.next_band(), next.1.next_band()));
    let boxes = add(in_band, (one.shr::<1>(), two.shr::<1>()), (one.shr::<2>(), two.shr::<2>()));
    let (by_column, by_box) = (columns.1 & L::splat(0o777), whole_boxes(boxes.1));
    let lacking = L::splat(0o400_400_400).without(in_rows)
        | L::splat(0o777).without(columns.0)
        | L::splat(0o111).without(boxes.0);
    let twice = digit & solved & (crowded_rows | in_each_row(by_column | by_box));
    (digit.without(crowded_rows & in_each_row(by_column & by_box)), lacking | twice)
}

/// Adds three counts, each given as the bits where it is at least one and at least two.
#[inline(always)]
fn add<L: Lanes>(a: (L, L), b: (L, L), c: (L, L)) -> (L, L) {
    (a.0 | b.0 | c.0, a.1 | b.1 | c.1 | (a.0 & b.0) | ((a.0 | b.0) & c.0))
}

/// Every cell of the columns and boxes that the first row marks, a box by its first cell.
#[inline(always)]
fn whole_columns<L: Lanes>(columns: L, boxes: L) -> L {
    in_each_row((columns & L::splat(0o777)) | whole_boxes(boxes))
}

#[inline(always)]
fn whole_boxes<L: Lanes>(boxes: L) -> L {
    let first = boxes & L::splat(0o111);
    first.shl::<3>().minus(first)
}

#[inline(always)]
fn in_each_row<L: Lanes>(row: L) -> L {
    row | row.shl::<9>() | row.shl::<18>()
}

/// The first open cell with the fewest candidates, numbered as [`cells`] has them.
#[inline(always)]
fn first_with_fewest<L: Lanes>(candidates: &Candidates<L>) -> usize {
    let [open, three_up] = rules::open_cells(candidates);
    let with_two = cells(open.without(three_up));
    if with_two != 0 {
        return with_two.trailing_zeros() as usize;
    }
    let (mut rest, mut best) = (cells(open), (u32::MAX, 0));
    while rest != 0 && best.0 > 3 {
        let cell = rest.trailing_zeros() as usize;
        best = best.min((digits_in(candidates, cell).count_ones(), cell));
        rest &= rest - 1;
    }
    best.1
}

/// A cell's candidates, as bits from 0.
#[inline(always)]
fn digits_in<L: Lanes>(candidates: &Candidates<L>, cell: usize) -> u32 {
    let (band, mut digits) = (cell / 32 % 4, 0);
    for (index, pair) in candidates.iter().enumerate() {
        let words = pair.to_words();
        let [low, high] = [words[band] >> (cell % 32) & 1, words[4 + band] >> (cell % 32) & 1];
        digits |= (low | high << 1) << (2 * index);
    }
    digits & 0o777
}
