//! Chains that remember: each link may rest on everything that the supposition has led to so far.
//!
//! A supposition that leads to a contradiction is false, and whatever follows from every one of an
//! exhaustive set of suppositions is true. The argument with the fewest facts is reported.

use super::propagator::{Inference, Propagator};
use super::trace::{Entry, Trace};
use super::{Continue, Flow, Marks, Reason, Search, has_two};
use crate::solve::logic::deduction::Claim;

pub(super) fn nishio(marks: &Marks, search: &mut Search) -> Flow {
    find(marks, Inference::OneDigit, search)
}

pub(super) fn plain(marks: &Marks, search: &mut Search) -> Flow {
    find(marks, Inference::Singles, search)
}

pub(super) fn plus(marks: &Marks, search: &mut Search) -> Flow {
    find(marks, Inference::Patterns, search)
}

enum Proof {
    Refuted(Claim),
    Cases(Vec<Claim>, Claim),
}

/// The search for the shortest proof.
struct Prover<'a> {
    propagator: Propagator,
    traces: [Trace<'a>; 2],
    fewest: usize,
    best: Option<Proof>,
}

fn find(marks: &Marks, inference: Inference, search: &mut Search) -> Flow {
    let propagator = Propagator::new(marks, inference);
    let traces = [Trace::new(marks), Trace::new(marks)];
    let mut prover = Prover { propagator, traces, fewest: usize::MAX, best: None };
    for mark in marks.all() {
        let either = [true, false].map(|holds| Claim { mark, holds });
        prover.refute(either[0], 0, search)?;
        prover.refute(either[1], 1, search)?;
        if inference != Inference::OneDigit && !has_two(marks.digits(mark.cell)) {
            prover.compare(&either, search)?;
        }
    }
    for constraint in marks.open_constraints().filter(|_| inference != Inference::OneDigit) {
        let cases: Vec<Claim> =
            marks.left(constraint).map(|mark| Claim { mark, holds: true }).collect();
        if let [first, second, ..] = cases[..] {
            prover.propagator.follow(&mut prover.traces[0], first, search)?;
            prover.propagator.follow(&mut prover.traces[1], second, search)?;
            prover.compare(&cases, search)?;
        }
    }
    prover.report(search)
}

impl Prover<'_> {
    fn refute(&mut self, claim: Claim, trace: usize, search: &mut Search) -> Flow {
        let trace = &mut self.traces[trace];
        if let Some(ends) = self.propagator.follow(trace, claim, search)? {
            let facts = ends.into_iter().map(|end| trace.support(&[end]).len()).sum();
            if facts < self.fewest {
                (self.fewest, self.best) = (facts, Some(Proof::Refuted(claim)));
            }
        }
        Continue(())
    }

    /// Looks for what all `cases` lead to. The traces hold the first two.
    fn compare(&mut self, cases: &[Claim], search: &mut Search) -> Flow {
        let ([first, latest], fewest) = (&mut self.traces, self.fewest);
        let mut common: Vec<(Claim, usize)> = Vec::new();
        for entry in 0..first.entries.len() {
            let Entry { claim, depth, .. } = first.entries[entry];
            if latest.find(claim).is_some_and(|other| depth + latest.entries[other].depth < fewest)
            {
                let facts = first.support(&[entry]).len();
                search.look(4 * facts)?;
                common.push((claim, facts));
            }
        }
        for (index, &case) in cases.iter().enumerate().skip(1) {
            if index > 1 && !common.is_empty() {
                self.propagator.follow(latest, case, search)?;
            }
            for (claim, facts) in std::mem::take(&mut common) {
                let Some(entry) = latest.find(claim).filter(|_| facts < fewest) else { continue };
                let more = latest.support(&[entry]).len();
                search.look(4 * more)?;
                common.extend((facts + more < fewest).then_some((claim, facts + more)));
            }
        }
        if let Some(&(claim, facts)) = common.iter().min_by_key(|(_, facts)| facts) {
            (self.fewest, self.best) = (facts, Some(Proof::Cases(cases.to_vec(), claim)));
        }
        Continue(())
    }

    /// Follows the best proof's suppositions once more, to write it out.
    fn report(self, search: &mut Search) -> Flow {
        let Self { mut propagator, traces: [mut trace, _], fewest, best } = self;
        let (claim, reason) = match best {
            None => return Continue(()),
            Some(Proof::Refuted(claim)) => {
                let ends = propagator.follow(&mut trace, claim, search)?;
                let facts = trace.argument(ends.as_slice().as_flattened());
                (claim.opposite(), Reason::Refutation { facts, emptied: None })
            }
            Some(Proof::Cases(cases, claim)) => {
                let mut arguments = Vec::new();
                for case in cases {
                    propagator.follow(&mut trace, case, search)?;
                    arguments.push(trace.argument(trace.find(claim).as_slice()));
                }
                (claim, Reason::Cases(arguments))
            }
        };
        trace.report(claim, fewest, reason, search)
    }
}
