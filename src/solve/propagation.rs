//! Sound eliminations on any board, before a stochastic search begins.

use crate::Grid;
use crate::board::{Candidate, Cover, PartialGrid};
use crate::setting::Parameter;

pub(crate) const NAME: &str = "propagate";
/// Its values, from the fewest deductions to the most.
pub(crate) const LEVELS: [&str; 3] = ["none", "singles", "locked"];

/// The parameter, with this default.
pub(super) const fn parameter(default: &'static str) -> Parameter {
    Parameter {
        name: NAME,
        default,
        about: "deductions made first, at no step: none, singles, or locked (candidates too)",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Propagation {
    None,
    Singles,
    Locked,
}

/// A puzzle with the same solutions as the one given.
pub(crate) struct Narrowed {
    pub(crate) puzzle: Grid,
    /// By cell: where it is blank, no solution has a digit outside this set.
    pub(crate) allowed: Vec<u128>,
}

impl Propagation {
    pub(super) const NAMES: [(&str, Self); 3] =
        [(LEVELS[0], Self::None), (LEVELS[1], Self::Singles), (LEVELS[2], Self::Locked)];

    /// `None` at a contradiction. Clues that clash are one, unless nothing is to be deduced.
    pub(crate) fn narrow(self, puzzle: &Grid) -> Option<Narrowed> {
        let mut filled = puzzle.clone();
        let mut allowed = vec![if self == Self::None { !0 } else { 0 }; filled.cells().len()];
        if self != Self::None {
            let cover = Cover::new(puzzle)?;
            let mut grid = PartialGrid::new(&cover);
            grid.fill_singles(&mut filled);
            while self == Self::Locked && !grid.is_broken && grid.remove_locked() {
                grid.fill_singles(&mut filled);
            }
            if grid.is_broken {
                return None;
            }
            for Candidate { cell, digit, .. } in grid.open_candidates() {
                allowed[usize::from(*cell)] |= 1 << (digit - 1);
            }
        }
        Some(Narrowed { puzzle: filled, allowed })
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::*;

    use super::*;
    use crate::Shape;
    use crate::solve::exact;
    use crate::testing::{any_planted, damaged_puzzle, seeded};

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn no_digit_of_a_solution_is_removed(
            puzzle in prop_oneof![any_planted(12, 0.45..0.7), damaged_puzzle(Shape::NINE, 27..=40)],
        ) {
            prop_assume!(puzzle.clash().is_none());
            let mut used = vec![0u128; puzzle.cells().len()];
            exact::enumerate(&puzzle, |solution| {
                used.iter_mut().zip(solution.cells()).for_each(|(set, digit)| *set |= 1 << (digit - 1));
                ControlFlow::Continue(())
            });
            for propagation in [Propagation::Singles, Propagation::Locked] {
                let Some(narrowed) = propagation.narrow(&puzzle) else {
                    prop_assert_eq!(used[0], 0);
                    continue;
                };
                prop_assert!(narrowed.puzzle.clash().is_none());
                prop_assert!(narrowed.puzzle.blanks().all(|cell| used[cell] & !narrowed.allowed[cell] == 0));
                prop_assert!(narrowed.puzzle.filled().all(|(cell, digit)| used[cell] & !(1 << (digit - 1)) == 0));
            }
        }
    }

    #[test]
    fn only_locking_sees_that_a_box_points_along_its_row() {
        // Rows 2 and 3 of the first box are full, so its 1 is in row 1.
        let puzzle = format!("{:.<81}", ".........456......789").parse().unwrap();
        let has_one =
            |propagation: Propagation| propagation.narrow(&puzzle).unwrap().allowed[8] & 1;
        assert_eq!([Propagation::Singles, Propagation::Locked].map(has_one), [1, 0]);
    }
}
