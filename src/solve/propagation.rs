//! Sound eliminations on any board, before a stochastic search begins.

use super::{Meter, Verdict};
use crate::board::{MAX_SIDE, Place};
use crate::setting::{Parameter, Setting};
use crate::{Grid, Result, Shape};

/// The parameter, with this default.
pub(super) const fn parameter(default: &'static str) -> Parameter {
    Parameter {
        name: "propagate",
        default,
        about: "deductions made first, at no step: none, singles, or locked (candidates too)",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Propagation {
    None,
    Singles,
    Locked,
}

/// A puzzle with the same solutions as the one given.
pub(super) struct Narrowed {
    pub(super) puzzle: Grid,
    /// By cell: no solution has a digit outside this set.
    pub(super) allowed: Vec<u64>,
}

impl Propagation {
    pub(super) fn read(setting: &Setting<'_>) -> Result<Self> {
        let names = [("none", Self::None), ("singles", Self::Singles), ("locked", Self::Locked)];
        setting.choice(parameter("").name, &names)
    }

    /// Runs `search` on what the deductions leave of `puzzle`, unless they settle it.
    pub(super) fn before(
        self,
        puzzle: &Grid,
        meter: &mut Meter<'_>,
        search: impl FnOnce(&Narrowed, &mut Meter<'_>) -> Verdict,
    ) -> Verdict {
        match self.narrow(puzzle) {
            None => Verdict::Unsolvable,
            Some(Narrowed { puzzle, .. }) if !puzzle.cells().contains(&0) => {
                meter.record_cost(0);
                Verdict::Solved(puzzle)
            }
            Some(narrowed) => search(&narrowed, meter),
        }
    }

    /// `None` at a contradiction. Clues that clash are one, unless nothing is to be deduced.
    pub(super) fn narrow(self, puzzle: &Grid) -> Option<Narrowed> {
        let shape = puzzle.shape();
        let set = |&digit: &u8| if digit == 0 { shape.all_digits() } else { 1 << (digit - 1) };
        let mut allowed: Vec<u64> = puzzle.cells().iter().map(set).collect();
        if self == Self::None {
            return Some(Narrowed { puzzle: puzzle.clone(), allowed });
        }
        let places: Vec<Place> = shape.places().collect();
        while singles(shape, &places, &mut allowed)?
            || self == Self::Locked
                && (lock(shape, false, &mut allowed) | lock(shape, true, &mut allowed))
        {}
        let digit =
            |set: &u64| if set.is_power_of_two() { set.trailing_zeros() as u8 + 1 } else { 0 };
        Some(Narrowed {
            puzzle: Grid::from_valid(shape, allowed.iter().map(digit).collect()),
            allowed,
        })
    }
}

/// The digits seen in some sets at least once, and at least twice.
#[derive(Clone, Copy, Default)]
struct Seen {
    once: u64,
    twice: u64,
}

impl Seen {
    fn add(&mut self, digits: u64) {
        self.twice |= self.once & digits;
        self.once |= digits;
    }

    fn only_once(self) -> u64 {
        self.once & !self.twice
    }
}

/// One round of naked and hidden singles. Says whether it changed a cell; `None` at a contradiction.
fn singles(shape: Shape, places: &[Place], allowed: &mut [u64]) -> Option<bool> {
    // By kind of unit and unit: its candidates, and its solved cells.
    let mut units = [[[Seen::default(); 2]; MAX_SIDE]; 3];
    for (place, &digits) in places.iter().zip(&*allowed) {
        for (units, unit) in units.iter_mut().zip(place.units()) {
            units[unit][0].add(digits);
            units[unit][1].add(if digits.is_power_of_two() { digits } else { 0 });
        }
    }
    let is_sound =
        |[open, solved]: &[Seen; 2]| open.once == shape.all_digits() && solved.twice == 0;
    if !units.iter().all(|units| units[..shape.side()].iter().all(is_sound)) {
        return None;
    }
    let mut changed = false;
    for (place, digits) in places.iter().zip(allowed).filter(|(_, set)| !set.is_power_of_two()) {
        let (mut taken, mut alone) = (0, 0);
        for (units, unit) in units.iter().zip(place.units()) {
            alone |= units[unit][0].only_once() & *digits;
            taken |= units[unit][1].once;
        }
        let left = if alone == 0 { *digits } else { alone } & !taken;
        if left == 0 || alone.count_ones() > 1 {
            return None;
        }
        changed |= std::mem::replace(digits, left) != left;
    }
    Some(changed)
}

/// One round of pointing and claiming between boxes and rows, or columns if `is_transposed`.
fn lock(shape: Shape, is_transposed: bool, allowed: &mut [u64]) -> bool {
    let (side, rows, columns) = (shape.side(), shape.box_rows(), shape.box_columns());
    // A band has `lines` lines, and as many boxes, each `width` cells along a line.
    let (lines, width, down, across) =
        if is_transposed { (columns, rows, 1, side) } else { (rows, columns, side, 1) };
    let (mut segments, mut changed) = (vec![0; lines * lines], false);
    for first_line in (0..side).step_by(lines) {
        let cells = |segment: usize| {
            let first = (first_line + segment / lines) * down + segment % lines * width * across;
            (0..width).map(move |step| first + step * across)
        };
        let [mut in_line, mut in_box] = [[Seen::default(); MAX_SIDE / 2]; 2];
        for (segment, digits) in segments.iter_mut().enumerate() {
            *digits = cells(segment).fold(0, |digits, cell| digits | allowed[cell]);
            in_line[segment / lines].add(*digits);
            in_box[segment % lines].add(*digits);
        }
        // A digit that a box or a line has in one segment only is locked there for both.
        let locked = |segment: usize| {
            let alone = in_line[segment / lines].only_once() | in_box[segment % lines].only_once();
            segments[segment] & alone
        };
        let [mut by_line, mut by_box] = [[0; MAX_SIDE / 2]; 2];
        for segment in 0..segments.len() {
            by_line[segment / lines] |= locked(segment);
            by_box[segment % lines] |= locked(segment);
        }
        for (segment, digits) in segments.iter().enumerate() {
            let lost =
                digits & (by_line[segment / lines] | by_box[segment % lines]) & !locked(segment);
            if lost != 0 {
                cells(segment).for_each(|cell| allowed[cell] &= !lost);
                changed = true;
            }
        }
    }
    changed
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::*;

    use super::*;
    use crate::solve::exact;
    use crate::testing::{any_planted, damaged_puzzle, seeded};

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn no_digit_of_a_solution_is_removed(
            puzzle in prop_oneof![any_planted(12, 0.45..0.7), damaged_puzzle(Shape::NINE, 27..=40)],
        ) {
            prop_assume!(puzzle.clash().is_none());
            let mut used = vec![0u64; puzzle.cells().len()];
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
                prop_assert!(used.iter().zip(&narrowed.allowed).all(|(used, allowed)| used & !allowed == 0));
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
