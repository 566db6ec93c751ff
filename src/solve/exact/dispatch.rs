//! Choosing the kernel for a board.

use std::ops::ControlFlow;

use super::general::Goal;
use super::kernel::{Clue, End, Found, Query, Visit};
use super::small::SmallBoard;
use super::{general, nine};
use crate::solve::first_grid::{known_grid, no_grid};
use crate::solve::{Meter, Stop};
use crate::{Error, Grid, Result, Shape};

#[derive(Clone, Copy)]
pub(super) enum Kernel {
    Nine,
    Small(&'static SmallBoard),
    General,
}

impl Kernel {
    /// The kernel whose steps are nodes, and whose order of solutions is part of the seeded output.
    pub(super) fn of(shape: Shape) -> Self {
        if shape == Shape::NINE { Self::Nine } else { Self::General }
    }

    /// The quickest for counting the few solutions of a solvable puzzle, with no budget.
    pub(super) fn quickest(shape: Shape) -> Self {
        SmallBoard::of(shape).map_or(Self::of(shape), Self::Small)
    }

    #[inline]
    pub(super) fn search(self, query: Query<'_>, meter: &mut Meter<'_>, visit: Visit<'_>) -> End {
        match self {
            Self::Nine => nine::search(query, meter, visit),
            Self::Small(board) => board.search(query, meter, visit),
            Self::General => by_learning(query, meter, Goal::Visit(visit)),
        }
    }

    /// [`Self::search`], which only tells `add` the number of the solutions, some at a time.
    #[inline]
    pub(super) fn count(
        self,
        query: Query<'_>,
        meter: &mut Meter<'_>,
        mut add: impl FnMut(u64, &mut Meter<'_>) -> ControlFlow<()>,
    ) -> End {
        match self {
            Self::General => by_learning(query, meter, Goal::Count(&mut add)),
            _ => self.search(query, meter, &mut |_, meter| add(1, meter)),
        }
    }

    /// Visits every solution of `puzzle`, and counts them. It gives `None` if there are more than
    /// `cap`, or on 9×9 if there are several and the search goes so deep that there probably are.
    /// Either depends on `puzzle` alone: `guide` only speeds the search.
    #[inline]
    pub(super) fn visit_few(
        self,
        (puzzle, guide): (&Grid, &Grid),
        cap: u64,
        stop: Stop<'_>,
        mut visit: impl FnMut(&dyn Found),
    ) -> Result<Option<u64>> {
        let max_depth = cap.max(4).ilog2() as usize - 1;
        let (query, mut found) = (Query { max_depth, ..Query::new(puzzle, Some(guide)) }, 0);
        let end = self.search(query, &mut Meter::unlimited(stop), &mut |solution, _| {
            visit(solution);
            found += 1;
            if found > cap { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if end == End::Exhausted {
            return Err(Error::interrupted());
        }
        Ok((found <= cap && end == End::Finished).then_some(found))
    }

    /// Where it keeps a candidate, in bits from the start of its 64-bit words.
    pub(super) fn bit_of(self, shape: Shape, Clue { cell, digit }: Clue) -> usize {
        let digit = usize::from(digit - 1);
        match self {
            Self::Nine => 128 * digit + 32 * (cell / 27) + cell % 27,
            Self::Small(_) => 64 * digit + cell,
            Self::General => general::bit_of(shape, cell, digit),
        }
    }
}

fn by_learning(query: Query<'_>, meter: &mut Meter<'_>, goal: Goal<'_>) -> End {
    let Query { puzzle, guide, ban, .. } = query;
    if no_grid(puzzle.shape()).is_some() {
        return End::Finished;
    }
    let ban = |cell| ban.filter(|ban| ban.cell == cell);
    let allowed = |cell| ban(cell).map_or(!0, |ban| !(1 << (ban.digit - 1)));
    general::search(puzzle, guide.or_else(|| known_grid(puzzle.shape())), &allowed, meter, goal)
}
