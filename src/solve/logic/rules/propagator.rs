//! Following a supposition until it runs out or contradicts itself.

use super::locked::{CLAIMING, POINTING};
use super::network::{Network, affirmation, denial, holds, mark_of};
use super::subsets::{HIDDEN_PAIR, NAKED_PAIR, X_WING};
use super::trace::{Conflict, Trace};
use super::{Constraint, Continue, Flow, Marks, Reason, Rule, Search, set_bits};
use crate::solve::logic::deduction::Cause;
use crate::solve::logic::work_queue::WorkQueue;

/// What a supposition is followed up with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inference {
    OneDigit,
    Singles,
    Patterns,
}

/// Once singles run out, the first of these groups that finds anything is used.
const PATTERNS: [&[Rule]; 4] = [&[POINTING, CLAIMING], &[HIDDEN_PAIR], &[NAKED_PAIR], &[X_WING]];

/// What is left of a constraint. The low byte counts its marks that are not yet false, and the rest
/// sums their numbers, and so names the last one.
#[derive(Clone, Copy)]
struct Tally(u32);

impl Tally {
    /// For a constraint with a true mark: no removals can bring this count down to one.
    const MET: Self = Self(0xff);

    fn of(marks: impl Iterator<Item = usize>) -> Self {
        Self(marks.map(Self::share).sum())
    }

    fn share(mark: usize) -> u32 {
        (mark as u32) << 8 | 1
    }

    fn count(self) -> u8 {
        self.0 as u8
    }

    /// Takes out a mark, and gives the other if only one is left.
    fn remove(&mut self, mark: usize) -> Option<usize> {
        self.0 = self.0.wrapping_sub(Self::share(mark));
        (self.count() == 1).then_some(self.0 as usize >> 8)
    }
}

pub(super) struct Propagator<'a> {
    network: &'a Network<'a>,
    inference: Inference,
    /// By constraint, before anything is supposed.
    untouched: Vec<Tally>,
    tallies: Vec<Tally>,
    /// For patterns only: the marks, less those that are false so far. True ones stay, and are not placed.
    live: Option<Marks>,
}

impl<'a> Propagator<'a> {
    pub(super) fn new(network: &'a Network<'a>, inference: Inference) -> Self {
        let untouched =
            Vec::from_iter(network.constraints().map(|at| Tally::of(network.members.get(at))));
        let live = (inference == Inference::Patterns).then(|| network.marks.clone());
        Self { network, inference, tallies: untouched.clone(), untouched, live }
    }

    /// Fills `trace` with what follows from `claim`, breadth first.
    pub(super) fn follow(
        &mut self,
        trace: &mut Trace,
        claim: usize,
        search: &mut Search,
    ) -> Flow<Option<Conflict>> {
        trace.suppose(claim);
        let conflict = self.spread(trace, search);
        // Copying is quicker, unless little of the board was touched.
        if 64 * trace.entries().len() > self.tallies.len() {
            self.tallies.copy_from_slice(&self.untouched);
        } else {
            for entry in trace.entries() {
                let homes = self.network.homes.get(mark_of(entry.claim()));
                homes.for_each(|home| self.tallies[home] = self.untouched[home]);
            }
        }
        conflict
    }

    fn spread(&mut self, trace: &mut Trace, search: &mut Search) -> Flow<Option<Conflict>> {
        let marks = self.network.marks;
        self.live.iter_mut().for_each(|live| live.rewind(marks.moment()));
        let (mut queue, mut next, mut erased) = (None, 0, 0);
        let mut conflict =
            if holds(trace.entries()[0].claim()) { self.exclude(trace, 0) } else { None };
        while conflict.is_none() {
            if let Some(entry) = trace.entries().get(next) {
                let holds = holds(entry.claim());
                search.look(if holds { 2 * marks.layout.side } else { 8 })?;
                conflict = if holds { None } else { self.remove(trace, next) };
                next += 1;
                continue;
            }
            let Some(live) = &mut self.live else { break };
            let claims =
                trace.entries()[erased..].iter().map(|entry| self.network.claim(entry.claim()));
            claims.filter(|claim| !claim.holds).for_each(|claim| live.erase(claim.mark));
            erased = next;
            if !add_patterns(live, trace, queue.get_or_insert_default(), search)? {
                break;
            }
        }
        Continue(conflict)
    }

    /// A mark's constraints, without its cell if only one digit is followed.
    #[inline(always)]
    fn homes(&self, mark: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.network.homes.get(mark).skip(usize::from(self.inference == Inference::OneDigit))
    }

    /// Denies the rivals of a true entry.
    fn exclude(&mut self, trace: &mut Trace, entry: usize) -> Option<Conflict> {
        for home in self.homes(mark_of(trace.entries()[entry].claim())) {
            let has_rivals = std::mem::replace(&mut self.tallies[home], Tally::MET).count() > 1;
            if has_rivals && let Some(conflict) = trace.exclude::<true>(entry, home) {
                return Some(conflict);
            }
        }
        None
    }

    /// Removes the mark of a false entry, and affirms any mark that is then the last of its kind.
    #[inline(always)]
    fn remove(&mut self, trace: &mut Trace, entry: usize) -> Option<Conflict> {
        let (entry, known) = (trace.entries()[entry], trace.entries().len());
        let mark = mark_of(entry.claim());
        for home in self.homes(mark) {
            if let Some(last) = self.tallies[home].remove(mark)
                && trace.add(affirmation(last), Cause::Last(home as u32), entry.depth() + 1)
                && let Some(other) = trace.find(denial(last))
            {
                return Some([other, trace.entries().len() - 1]);
            }
        }
        (known..trace.entries().len()).find_map(|entry| self.exclude(trace, entry))
    }
}

/// Denies what the simplest patterns in `live` remove, and says whether there was anything.
fn add_patterns(
    live: &mut Marks,
    trace: &mut Trace,
    queue: &mut WorkQueue,
    search: &mut Search,
) -> Flow<bool> {
    queue.take(live);
    let (network, known) = (trace.network, trace.entries().len());
    for group in PATTERNS {
        search.look(4 * live.layout.cells().len())?;
        let found = search
            .gather(|search| group.iter().try_for_each(|rule| queue.work(rule, live, search)))?;
        for deduction in found {
            let narrowed = narrowed(live, &deduction.reason).into_iter();
            let lost = narrowed.flat_map(|constraint| network.left(constraint));
            let grounds: Vec<usize> = lost
                .filter(|&mark| !live.has(network.nodes[mark]))
                .filter_map(|mark| trace.find(denial(mark)))
                .collect();
            let depth = grounds.iter().map(|&entry| trace.entries()[entry].depth()).max();
            let cause = Cause::Pattern(deduction.technique, trace.patterns.len() as u32);
            trace.patterns.push(grounds);
            for mark in deduction.eliminations {
                trace.add(denial(network.number(mark)), cause, depth.unwrap_or(0) + 1);
            }
        }
        if trace.entries().len() > known {
            return Continue(true);
        }
    }
    Continue(false)
}

/// The constraints whose having so few marks makes one of [`PATTERNS`].
fn narrowed(marks: &Marks, pattern: &Reason) -> Vec<Constraint> {
    match *pattern {
        Reason::Locked { unit, digit, .. } => vec![Constraint::Digit { unit, digit }],
        Reason::Naked { unit, positions, .. } => {
            set_bits(positions).map(|at| Constraint::Cell(marks.layout.cell(unit, at))).collect()
        }
        Reason::Hidden { unit, digits, .. } => {
            set_bits(digits).map(|digit| Constraint::Digit { unit, digit }).collect()
        }
        Reason::Fish { digit, ref bases, .. } => {
            bases.iter().map(|&unit| Constraint::Digit { unit, digit }).collect()
        }
        _ => unreachable!("no other pattern is used within a chain"),
    }
}
