//! Whether a puzzle has no solution, one or several.

use std::time::Instant;

use super::print::{count, say, show};
use super::{Halt, picture};
use crate::Grid;
use crate::solve::logic::{Words, max_nodes};
use crate::solve::{Budget, Meter, NEVER, exact};

/// More cells than this are counted and marked, but not listed.
const MAX_LISTED: usize = 24;

/// One puzzle's budget, whose time all its searches share.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub(super) budget: Budget,
    pub(super) start: Instant,
}

impl Allowance {
    /// A meter for the time that is left.
    pub(super) fn meter(self, max_steps: u64) -> Meter<'static> {
        let left = self.budget.timeout.map(|timeout| timeout.saturating_sub(self.start.elapsed()));
        Meter::new(max_steps, left, NEVER)
    }
}

pub(super) enum Solutions {
    None,
    One(Grid),
    Several([Grid; 2]),
    /// The budget ended first.
    Unknown,
}

impl Solutions {
    pub(super) fn of(puzzle: &Grid, allowance: Allowance) -> Self {
        let mut meter = allowance.meter(max_nodes(puzzle.shape()));
        match exact::first_solutions(puzzle, 2, &mut meter) {
            (_, false) => Self::Unknown,
            (found, true) => found.try_into().map_or_else(
                |mut few: Vec<Grid>| few.pop().map_or(Self::None, Self::One),
                Self::Several,
            ),
        }
    }

    pub(super) fn describe(&self) -> Result<(), Halt> {
        let [first, second] = match self {
            Self::None => return say("It has no solution."),
            Self::One(_) => return say("It has one solution."),
            Self::Unknown => return say("The budget ended before its solutions were counted."),
            Self::Several(two) => two,
        };
        let differs = |&cell: &usize| first.cells()[cell] != second.cells()[cell];
        let cells: Vec<usize> = (0..first.shape().cells()).filter(differs).collect();
        let listed = match cells.len() {
            ..=MAX_LISTED => format!(": {}", Words::new(first.shape()).cells(cells.clone(), "and")),
            _ => String::new(),
        };
        say(&format!(
            "It has more than one solution. These two differ in {}, in brackets{listed}.",
            count(cells.len(), "cell")
        ))?;
        show(&picture::grid(first, &cells))?;
        show(&picture::grid(second, &cells))
    }
}
