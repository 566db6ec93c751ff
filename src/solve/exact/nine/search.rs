//! The depth-first loop, for any [`Lanes`].

use arrayvec::ArrayVec;

use super::guess::{guess, remove};
use super::lanes::Lanes;
use super::rules::{self, Candidates, Status};
use super::snapshot::Snapshot;
use crate::solve::Meter;
use crate::solve::exact::kernel::{End, Query, Visit};

/// The nodes without a solution, about a millisecond, after which clause learning is consulted.
/// Branching on cells alone can otherwise spend seconds on a sparse board's hidden contradiction.
const STALL: u32 = 5000;

#[inline(always)]
pub(super) fn search_with<L: Lanes>(
    Query { puzzle, ban, max_depth, .. }: Query<'_>,
    meter: &mut Meter<'_>,
    visit: Visit<'_>,
) -> End {
    // Each waiting alternative stands for a solved cell of the current state.
    let mut waiting: ArrayVec<Candidates<L>, 81> = ArrayVec::new();
    let mut candidates = load::<L>(puzzle.as_nine().expect("only 9×9 puzzles are sent here"));
    if let Some(clue) = ban {
        remove(&mut candidates, clue);
    }
    // Until its first dead end or solution the search is diving: guesses are likely to be good, so
    // it neither chooses them with care nor draws all their consequences before the next.
    let (mut idle, mut is_diving) = (0, true);
    let (mut found, mut is_deep) = (0u64, false);
    loop {
        if !meter.step() {
            return End::Exhausted;
        }
        idle += 1;
        let is_hasty = is_diving && idle > 1 && (max_depth == usize::MAX || is_deep);
        let mut status = rules::propagate(&mut candidates, is_hasty);
        if idle > STALL && matches!(status, Status::Open) {
            // Every waiting state is asked in turn, until one has a solution.
            match Snapshot::of(&candidates).is_solvable(meter) {
                None => return End::Exhausted,
                Some(true) => idle = 0,
                Some(false) => status = Status::Contradiction,
            }
        }
        match status {
            Status::Open => {
                is_deep |= waiting.len() >= max_depth;
                if is_deep && found >= 2 {
                    return End::TooDeep;
                }
                waiting.push(guess(&mut candidates, !is_diving));
                continue;
            }
            Status::Solved => {
                (idle, found) = (0, found + 1);
                if is_deep && found >= 2 {
                    return End::TooDeep;
                }
                if visit(&Snapshot::of(&candidates), meter).is_break() {
                    return End::Finished;
                }
            }
            Status::Contradiction => {}
        }
        is_diving = false;
        match waiting.pop() {
            Some(next) => candidates = next,
            None => return End::Finished,
        }
    }
}

#[inline(always)]
pub(super) fn load<L: Lanes>(cells: &[u8; 81]) -> Candidates<L> {
    let (a, b, c) =
        (L::cells_by_value(cells, 0), L::cells_by_value(cells, 1), L::cells_by_value(cells, 2));
    let mut candidates = [L::from_words([a[0], b[0], c[0], a[0], a[0], b[0], c[0], a[0]]); 5];
    for (pair, (x, y)) in candidates.iter_mut().zip([(1, 2), (3, 4), (5, 6), (7, 8), (9, 9)]) {
        *pair = *pair | L::from_words([a[x], b[x], c[x], a[x], a[y], b[y], c[y], a[y]]);
    }
    candidates
}
