//! `brute`: the first blank, digits in rising order, and no thought at all.
//!
//! It finds the lexicographically least solution, so its step count changes with the labels and the
//! orientation of a puzzle. That is its use: it shows what a measure of difficulty must not do.

use super::{Meter, Solver, Verdict};
use crate::setting::Entry;
use crate::{Grid, Rng, Shape};

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "brute",
    about: "Fills the first blank with the lowest digit that does not clash, and backs up at a \
            dead end. Relabelling a puzzle changes its count. One step is one digit placed.",
    parameters: &[],
    build: |_| Ok(Box::new(Brute)),
};

struct Brute;

impl Solver for Brute {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn steps(&self) -> &str {
        "nodes"
    }

    fn uses_chance(&self) -> bool {
        false
    }

    fn default_max_steps(&self, _: Shape) -> u64 {
        100_000_000
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, _: &mut Rng) -> Verdict {
        let blanks: Vec<_> = puzzle.blanks().map(|(cell, place, _)| (cell, place)).collect();
        let [mut rows, mut columns, mut boxes] = puzzle.digits_by_unit();
        let all = puzzle.shape().all_digits();
        // The digit in each blank as a set of one, and empty past `depth`.
        let mut chosen = vec![0u64; blanks.len()];
        let mut depth = 0;
        while let Some(&(_, place)) = blanks.get(depth) {
            let ([row, column, its_box], old) = (place.units(), chosen[depth]);
            let tried = old | old.saturating_sub(1);
            let open = all & !(rows[row] | columns[column] | boxes[its_box] | tried);
            let new = open & open.wrapping_neg();
            chosen[depth] = new;
            rows[row] ^= old | new;
            columns[column] ^= old | new;
            boxes[its_box] ^= old | new;
            match (new, depth) {
                (0, 0) => return Verdict::Unsolvable,
                (0, _) => depth -= 1,
                _ if meter.step() => depth += 1,
                _ => return Verdict::Exhausted,
            }
        }
        let mut grid = puzzle.clone();
        for (&(cell, _), digit) in blanks.iter().zip(chosen) {
            grid.cells_mut()[cell] = digit.trailing_zeros() as u8 + 1;
        }
        Verdict::Solved(grid)
    }
}
