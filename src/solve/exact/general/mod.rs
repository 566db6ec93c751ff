//! The kernel for any shape: conflict-driven clause learning over exact cover.
//!
//! It enumerates without blocking clauses. After a solution it reverses its last guess and raises
//! a *floor* that backjumps and restarts do not pass, so no solution is seen twice or missed.

mod activity;
mod clauses;
mod latin_guide;
mod learn;
mod remainder;
mod search;
mod trail;

use std::ops::ControlFlow;

use self::learn::Learner;
use self::remainder::{MAX_CANDIDATES, Remainder};
use self::search::Search;
pub(super) use self::search::bit_of;
use self::trail::Reason;
use super::kernel::{End, Visit};
use crate::Grid;
use crate::board::Cover;
use crate::solve::restarts::luby;
use crate::solve::{Meter, Verdict};

/// The unit of the Luby sequence of restarts, in conflicts.
const RESTART_CONFLICTS: u64 = 100;
/// The learnt clauses kept at first, and how many more after each reduction.
const CLAUSE_ROOM: (usize, usize) = (2000, 300);

/// After this many solutions, a count takes small remainders in bulk.
const FEW_SOLUTIONS: u64 = 4;

/// Whether a count follows its guide now. That leads to solutions, but guessing in the conflicts
/// ends a proof a third sooner, so the two take turns.
fn is_guided(restarts: u64, conflicts: u64) -> bool {
    restarts % 3 == 2 || restarts == 0 && conflicts < 16
}

/// A solution or the lack of one, by this kernel and with no other knowledge of the board; `None`
/// if the meter ends first.
pub(in crate::solve) fn learn_first(puzzle: &Grid, meter: &mut Meter<'_>) -> Option<Option<Grid>> {
    let mut solution = None;
    let keep: Visit<'_> = &mut |found, _| {
        solution = Some(found.to_grid());
        ControlFlow::Break(())
    };
    let end = search(puzzle, None, &|_| !0, meter, Goal::Visit(keep));
    (end == End::Finished).then_some(solution)
}

/// What a search does with its solutions.
pub(super) enum Goal<'a> {
    Visit(Visit<'a>),
    /// It only tells their number, some at a time.
    Count(&'a mut dyn FnMut(u64, &mut Meter<'_>) -> ControlFlow<()>),
}

/// `guide` is a full grid whose digits are tried first. `allowed` gives the digits open to a blank.
pub(super) fn search(
    puzzle: &Grid,
    guide: Option<&Grid>,
    allowed: &dyn Fn(usize) -> u128,
    meter: &mut Meter<'_>,
    goal: Goal<'_>,
) -> End {
    if !meter.step() {
        return End::Exhausted;
    }
    let Some(cover) = Cover::within(puzzle, allowed) else { return End::Finished };
    // Any lawful grid is a good guide for a nearly blank board, and no worse than none elsewhere.
    let guide = guide.cloned().unwrap_or_else(|| match latin_guide::suits(puzzle) {
        true => latin_guide::fit(puzzle, meter),
        false => Grid::shifted_rows(puzzle.shape()),
    });
    Learning::new(puzzle, &cover, guide).run(meter, goal)
}

/// A search that can go on after its meter has ended.
pub(in crate::solve) struct Learning<'a> {
    search: Search<'a>,
    learner: Learner,
    restarts: u64,
    /// Those since the last restart.
    conflicts: u64,
    /// The learnt clauses that may be kept.
    room: usize,
}

impl<'a> Learning<'a> {
    /// The digits of `guide` are tried first.
    pub(in crate::solve) fn new(puzzle: &'a Grid, cover: &'a Cover, guide: Grid) -> Self {
        let (search, learner) =
            (Search::new(puzzle, cover, guide), Learner::new(cover.candidates.len()));
        Self { search, learner, restarts: 0, conflicts: 0, room: CLAUSE_ROOM.0 }
    }

    /// Searches for a first solution. After [`Verdict::Exhausted`] it may be called again.
    pub(in crate::solve) fn go_on(&mut self, meter: &mut Meter<'_>) -> Verdict {
        let mut verdict = Verdict::Unsolvable;
        let end = self.run(
            meter,
            Goal::Visit(&mut |found, _| {
                verdict = Verdict::Solved(found.to_grid());
                ControlFlow::Break(())
            }),
        );
        if end == End::Finished { verdict } else { Verdict::Exhausted }
    }

    fn run(&mut self, meter: &mut Meter<'_>, mut goal: Goal<'_>) -> End {
        let (mut remainder, mut solutions) = (None, 0u64);
        let Self { search, learner, restarts, conflicts, room } = self;
        loop {
            let searched_out = if let Some(conflict) = search.propagate() {
                let at_floor = search.trail.level() == search.floor;
                if !at_floor {
                    learner.learn(search, conflict);
                    *conflicts += 1;
                }
                at_floor
            } else if search.open() == 0 {
                let flow = match &mut goal {
                    Goal::Visit(visit) => visit(search, meter),
                    Goal::Count(add) => add(1, meter),
                };
                if flow.is_break() {
                    return End::Finished;
                }
                solutions += 1;
                true
            } else if let Goal::Count(add) = &mut goal
                && solutions >= FEW_SOLUTIONS
                && search.open() <= MAX_CANDIDATES
            {
                if !meter.step() {
                    return End::Exhausted;
                }
                let open = (0..search.cover.candidates.len() as u32)
                    .filter(|&each| search.trail.is_open(each));
                let remainder = remainder.get_or_insert_with(|| Remainder::new(search.cover));
                let found = remainder.count(search.cover, &Vec::from_iter(open));
                if found > 0 && add(found, meter).is_break() {
                    return End::Finished;
                }
                true
            } else {
                if *conflicts >= RESTART_CONFLICTS * luby(*restarts) {
                    (*restarts, *conflicts) = (*restarts + 1, 0);
                    search.retreat(search.floor);
                }
                if search.clauses.len() >= *room {
                    search.clauses.reduce(&mut search.trail);
                    *room += CLAUSE_ROOM.1;
                }
                if !meter.step() {
                    return End::Exhausted;
                }
                let is_counting = matches!(goal, Goal::Count(_));
                search.guess(!is_counting || is_guided(*restarts, *conflicts));
                false
            };
            if searched_out {
                let Some(guess) = search.trail.last_guess() else { return End::Finished };
                search.floor = search.trail.level() - 1;
                search.retreat(search.floor);
                search.trail.assign(!guess, Reason::Given);
            }
        }
    }
}
