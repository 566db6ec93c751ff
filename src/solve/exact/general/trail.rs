//! The partial assignment: what is true, since which guess, and why.

use std::ops::Not;

/// The statement that a candidate is placed, or that it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    pub(super) fn placed(candidate: u32) -> Self {
        Self(candidate << 1)
    }

    pub(super) fn candidate(self) -> u32 {
        self.0 >> 1
    }

    pub(super) fn is_placement(self) -> bool {
        self.0 & 1 == 0
    }

    /// A dense index over both literals of every candidate.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Why a literal is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// It was guessed, or its opposite has been searched to the end.
    Given,
    /// This candidate, which shares a constraint with it, is placed.
    Rival(u32),
    /// It is the last candidate of this constraint.
    Last(u16),
    /// It is the last literal of this learnt clause.
    Clause(u32),
}

pub(super) struct Trail {
    /// The true literals, oldest first.
    pub(super) literals: Vec<Literal>,
    /// Where each guess stands in `literals`.
    guesses: Vec<usize>,
    truth: Vec<bool>,
    levels: Vec<u32>,
    reasons: Vec<Reason>,
}

impl Trail {
    pub(super) fn new(candidates: usize) -> Self {
        Self {
            literals: Vec::with_capacity(candidates),
            guesses: Vec::new(),
            truth: vec![false; 2 * candidates],
            levels: vec![0; candidates],
            reasons: vec![Reason::Given; candidates],
        }
    }

    pub(super) fn is_true(&self, literal: Literal) -> bool {
        self.truth[literal.index()]
    }

    pub(super) fn is_open(&self, candidate: u32) -> bool {
        let placed = Literal::placed(candidate);
        !self.is_true(placed) && !self.is_true(!placed)
    }

    /// The number of guesses in force.
    pub(super) fn level(&self) -> u32 {
        self.guesses.len() as u32
    }

    pub(super) fn level_of(&self, literal: Literal) -> u32 {
        self.levels[literal.candidate() as usize]
    }

    pub(super) fn reason(&self, literal: Literal) -> Reason {
        self.reasons[literal.candidate() as usize]
    }

    pub(super) fn set_reason(&mut self, literal: Literal, reason: Reason) {
        self.reasons[literal.candidate() as usize] = reason;
    }

    #[inline]
    pub(super) fn assign(&mut self, literal: Literal, reason: Reason) {
        self.truth[literal.index()] = true;
        self.levels[literal.candidate() as usize] = self.level();
        self.set_reason(literal, reason);
        self.literals.push(literal);
    }

    pub(super) fn guess(&mut self, literal: Literal) {
        self.guesses.push(self.literals.len());
        self.assign(literal, Reason::Given);
    }

    pub(super) fn last_guess(&self) -> Option<Literal> {
        self.guesses.last().map(|&position| self.literals[position])
    }

    /// Keeps the first `level` guesses, and shows `undone` each literal dropped with its position.
    pub(super) fn retreat(&mut self, level: u32, mut undone: impl FnMut(usize, Literal)) {
        let Some(&keep) = self.guesses.get(level as usize) else { return };
        self.guesses.truncate(level as usize);
        for (position, literal) in (keep..).zip(self.literals.drain(keep..)) {
            self.truth[literal.index()] = false;
            undone(position, literal);
        }
    }
}
