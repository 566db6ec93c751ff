//! Chains that remember: each link may rest on everything that the supposition has led to so far.
//!
//! A supposition that leads to a contradiction is false, and whatever follows from every one of an
//! exhaustive set of suppositions is true. The argument with the fewest facts is reported.

use super::bounds::Bounds;
use super::lengths::Rows;
use super::network::{Network, affirmation, denial, opposite};
use super::propagator::{Inference, Propagator};
use super::trace::{Conflict, Trace};
use super::{Continue, Flow, Marks, Reason, Search, has_two};

pub(super) fn nishio(marks: &Marks, search: &mut Search) -> Flow {
    find(marks, Inference::OneDigit, search)
}

pub(super) fn plain(marks: &Marks, search: &mut Search) -> Flow {
    find(marks, Inference::Singles, search)
}

pub(super) fn plus(marks: &Marks, search: &mut Search) -> Flow {
    find(marks, Inference::Patterns, search)
}

/// Its claims go by their numbers.
enum Proof {
    Refuted(usize),
    Cases(Vec<usize>, usize),
}

/// The search for the shortest proof.
struct Prover<'a> {
    propagator: Propagator<'a>,
    traces: [Trace<'a>; 2],
    bounds: Option<Bounds>,
    fewest: usize,
    best: Option<Proof>,
}

fn find(marks: &Marks, inference: Inference, search: &mut Search) -> Flow {
    let network = Network::new(marks);
    let propagator = Propagator::new(&network, inference);
    let traces = [Trace::new(&network), Trace::new(&network)];
    let has_cases = inference != Inference::OneDigit;
    let bounds = (has_cases && search.takes_shortcuts()).then(|| Bounds::new(&network));
    let mut prover = Prover { propagator, traces, bounds, fewest: usize::MAX, best: None };
    for (number, mark) in network.nodes.iter().enumerate() {
        // A nishio rests on the marks of its own digit alone.
        if !has_cases && !search.is_new_digit(mark.digit) {
            continue;
        }
        let either = [affirmation(number), denial(number)];
        prover.refute(either[0], 0, search)?;
        prover.refute(either[1], 1, search)?;
        if has_cases && !has_two(marks.digits(mark.cell)) && prover.may_improve(either.into_iter())
        {
            prover.compare(&either, search)?;
        }
    }
    for constraint in marks.open_constraints().filter(|_| has_cases) {
        let cases = network.left(constraint).map(affirmation);
        if cases.len() > 1 && prover.may_improve(cases.clone()) {
            let cases = Vec::from_iter(cases);
            prover.propagator.follow(&mut prover.traces[0], cases[0], search)?;
            prover.propagator.follow(&mut prover.traces[1], cases[1], search)?;
            prover.compare(&cases, search)?;
        }
    }
    prover.report(search)
}

impl Prover<'_> {
    fn refute(&mut self, claim: usize, trace: usize, search: &mut Search) -> Flow {
        let trace = &mut self.traces[trace];
        let conflict = self.propagator.follow(trace, claim, search)?;
        self.bounds.iter_mut().for_each(|bounds| bounds.record(trace));
        let may_improve = |ends: &Conflict| {
            self.bounds.as_ref().is_none_or(|bounds| bounds.facts(ends) < self.fewest)
        };
        if let Some(ends) = conflict.filter(may_improve) {
            let facts = ends.into_iter().map(|end| trace.support(&[end]).len()).sum();
            if facts < self.fewest {
                (self.fewest, self.best) = (facts, Some(Proof::Refuted(claim)));
            }
        }
        Continue(())
    }

    fn may_improve(&self, cases: impl Rows) -> bool {
        self.bounds.as_ref().is_none_or(|bounds| bounds.lengths.may_agree(cases, self.fewest))
    }

    /// Looks for what all `cases` lead to. The traces hold the first two.
    fn compare(&mut self, cases: &[usize], search: &mut Search) -> Flow {
        let ([first, latest], fewest) = (&mut self.traces, self.fewest);
        let mut common: Vec<(usize, usize)> = Vec::new();
        for entry in 0..first.entries().len() {
            let (claim, depth) = (first.entries()[entry].claim(), first.entries()[entry].depth());
            if latest
                .find(claim)
                .is_some_and(|other| depth + latest.entries()[other].depth() < fewest)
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
        let Self { mut propagator, traces: [mut trace, _], fewest, best, .. } = self;
        let (claim, reason) = match best {
            None => return Continue(()),
            Some(Proof::Refuted(claim)) => {
                let ends = propagator.follow(&mut trace, claim, search)?;
                let facts = trace.argument(ends.as_slice().as_flattened());
                (opposite(claim), Reason::Refutation { facts, emptied: None })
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
