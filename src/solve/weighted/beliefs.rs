//! Belief propagation: roughly how likely each candidate is to be in a nearly full grid.
//!
//! A digit's candidates in one box and one line share two constraints, and those short loops mislead
//! plain message passing. So the box speaks to the line once, for the whole *segment*. Constraints
//! may stay uncovered at a price, because with none the beliefs collapse onto one wrong grid.

use super::board::Problem;
use crate::Rng;
use crate::solve::Meter;

/// The weight of leaving a constraint uncovered, where a placement has 1.
const SLACK: f32 = 0.3;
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

pub(super) struct Beliefs<'a> {
    problem: &'a Problem,
    /// For each box constraint in turn: one for each candidate, then one for each segment.
    messages: Vec<Message>,
    /// By box constraint: where its messages end.
    ends: Vec<usize>,
    /// By candidate: its row's and its column's segments, among its box constraint's messages.
    segments: Vec<[u8; 2]>,
    /// By constraint: [`SLACK`] and the messages to it.
    totals: Vec<f32>,
    marginals: Vec<f32>,
}

impl<'a> Beliefs<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let (constraints, candidates) = (problem.constraints(), problem.candidates.len());
        let (mut messages, mut ends, mut segments) =
            (Vec::new(), Vec::new(), vec![[0; 2]; candidates]);
        let message = |to| Message { to, odds: 0.0 };
        for members in (constraints / 4 * 3..constraints).map(|each| problem.members(each)) {
            let start = messages.len();
            messages.extend(members.iter().map(|member| message(member.constraints[0])));
            for member in members {
                segments[member.candidate as usize] = [1, 2].map(|kind| {
                    let (line, lines) =
                        (member.constraints[kind], &messages[start + members.len()..]);
                    let known = lines.iter().position(|each| each.to == line);
                    let position = members.len() + known.unwrap_or(lines.len());
                    messages.extend(known.is_none().then(|| message(line)));
                    position as u8
                });
            }
            ends.push(messages.len());
        }
        let (totals, marginals) = (vec![0.0; constraints], vec![0.0; candidates]);
        Self { problem, messages, ends, segments, totals, marginals }
    }

    /// Passes messages from an even start, or from a random one to a random sharpness.
    pub(super) fn settle(&mut self, mut rng: Option<&mut Rng>, meter: &mut Meter<'_>) {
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
    pub(super) fn are_sharp(&self) -> bool {
        self.mean(|belief| belief) > 0.3
    }

    /// The mean of a function of a placement's belief.
    fn mean(&self, value: impl Fn(f32) -> f32) -> f32 {
        let add = |(sum, mass), &belief: &f32| (sum + belief * value(belief), mass + belief);
        let (sum, mass) = self.marginals.iter().fold((0.0, 0.0), add);
        sum / mass
    }

    /// By candidate: its log belief, less that of a typical placement.
    pub(super) fn scores(&self) -> impl Iterator<Item = f32> {
        let score = |belief: f32| libm::logf(belief + DOUBT);
        let typical = self.mean(score);
        self.marginals.iter().map(move |&belief| score(belief) - typical)
    }

    fn sweep(&mut self) {
        // Summed afresh, so that rounding cannot build up.
        self.totals.fill(SLACK);
        self.messages
            .iter()
            .for_each(|message| self.totals[usize::from(message.to)] += message.odds);
        let (mut heard, mut shares, mut start) = ([0.0f32; 256], [0.0f32; 256], 0);
        for (constraint, &end) in (self.totals.len() / 4 * 3..).zip(&self.ends) {
            let (members, messages) =
                (self.problem.members(constraint), &mut self.messages[start..end]);
            start = end;
            for ((message, heard), share) in messages.iter().zip(&mut heard).zip(&mut shares) {
                *heard = (self.totals[usize::from(message.to)] - message.odds).max(SLACK).recip();
                *share = 0.0;
            }
            let mut whole = SLACK;
            for (cell, member) in members.iter().enumerate() {
                let [row, column] = self.segments[member.candidate as usize].map(usize::from);
                let weight = heard[cell] * heard[row] * heard[column];
                [cell, row, column].iter().for_each(|&each| shares[each] += weight);
                whole += weight;
            }
            for (member, share) in members.iter().zip(&shares) {
                self.marginals[member.candidate as usize] = share / whole;
            }
            for ((message, heard), share) in messages.iter_mut().zip(&heard).zip(&shares) {
                // Damped by a geometric mean with the old message.
                let odds = (message.odds * share / (heard * (whole - share).max(SLACK))).sqrt();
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
    use crate::{Grid, Shape};

    #[test]
    fn a_lone_candidate_has_the_odds_of_one_placement_against_four_gaps() {
        let puzzle = Grid::shifted_rows(Shape::NINE).keeping(&Vec::from_iter(1..81));
        let problem = Problem::new(&Cover::new(&puzzle).unwrap());
        let mut beliefs = Beliefs::new(&problem);
        beliefs.settle(None, &mut Meter::unlimited(NEVER));
        assert!((beliefs.marginals[0] - 1.0 / (1.0 + SLACK.powi(4))).abs() < 1e-5);
    }
}
