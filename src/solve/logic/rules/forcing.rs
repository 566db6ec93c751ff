//! Cell and unit forcing chains.
//!
//! If each mark of a constraint leads along an alternating chain to the same claim, the claim holds.
//! Read backwards, the chains all start from its opposite and empty the constraint, so one walk from
//! each claim finds them all.

use super::lengths::Lengths;
use super::network::{Lists, Network, affirmation, denial, holds, mark_of, opposite};
use super::trace::Trace;
use super::{Continue, Flow, Marks, Reason, Search};
use crate::solve::logic::deduction::Cause;

pub(super) fn find(marks: &Marks, search: &mut Search) -> Flow {
    let network = Network::new(marks);
    let mut trace = Trace::new(&network);
    let bounds = search.takes_shortcuts().then(|| shortest_chains(&network));
    let (mut fewest, mut best) = (usize::MAX, None);
    for supposed in (0..network.nodes.len()).flat_map(|mark| [affirmation(mark), denial(mark)]) {
        let hopeless =
            |bounds: &Lengths| !bounds.may_reach(network.nodes.len(), opposite(supposed), fewest);
        if bounds.as_ref().is_some_and(hopeless) {
            continue;
        }
        trace.suppose(supposed);
        if let Some((facts, emptied)) = walk(&mut trace, fewest, search)? {
            let ends: Vec<usize> =
                network.members.get(emptied).filter_map(|mark| trace.find(denial(mark))).collect();
            let emptied = Some(network.constraint(emptied));
            let reason = Reason::Refutation { facts: trace.argument(&ends), emptied };
            (fewest, best) = (facts, Some((opposite(supposed), reason)));
        }
    }
    best.map_or(Continue(()), |(claim, reason)| trace.report(claim, fewest, reason, search))
}

/// A row for each mark, with the shortest chain from its being true to each claim. One more row has
/// the fewest facts in the chains from all the marks of a constraint.
fn shortest_chains(network: &Network) -> Lengths {
    let count = network.nodes.len();
    let mut lengths = Lengths::new(count + 1, network.claims());
    let mut partners = Lists::with_capacity(count, 2 * count);
    for mark in 0..count {
        network.pairs.get(mark).for_each(|pair| partners.push(network.partner(mark, pair)));
        partners.end_list();
    }
    // By mark: those that it makes true by denying one rival.
    let mut next = Lists::with_capacity(count, 8 * count);
    for mark in 0..count {
        for rival in network.homes.get(mark).flat_map(|home| network.members.get(home)) {
            if rival != mark {
                lengths.set(mark, denial(rival), 2);
                partners
                    .get(rival)
                    .filter(|&other| other != mark)
                    .for_each(|other| next.push(other));
            }
        }
        lengths.set(mark, affirmation(mark), 1);
        next.end_list();
    }
    // Chains pass only through marks that have a partner, so the others wait until those are settled.
    let (inner, outer): (Vec<usize>, Vec<usize>) =
        (0..count).partition(|&mark| partners.get(mark).len() > 0);
    // Each takes in the rows that changed since its last turn, until a whole round changes none.
    let (mut changed, mut last_change, mut news) = (vec![0; count], 0, Vec::new());
    for (turn, &mark) in inner.iter().cycle().enumerate() {
        if turn >= last_change + inner.len() {
            break;
        }
        news.clear();
        news.extend(next.get(mark).filter(|&other| changed[other] + inner.len() > turn));
        if !news.is_empty() && lengths.lower_past(mark, news.iter().copied(), 2) {
            (changed[mark], last_change) = (turn, turn);
        }
    }
    for mark in outer {
        lengths.lower_past(mark, next.get(mark), 2);
    }
    for constraint in network.constraints().filter(|&at| network.members.get(at).len() > 0) {
        lengths.lower_to_sum(count, network.members.get(constraint));
    }
    lengths
}

/// The constraint that the shortest chains empty, if they have under `limit` facts between them.
fn walk(trace: &mut Trace, mut limit: usize, search: &mut Search) -> Flow<Option<(usize, usize)>> {
    let (network, mut best, mut next) = (trace.network, None, 0);
    while let Some(entry) = trace.entries().get(next) {
        let (mark, holds, depth) = (mark_of(entry.claim()), holds(entry.claim()), entry.depth());
        if depth + 1 >= limit {
            break;
        }
        search.look(if holds { 2 * network.marks.layout.side } else { 8 })?;
        for home in network.homes.get(mark) {
            if holds {
                trace.exclude::<false>(next, home);
                continue;
            }
            if network.members.get(home).len() == 2 {
                trace.add(
                    affirmation(network.partner(mark, home)),
                    Cause::Last(home as u32),
                    depth + 1,
                );
            }
            let add =
                |facts, mark| Some(facts + trace.entries()[trace.find(denial(mark))?].depth());
            let facts = network.members.get(home).try_fold(0, add);
            if let Some(facts) = facts.filter(|&facts| facts < limit) {
                (limit, best) = (facts, Some((facts, home)));
            }
        }
        next += 1;
    }
    Continue(best)
}
