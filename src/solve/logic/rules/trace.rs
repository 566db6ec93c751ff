//! The facts that follow from one supposition, and what each rests on.

use super::{Flow, Mark, Marks, Reason, Search};
use crate::solve::logic::deduction::{Cause, Claim, Fact};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) claim: Claim,
    cause: Cause,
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
    /// By [`Cause::Pattern`]: the entries that it rests on.
    pub(super) patterns: Vec<Vec<usize>>,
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
        self.add(claim, Cause::Supposed, 1);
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
    pub(super) fn add(&mut self, claim: Claim, cause: Cause, depth: usize) -> bool {
        let slot = self.slot(claim);
        let new = self.places[slot] == UNKNOWN;
        if new {
            self.places[slot] = self.entries.len() as u32;
            self.entries.push(Entry { claim, cause, depth });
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
            let Entry { claim, cause, .. } = self.entries[entry];
            let include = |entry| include(&mut support, entry);
            match cause {
                Cause::Supposed => {}
                Cause::Excluded(entry) => [entry as usize].into_iter().for_each(include),
                Cause::Last(constraint) => {
                    let others = self.marks.left(constraint).filter(|&mark| mark != claim.mark);
                    others.filter_map(|mark| self.denial(mark)).for_each(include);
                }
                Cause::Pattern(_, index) => {
                    self.patterns[index as usize].iter().copied().for_each(include)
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
        let entries = support.into_iter().map(|entry| self.entries[entry]);
        entries.map(|Entry { claim, cause, .. }| Fact { claim, cause }).collect()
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
