//! The techniques, in the order that they are tried, with their names and ratings.

use std::fmt;

use self::Finder::{Board, Boxes, Digits, Lines, Units};
use super::marks::Marks;
use super::rules::{
    aligned, alternating, dynamic, forcing, grave, locked, loops, singles, subsets, wings,
};
use super::search::{Flow, Search};

/// A kind of deduction. `Display` gives its name in a list of [`Techniques`](super::Techniques).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// A unit has one blank.
    LastCell,
    /// A digit has one place in a unit.
    HiddenSingle,
    /// Pointing that leaves a hidden single in another box.
    DirectPointing,
    /// Claiming that leaves a hidden single in another line.
    DirectClaiming,
    /// A hidden pair that leaves a hidden single in its unit.
    DirectHiddenPair,
    /// A cell has one candidate.
    NakedSingle,
    /// A hidden triple that leaves a hidden single in its unit.
    DirectHiddenTriple,
    /// In a box, a digit can go in only one line.
    Pointing,
    /// In a line, a digit can go in only one box.
    Claiming,
    /// Two cells of a unit hold only two digits.
    NakedPair,
    /// In two lines, a digit can go in only two crossing lines.
    XWing,
    /// Two digits have only two places in a unit.
    HiddenPair,
    /// Three cells of a unit hold only three digits.
    NakedTriple,
    /// An X-wing of three lines.
    Swordfish,
    /// Three digits have only three places in a unit.
    HiddenTriple,
    /// A cell `xy` sees cells `xz` and `yz`.
    XyWing,
    /// A cell `xyz` sees cells `xz` and `yz`.
    XyzWing,
    /// Two digits must not be free to swap round a rectangle or loop. Assumes one solution.
    UniqueLoop,
    /// Four cells of a unit hold only four digits.
    NakedQuad,
    /// An X-wing of four lines.
    Jellyfish,
    /// Four digits have only four places in a unit.
    HiddenQuad,
    /// Not every cell and digit may be left with two choices (BUG). Assumes one solution.
    BivalueGrave,
    /// Two cells must leave a digit for each cell that sees both.
    AlignedPair,
    /// A chain or cycle of marks that are false and true by turns.
    AlternatingChain,
    /// Three cells must leave a digit for each cell that sees them all.
    AlignedTriple,
    /// A supposition about a digit leaves that digit no way to be placed.
    Nishio,
    /// Chains from one supposition empty a cell, or leave a digit no place in a unit.
    ForcingChain,
    /// Suppositions are followed up with singles.
    DynamicChain,
    /// Suppositions are followed up with singles, pointing, claiming, pairs and X-wings.
    DynamicPlus,
}

/// Where a technique looks, and so which changes can give it something new to find.
#[derive(Clone, Copy)]
pub(super) enum Finder {
    Units(fn(&Marks, usize, &mut Search) -> Flow),
    Boxes(fn(&Marks, usize, &mut Search) -> Flow),
    Lines(fn(&Marks, usize, &mut Search) -> Flow),
    Digits(fn(&Marks, usize, &mut Search) -> Flow),
    Board(fn(&Marks, &mut Search) -> Flow),
}

pub(super) struct Rule {
    pub(super) technique: Technique,
    pub(super) name: &'static str,
    /// Its least rating on Sudoku Explainer's scale, in tenths.
    pub(super) tenths: u8,
    pub(super) finder: Finder,
}

const fn rule(technique: Technique, name: &'static str, tenths: u8, finder: Finder) -> Rule {
    Rule { technique, name, tenths, finder }
}

/// In the order of [`Technique`], which is Sudoku Explainer's.
pub(super) static RULES: [Rule; COUNT] = [
    rule(Technique::LastCell, "last-cell", 10, Units(singles::last_cell)),
    rule(Technique::HiddenSingle, "hidden-single", 12, Units(singles::hidden)),
    rule(Technique::DirectPointing, "direct-pointing", 17, Digits(locked::direct_pointing)),
    rule(Technique::DirectClaiming, "direct-claiming", 19, Digits(locked::direct_claiming)),
    rule(Technique::DirectHiddenPair, "direct-hidden-pair", 20, Units(subsets::direct::<2>)),
    rule(Technique::NakedSingle, "naked-single", 23, Boxes(singles::naked)),
    rule(Technique::DirectHiddenTriple, "direct-hidden-triple", 25, Units(subsets::direct::<3>)),
    rule(Technique::Pointing, "pointing", 26, Boxes(locked::find)),
    rule(Technique::Claiming, "claiming", 28, Lines(locked::find)),
    rule(Technique::NakedPair, "naked-pair", 30, Units(subsets::naked::<2>)),
    rule(Technique::XWing, "x-wing", 32, Digits(subsets::fish::<2>)),
    rule(Technique::HiddenPair, "hidden-pair", 34, Units(subsets::hidden::<2>)),
    rule(Technique::NakedTriple, "naked-triple", 36, Units(subsets::naked::<3>)),
    rule(Technique::Swordfish, "swordfish", 38, Digits(subsets::fish::<3>)),
    rule(Technique::HiddenTriple, "hidden-triple", 40, Units(subsets::hidden::<3>)),
    rule(Technique::XyWing, "xy-wing", 42, Board(wings::xy)),
    rule(Technique::XyzWing, "xyz-wing", 44, Board(wings::xyz)),
    rule(Technique::UniqueLoop, "unique-loop", 45, Board(loops::find)),
    rule(Technique::NakedQuad, "naked-quad", 50, Units(subsets::naked::<4>)),
    rule(Technique::Jellyfish, "jellyfish", 52, Digits(subsets::fish::<4>)),
    rule(Technique::HiddenQuad, "hidden-quad", 54, Units(subsets::hidden::<4>)),
    rule(Technique::BivalueGrave, "bivalue-grave", 56, Board(grave::find)),
    rule(Technique::AlignedPair, "aligned-pair", 62, Board(aligned::find::<2>)),
    rule(Technique::AlternatingChain, "alternating-chain", 65, Board(alternating::find)),
    rule(Technique::AlignedTriple, "aligned-triple", 75, Board(aligned::find::<3>)),
    rule(Technique::Nishio, "nishio", 75, Board(dynamic::nishio)),
    rule(Technique::ForcingChain, "forcing-chain", 80, Board(forcing::find)),
    rule(Technique::DynamicChain, "dynamic-chain", 85, Board(dynamic::plain)),
    rule(Technique::DynamicPlus, "dynamic-plus", 90, Board(dynamic::plus)),
];

pub(super) const COUNT: usize = Technique::DynamicPlus as usize + 1;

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
