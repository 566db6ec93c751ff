//! What every kernel is given, and how it reports.

use std::ops::ControlFlow;

use crate::Grid;
use crate::solve::Meter;

/// A digit in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Clue {
    pub(crate) cell: usize,
    pub(crate) digit: u8,
}

impl Clue {
    /// What `grid` has in `cell`.
    pub(crate) fn of(grid: &Grid, cell: usize) -> Self {
        Self { cell, digit: grid.cells()[cell] }
    }
}

/// What to search.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) puzzle: &'a Grid,
    /// A full grid whose digits are worth trying first.
    pub(super) guide: Option<&'a Grid>,
    /// A digit that a blank may not take.
    pub(super) ban: Option<Clue>,
    /// Once more alternatives than this have been waiting, the 9×9 kernel gives up at the second
    /// solution.
    pub(super) max_depth: usize,
}

impl<'a> Query<'a> {
    pub(super) fn new(puzzle: &'a Grid, guide: Option<&'a Grid>) -> Self {
        Self { puzzle, guide, ban: None, max_depth: usize::MAX }
    }
}

/// A solution in a kernel's own form, so that counting never pays to write it out.
pub(super) trait Found {
    fn to_grid(&self) -> Grid;
    /// Adds a bit for each of its digits, where [`Kernel::bit_of`](super::Kernel::bit_of) has it.
    fn add_to(&self, seen: &mut Seen);
}

/// The candidates seen in a solution at least once, and at least twice, as bits.
pub(super) struct Seen {
    pub(super) once: Vec<u64>,
    pub(super) twice: Vec<u64>,
}

impl Seen {
    #[inline(always)]
    pub(super) fn add(&mut self, first: usize, words: impl Iterator<Item = u64>) {
        for ((once, twice), word) in
            self.once[first..].iter_mut().zip(&mut self.twice[first..]).zip(words)
        {
            *twice |= *once & word;
            *once |= word;
        }
    }
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(&dyn Found, &mut Meter<'_>) -> ControlFlow<()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// Every solution was visited, or the visitor had enough.
    Finished,
    Exhausted,
    /// It met [`Query::max_depth`], and there are several solutions.
    TooDeep,
}
