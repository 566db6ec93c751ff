//! Each technique's name, rating and finder. A finder reads the marks, and reports to a search.

mod aligned;
mod aligned_screen;
mod alternating;
mod alternating_screen;
mod bivalue_grave;
mod bounds;
mod dynamic;
mod forcing;
mod guardians;
mod lengths;
mod links;
mod locked;
mod loops;
mod network;
mod propagator;
mod singles;
mod subsets;
mod trace;
mod wings;

// Also what every finder needs.
use std::fmt;
use std::ops::ControlFlow::Continue;

use super::deduction::Reason;
use super::marks::{Constraint, Mark, Marks};
use super::search::Finder::{self, Board, Cells, Digits, Units};
use super::search::{Flow, Rule, Search, rule};
use super::technique::{COUNT, Technique};
use crate::board::{bit, has_one, has_several, has_two, lowest, set_bits};

/// In the order of [`Technique`], which is Sudoku Explainer's. Those that chains also use are
/// defined beside their finders.
pub(super) static RULES: [Rule; COUNT] = [
    rule(Technique::LastCell, "last-cell", 10, Units(singles::last_cell)),
    rule(Technique::HiddenSingle, "hidden-single", 12, Units(singles::hidden)),
    rule(Technique::DirectPointing, "direct-pointing", 17, Digits(locked::direct_pointing)),
    rule(Technique::DirectClaiming, "direct-claiming", 19, Digits(locked::direct_claiming)),
    rule(Technique::DirectHiddenPair, "direct-hidden-pair", 20, Units(subsets::direct::<2>)),
    rule(Technique::NakedSingle, "naked-single", 23, Cells(singles::naked)),
    rule(Technique::DirectHiddenTriple, "direct-hidden-triple", 25, Units(subsets::direct::<3>)),
    locked::POINTING,
    locked::CLAIMING,
    subsets::NAKED_PAIR,
    subsets::X_WING,
    subsets::HIDDEN_PAIR,
    rule(Technique::NakedTriple, "naked-triple", 36, Units(subsets::naked::<3>)),
    rule(Technique::Swordfish, "swordfish", 38, Digits(subsets::fish::<3>)),
    rule(Technique::HiddenTriple, "hidden-triple", 40, Units(subsets::hidden::<3>)),
    rule(Technique::XyWing, "xy-wing", 42, Board(wings::xy)),
    rule(Technique::XyzWing, "xyz-wing", 44, Board(wings::xyz)),
    rule(Technique::UniqueLoop, "unique-loop", 45, Board(loops::find)),
    rule(Technique::NakedQuad, "naked-quad", 50, Units(subsets::naked::<4>)),
    rule(Technique::Jellyfish, "jellyfish", 52, Digits(subsets::fish::<4>)),
    rule(Technique::HiddenQuad, "hidden-quad", 54, Units(subsets::hidden::<4>)),
    rule(Technique::BivalueGrave, "bivalue-grave", 56, Board(bivalue_grave::find)),
    rule(Technique::AlignedPair, "aligned-pair", 62, Board(aligned::find::<2>)),
    rule(Technique::AlternatingChain, "alternating-chain", 65, Board(alternating::find)),
    rule(Technique::AlignedTriple, "aligned-triple", 75, Board(aligned::find::<3>)),
    rule(Technique::Nishio, "nishio", 75, Board(dynamic::nishio)),
    rule(Technique::ForcingChain, "forcing-chain", 80, Board(forcing::find)),
    rule(Technique::DynamicChain, "dynamic-chain", 85, Board(dynamic::plain)),
    rule(Technique::DynamicPlus, "dynamic-plus", 90, Board(dynamic::plus)),
];

impl Technique {
    pub(super) fn rule(self) -> &'static Rule {
        &RULES[self as usize]
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.rule().name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_follows_the_enum_and_never_gets_easier() {
        assert!(RULES.iter().enumerate().all(|(index, rule)| rule.technique as usize == index));
        assert!(RULES.is_sorted_by_key(|rule| rule.tenths));
    }
}
