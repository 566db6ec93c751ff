//! Alternating chains and cycles.
//!
//! Two marks are strongly linked if they are the last of a constraint, and weakly linked if they
//! share any. Along links that are strong and weak by turns, "the first mark is false" leads to "the
//! last is true", so any mark that excludes both is false. If the ends exclude each other, the chain
//! is a cycle, and every second mark is true.

use super::alternating_screen::Screen;
use super::links::{Cost, Graph, Links};
use super::network::Network;
use super::{Continue, Flow, Mark, Marks, Reason, Search, bit};
use crate::solve::logic::deduction::{Cause, Claim, Fact};

/// A true mark that a breadth-first walk has reached.
#[derive(Clone, Copy)]
struct Hop {
    /// The false node, and the constraint that links it strongly to the true one.
    from: usize,
    link: usize,
    to: usize,
    /// The hop before it in the queue; the first hops have none.
    previous: Option<usize>,
    /// The marks in the chain so far.
    length: usize,
}

struct Best {
    cost: Cost,
    victims: Vec<Mark>,
    reason: Reason,
}

pub(super) fn find(marks: &Marks, search: &mut Search) -> Flow {
    let (network, mut best) = (Network::new(marks), None::<Best>);
    let screen = search.takes_shortcuts().then(|| Screen::new(&network)).flatten();
    for links in [Links::OneDigit, Links::Cells, Links::Mixed] {
        if beats(links.cost(4, true), &best) {
            let graph = Graph::new(&network, links, search)?;
            let starts = match &screen {
                Some(screen) => screen.starts(&graph, best.as_ref().map(|best| best.cost)),
                None => (0..graph.nodes.len()).collect(),
            };
            Walk { graph, hops: Vec::new() }.improve(starts, &mut best, search)?;
        }
    }
    best.map_or(Continue(()), |Best { cost, victims, reason }| {
        search.eliminate(marks, victims, cost.0, || reason)
    })
}

fn beats(cost: Cost, best: &Option<Best>) -> bool {
    best.as_ref().is_none_or(|best| cost < best.cost)
}

struct Walk<'a> {
    graph: Graph<'a>,
    /// The queue of the walk that is under way.
    hops: Vec<Hop>,
}

impl Walk<'_> {
    /// Walks out from each of `starts` for as long as a simpler chain than `best` is possible.
    fn improve(
        &mut self,
        starts: Vec<usize>,
        best: &mut Option<Best>,
        search: &mut Search,
    ) -> Flow {
        let (nodes, weak) = (&self.graph.nodes, &self.graph.weak);
        // By node: the last start that made it false, and the last that made it true.
        let mut reached = vec![[usize::MAX; 2]; nodes.len()];
        for start in starts {
            self.hops.clear();
            let mut leave = |hops: &mut Vec<Hop>, from: usize, previous, length| {
                if std::mem::replace(&mut reached[from][0], start) != start {
                    for (to, link) in
                        self.graph.strong.get(from).zip(self.graph.strong_by.get(from))
                    {
                        if std::mem::replace(&mut reached[to][1], start) != start {
                            hops.push(Hop { from, link, to, previous, length });
                        }
                    }
                }
            };
            leave(&mut self.hops, start, None, 2);
            let mut next = 0;
            while let Some(&Hop { to, length, .. }) = self.hops.get(next) {
                search.look(8 + weak.get(to).len())?;
                // The same chain is met again from its other end.
                if to > start {
                    self.offer(self.graph.mark(start), next, best, search)?;
                }
                if beats(self.graph.links.cost(length + 2, true), best) {
                    for from in weak.get(to) {
                        leave(&mut self.hops, from, Some(next), length + 2);
                    }
                }
                next += 1;
            }
        }
        Continue(())
    }

    /// Keeps the chain that ends with this hop, if it removes something and beats `best`.
    fn offer(&self, first: Mark, hop: usize, best: &mut Option<Best>, search: &mut Search) -> Flow {
        let (marks, Hop { to, length, .. }) = (self.graph.network.marks, self.hops[hop]);
        let last = self.graph.mark(to);
        let (one_digit, one_cell) = (first.digit == last.digit, first.cell == last.cell);
        let seen = marks.layout.sees(first.cell, last.cell);
        let is_cycle =
            length >= 4 && (one_digit && seen || one_cell && self.graph.links == Links::Mixed);
        let may_refute = (one_digit || one_cell || seen) && self.graph.links != Links::Cells;
        for (closed, possible) in [(true, is_cycle), (false, may_refute)] {
            if !possible || !beats(self.graph.links.cost(length, closed), best) {
                continue;
            }
            search.look(marks.layout.side * if closed { length * length / 4 } else { 1 })?;
            let victims = match closed {
                true => cycle_victims(marks, &self.facts(hop)),
                false => excluding_both(marks, first, last),
            };
            if !victims.is_empty() {
                let reason = Reason::Chain { facts: self.facts(hop), closed };
                *best = Some(Best { cost: self.graph.links.cost(length, closed), victims, reason });
            }
        }
        Continue(())
    }

    fn facts(&self, hop: usize) -> Vec<Fact> {
        let mut facts = Vec::with_capacity(self.hops[hop].length);
        for hop in std::iter::successors(Some(hop), |&hop| self.hops[hop].previous) {
            let Hop { from, link, to, previous, .. } = self.hops[hop];
            let claim = |node: usize, holds| Claim { mark: self.graph.mark(node), holds };
            let constraint = self.graph.network.constraint(link);
            facts.push(Fact { claim: claim(to, true), cause: Cause::Last(constraint) });
            let cause = previous.map_or(Cause::Supposed, |hop| Cause::Excluded(hop as u32));
            facts.push(Fact { claim: claim(from, false), cause });
        }
        facts.reverse();
        facts
    }
}

fn excluding_both(marks: &Marks, first: Mark, last: Mark) -> Vec<Mark> {
    if first.digit == last.digit {
        marks.seeing(&[first.cell, last.cell], first.digit)
    } else if first.cell == last.cell {
        marks.in_cell(first.cell, !(bit(first.digit) | bit(last.digit))).collect()
    } else {
        let crossed = [Mark { cell: first.cell, ..last }, Mark { cell: last.cell, ..first }];
        crossed.into_iter().filter(|&mark| marks.has(mark)).collect()
    }
}

/// The marks outside a cycle's cells that see their digit in both of its halves.
fn cycle_victims(marks: &Marks, facts: &[Fact]) -> Vec<Mark> {
    let half = |holds| {
        facts.iter().filter(move |fact| fact.claim.holds == holds).map(|fact| fact.claim.mark)
    };
    let mut victims = Vec::new();
    for odd in half(false) {
        for even in half(true).filter(|even| even.digit == odd.digit) {
            victims.extend(marks.seeing(&[odd.cell, even.cell], odd.digit));
        }
    }
    victims.retain(|victim| facts.iter().all(|fact| fact.claim.mark.cell != victim.cell));
    victims
}
