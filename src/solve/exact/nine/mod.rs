//! The 9×9 kernel: depth-first search over bit-parallel inference.
//!
//! It is written once, over [`Lanes`], so the vector and plain paths visit the same nodes.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(super) mod bulk;
mod guess;
mod lanes;
mod rules;
mod snapshot;
mod templates;

use arrayvec::ArrayVec;

use self::guess::{HALVES, guess, one_cell};
use self::lanes::{Lanes, Plain};
use self::rules::{Candidates, Status};
use self::snapshot::Snapshot;
pub(super) use self::snapshot::{bit_of, clue_at};
use super::{Clue, End, Visit};
#[cfg(target_arch = "x86_64")]
use crate::cpu::Level;
use crate::cpu::Vectors;
use crate::solve::Meter;

/// The nodes without a solution, about a millisecond, after which clause learning is consulted.
/// Branching on cells alone can otherwise spend seconds on a sparse board's hidden contradiction.
const STALL: u32 = 5000;

/// What a search leaves out.
#[derive(Clone, Copy)]
pub(super) struct Options {
    /// A digit that a blank may not take.
    pub(super) ban: Option<Clue>,
    /// Once more alternatives than this have been waiting, it gives up at the second solution.
    pub(super) max_depth: usize,
}

impl Options {
    pub(super) const NONE: Self = Self { ban: None, max_depth: usize::MAX };
}

pub(super) fn search(
    cells: &[u8; 81],
    options: Options,
    meter: &mut Meter<'_>,
    visit: Visit<'_>,
) -> End {
    search_at(Vectors::best(), cells, options, meter, visit)
}

#[allow(unsafe_code)]
#[inline]
fn search_at(
    vectors: Vectors,
    cells: &[u8; 81],
    options: Options,
    meter: &mut Meter<'_>,
    visit: Visit<'_>,
) -> End {
    match vectors.level() {
        // SAFETY: a `Vectors` is never above what the processor has.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { avx2::search_wide(cells, options, meter, visit) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { avx2::search(cells, options, meter, visit) },
        _ => search_plainly(cells, options, meter, visit),
    }
}

/// Apart, so that the callers of the vector paths do not pay for its stack.
#[inline(never)]
fn search_plainly(
    cells: &[u8; 81],
    options: Options,
    meter: &mut Meter<'_>,
    visit: Visit<'_>,
) -> End {
    search_with::<Plain>(cells, options, meter, visit)
}

#[inline(always)]
fn search_with<L: Lanes>(
    cells: &[u8; 81],
    Options { ban, max_depth }: Options,
    meter: &mut Meter<'_>,
    visit: Visit<'_>,
) -> End {
    // Each waiting alternative stands for a solved cell of the current state.
    let mut waiting: ArrayVec<Candidates<L>, 81> = ArrayVec::new();
    let mut candidates = load::<L>(cells);
    if let Some(Clue { cell, digit }) = ban {
        let pair = &mut candidates[usize::from(digit - 1) / 2];
        let half =
            L::from_words(if digit == 9 { [!0; 8] } else { HALVES[usize::from(digit - 1) % 2] });
        *pair = pair.without(half & one_cell(cell / 27, cell % 27));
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
fn load<L: Lanes>(cells: &[u8; 81]) -> Candidates<L> {
    let (a, b, c) =
        (L::cells_by_value(cells, 0), L::cells_by_value(cells, 1), L::cells_by_value(cells, 2));
    let mut candidates = [L::from_words([a[0], b[0], c[0], a[0], a[0], b[0], c[0], a[0]]); 5];
    for (pair, (x, y)) in candidates.iter_mut().zip([(1, 2), (3, 4), (5, 6), (7, 8), (9, 9)]) {
        *pair = *pair | L::from_words([a[x], b[x], c[x], a[x], a[y], b[y], c[y], a[y]]);
    }
    candidates
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::*;

    use super::super::general;
    use super::*;
    use crate::solve::NEVER;
    use crate::testing::{damaged_puzzle, seeded};
    use crate::{Grid, Shape};

    /// The first 200 solutions in the order found, and the nodes visited.
    fn trace(search: impl Fn(&mut Meter<'_>, Visit<'_>) -> End) -> (Vec<Grid>, u64) {
        let (mut meter, mut solutions) = (Meter::unlimited(NEVER), Vec::new());
        search(&mut meter, &mut |found, _| {
            solutions.push(found.to_grid());
            if solutions.len() < 200 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        (solutions, meter.steps())
    }

    proptest! {
        #![proptest_config(seeded(1500))]

        #[test]
        fn the_vector_and_plain_paths_visit_the_same_nodes(
            puzzle in damaged_puzzle(Shape::NINE, 0..=81),
        ) {
            let cells = puzzle.cells().try_into().unwrap();
            let at = |vectors| trace(|meter, visit| search_at(vectors, cells, Options::NONE, meter, visit));
            let traces = Vec::from_iter(Vectors::all().map(at));
            prop_assert!(traces.iter().all(|trace| *trace == traces[0]));
        }

        #[test]
        fn the_kernel_and_clause_learning_find_the_same_solutions(
            puzzle in damaged_puzzle(Shape::NINE, 24..=45),
        ) {
            let cells = puzzle.cells().try_into().unwrap();
            let (ours, _) = trace(|meter, visit| search(cells, Options::NONE, meter, visit));
            let (theirs, _) = trace(|meter, visit| general::search(&puzzle, None, &|_| !0, meter, visit));
            prop_assert_eq!(ours.len(), theirs.len());
            prop_assert!(ours.iter().all(|solution| solution.solves(&puzzle)));
            prop_assert!(ours.len() == 200 || theirs.iter().all(|other| ours.contains(other)));
        }
    }
}
