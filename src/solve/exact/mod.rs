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

mod counting;
mod general;
mod nine;
mod sightings;

use std::ops::ControlFlow;

pub(crate) use self::counting::Tally;
use self::counting::tally;
use self::nine::Options;
pub(crate) use self::sightings::Sightings;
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
    solve_near(puzzle, None, &mut Meter::unlimited(NEVER)).flatten()
}

/// The number of solutions, or `limit` if there are more.
pub fn count(puzzle: &Grid, limit: u64) -> u64 {
    tally(Query::new(puzzle), limit, &mut Meter::unlimited(NEVER), 0).found
}

/// Shows `visit` every solution once, in no set order, until it breaks.
pub fn enumerate(puzzle: &Grid, mut visit: impl FnMut(Grid) -> ControlFlow<()>) {
    search(Query::new(puzzle), &mut Meter::unlimited(NEVER), &mut |found, _| {
        visit(found.to_grid())
    });
}

/// Up to `limit` solutions, in no set order. The flag is false if the meter ended the search first.
pub(crate) fn first_solutions(
    puzzle: &Grid,
    limit: usize,
    meter: &mut Meter<'_>,
) -> (Vec<Grid>, bool) {
    let mut solutions = Vec::new();
    let end = search(Query::new(puzzle), meter, &mut |found, _| {
        solutions.push(found.to_grid());
        if solutions.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (solutions, end == End::Finished)
}

/// [`count`] within a budget. The default budget starts afresh at each solution.
pub(crate) fn count_within(puzzle: &Grid, limit: u64, budget: Budget, stop: Stop<'_>) -> Tally {
    let default = Exact.default_max_steps(puzzle.shape());
    let mut meter = Meter::new(budget.steps_or(default), budget.timeout, stop);
    tally(
        Query::new(puzzle),
        limit,
        &mut meter,
        if budget.max_steps.is_none() { default } else { 0 },
    )
}

/// [`count`] on a meter, or `None` if that ends first.
/// A known `solution` only speeds the search: other solutions are usually close to it.
pub(crate) fn count_near(
    puzzle: &Grid,
    solution: Option<&Grid>,
    limit: u64,
    meter: &mut Meter<'_>,
) -> Option<u64> {
    let Tally { found, decided } =
        tally(Query { guide: solution, ..Query::new(puzzle) }, limit, meter, 0);
    decided.then_some(found)
}

/// Whether `puzzle` has exactly one solution; `None` if the meter ends first.
pub(crate) fn is_unique(
    puzzle: &Grid,
    solution: Option<&Grid>,
    meter: &mut Meter<'_>,
) -> Option<bool> {
    count_near(puzzle, solution, 2, meter).map(|count| count == 1)
}

/// Whether every solution of `puzzle` has `clue`, which is in a blank; `None` if the meter ends
/// first. It forbids the digit and seeks one solution, which is cheaper than two. The digits of
/// `guide` are tried first.
pub(crate) fn is_forced(
    puzzle: &Grid,
    clue: Clue,
    guide: &Grid,
    meter: &mut Meter<'_>,
) -> Option<bool> {
    let options = Options { ban: Some(clue), ..Options::NONE };
    let query = Query { puzzle, guide: Some(guide), options };
    let Tally { found, decided } = tally(query, 1, meter, 0);
    decided.then_some(found == 0)
}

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

#[derive(Clone, Copy)]
struct Query<'a> {
    puzzle: &'a Grid,
    /// A full grid whose digits are worth trying first.
    guide: Option<&'a Grid>,
    /// Only the 9×9 kernel heeds the depth.
    options: Options,
}

impl<'a> Query<'a> {
    fn new(puzzle: &'a Grid) -> Self {
        Self { puzzle, guide: None, options: Options::NONE }
    }
}

/// [`solve`] on a meter, or `None` if that ends first. The digits of `guide` are tried first.
pub(crate) fn solve_near(
    puzzle: &Grid,
    guide: Option<&Grid>,
    meter: &mut Meter<'_>,
) -> Option<Option<Grid>> {
    let mut solution = None;
    let end = search(Query { guide, ..Query::new(puzzle) }, meter, &mut |found, _| {
        solution = Some(found.to_grid());
        ControlFlow::Break(())
    });
    (end == End::Finished).then_some(solution)
}

/// A solution in a kernel's own form, so that counting never pays to write it out.
trait Found {
    fn to_grid(&self) -> Grid;
    fn add_to(&self, sightings: &mut Sightings);
}

type Visit<'a> = &'a mut dyn FnMut(&dyn Found, &mut Meter<'_>) -> ControlFlow<()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    /// Every solution was visited, or the visitor had enough.
    Finished,
    Exhausted,
    /// It met [`Options::max_depth`], and there are several solutions.
    TooDeep,
}

fn search(query: Query<'_>, meter: &mut Meter<'_>, visit: Visit<'_>) -> End {
    let Query { puzzle, guide, options } = query;
    if let Ok(cells) = puzzle.cells().try_into() {
        return nine::search(cells, options, meter, visit);
    }
    let allowed =
        |cell| options.ban.filter(|ban| ban.cell == cell).map_or(!0, |ban| !(1 << (ban.digit - 1)));
    general::search(puzzle, guide, &allowed, meter, visit)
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
        let verdict = |found: Option<Grid>| found.map_or(Verdict::Unsolvable, Verdict::Solved);
        solve_near(puzzle, None, meter).map_or(Verdict::Exhausted, verdict)
    }
}
