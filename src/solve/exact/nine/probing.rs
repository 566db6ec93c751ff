//! Trial and error on 9×9, for any [`Lanes`].
//!
//! A *probe* places a candidate, and then singles and locked candidates. A *pass* probes every
//! candidate, and then removes all those that met a contradiction. No symmetry changes what is left.

use super::guess::{one_cell, only_digit, placing, remove};
use super::lanes::Lanes;
use super::rules::{self, Candidates, Status};
use super::search::load;
use crate::solve::exact::kernel::Clue;

/// The passes that are averaged.
const PASSES: u32 = 6;
/// A puzzle with fewer candidates is taken to have lost the rest: it is nearly solved.
const FULL: u32 = 200;

/// The share of the candidates that is left after a pass, as a mean over the first [`PASSES`].
/// They start without those that are `gone`. `None` as soon as it must be below `least`.
#[inline(always)]
pub(super) fn survival_with<L: Lanes>(puzzle: &[u8; 81], gone: &[Clue], least: f64) -> Option<f64> {
    let mut candidates = load::<L>(puzzle);
    let mut count = settle(&mut candidates);
    let whole = f64::from(count.max(FULL) * PASSES);
    if !gone.is_empty() {
        for &clue in gone {
            remove(&mut candidates, clue);
        }
        count = settle(&mut candidates);
    }
    let (needed, mut total) = ((least * whole).ceil() as u32, 0);
    for passes_left in (1..=PASSES).rev() {
        // Candidates never come back, so the later passes leave no more than this one.
        let spare = count.checked_sub(needed.saturating_sub(total).div_ceil(passes_left))?;
        if count == 0 || pass(&mut candidates, spare)? == 0 {
            total += count * passes_left;
            break;
        }
        count = settle(&mut candidates);
        total += count;
    }
    (total >= needed).then_some(f64::from(total) / whole)
}

/// Draws what follows without a probe, and counts the candidates of the cells that are still open.
#[inline(always)]
fn settle<L: Lanes>(candidates: &mut Candidates<L>) -> u32 {
    if !matches!(rules::propagate(candidates, false), Status::Open) {
        return 0;
    }
    let ([open, _], mut count) = (rules::open_cells(candidates), 0);
    for digit in 0..9 {
        for band in 0..3 {
            count += word(candidates[digit / 2] & open, digit, band).count_ones();
        }
    }
    count
}

/// Removes the candidates whose probes fail, and counts them. `None` if there are more than `most`.
#[inline(always)]
fn pass<L: Lanes>(candidates: &mut Candidates<L>, most: u32) -> Option<u32> {
    let (before, mut failures) = (*candidates, 0);
    let mut untried = before;
    drop_placed(&mut untried, &before);
    for digit in 0..9 {
        for band in 0..3 {
            while let cells @ 1.. = word(untried[digit / 2], digit, band) {
                let cell: L = one_cell(band, cells.trailing_zeros() as usize);
                let (own, mut trial) = (cell & only_digit(digit), placing(&before, cell, digit));
                if !matches!(rules::propagate(&mut trial, false), Status::Contradiction) {
                    // What a harmless probe has placed is harmless too.
                    drop_placed(&mut untried, &trial);
                } else if failures < most {
                    candidates[digit / 2] = candidates[digit / 2].without(own);
                    failures += 1;
                } else {
                    return None;
                }
                untried[digit / 2] = untried[digit / 2].without(own);
            }
        }
    }
    Some(failures)
}

/// Removes from `set` the digits that are placed in `state`.
#[inline(always)]
fn drop_placed<L: Lanes>(set: &mut Candidates<L>, state: &Candidates<L>) {
    let [open, _] = rules::open_cells(state);
    for (set, pair) in set.iter_mut().zip(state) {
        *set = set.without(pair.without(open));
    }
}

/// The cells of one band where a digit's `pair` has it.
#[inline(always)]
fn word<L: Lanes>(pair: L, digit: usize, band: usize) -> u32 {
    pair.to_words()[digit % 2 * 4 + band]
}
