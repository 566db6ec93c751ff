//! The 9×9 kernel: depth-first search over bit-parallel inference.
//!
//! It is written once, over [`Lanes`], so the vector and plain paths visit the same nodes.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;
mod rules;
mod snapshot;

use arrayvec::ArrayVec;

use self::lanes::{Lanes, Plain};
use self::rules::{Candidates, Status};
use self::snapshot::Snapshot;
pub(super) use self::snapshot::clue_at;
use super::{Clue, End, Visit};
use crate::solve::Meter;

/// The nodes without a solution, about a millisecond, after which clause learning is consulted.
/// Branching on cells alone can otherwise spend seconds on a sparse board's hidden contradiction.
const STALL: u32 = 5000;

pub(super) fn search(
    cells: &[u8; 81],
    ban: Option<Clue>,
    meter: &mut Meter<'_>,
    visit: Visit<'_>,
) -> End {
    #[cfg(target_arch = "x86_64")]
    if let Some(end) = avx2::search(cells, ban, meter, visit) {
        return end;
    }
    search_with::<Plain>(cells, ban, meter, visit)
}

#[inline(always)]
fn search_with<L: Lanes>(
    cells: &[u8; 81],
    ban: Option<Clue>,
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
    let mut idle = 0;
    loop {
        if !meter.step() {
            return End::Exhausted;
        }
        idle += 1;
        let mut status = rules::propagate(&mut candidates);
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
                waiting.push(guess(&mut candidates));
                continue;
            }
            Status::Solved => {
                idle = 0;
                if visit(&Snapshot::of(&candidates), meter).is_break() {
                    return End::Finished;
                }
            }
            Status::Contradiction => {}
        }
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

/// Each band's words, in both halves.
const BAND_WORDS: [[u32; 8]; 3] =
    [[!0, 0, 0, !0, !0, 0, 0, !0], [0, !0, 0, 0, 0, !0, 0, 0], [0, 0, !0, 0, 0, 0, !0, 0]];

const HALVES: [[u32; 8]; 2] = [[!0, !0, !0, !0, 0, 0, 0, 0], [0, 0, 0, 0, !0, !0, !0, !0]];

/// One cell, in both halves.
#[inline(always)]
fn one_cell<L: Lanes>(band: usize, bit: usize) -> L {
    L::splat(1 << bit) & L::from_words(BAND_WORDS[band])
}

/// Gives a most constrained cell its lowest candidate, and returns the state with its others.
#[inline(always)]
fn guess<L: Lanes>(candidates: &mut Candidates<L>) -> Candidates<L> {
    let [two, three, more] = rules::fewest_candidates(candidates);
    let best = match () {
        () if !two.is_zero() => two,
        () if !three.is_zero() => three,
        () => more,
    };
    let [a, b, c, ..] = best.to_words();
    let first = (u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64).trailing_zeros();
    let cell: L = one_cell(first as usize / 32, first as usize % 32);

    let lower_half = L::from_words(HALVES[0]);
    let mut others = *candidates;
    let mut unclaimed = cell;
    for (index, (pair, other)) in candidates.iter_mut().zip(&mut others).enumerate() {
        let held = *pair & unclaimed;
        // Within a pair the lower digit goes first; the last pair is one digit twice.
        let lowest =
            if index == 4 { held } else { held.without((held & lower_half).swap_halves()) };
        unclaimed = unclaimed.without(held | held.swap_halves());
        *other = other.without(lowest);
        *pair = pair.without(cell) | lowest;
    }
    others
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
        fn the_dispatched_and_plain_paths_visit_the_same_nodes(
            puzzle in damaged_puzzle(Shape::NINE, 0..=81),
        ) {
            let cells = puzzle.cells().try_into().unwrap();
            prop_assert_eq!(
                trace(|meter, visit| search(cells, None, meter, visit)),
                trace(|meter, visit| search_with::<Plain>(cells, None, meter, visit))
            );
        }

        #[test]
        fn the_kernel_and_clause_learning_find_the_same_solutions(
            puzzle in damaged_puzzle(Shape::NINE, 24..=45),
        ) {
            let cells = puzzle.cells().try_into().unwrap();
            let (ours, _) = trace(|meter, visit| search(cells, None, meter, visit));
            let (theirs, _) = trace(|meter, visit| general::search(&puzzle, None, &|_| !0, meter, visit));
            prop_assert_eq!(ours.len(), theirs.len());
            prop_assert!(ours.iter().all(|solution| solution.solves(&puzzle)));
            prop_assert!(ours.len() == 200 || theirs.iter().all(|other| ours.contains(other)));
        }
    }
}
