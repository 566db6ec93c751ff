//! The facts that follow from one supposition, and what each rests on.

use super::{Constraint, Flow, Mark, Marks, Reason, Search};
use crate::solve::logic::deduction::{Cause, Claim, Fact};

/// The facts that a fact rests on directly.
#[derive(Clone, Copy)]
pub(super) enum Basis {
    Supposed,
    /// This fact, a true mark.
    Excluded(u32),
    /// That the constraint's other marks are false.
    Last(Constraint),
    /// Those in this entry of [`Trace::patterns`].
    Pattern(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) claim: Claim,
    basis: Basis,
    /// The facts on one path from the supposition to this one, both included.
    pub(super) depth: usize,
}

const UNKNOWN: u32 = u32::MAX;

pub(super) struct Trace<'a> {
    /// The marks before anything is supposed.
    pub(super) marks: &'a Marks,
    /// In the order found, so that each follows what it rests on.
    pub(super) entries: Vec<Entry>,
    /// By claim: its place in `entries`.
    places: Vec<u32>,
    pub(super) patterns: Vec<(Cause, Vec<usize>)>,
    // Scratch for `support`.
    supports: Vec<bool>,
    support: Vec<usize>,
}

impl<'a> Trace<'a> {
    pub(super) fn new(marks: &'a Marks) -> Self {
        let places = vec![UNKNOWN; 2 * marks.layout.cells().len() * marks.layout.side];
        let (entries, patterns, supports, support) = Default::default();
        Self { marks, entries, places, patterns, supports, support }
    }

    fn slot(&self, Claim { mark, holds }: Claim) -> usize {
        2 * (mark.cell * self.marks.layout.side + mark.digit) + usize::from(holds)
    }

    /// Forgets everything, and supposes `claim`.
    pub(super) fn suppose(&mut self, claim: Claim) {
        while let Some(entry) = self.entries.pop() {
            let slot = self.slot(entry.claim);
            self.places[slot] = UNKNOWN;
        }
        self.patterns.clear();
        self.add(claim, Basis::Supposed, 1);
    }

    pub(super) fn find(&self, claim: Claim) -> Option<usize> {
        let place = self.places[self.slot(claim)];
        (place != UNKNOWN).then_some(place as usize)
    }

    /// Where `mark` was found to be false.
    pub(super) fn denial(&self, mark: Mark) -> Option<usize> {
        self.find(Claim { mark, holds: false })
    }

    /// Adds a fact, and says whether it is new.
    #[inline]
    pub(super) fn add(&mut self, claim: Claim, basis: Basis, depth: usize) -> bool {
        let slot = self.slot(claim);
        let new = self.places[slot] == UNKNOWN;
        if new {
            self.places[slot] = self.entries.len() as u32;
            self.entries.push(Entry { claim, basis, depth });
        }
        new
    }

    /// The entries `ends`, and all that they rest on, in no order.
    pub(super) fn support(&mut self, ends: &[usize]) -> &[usize] {
        let (mut support, mut supports) =
            (std::mem::take(&mut self.support), std::mem::take(&mut self.supports));
        support.drain(..).for_each(|entry| supports[entry] = false);
        supports.resize(supports.len().max(self.entries.len()), false);
        let mut include = |support: &mut Vec<usize>, entry: usize| {
            if !std::mem::replace(&mut supports[entry], true) {
                support.push(entry);
            }
        };
        ends.iter().for_each(|&end| include(&mut support, end));
        let mut next = 0;
        while let Some(&entry) = support.get(next) {
            let Entry { claim, basis, .. } = self.entries[entry];
            let include = |entry| include(&mut support, entry);
            match basis {
                Basis::Supposed => {}
                Basis::Excluded(entry) => [entry as usize].into_iter().for_each(include),
                Basis::Last(constraint) => {
                    let others = self.marks.left(constraint).filter(|&mark| mark != claim.mark);
                    others.filter_map(|mark| self.denial(mark)).for_each(include);
                }
                Basis::Pattern(index) => {
                    self.patterns[index as usize].1.iter().copied().for_each(include)
                }
            }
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
        let fact = |entry: usize| {
            let Entry { claim, basis, .. } = self.entries[entry];
            let cause = match basis {
                Basis::Supposed => Cause::Supposed,
                Basis::Excluded(_) => Cause::Excluded,
                Basis::Last(constraint) => Cause::Last(constraint),
                Basis::Pattern(index) => self.patterns[index as usize].0,
            };
            Fact { claim, cause }
        };
        support.into_iter().map(fact).collect()
    }

    /// Reports `claim`, proved with this many facts.
    pub(super) fn report(
        &self,
        claim: Claim,
        facts: usize,
        why: Reason,
        search: &mut Search,
    ) -> Flow {
        match claim.holds {
            true => search.place(self.marks, claim.mark, length_tenths(facts), why),
            false => search.eliminate(self.marks, vec![claim.mark], length_tenths(facts), || why),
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
