//! The size of a plain search's whole tree: a yardstick of hardness that any program can repeat.
//!
//! The search places naked and hidden singles. Where they run out, it *branches*: it tries each
//! candidate of the first cell that has the fewest. It goes on past any solution.

use super::nine;
use crate::Grid;
use crate::board::{Cover, PartialGrid};
use crate::cpu::Vectors;
use crate::solve::Meter;

/// The branchings in the tree, or as an error those met before the meter ended. A step is a node on
/// 9×9, and a digit placed on other boards.
pub(crate) fn branchings(puzzle: &Grid, meter: &mut Meter<'_>) -> Result<u64, u64> {
    let mut count = 0;
    let is_whole = match puzzle.as_nine() {
        Some(cells) => nine::branchings(Vectors::best(), cells, &mut count, meter),
        None => on_any_board(puzzle, &mut count, meter).is_some(),
    };
    if is_whole { Ok(count) } else { Err(count) }
}

fn on_any_board(puzzle: &Grid, count: &mut u64, meter: &mut Meter<'_>) -> Option<()> {
    let Some(cover) = Cover::new(puzzle) else { return Some(()) };
    let mut waiting = vec![PartialGrid::new(&cover)];
    while let Some(mut grid) = waiting.pop() {
        grid.place_singles(|_| meter.step())?;
        let Some(cell) = grid.tightest_cell().filter(|_| !grid.is_broken) else { continue };
        *count += 1;
        for candidate in grid.members(cell) {
            let mut child = grid.clone();
            meter.step().then(|| child.place(candidate))?;
            waiting.push(child);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Shape;
    use crate::solve::NEVER;
    use crate::testing::{damaged_puzzle, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_path_meets_the_same_branchings(puzzle in damaged_puzzle(Shape::NINE, 24..=36)) {
            let (mut expected, meter) = (0, &mut Meter::unlimited(NEVER));
            prop_assume!(super::super::count(&puzzle, 500) < 500);
            on_any_board(&puzzle, &mut expected, meter).unwrap();
            for vectors in Vectors::all() {
                let mut count = 0;
                prop_assert!(nine::branchings(vectors, puzzle.as_nine().unwrap(), &mut count, meter));
                prop_assert_eq!(count, expected);
            }
        }
    }
}
