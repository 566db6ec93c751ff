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

mod candidate_counts;
mod counting;
mod dispatch;
mod general;
mod kernel;
mod nine;
mod plain_tree;
mod small;

use std::ops::ControlFlow;

pub(crate) use self::candidate_counts::CandidateCounts;
pub(crate) use self::counting::Tally;
use self::counting::tally;
use self::dispatch::Kernel;
pub(super) use self::general::{Learning, learn_first};
pub(crate) use self::kernel::Clue;
use self::kernel::{End, Query};
pub(crate) use self::nine::survival;
pub(crate) use self::plain_tree::branchings;
use super::builtin::Profile;
use super::{Meter, NEVER, Solver, Stop, Verdict};
use crate::setting::Entry;
use crate::{Grid, Result, Shape};

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "exact",
    about: "Complete search: bit-parallel on 9×9, clause learning on other shapes. \
            One step is one node: the start, or a guess.",
    parameters: &[],
    build: |setting| Ok(PROFILE.solver(setting, |puzzle, meter, _| verdict(puzzle, meter))),
};

// A node's cost grows with the board, so this is a minute or two on each.
pub(super) const PROFILE: Profile = Profile::deterministic("nodes", |shape| {
    if shape == Shape::NINE { 500_000_000 } else { 1_000_000_000 / shape.cells() as u64 }
});

pub(super) fn verdict(puzzle: &Grid, meter: &mut Meter<'_>) -> Verdict {
    let decided = |found: Option<Grid>| found.map_or(Verdict::Unsolvable, Verdict::Solved);
    solve_near(puzzle, None, meter).map_or(Verdict::Exhausted, decided)
}

/// A solution, or `None` if there is none.
pub fn solve(puzzle: &Grid) -> Option<Grid> {
    solve_near(puzzle, None, &mut Meter::unlimited(NEVER)).flatten()
}

/// The number of solutions, or `limit` if there are more.
pub fn count(puzzle: &Grid, limit: u64) -> u64 {
    tally_near(puzzle, None, limit, &mut Meter::unlimited(NEVER), 0).found
}

/// Shows `visit` every solution once, in no set order, until it breaks.
pub fn enumerate(puzzle: &Grid, visit: impl FnMut(Grid) -> ControlFlow<()>) {
    each_solution(Query::new(puzzle, None), &mut Meter::unlimited(NEVER), visit);
}

/// False if the meter ends before both the search and `visit` do.
fn each_solution(
    query: Query<'_>,
    meter: &mut Meter<'_>,
    mut visit: impl FnMut(Grid) -> ControlFlow<()>,
) -> bool {
    let kernel = Kernel::of(query.puzzle.shape());
    kernel.search(query, meter, &mut |found, _| visit(found.to_grid())) == End::Finished
}

/// Up to `limit` solutions, in no set order. The flag is false if the meter ended the search first.
pub(crate) fn first_solutions(
    puzzle: &Grid,
    limit: usize,
    meter: &mut Meter<'_>,
) -> (Vec<Grid>, bool) {
    let mut solutions = Vec::new();
    let is_decided = each_solution(Query::new(puzzle, None), meter, |found| {
        solutions.push(found);
        if solutions.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (solutions, is_decided)
}

/// Every solution, unless there are more than `cap`, or on 9×9 probably are. Whether it gives up
/// depends on `puzzle` alone: `guide` only speeds the search.
pub(crate) fn few_solutions(
    puzzle: &Grid,
    guide: &Grid,
    cap: u64,
    stop: Stop<'_>,
) -> Result<Option<Vec<Grid>>> {
    let (kernel, mut all) = (Kernel::quickest(puzzle.shape()), Vec::new());
    let found = kernel.visit_few((puzzle, guide), cap, stop, |it| all.push(it.to_grid()))?;
    Ok(found.map(|_| all))
}

/// [`count_near`], with what it found in any case. Each find renews the meter for `renewal` steps.
#[inline]
pub(super) fn tally_near(
    puzzle: &Grid,
    solution: Option<&Grid>,
    limit: u64,
    meter: &mut Meter<'_>,
    renewal: u64,
) -> Tally {
    tally(Query::new(puzzle, solution), limit, meter, renewal)
}

/// [`count`] on a meter, or `None` if that ends first.
/// A known `solution` only speeds the search: other solutions are usually close to it.
pub(crate) fn count_near(
    puzzle: &Grid,
    solution: Option<&Grid>,
    limit: u64,
    meter: &mut Meter<'_>,
) -> Option<u64> {
    let Tally { found, decided } = tally_near(puzzle, solution, limit, meter, 0);
    decided.then_some(found)
}

/// The solutions that have only `allowed` digits in the blanks, by cell; `None` if the meter ends
/// first.
pub(crate) fn count_allowed(puzzle: &Grid, allowed: &[u128], meter: &mut Meter<'_>) -> Option<u64> {
    let mut found = 0;
    let add = general::Goal::Count(&mut |more, _| {
        found += more;
        ControlFlow::Continue(())
    });
    let end = general::search(puzzle, Some(puzzle), &|cell| allowed[cell], meter, add);
    (end == End::Finished).then_some(found)
}

/// Searches the whole tree by clause learning, which 9×9 otherwise does without. False if the meter
/// ends first.
pub(crate) fn exhaust_by_learning(puzzle: &Grid, meter: &mut Meter<'_>) -> bool {
    let go_on = &mut |_: &dyn kernel::Found, _: &mut Meter<'_>| ControlFlow::Continue(());
    Kernel::General.search(Query::new(puzzle, None), meter, go_on) == End::Finished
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
    let query = Query { ban: Some(clue), ..Query::new(puzzle, Some(guide)) };
    let Tally { found, decided } = tally(query, 1, meter, 0);
    decided.then_some(found == 0)
}

/// A solution that lacks `clue`, which is in a blank, or the lack of one; `None` if the meter ends
/// first. The digits of `guide` are tried first.
pub(crate) fn solve_without(
    puzzle: &Grid,
    clue: Clue,
    guide: &Grid,
    meter: &mut Meter<'_>,
) -> Option<Option<Grid>> {
    first(Query { ban: Some(clue), ..Query::new(puzzle, Some(guide)) }, meter)
}

/// [`solve`] on a meter, or `None` if that ends first. The digits of `guide` are tried first.
pub(crate) fn solve_near(
    puzzle: &Grid,
    guide: Option<&Grid>,
    meter: &mut Meter<'_>,
) -> Option<Option<Grid>> {
    first(Query::new(puzzle, guide), meter)
}

fn first(query: Query<'_>, meter: &mut Meter<'_>) -> Option<Option<Grid>> {
    let mut solution = None;
    let is_decided = each_solution(query, meter, |found| {
        solution = Some(found);
        ControlFlow::Break(())
    });
    is_decided.then_some(solution)
}
