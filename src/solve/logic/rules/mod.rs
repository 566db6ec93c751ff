//! How each technique is found. A finder reads the marks, and reports to a search.

pub(super) mod aligned;
pub(super) mod alternating;
pub(super) mod dynamic;
mod follower;
pub(super) mod forcing;
pub(super) mod grave;
mod guardians;
pub(super) mod locked;
pub(super) mod loops;
pub(super) mod singles;
pub(super) mod subsets;
mod trace;
pub(super) mod wings;

// What every finder needs.
use std::ops::ControlFlow::Continue;

use super::deduction::Reason;
use super::marks::{Constraint, Mark, Marks};
use super::search::{Flow, Search};
use super::{bit, has_one, has_several, has_two, lowest};
use crate::solve::set_bits;

/// The tenths that Sudoku Explainer adds for a chain of this many facts: one for each of 4, 6, 8,
/// 12, 16, 24 and so on that the facts between its ends outnumber.
#[inline]
fn length_tenths(facts: usize) -> u8 {
    let rungs = (0..).flat_map(|doubling| [4 << doubling, 6 << doubling]);
    rungs.take_while(|rung: &usize| rung + 2 < facts).count() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_gains_a_tenth_at_each_rung() {
        let tenths = [2, 6, 7, 8, 9, 10, 11, 14, 15, 18, 19, 26, 27].map(length_tenths);
        assert_eq!(tenths, [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6]);
    }
}
