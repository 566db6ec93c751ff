//! What is kept of each supposition's trace, so that few of them need be followed twice.

use super::lengths::Lengths;
use super::network::Network;
use super::trace::Trace;
use crate::solve::logic::deduction::Cause;

pub(super) struct Bounds {
    /// By supposition.
    pub(super) lengths: Lengths,
    /// By entry of the latest trace: the entries that it rests on, itself included, and a lower
    /// bound on their number. Entries that are 128 apart share a bit, which can only lower the count.
    supports: Vec<(u128, usize)>,
}

impl Bounds {
    pub(super) fn new(network: &Network) -> Self {
        let claims = network.claims();
        Self { lengths: Lengths::new(claims, claims), supports: vec![(0, 0); claims] }
    }

    pub(super) fn record(&mut self, trace: &Trace) {
        let supposed = trace.entries()[0].claim();
        for (index, &entry) in trace.entries().iter().enumerate() {
            let mut support = 1 << (index % 128);
            let facts = if let Cause::Excluded(ground) = entry.cause {
                support |= self.supports[ground as usize].0;
                self.supports[ground as usize].1 + 1
            } else {
                trace.each_ground(entry, |ground| support |= self.supports[ground].0);
                support.count_ones() as usize
            };
            self.supports[index] = (support, facts);
            self.lengths.set(supposed, entry.claim(), facts);
        }
    }

    /// A lower bound on the facts in the arguments for these entries of the latest trace.
    pub(super) fn facts(&self, ends: &[usize]) -> usize {
        ends.iter().map(|&end| self.supports[end].1).sum()
    }
}
