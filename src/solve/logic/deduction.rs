//! One step of reasoning, and the grounds for it.

use super::marks::{Constraint, Mark};
use super::technique::Technique;
use crate::Shape;

/// A digit in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Candidate {
    /// The index in [`Grid::cells`](crate::Grid::cells).
    pub cell: usize,
    /// The digit, from 1.
    pub digit: u8,
}

impl Mark {
    pub(super) fn candidate(self) -> Candidate {
        Candidate { cell: self.cell, digit: self.digit as u8 + 1 }
    }
}

/// One use of a technique: it fills a cell, or removes candidates.
///
/// `Display` explains it in plain words, which may change between versions.
#[derive(Clone, Debug)]
pub struct Deduction {
    pub(super) technique: Technique,
    pub(super) tenths: u8,
    pub(super) shape: Shape,
    pub(super) placement: Option<Mark>,
    pub(super) eliminations: Vec<Mark>,
    pub(super) reason: Reason,
}

impl Deduction {
    /// The technique that found it.
    pub fn technique(&self) -> Technique {
        self.technique
    }

    /// How hard it is on Sudoku Explainer's scale, which starts at 1. On a board that is not
    /// classic, it is the rating of the same technique on one that is.
    pub fn rating(&self) -> f64 {
        f64::from(self.tenths) / 10.0
    }

    /// The cell that it fills, if it fills one.
    pub fn placement(&self) -> Option<Candidate> {
        self.placement.map(Mark::candidate)
    }

    /// The candidates that it removes, by cell and then digit. A placement lists none.
    pub fn eliminations(&self) -> impl Iterator<Item = Candidate> {
        self.eliminations.iter().map(|mark| mark.candidate())
    }
}

#[derive(Clone, Debug)]
pub(super) enum Reason {
    /// The unit has one blank.
    LastCell(usize),
    /// The constraint has one mark.
    Single(Constraint),
    /// In `unit`, the digit can go only where `cover` crosses it.
    Locked { unit: usize, cover: usize, digit: usize },
    /// The cells at these positions hold only these digits.
    Naked { unit: usize, positions: u64, digits: u64 },
    /// These digits can go only at these positions.
    Hidden { unit: usize, positions: u64, digits: u64 },
    /// What `pattern` removes leaves the digit one place in `unit`.
    Direct { pattern: Box<Reason>, unit: usize },
    /// In the units `bases`, the digit can go only in the units `covers`.
    Fish { digit: usize, bases: Vec<usize>, covers: Vec<usize> },
    /// If the pivot holds the digit of one of `pincers`, that pincer holds `digit`.
    Wing { pivot: usize, pincers: [Mark; 2], digit: usize },
    /// Unless a guardian is true, `cells` could be filled in two ways. No cells means every blank.
    Deadly { cells: Vec<usize>, guardians: Vec<Mark>, escape: Escape },
    /// The cells cannot be filled so as to leave each of `excluders` a digit.
    Aligned { cells: Vec<usize>, excluders: Vec<usize> },
    /// If the first mark is false, the last is true. If `closed`, they also exclude each other.
    Chain { facts: Vec<Fact>, closed: bool },
    /// The supposition empties a constraint, or else makes the last fact contradict an earlier one.
    Refutation { facts: Vec<Fact>, emptied: Option<Constraint> },
    /// One of the suppositions is true, and all lead to the same fact.
    Cases(Vec<Vec<Fact>>),
}

/// What follows from one of the guardians being true.
#[derive(Clone, Debug)]
pub(super) enum Escape {
    /// They are all in one cell, or all of one digit.
    Plain,
    /// With `others` in their unit, they use up `digits`.
    Subset { unit: usize, others: Vec<usize>, digits: u64 },
    /// They are in two cells, one of which must hold `digit`.
    Locked { unit: usize, digit: usize },
}

/// That a mark is true, or that it is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Claim {
    pub(super) mark: Mark,
    pub(super) holds: bool,
}

/// A link in a chain.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fact {
    pub(super) claim: Claim,
    pub(super) cause: Cause,
}

/// What a fact rests on directly. The numbers serve only the search that found it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause<C = Constraint> {
    Supposed,
    /// The true mark with this number excludes it.
    Excluded(u32),
    /// Every other mark of the constraint is false.
    Last(C),
    /// The pattern with this number removes it.
    Pattern(Technique, u32),
}
