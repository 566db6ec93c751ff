//! Belief propagation: roughly how likely each candidate is to be in a nearly full grid.
//!
//! A digit's candidates in one box and one line share two constraints, and those short loops mislead
//! plain message passing. So the box speaks to the line once, for the whole *segment*. Constraints
//! may stay uncovered at a price, because with none the beliefs collapse onto one wrong grid.
//!
//! Other units are treated as lines are. A jigsaw's regions take the place of boxes, and so do the
//! rows or the columns of a Latin square, whose segments are single cells.

use std::ops::Range;

use super::problem::{Constraints, Problem};
use crate::solve::Meter;
use crate::{Rng, Shape};

const MAX_SWEEPS: usize = 20;
/// Sweeps end early once the mean belief in a placement has risen by this much: a collapse has begun.
const SHARPENING: f32 = 0.2;
/// Added to a belief before its logarithm, so that no candidate is ruled out.
const DOUBT: f32 = 0.04;

/// What a box tells a cell about a candidate, or a line about a segment.
#[derive(Clone, Copy)]
struct Message {
    to: u16,
    odds: f32,
}

pub(super) struct Beliefs<'a, C> {
    problem: &'a Problem<C>,
    /// The weight of leaving a constraint uncovered, where a placement has 1.
    slack: f32,
    /// For each box constraint in turn: one for each candidate, then one for each segment.
    messages: Vec<Message>,
    /// Each box constraint, with the span of its messages, in the order of a sweep.
    spans: Vec<(usize, Range<usize>)>,
    /// By candidate: the segment of each of its other units, among its box constraint's messages.
    segments: Vec<[u8; 6]>,
    /// By constraint: the slack and the messages to it.
    totals: Vec<f32>,
    marginals: Vec<f32>,
}

impl<'a, C: Constraints> Beliefs<'a, C> {
    pub(super) fn new(problem: &'a Problem<C>, shape: Shape, rng: &mut Rng) -> Self {
        let (constraints, candidates) = (problem.constraints(), problem.candidates.len());
        let (mut messages, mut spans, mut segments) =
            (Vec::new(), Vec::new(), vec![[0; 6]; candidates]);
        let is_divided = shape.has_boxes() || shape.rules().is_jigsaw();
        let (box_slot, slack) = if is_divided { (3, 0.3) } else { (1 + rng.below(2), 0.1) };
        let boxes = box_slot * problem.blanks..(box_slot + 1) * problem.blanks;
        let message = |to| Message { to, odds: 0.0 };
        for constraint in boxes {
            let (members, start) = (problem.members(constraint), messages.len());
            messages.extend(members.iter().map(|member| message(member.constraints.list()[0])));
            for member in members {
                let own = member.constraints.list();
                let lines = own[1..box_slot].iter().chain(&own[box_slot + 1..]);
                for (&line, segment) in lines.zip(&mut segments[member.candidate as usize]) {
                    let lines = &messages[start + members.len()..];
                    let known = lines.iter().position(|each| each.to == line);
                    *segment = (members.len() + known.unwrap_or(lines.len())) as u8;
                    messages.extend(known.is_none().then(|| message(line)));
                }
            }
            spans.push((constraint, start..messages.len()));
        }
        // Sweeps stop before they converge, so the beliefs depend on their order. A fixed order
        // would favour some ways of writing the puzzle down.
        rng.shuffle(&mut spans);
        let (totals, marginals) = (vec![0.0; constraints], vec![0.0; candidates]);
        Self { problem, slack, messages, spans, segments, totals, marginals }
    }

    /// By candidate: `trust` times its log belief, less that of a typical placement.
    ///
    /// The same beliefs would lead back to the same trap, so all but the first start at random.
    pub(super) fn biases(
        &mut self,
        mut trust: f32,
        is_first: bool,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> impl Iterator<Item = f32> + use<'_, 'a, C> {
        self.settle((!is_first).then_some(&mut *rng), meter);
        if !is_first && self.are_sharp() {
            trust *= 0.3 + 0.4 * rng.unit() as f32;
        }
        let score = |belief: f32| libm::logf(belief + DOUBT);
        let typical = self.mean(score);
        self.marginals.iter().map(move |&belief| (score(belief) - typical) * trust)
    }

    /// Passes messages from an even start, or from a random one to a random sharpness.
    fn settle(&mut self, mut rng: Option<&mut Rng>, meter: &mut Meter<'_>) {
        let mut luck = || rng.as_mut().map_or(0.5, |rng| rng.unit() as f32);
        for message in &mut self.messages {
            message.odds = 0.2 * libm::expf(4.0 * luck() - 2.0);
        }
        let (sharpening, mut limit) = (2.0 * luck() * SHARPENING, f32::INFINITY);
        for sweep in 0..MAX_SWEEPS {
            self.sweep();
            let sharpness = self.mean(|belief| belief);
            if sweep == 1 {
                limit = sharpness + sharpening;
            }
            if sharpness > limit || meter.is_halted() {
                return;
            }
        }
    }

    /// Sharp beliefs come with few solutions, and if they have not led to one soon they are often wrong.
    fn are_sharp(&self) -> bool {
        self.mean(|belief| belief) > 0.3
    }

    /// The mean of a function of a placement's belief.
    fn mean(&self, value: impl Fn(f32) -> f32) -> f32 {
        let add = |(sum, mass), &belief: &f32| (sum + belief * value(belief), mass + belief);
        let (sum, mass) = self.marginals.iter().fold((0.0, 0.0), add);
        sum / mass
    }

    fn sweep(&mut self) {
        // Summed afresh, so that rounding cannot build up.
        let slack = self.slack;
        self.totals.fill(slack);
        self.messages
            .iter()
            .for_each(|message| self.totals[usize::from(message.to)] += message.odds);
        let (mut heard, mut shares) = ([0.0f32; 256], [0.0f32; 256]);
        for (constraint, span) in &self.spans {
            let (members, messages) =
                (self.problem.members(*constraint), &mut self.messages[span.clone()]);
            for ((message, heard), share) in messages.iter().zip(&mut heard).zip(&mut shares) {
                *heard = (self.totals[usize::from(message.to)] - message.odds).max(slack).recip();
                *share = 0.0;
            }
            let mut whole = slack;
            for (cell, member) in members.iter().enumerate() {
                let segments = &self.segments[member.candidate as usize];
                let segments = &segments[..member.constraints.list().len() - 2];
                let weight = segments
                    .iter()
                    .fold(heard[cell], |odds, &each| odds * heard[usize::from(each)]);
                shares[cell] += weight;
                segments.iter().for_each(|&each| shares[usize::from(each)] += weight);
                whole += weight;
            }
            for (member, share) in members.iter().zip(&shares) {
                self.marginals[member.candidate as usize] = share / whole;
            }
            for ((message, heard), share) in messages.iter_mut().zip(&heard).zip(&shares) {
                // Damped by a geometric mean with the old message.
                let odds = (message.odds * share / (heard * (whole - share).max(slack))).sqrt();
                self.totals[usize::from(message.to)] += odds - message.odds;
                message.odds = odds;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Cover;
    use crate::solve::NEVER;
    use crate::{Grid, Rules};

    fn lone_belief<C: Constraints>(shape: Shape) -> f32 {
        let puzzle = Grid::shifted_rows(shape).keeping(&Vec::from_iter(1..shape.cells()));
        let problem = Problem::<C>::new(&Cover::new(&puzzle).unwrap());
        let mut beliefs = Beliefs::new(&problem, shape, &mut Rng::new(1));
        beliefs.settle(None, &mut Meter::unlimited(NEVER));
        beliefs.marginals[0]
    }

    #[test]
    fn a_lone_candidate_has_the_odds_of_one_placement_against_a_gap_in_each_constraint() {
        let latin = Shape::with_rules(7, Rules::LATIN).unwrap();
        assert!((lone_belief::<[u16; 4]>(Shape::NINE) - 1.0 / (1.0 + 0.3f32.powi(4))).abs() < 1e-5);
        assert!((lone_belief::<[u16; 3]>(latin) - 1.0 / (1.0 + 0.1f32.powi(3))).abs() < 1e-5);
    }
}
