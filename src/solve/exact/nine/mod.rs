//! The 9×9 kernel: depth-first search over bit-parallel inference.
//!
//! It is written once, over [`lanes::Lanes`], so the vector and plain paths visit the same nodes.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(super) mod bulk;
mod combinations;
mod fits;
mod guess;
mod lanes;
mod layouts;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain_tree;
mod probing;
mod rules;
mod search;
mod snapshot;

use self::lanes::Plain;
use self::search::search_with;
use super::kernel::{Clue, End, Query, Visit};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use crate::cpu::Level;
use crate::cpu::Vectors;
use crate::solve::Meter;

pub(super) fn search(query: Query<'_>, meter: &mut Meter<'_>, visit: Visit<'_>) -> End {
    search_at(Vectors::best(), query, meter, visit)
}

#[allow(unsafe_code)]
#[inline]
fn search_at(vectors: Vectors, query: Query<'_>, meter: &mut Meter<'_>, visit: Visit<'_>) -> End {
    match vectors.level() {
        // SAFETY: a `Vectors` is never above what the processor has.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { avx2::search_wide(query, meter, visit) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { avx2::search(query, meter, visit) },
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        Level::Neon => unsafe { neon::search(query, meter, visit) },
        _ => search_plainly(query, meter, visit),
    }
}

/// Apart, so that the callers of the vector paths do not pay for its stack.
#[inline(never)]
fn search_plainly(query: Query<'_>, meter: &mut Meter<'_>, visit: Visit<'_>) -> End {
    search_with::<Plain>(query, meter, visit)
}

/// Adds the branchings of the plain search to `count`. False if the meter ends first.
#[allow(unsafe_code)]
pub(super) fn branchings(
    vectors: Vectors,
    puzzle: &[u8; 81],
    count: &mut u64,
    meter: &mut Meter<'_>,
) -> bool {
    match vectors.level() {
        // SAFETY: a `Vectors` is never above what the processor has.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 | Level::Avx512 => unsafe { avx2::branchings(puzzle, count, meter) },
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        Level::Neon => unsafe { neon::branchings(puzzle, count, meter) },
        _ => plain_tree::branchings_with::<Plain>(puzzle, count, meter),
    }
}

/// How well a puzzle withstands trial and error, from 0 to 1, unless that is below `least`. It is
/// the mean share of its candidates that the first passes of [`probing`] leave, once other
/// means have shown some to be `gone`.
pub(crate) fn survival(puzzle: &[u8; 81], gone: &[Clue], least: f64) -> Option<f64> {
    survival_at(Vectors::best(), puzzle, gone, least)
}

#[allow(unsafe_code)]
fn survival_at(vectors: Vectors, puzzle: &[u8; 81], gone: &[Clue], least: f64) -> Option<f64> {
    match vectors.level() {
        // SAFETY: a `Vectors` is never above what the processor has.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 | Level::Avx512 => unsafe { avx2::survival(puzzle, gone, least) },
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        Level::Neon => unsafe { neon::survival(puzzle, gone, least) },
        _ => probing::survival_with::<Plain>(puzzle, gone, least),
    }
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
            let query = Query::new(&puzzle, None);
            let at = |vectors| trace(|meter, visit| search_at(vectors, query, meter, visit));
            let traces = Vec::from_iter(Vectors::all().map(at));
            prop_assert!(traces.iter().all(|trace| *trace == traces[0]));
        }

        #[test]
        fn the_kernel_and_clause_learning_find_the_same_solutions(
            puzzle in damaged_puzzle(Shape::NINE, 24..=45),
        ) {
            let query = Query::new(&puzzle, None);
            let (ours, _) = trace(|meter, visit| search(query, meter, visit));
            let (theirs, _) = trace(|meter, visit| general::search(&puzzle, None, &|_| !0, meter, general::Goal::Visit(visit)));
            prop_assert_eq!(ours.len(), theirs.len());
            prop_assert!(ours.iter().all(|solution| solution.solves(&puzzle)));
            prop_assert!(ours.len() == 200 || theirs.iter().all(|other| ours.contains(other)));
        }
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn survival_is_the_same_on_every_path_and_gives_up_only_below_its_floor(
            puzzle in damaged_puzzle(Shape::NINE, 20..=34),
            least in 0.0..1.0,
        ) {
            let cells = puzzle.as_nine().unwrap();
            let whole = survival(cells, &[], 0.0).unwrap();
            for vectors in Vectors::all() {
                prop_assert_eq!(survival_at(vectors, cells, &[], least), (whole >= least).then_some(whole));
            }
        }
    }
}
