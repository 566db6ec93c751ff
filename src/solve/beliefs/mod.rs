//! Belief propagation: roughly how likely each candidate is to be in a solution.
//!
//! Exact belief propagation takes all of a candidate's own message out of what it hears back. On
//! these boards that settles on one wrong grid, since the constraints say much the same thing many
//! times over. Taking out only a share, the *reaction*, keeps the beliefs honest.
//!
//! Eight independent sets of messages are passed at once, one in each of the [`Lanes`].

mod by_constraint;
mod by_digit;
mod lanes;
mod permanents;

pub(crate) use self::by_constraint::ByConstraint;
pub(crate) use self::by_digit::{Bands, ByDigit};
pub(crate) use self::lanes::{LANES, Lanes};

/// The messages of one way to pass them.
pub(crate) trait Messages {
    /// Updates every message, and `beliefs`, once. `weight` gives a candidate's prior weight from
    /// its number and its last belief.
    fn sweep(&mut self, beliefs: &mut [Lanes], weight: impl Fn(usize, Lanes) -> Lanes);

    /// Undoes what drift it can, and says which lanes are still well within the range of an `f32`.
    /// Call it every few sweeps.
    fn rescale(&mut self) -> [bool; LANES];

    /// Makes one lane as it was at the start.
    fn reset(&mut self, lane: usize);
}

/// By lane: whether every one of `values` is within this factor of 1.
#[inline(always)]
fn are_within(factor: f32, values: impl Iterator<Item = Lanes>) -> [bool; LANES] {
    let mut excess = Lanes::ZERO;
    for value in values {
        excess += value.at_least(Lanes::ONE / value).above(factor) + value * Lanes::ZERO;
    }
    // What is not a number has made the sum none either.
    excess.0.map(|excess| excess == 0.0)
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::board::Cover;
    use crate::solve::exact;
    use crate::{Grid, Shape, sample::Source};

    /// The squared distance from the exact marginals of the beliefs, and of even guesses.
    fn error(puzzle: &Grid, cover: &Cover, mut messages: impl Messages) -> [f32; 2] {
        let (mut counts, mut solutions) = (vec![0.0; cover.candidates.len()], 0.0);
        exact::enumerate(puzzle, |solution| {
            for (count, each) in counts.iter_mut().zip(&cover.candidates) {
                *count += f32::from(solution.cells()[usize::from(each.cell)] == each.digit);
            }
            solutions += 1.0;
            ControlFlow::Continue(())
        });
        let mut beliefs = vec![Lanes::ZERO; counts.len()];
        (0..20).for_each(|_| messages.sweep(&mut beliefs, |_, _| Lanes::ONE));
        let even =
            |at: usize| 1.0 / cover.members(cover.candidates[at].constraints[0]).len() as f32;
        let distance = |guess: &dyn Fn(usize) -> f32| {
            counts
                .iter()
                .enumerate()
                .map(|(at, count)| (guess(at) - count / solutions).powi(2))
                .sum()
        };
        [distance(&|at| beliefs[at].0[3]), distance(&even)]
    }

    #[test]
    fn beliefs_are_far_nearer_to_the_exact_marginals_than_even_guesses_are() {
        let mut sums = [0.0; 4];
        for puzzle in Source::new(Shape::new(2, 4).unwrap()).clues(19).draw(10, 1).unwrap() {
            let cover = Cover::new(&puzzle).unwrap().by_digit();
            let bands = Bands::new(&cover, puzzle.shape()).unwrap();
            let by_digit = error(&puzzle, &cover, ByDigit::new(&bands, 0.8, 1e-4));
            let by_constraint = error(&puzzle, &cover, ByConstraint::new(&cover, 0.5));
            sums.iter_mut()
                .zip([by_digit, by_constraint].concat())
                .for_each(|(sum, it)| *sum += it);
        }
        assert!(sums[0] < 0.3 * sums[1] && sums[2] < 0.3 * sums[3], "{sums:?}");
    }

    #[test]
    fn the_entropy_of_a_forced_grid_is_0() {
        let puzzle = Grid::shifted_rows(Shape::NINE).keeping(&Vec::from_iter(9..81));
        let cover = Cover::new(&puzzle).unwrap().by_digit();
        let bands = Bands::new(&cover, Shape::NINE).unwrap();
        let (mut messages, mut beliefs) = (ByDigit::new(&bands, 0.8, 1e-4), [Lanes::ZERO; 9]);
        let entropy = messages.sweep_for_entropy(&mut beliefs).0[0];
        assert!(
            entropy.abs() < 1e-3 && beliefs.iter().all(|it| (it.0[0] - 1.0).abs() < 1e-5),
            "{entropy}"
        );
    }
}
