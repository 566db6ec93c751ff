//! Conflict analysis: the clause at the first unique implication point.
//!
//! A ruled-out candidate is explained by the rival that evicted it, so clauses are mostly about
//! placements, and short.

use super::search::{Conflict, Search};
use super::trail::{Literal, Reason};

/// Scratch space, kept between conflicts.
pub(super) struct Learner {
    /// By candidate: whether its literal is in the clause or has been resolved away.
    seen: Vec<bool>,
    touched: Vec<u32>,
    clause: Vec<Literal>,
    causes: Vec<Literal>,
}

impl Learner {
    pub(super) fn new(candidates: usize) -> Self {
        let (touched, clause, causes) = Default::default();
        Self { seen: vec![false; candidates], touched, clause, causes }
    }

    /// Learns a clause from a conflict above the floor, jumps back and asserts it.
    pub(super) fn learn(&mut self, search: &mut Search<'_>, conflict: Conflict) {
        let asserted = self.resolve(search, conflict);
        self.minimise(search);
        for candidate in self.touched.drain(..) {
            self.seen[candidate as usize] = false;
            search.activity.bump(candidate);
        }
        search.activity.decay();

        // The second watch must be the literal that a retreat undoes first.
        self.clause.sort_by_key(|&literal| std::cmp::Reverse(search.trail.level_of(literal)));
        let level = |literal: &Literal| search.trail.level_of(*literal);
        let glue = self.clause.chunk_by(|a, b| level(a) == level(b)).count() as u32;
        let back = self.clause.first().map_or(0, level);
        search.retreat(back.max(search.floor));
        let reason = if self.clause.is_empty() {
            Reason::Given
        } else {
            self.clause.insert(0, asserted);
            Reason::Clause(search.clauses.add(&self.clause, glue))
        };
        search.trail.assign(asserted, reason);
    }

    /// Leaves the false literals of earlier levels in `clause`, and returns the one of this level.
    fn resolve(&mut self, search: &Search<'_>, (violated, reason): Conflict) -> Literal {
        let trail = &search.trail;
        self.clause.clear();
        explain(search, violated, reason, &mut self.causes);
        self.causes.push(violated);
        let (mut pending, mut newest) = (0, trail.literals.iter().rev());
        loop {
            for &cause in &self.causes {
                let (candidate, level) = (cause.candidate(), trail.level_of(cause));
                if level > 0 && !std::mem::replace(&mut self.seen[candidate as usize], true) {
                    self.touched.push(candidate);
                    if level == trail.level() {
                        pending += 1;
                    } else {
                        self.clause.push(cause);
                    }
                }
            }
            let next = newest.find(|literal| self.seen[literal.candidate() as usize]);
            let &next = next.expect("a conflict has a literal of the current level");
            pending -= 1;
            if pending == 0 {
                return !next;
            }
            explain(search, next, trail.reason(next), &mut self.causes);
        }
    }

    /// Drops the literals that the others imply.
    fn minimise(&mut self, search: &Search<'_>) {
        let trail = &search.trail;
        self.clause.retain(|&literal| {
            let reason = trail.reason(literal);
            explain(search, !literal, reason, &mut self.causes);
            let known = |&cause: &Literal| {
                self.seen[cause.candidate() as usize] || trail.level_of(cause) == 0
            };
            reason == Reason::Given || !self.causes.iter().all(known)
        });
    }
}

/// Sets `causes` to the false literals that, by `reason`, make `literal` true.
fn explain(search: &Search<'_>, literal: Literal, reason: Reason, causes: &mut Vec<Literal>) {
    causes.clear();
    match reason {
        Reason::Given => {}
        Reason::Rival(rival) => causes.push(!Literal::placed(rival)),
        Reason::Last(constraint) => {
            causes.extend(search.cover.members(constraint).iter().map(|&c| Literal::placed(c)));
        }
        Reason::Clause(clause) => causes.extend(search.clauses.get(clause)),
    }
    causes.retain(|&cause| cause != literal);
}
