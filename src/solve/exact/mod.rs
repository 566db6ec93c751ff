//! `exact`: complete search that solves, counts and enumerates.
//!
//! 9×9 has a bit-parallel kernel; every other shape goes to clause learning. The functions here
//! have no budget, and a large board near its hardness peak can keep them for hours: to set one,
//! [`run`](super::run) the solver named `exact`.
//!
//! ```
//! use montedoku::{Grid, Shape, solve::exact};
//!
//! assert_eq!(exact::count(&Grid::blank(Shape::from_side(4)?), 1000), 288);
//! # Ok::<(), montedoku::Error>(())
//! ```

mod general;
mod nine;

use std::ops::ControlFlow;

use super::{Budget, Meter, NEVER, Solver, Stop, Verdict};
use crate::setting::Entry;
use crate::{Grid, Rng, Shape};

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "exact",
    about: "Complete search: bit-parallel on 9×9, clause learning on other shapes. \
            One step is one node: the start, or a guess.",
    parameters: &[],
    build: |_| Ok(Box::new(Exact)),
};

/// A solution, or `None` if there is none.
pub fn solve(puzzle: &Grid) -> Option<Grid> {
    match first(puzzle, &mut Meter::unlimited(NEVER)) {
        Verdict::Solved(solution) => Some(solution),
        _ => None,
    }
}

/// The number of solutions, or `limit` if there are more.
pub fn count(puzzle: &Grid, limit: u64) -> u64 {
    tally(puzzle, None, limit, &mut Meter::unlimited(NEVER), 0).found
}

/// Shows `visit` every solution once, in no set order, until it breaks.
pub fn enumerate(puzzle: &Grid, mut visit: impl FnMut(Grid) -> ControlFlow<()>) {
    search(puzzle, None, &mut Meter::unlimited(NEVER), &mut |found, _| visit(found.to_grid()));
}

/// The solutions that a count found within its budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) found: u64,
    /// False if the budget ended before both the search and the limit did.
    pub(crate) decided: bool,
}

/// [`count`] within a budget. The default budget starts afresh at each solution.
pub(crate) fn count_within(puzzle: &Grid, limit: u64, budget: Budget, stop: Stop<'_>) -> Tally {
    let default = Exact.default_max_steps(puzzle.shape());
    let mut meter = Meter::new(budget.max_steps.unwrap_or(default), budget.timeout, stop);
    tally(puzzle, None, limit, &mut meter, if budget.max_steps.is_none() { default } else { 0 })
}

/// Whether `puzzle` has exactly one solution; `None` if the meter ends first.
/// A known `solution` only speeds the search: other solutions are usually close to it.
pub(crate) fn is_unique(
    puzzle: &Grid,
    solution: Option<&Grid>,
    meter: &mut Meter<'_>,
) -> Option<bool> {
    let Tally { found, decided } = tally(puzzle, solution, 2, meter, 0);
    decided.then_some(found == 1)
}

fn tally(
    puzzle: &Grid,
    guide: Option<&Grid>,
    limit: u64,
    meter: &mut Meter<'_>,
    renewal: u64,
) -> Tally {
    let mut found = 0;
    let mut visit = |_: &dyn Found, meter: &mut Meter<'_>| {
        found += 1;
        meter.renew(renewal);
        if found < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let decided = limit == 0 || search(puzzle, guide, meter, &mut visit) == End::Finished;
    Tally { found, decided }
}

fn first(puzzle: &Grid, meter: &mut Meter<'_>) -> Verdict {
    let mut solution = None;
    let end = search(puzzle, None, meter, &mut |found, _| {
        solution = Some(found.to_grid());
        ControlFlow::Break(())
    });
    match end {
        End::Finished => solution.map_or(Verdict::Unsolvable, Verdict::Solved),
        End::Exhausted => Verdict::Exhausted,
    }
}

/// A solution in a kernel's own form, so that counting never pays to write it out.
trait Found {
    fn to_grid(&self) -> Grid;
}

type Visit<'a> = &'a mut dyn FnMut(&dyn Found, &mut Meter<'_>) -> ControlFlow<()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    /// Every solution was visited, or the visitor had enough.
    Finished,
    Exhausted,
}

fn search(puzzle: &Grid, guide: Option<&Grid>, meter: &mut Meter<'_>, visit: Visit<'_>) -> End {
    match puzzle.cells().try_into() {
        Ok(cells) => nine::search(cells, meter, visit),
        Err(_) => general::search(puzzle, guide, meter, visit),
    }
}

struct Exact;

impl Solver for Exact {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn steps(&self) -> &str {
        "nodes"
    }

    fn uses_chance(&self) -> bool {
        false
    }

    // A node's cost grows with the board, so this is a minute or two on each.
    fn default_max_steps(&self, shape: Shape) -> u64 {
        if shape == Shape::NINE { 500_000_000 } else { 1_000_000_000 / shape.cells() as u64 }
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, _: &mut Rng) -> Verdict {
        first(puzzle, meter)
    }
}
