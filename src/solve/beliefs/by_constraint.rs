//! Messages on any board, where each constraint speaks to its candidates by itself.

use super::{LANES, Lanes, Messages, are_within};
use crate::board::{Cover, MAX_SIDE};

pub(crate) struct ByConstraint<'a> {
    cover: &'a Cover,
    reaction: f32,
    /// For each of [`Cover::members`]: what its constraint tells it.
    messages: Vec<Lanes>,
    /// By candidate: the product of its prior weight and the messages to it.
    products: Vec<Lanes>,
}

impl<'a> ByConstraint<'a> {
    pub(crate) fn new(cover: &'a Cover, reaction: f32) -> Self {
        let messages = vec![Lanes::ONE; cover.members.len()];
        Self { cover, reaction, messages, products: vec![Lanes::ONE; cover.candidates.len()] }
    }
}

impl Messages for ByConstraint<'_> {
    #[inline(always)]
    fn sweep(&mut self, beliefs: &mut [Lanes], weight: impl Fn(usize, Lanes) -> Lanes) {
        let (reaction, products) = (Lanes::all(self.reaction), &mut self.products[..]);
        for (candidate, (product, &belief)) in products.iter_mut().zip(&*beliefs).enumerate() {
            *product = weight(candidate, belief);
        }
        for (&member, &message) in self.cover.members.iter().zip(&self.messages) {
            products[member as usize] = products[member as usize] * message;
        }
        let (mut rest, mut heard) = (&mut self.messages[..], [Lanes::ZERO; MAX_SIDE]);
        for constraint in self.cover.constraints() {
            let members = self.cover.members(constraint);
            let messages = rest.split_off_mut(..members.len()).expect("each member has one");
            let mut total = Lanes::ZERO;
            for ((&member, &message), heard) in members.iter().zip(&*messages).zip(&mut heard) {
                *heard = products[member as usize] / message;
                total += *heard;
            }
            let inverse = Lanes::ONE / total;
            for ((&member, message), &heard) in members.iter().zip(messages).zip(&heard) {
                let belief = heard * inverse;
                *message = inverse / (Lanes::ONE - reaction * belief);
                products[member as usize] = heard * *message;
                beliefs[member as usize] = belief;
            }
        }
    }

    #[inline(always)]
    fn rescale(&mut self) -> [bool; LANES] {
        let firsts = self.cover.constraints().map(|at| self.cover.starts[usize::from(at)]);
        are_within(1e7, firsts.map(|first| self.messages[first as usize]))
    }

    fn reset(&mut self, lane: usize) {
        self.messages.iter_mut().for_each(|message| message.0[lane] = 1.0);
    }
}
