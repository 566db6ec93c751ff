//! The facts that follow from one supposition, and what each rests on.

use std::hint::select_unpredictable;

use super::network::{Network, affirmation, denial, mark_of};
use super::{Flow, Reason, Search};
use crate::solve::logic::deduction::{Cause, Fact};

/// A fact, with its claim and any constraint by their numbers in the [`Network`].
#[derive(Clone, Copy)]
pub(super) struct Entry {
    claim: u32,
    /// The facts on one path from the supposition to this one, both included.
    depth: u32,
    pub(super) cause: Cause<u32>,
}

impl Entry {
    pub(super) fn claim(self) -> usize {
        self.claim as usize
    }

    pub(super) fn depth(self) -> usize {
        self.depth as usize
    }
}

/// Two entries of a trace that contradict each other.
pub(super) type Conflict = [usize; 2];

const UNKNOWN: u32 = u32::MAX;

pub(super) struct Trace<'a> {
    /// The marks before anything is supposed.
    pub(super) network: &'a Network<'a>,
    /// Room for every claim and one more. The first `known` are in use.
    entries: Vec<Entry>,
    known: usize,
    /// By claim: its place in `entries`.
    places: Vec<u32>,
    /// By [`Cause::Pattern`]: the entries that it rests on.
    pub(super) patterns: Vec<Vec<usize>>,
    // Scratch for `support`.
    supports: Vec<bool>,
    support: Vec<usize>,
}

impl<'a> Trace<'a> {
    pub(super) fn new(network: &'a Network<'a>) -> Self {
        let claims = network.claims();
        let entries = vec![Entry { claim: 0, depth: 0, cause: Cause::Supposed }; claims + 1];
        let (places, supports) = (vec![UNKNOWN; claims], vec![false; claims]);
        let (known, patterns, support) = Default::default();
        Self { network, entries, known, places, patterns, supports, support }
    }

    /// In the order found, so that each follows what it rests on.
    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries[..self.known]
    }

    /// Forgets everything, and supposes `claim`.
    pub(super) fn suppose(&mut self, claim: usize) {
        for entry in &self.entries[..std::mem::take(&mut self.known)] {
            self.places[entry.claim()] = UNKNOWN;
        }
        self.patterns.clear();
        self.add(claim, Cause::Supposed, 1);
    }

    pub(super) fn find(&self, claim: usize) -> Option<usize> {
        let place = self.places[claim];
        (place != UNKNOWN).then_some(place as usize)
    }

    /// Adds a fact, and says whether it is new.
    #[inline]
    pub(super) fn add(&mut self, claim: usize, cause: Cause<u32>, depth: usize) -> bool {
        let new = self.places[claim] == UNKNOWN;
        if new {
            self.places[claim] = self.known as u32;
            self.entries[self.known] = Entry { claim: claim as u32, depth: depth as u32, cause };
            self.known += 1;
        }
        new
    }

    /// Denies the other marks of `constraint`, for the sake of a true entry. With `STOPS`, it stops at
    /// the first that was true.
    #[inline(always)]
    pub(super) fn exclude<const STOPS: bool>(
        &mut self,
        entry: usize,
        constraint: usize,
    ) -> Option<Conflict> {
        let (entries, places, mut known) =
            (&mut self.entries[..], &mut self.places[..], self.known);
        let Entry { claim, depth, .. } = entries[entry];
        let cause = Cause::Excluded(entry as u32);
        for mark in self.network.members.get(constraint) {
            // Whether a denial is new is a toss-up, so each is written down and only some are kept.
            let (other, place) = (places[affirmation(mark)], &mut places[denial(mark)]);
            let new = (*place == UNKNOWN) & (mark != mark_of(claim as usize));
            entries[known] = Entry { claim: denial(mark) as u32, depth: depth + 1, cause };
            *place = select_unpredictable(new, known as u32, *place);
            known += usize::from(new);
            if STOPS && select_unpredictable(new, other, UNKNOWN) != UNKNOWN {
                self.known = known;
                return Some([other as usize, known - 1]);
            }
        }
        self.known = known;
        None
    }

    /// Shows `visit` the entries that this one rests on directly.
    #[inline(always)]
    pub(super) fn each_ground(&self, entry: Entry, mut visit: impl FnMut(usize)) {
        match entry.cause {
            Cause::Supposed => {}
            Cause::Excluded(entry) => visit(entry as usize),
            Cause::Last(constraint) => {
                let members = self.network.members.get(constraint as usize);
                let others = members.filter(|&mark| mark != mark_of(entry.claim()));
                others.filter_map(|mark| self.find(denial(mark))).for_each(visit);
            }
            Cause::Pattern(_, index) => {
                self.patterns[index as usize].iter().copied().for_each(visit)
            }
        }
    }

    /// The entries `ends`, and all that they rest on, in no order.
    pub(super) fn support(&mut self, ends: &[usize]) -> &[usize] {
        let (mut support, mut supports) =
            (std::mem::take(&mut self.support), std::mem::take(&mut self.supports));
        support.drain(..).for_each(|entry| supports[entry] = false);
        let mut include = |support: &mut Vec<usize>, entry: usize| {
            if !std::mem::replace(&mut supports[entry], true) {
                support.push(entry);
            }
        };
        ends.iter().for_each(|&end| include(&mut support, end));
        let mut next = 0;
        while let Some(&entry) = support.get(next) {
            self.each_ground(self.entries[entry], |ground| include(&mut support, ground));
            next += 1;
        }
        (self.support, self.supports) = (support, supports);
        &self.support
    }

    /// The argument from the supposition to the entries `ends`.
    pub(super) fn argument(&mut self, ends: &[usize]) -> Vec<Fact> {
        // A pattern that was there all along does not rest on the supposition, which is entry 0.
        let mut support = self.support(&[&[0], ends].concat()).to_vec();
        support.sort_unstable();
        support.into_iter().map(|entry| self.fact(self.entries[entry])).collect()
    }

    fn fact(&self, entry: Entry) -> Fact {
        let cause = match entry.cause {
            Cause::Supposed => Cause::Supposed,
            Cause::Excluded(entry) => Cause::Excluded(entry),
            Cause::Last(constraint) => Cause::Last(self.network.constraint(constraint as usize)),
            Cause::Pattern(technique, index) => Cause::Pattern(technique, index),
        };
        Fact { claim: self.network.claim(entry.claim()), cause }
    }

    /// Reports `claim`, proved with this many facts.
    pub(super) fn report(
        &self,
        claim: usize,
        facts: usize,
        why: Reason,
        search: &mut Search,
    ) -> Flow {
        let (marks, claim) = (self.network.marks, self.network.claim(claim));
        match claim.holds {
            true => search.place(marks, claim.mark, length_tenths(facts), why),
            false => search.eliminate(marks, vec![claim.mark], length_tenths(facts), || why),
        }
    }
}

/// The tenths that Sudoku Explainer adds for a chain of this many facts: one for each of 4, 6, 8,
/// 12, 16, 24 and so on that the facts between its ends outnumber.
#[inline]
pub(super) fn length_tenths(facts: usize) -> u8 {
    let rungs = (0..).flat_map(|doubling| [4 << doubling, 6 << doubling]);
    rungs.take_while(|rung: &usize| rung + 2 < facts).count() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_gains_a_tenth_at_each_rung() {
        let tenths = [2, 6, 7, 8, 9, 10, 11, 14, 15, 18, 19, 26, 27].map(length_tenths);
        assert_eq!(tenths, [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6]);
    }
}
