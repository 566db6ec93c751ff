//! Removing clues in a random order, while the solution stays unique.

use super::Pattern;
use super::method::{Request, Stream, check_patience, first_accepted};
use super::splitting::Walker;
use crate::board::{Bits, MissingDigits};
use crate::solve::Meter;
use crate::solve::exact::{self, Clue};
use crate::{Error, Grid, Result, Rng};

/// The digs that may miss a clue count, where it is not known that any can reach it.
const MOST_DIGS: usize = 100_000;

/// Whether the clues leave a blank no other digit, or its digit no other place in its last unit.
/// Then no search is needed to know that they force it.
fn is_single<B: Bits>(puzzle: &Grid, missing: &MissingDigits<B>, cell: usize, digit: B) -> bool {
    let geometry = puzzle.shape().geometry();
    let is_place = |at| puzzle.cells()[at] == 0 && missing.candidates(at) & digit != B::EMPTY;
    let is_alone = |&unit: &u8| geometry.cells(unit.into()).all(|at| at == cell || !is_place(at));
    missing.candidates(cell) == digit || geometry.units_of(cell).last().is_some_and(is_alone)
}

/// Digs until `clues` are left or none is spare. The flag is false if a meter ended it first.
pub(super) fn dig<'a>(
    grid: &Grid,
    clues: usize,
    rng: &mut Rng,
    meter: &dyn Fn() -> Meter<'a>,
) -> (Grid, bool) {
    let dig = if grid.shape().is_wide() { dig_with::<u128> } else { dig_with::<u64> };
    dig(grid, clues, rng, meter)
}

fn dig_with<'a, B: Bits>(
    grid: &Grid,
    clues: usize,
    rng: &mut Rng,
    meter: &dyn Fn() -> Meter<'a>,
) -> (Grid, bool) {
    let mut order: Vec<usize> = (0..grid.shape().cells()).collect();
    rng.shuffle(&mut order);
    let (mut puzzle, mut left) = (grid.clone(), order.len());
    let mut missing = MissingDigits::all(grid.shape());
    missing.reset(B::EMPTY);
    for cell in order {
        if left == clues {
            break;
        }
        let digit = std::mem::take(&mut puzzle.cells_mut()[cell]);
        let digit_set = B::single(usize::from(digit - 1));
        missing.toggle(cell, digit_set);
        let is_spare = if is_single(&puzzle, &missing, cell, digit_set) {
            Some(true)
        } else {
            exact::is_forced(&puzzle, Clue { cell, digit }, grid, &mut meter())
        };
        if is_spare == Some(true) {
            left -= 1;
            continue;
        }
        puzzle.cells_mut()[cell] = digit;
        missing.toggle(cell, digit_set);
        if is_spare.is_none() {
            return (puzzle, false);
        }
    }
    (puzzle, true)
}

/// Digs new grids until one gets down to `clues`. With 0 it takes the first, wherever it ends.
pub(super) fn dig_to(clues: usize, Stream { grids, rng, stop }: &mut Stream) -> Result<Walker> {
    let mut digs = 0;
    first_accepted(*stop, || {
        let grid = grids(rng, *stop)?;
        let missed =
            || format!("none of {MOST_DIGS} digs found a unique puzzle with {clues} clues");
        check_patience(grid.shape(), [digs, MOST_DIGS], missed)?;
        digs += 1;
        let (puzzle, is_done) = dig(&grid, clues, rng, &|| Meter::unlimited(*stop));
        Ok((is_done && (clues == 0 || puzzle.clues() == clues)).then(|| Walker::new(puzzle, grid)))
    })
}

/// One dig that removes whole orbits. It gives the puzzle if it gets down to `clues` in the pattern,
/// or with 0 wherever it ends, and no meter ends it first.
pub(super) fn dig_in_pattern<'a>(
    grid: &Grid,
    (pattern, mut orbits): (Pattern, Vec<&[usize]>),
    clues: usize,
    rng: &mut Rng,
    meter: &dyn Fn() -> Meter<'a>,
) -> Option<Grid> {
    rng.shuffle(&mut orbits);
    let (groups, mut groups_of) = (pattern.even_groups(grid), vec![vec![]; grid.cells().len()]);
    for (group, cells) in groups.iter().enumerate() {
        cells.iter().for_each(|&cell| groups_of[cell].push(group));
    }
    let mut counts = Vec::from_iter(groups.iter().map(Vec::len));
    let (mut puzzle, mut left) = (grid.clone(), grid.cells().len());
    while left > clues && !orbits.is_empty() {
        // Where the clues must end up evenly spread, it digs first where they are densest.
        let around = |orbit: &[usize]| groups_of[orbit[0]].iter().map(|&group| counts[group]);
        let density =
            |&at: &usize| around(orbits[at]).sum::<usize>() * 60 / around(orbits[at]).len();
        let densest = (!groups.is_empty()).then(|| (0..orbits.len()).max_by_key(density));
        let orbit = orbits.remove(densest.flatten().unwrap_or(orbits.len() - 1));
        if left < clues + orbit.len() || around(orbit).any(|n| n <= clues / grid.shape().side()) {
            continue;
        }
        orbit.iter().for_each(|&cell| puzzle.cells_mut()[cell] = 0);
        if exact::is_unique(&puzzle, Some(grid), &mut meter())? {
            left -= orbit.len();
            groups_of[orbit[0]].iter().for_each(|&group| counts[group] -= 1);
        } else {
            orbit.iter().for_each(|&cell| puzzle.cells_mut()[cell] = grid.cells()[cell]);
        }
    }
    let is_done = clues == 0 || left == clues;
    (is_done && pattern.is_even(grid, |cell| puzzle.cells()[cell] != 0)).then_some(puzzle)
}

/// [`dig_to`], with a pattern that has these `orbits`.
pub(super) fn dig_in_pattern_to(
    Request { shape, clues, pattern, .. }: Request,
    orbits: &[Vec<usize>],
    Stream { grids, rng, stop }: &mut Stream,
) -> Result<Walker> {
    // No theory says which counts a dig in a pattern can reach.
    let (most, mut digs) = (MOST_DIGS * if shape.cells() <= 81 { 10 } else { 1 }, 0);
    first_accepted(*stop, || {
        digs += 1;
        Error::unless(digs <= most, || {
            format!(
                "none of {most} digs got down to {clues} clues in the `{}` pattern on {shape}; \
                 `unique` and `minimal` reach fewer clues than `dug` does",
                pattern.name()
            )
        })?;
        let (grid, orbits) = (grids(rng, *stop)?, orbits.iter().map(Vec::as_slice).collect());
        let puzzle =
            dig_in_pattern(&grid, (pattern, orbits), clues, rng, &|| Meter::unlimited(*stop));
        Ok(puzzle.map(|puzzle| Walker::new(puzzle, grid)))
    })
}
