//! Reinforced belief propagation: each candidate is pulled towards what it already believes.
//!
//! The pull rises until the beliefs are nearly those of one grid, and is then steered to keep them
//! just short of that. There the last few clashes wander, and vanish when they meet. Small random
//! weights, drawn afresh now and then, keep them moving.

use crate::board::Cover;
use crate::cpu::Vectors;
use crate::solve::beliefs::{LANES, Lanes, Messages};
use crate::solve::{Meter, exact};
use crate::{Grid, Rng};

/// The sweeps between looks at the beliefs.
const BURST: usize = 8;
/// The bursts between draws of the random weights.
const WEIGHT_LIFE: usize = 5;
/// The width of the range of those weights, around 1, on a puzzle with 600 blanks.
const NOISE: f32 = 0.3;
/// The rise of the pull in a sweep, for each candidate of an average blank.
const RISE: f32 = 0.0067;
/// Its fall in a sweep, for each unit by which the beliefs are too sharp.
const FALL: f32 = 0.4;
/// The pull on a belief `b` goes as `b / (1 + SATURATION * b)`, which keeps the runners-up alive.
const SATURATION: f32 = 3.0;
/// Once the sharpness is above this, the candidates whose beliefs are above it are tried as clues.
const SURE: f32 = 0.6;
/// The nodes that exact search gets for the other cells.
const FINISH_NODES: u64 = 10;

/// Eight searches on one puzzle, one in each lane.
pub(super) struct Reinforcement<'a, M> {
    puzzle: &'a Grid,
    cover: &'a Cover,
    messages: M,
    /// The sharpness to steer for. Sharpness is the mean belief in a placement, which is 1 for a grid.
    target: f32,
    /// By candidate.
    beliefs: Vec<Lanes>,
    weights: Vec<Lanes>,
    pull: Lanes,
    /// By blank: the digit that it is [`SURE`] of, or 0.
    digits: Vec<Lanes>,
}

impl<'a, M: Messages> Reinforcement<'a, M> {
    /// `cover` is that of `puzzle`, which has a blank.
    pub(super) fn new(puzzle: &'a Grid, cover: &'a Cover, messages: M, target: f32) -> Self {
        let beliefs = vec![Lanes::ZERO; cover.candidates.len()];
        let (weights, digits) = (beliefs.clone(), vec![Lanes::ZERO; cover.blanks]);
        Self { puzzle, cover, messages, target, beliefs, weights, pull: Lanes::ZERO, digits }
    }

    /// Searches until it finds a solution or the meter ends. One step is one sweep.
    pub(super) fn run(
        &mut self,
        vectors: Vectors,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> Option<Grid> {
        let rise = RISE * self.cover.candidates.len() as f32 / self.cover.blanks as f32;
        let mut change = Lanes::all(rise);
        loop {
            self.draw_weights(rng);
            for _ in 0..WEIGHT_LIFE {
                let (sharpness, are_sound) = vectors.run(
                    #[inline(always)]
                    || self.burst(change, meter),
                )?;
                for (lane, sharpness) in sharpness.0.into_iter().enumerate() {
                    change.0[lane] = rise;
                    if !are_sound[lane] || sharpness.is_nan() || sharpness > 1.1 {
                        self.restart(lane);
                        continue;
                    }
                    if sharpness > self.target {
                        change.0[lane] = FALL * (self.target - sharpness);
                    }
                    if sharpness > SURE
                        && let Some(solution) = self.finish(lane, meter)
                    {
                        return Some(solution);
                    }
                }
            }
        }
    }

    /// Larger puzzles need less noise, and each lane gets another amount.
    fn draw_weights(&mut self, rng: &mut Rng) {
        let usual = (NOISE * libm::powf(600.0 / self.cover.blanks as f32, 0.75)).min(0.8);
        let widths = Lanes([usual; LANES].map(|width| width * libm::expf(rng.unit() as f32 - 0.5)));
        for weight in &mut self.weights {
            let luck = Lanes(rng.bits().to_le_bytes().map(f32::from)) * Lanes::all(1.0 / 255.0);
            *weight = Lanes::ONE + widths * (luck - Lanes::all(0.5));
        }
    }

    /// Sweeps while the pull moves by `change` each time, and updates `digits`. Gives the sharpness
    /// and [`Messages::rescale`], or `None` if the meter ends.
    #[inline(always)]
    fn burst(&mut self, change: Lanes, meter: &mut Meter<'_>) -> Option<(Lanes, [bool; LANES])> {
        for _ in 0..BURST {
            meter.step().then_some(())?;
            self.pull = (self.pull + change).at_least(Lanes::ZERO);
            let (pull, weights) = (self.pull, &self.weights[..]);
            self.messages.sweep(
                &mut self.beliefs,
                #[inline(always)]
                |candidate, belief| {
                    let saturated = belief / (Lanes::ONE + Lanes::all(SATURATION) * belief);
                    weights[candidate] * (Lanes::ONE + pull * saturated)
                },
            );
        }
        self.digits.fill(Lanes::ZERO);
        let mut squares = Lanes::ZERO;
        for (candidate, &belief) in self.cover.candidates.iter().zip(&self.beliefs) {
            squares += belief * belief;
            let digit = &mut self.digits[usize::from(candidate.constraints[0])];
            *digit = digit.at_least(belief.above(SURE) * Lanes::all(candidate.digit.into()));
        }
        Some((squares / Lanes::all(self.cover.blanks as f32), self.messages.rescale()))
    }

    /// A clash that cannot move drives its messages without bound.
    fn restart(&mut self, lane: usize) {
        self.messages.reset(lane);
        self.beliefs.iter_mut().for_each(|belief| belief.0[lane] = 0.0);
        self.pull.0[lane] /= 2.0;
    }

    fn finish(&self, lane: usize, meter: &Meter<'_>) -> Option<Grid> {
        let mut partial = self.puzzle.clone();
        for (cell, digit) in self.puzzle.blanks().zip(&self.digits) {
            partial.cells_mut()[cell] = digit.0[lane] as u8;
        }
        exact::solve_near(&partial, Some(&partial), &mut meter.part(FINISH_NODES, meter.stop))?
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rng;
    use crate::solve::NEVER;
    use crate::solve::beliefs::{Bands, ByConstraint, ByDigit};
    use crate::testing::{any_planted, seeded};

    /// What it finds in 40 sweeps, and the bits of the beliefs that it then has.
    fn course(
        mut search: Reinforcement<'_, impl Messages>,
        vectors: Vectors,
    ) -> (Option<Grid>, Vec<Option<u32>>) {
        let found = search.run(vectors, &mut Meter::new(40, None, NEVER), &mut Rng::new(1));
        let beliefs = search.beliefs.iter().flat_map(|each| each.0);
        (found, Vec::from_iter(beliefs.map(|it| (!it.is_nan()).then(|| it.to_bits()))))
    }

    proptest! {
        #![proptest_config(seeded(20))]

        #[test]
        fn every_level_of_vectors_takes_the_same_course(puzzle in any_planted(25, 0.2..0.55)) {
            let cover = Cover::new(&puzzle).unwrap().by_digit();
            let bands = Bands::new(&cover, puzzle.shape());
            let both = |vectors| {
                let by_digit = |bands| Reinforcement::new(&puzzle, &cover, ByDigit::new(bands, 0.85, 1e-3), 0.84);
                let by_constraint = Reinforcement::new(&puzzle, &cover, ByConstraint::new(&cover, 0.7), 0.84);
                (bands.as_ref().map(|bands| course(by_digit(bands), vectors)), course(by_constraint, vectors))
            };
            prop_assert!(itertools::Itertools::all_equal(&mut Vectors::all().map(both)));
        }
    }
}
