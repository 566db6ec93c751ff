//! First solutions for counts and measures. On a large board `auto` finds one far sooner than a
//! count would, and the others are usually near it.

use super::search::search;
use crate::solve::exact::{self, Tally};
use crate::solve::first_grid::no_grid;
use crate::solve::{Budget, Meter, Stop, Verdict};
use crate::{Grid, Rng, Shape};

/// Whether a count on this board should start from a [`first_solution`].
pub(crate) fn guides_counts(shape: Shape) -> bool {
    shape.side() > 16
}

/// A solution or the lack of one; `None` if the meter ends first.
pub(crate) fn first_solution(puzzle: &Grid, meter: &mut Meter<'_>) -> Option<Option<Grid>> {
    if !guides_counts(puzzle.shape()) || no_grid(puzzle.shape()).is_some() {
        return exact::solve_near(puzzle, None, meter);
    }
    any_solution(puzzle, meter, &mut Rng::new(0))
}

/// [`first_solution`] on a board that [`guides_counts`], where `rng` varies it. Since counts need
/// proofs too, clause learning gets half of the steps.
pub(crate) fn any_solution(
    puzzle: &Grid,
    meter: &mut Meter,
    rng: &mut Rng,
) -> Option<Option<Grid>> {
    match search(puzzle, 1, meter, rng) {
        Verdict::Solved(solution) => {
            assert!(solution.solves(puzzle), "`auto` claimed that {solution} solves {puzzle}");
            Some(Some(solution))
        }
        Verdict::Unsolvable => Some(None),
        _ => None,
    }
}

/// [`exact::count`] within a budget. The default budget starts afresh at each solution.
pub(crate) fn count_within(puzzle: &Grid, limit: u64, budget: Budget, stop: Stop<'_>) -> Tally {
    if no_grid(puzzle.shape()).is_some() {
        return Tally { found: 0, decided: true };
    }
    let default = (exact::PROFILE.max_steps)(puzzle.shape());
    let mut meter = budget.meter(default, stop);
    let renewal = if budget.max_steps.is_none() { default } else { 0 };
    if !guides_counts(puzzle.shape()) {
        return exact::tally_near(puzzle, None, limit, &mut meter, renewal);
    }
    match first_solution(puzzle, &mut meter) {
        Some(Some(guide)) => {
            meter.renew(renewal);
            let all = exact::tally_near(puzzle, Some(&guide), limit, &mut meter, renewal);
            Tally { found: all.found.max(limit.min(1)), decided: all.decided || limit == 1 }
        }
        none => Tally { found: 0, decided: none.is_some() },
    }
}
