//! The state of a search, and what each guess implies.

use super::activity::Activity;
use super::clauses::Clauses;
use super::trail::{Literal, Reason, Trail};
use crate::board::{Candidate, Cover, MAX_SIDE, bit, set_bits};
use crate::solve::exact::kernel::{Found, Seen};
use crate::{Grid, Shape};

/// A literal that is false, and the reason why it should be true.
pub(super) type Conflict = (Literal, Reason);

/// In a sum of these, the high half counts the candidates. If there is one, the low half names it.
fn mark(candidate: u32) -> u64 {
    1 << 32 | u64::from(candidate)
}

pub(super) struct Search<'a> {
    puzzle: &'a Grid,
    pub(super) cover: &'a Cover,
    pub(super) trail: Trail,
    /// The literals of the trail whose consequences have been drawn.
    propagated: usize,
    /// By constraint: the sum of [`mark`] over its candidates that no propagated literal rules out.
    left: Vec<u64>,
    /// Scratch space for the rivals of a candidate.
    rivals: Vec<u32>,
    pub(super) clauses: Clauses,
    pub(super) activity: Activity,
    /// The digit that each cell held last.
    guide: Grid,
    pub(super) floor: u32,
}

impl<'a> Search<'a> {
    pub(super) fn new(puzzle: &'a Grid, cover: &'a Cover, guide: Grid) -> Self {
        let candidates = cover.candidates.len();
        let (sizes, mut trail) = (cover.sizes(), Trail::new(candidates));
        let marks = |constraint| cover.members(constraint).iter().map(|&each| mark(each)).sum();
        let (left, rivals) = (cover.constraints().map(marks).collect(), vec![0; MAX_SIDE + 1]);
        for constraint in cover.constraints() {
            if let &[only] = cover.members(constraint)
                && trail.is_open(only)
            {
                trail.assign(Literal::placed(only), Reason::Last(constraint));
            }
        }
        let tightness = |candidate: &Candidate| {
            candidate.constraints.iter().map(|&c| 0.01 / f64::from(sizes[c as usize])).sum()
        };
        let activity = Activity::new(cover.candidates.iter().map(tightness).collect());
        let clauses = Clauses::new(candidates);
        Self {
            puzzle,
            cover,
            trail,
            propagated: 0,
            left,
            rivals,
            clauses,
            activity,
            guide,
            floor: 0,
        }
    }

    /// The number of candidates that are neither placed nor ruled out.
    pub(super) fn open(&self) -> usize {
        self.cover.candidates.len() - self.trail.literals.len()
    }

    /// Places the most active candidate or, if `is_guided`, the guide's digit in its cell.
    pub(super) fn guess(&mut self, is_guided: bool) {
        let best = self.activity.best(|candidate| self.trail.is_open(candidate));
        let best = best.expect("every open candidate is in the heap");
        let Candidate { cell, constraints, .. } = self.cover.candidates[best as usize];
        let digit = self.guide.cells()[usize::from(cell)];
        let familiar = self.cover.members(constraints[0]).iter().copied().find(|&candidate| {
            self.cover.candidates[candidate as usize].digit == digit
                && self.trail.is_open(candidate)
        });
        self.trail.guess(Literal::placed(familiar.filter(|_| is_guided).unwrap_or(best)));
    }

    pub(super) fn propagate(&mut self) -> Option<Conflict> {
        while let Some(&literal) = self.trail.literals.get(self.propagated) {
            self.propagated += 1;
            let candidate = literal.candidate();
            let conflict =
                if literal.is_placement() { self.evict(candidate) } else { self.lose(candidate) };
            if conflict.is_some() {
                return conflict;
            }
            if let Some(clause) = self.clauses.propagate(!literal, &mut self.trail) {
                return Some((self.clauses.get(clause)[0], Reason::Clause(clause)));
            }
        }
        None
    }

    /// Rules out the rivals of a placed candidate.
    fn evict(&mut self, placed: u32) -> Option<Conflict> {
        for &constraint in self.cover.candidates[placed as usize].constraints.iter() {
            // Which rivals are left is hard to predict, so they are gathered without a branch.
            let mut count = 0;
            for &rival in self.cover.members(constraint) {
                self.rivals[count] = rival;
                count +=
                    usize::from((rival != placed) & !self.trail.is_true(!Literal::placed(rival)));
            }
            for evicted in self.rivals[..count].iter().map(|&rival| !Literal::placed(rival)) {
                if self.trail.is_true(!evicted) {
                    return Some((evicted, Reason::Rival(placed)));
                }
                self.trail.assign(evicted, Reason::Rival(placed));
            }
        }
        None
    }

    /// Places the singles that ruling out a candidate leaves.
    fn lose(&mut self, lost: u32) -> Option<Conflict> {
        // By constraint of `lost`, as bits: whether it is down to one candidate, which is not placed.
        let (constraints, mut urgent, mut own) =
            (&self.cover.candidates[lost as usize].constraints, 0u64, 1);
        constraints.each(|constraint| {
            let left = &mut self.left[usize::from(constraint)];
            *left -= mark(lost);
            let is_single = *left >> 32 == 1;
            let last = Literal::placed(*left as u32 * u32::from(is_single));
            urgent |= own * u64::from(is_single & !self.trail.is_true(last));
            own <<= 1;
        });
        for constraint in set_bits(urgent).map(|at| constraints[at]) {
            let last = Literal::placed(self.left[usize::from(constraint)] as u32);
            if self.trail.is_true(!last) {
                return Some((Literal::placed(lost), Reason::Last(constraint)));
            } else if !self.trail.is_true(last) {
                self.trail.assign(last, Reason::Last(constraint));
            }
        }
        None
    }

    pub(super) fn retreat(&mut self, level: u32) {
        self.trail.retreat(level, |position, literal| {
            let candidate = &self.cover.candidates[literal.candidate() as usize];
            if literal.is_placement() {
                self.guide.cells_mut()[usize::from(candidate.cell)] = candidate.digit;
            } else if position < self.propagated {
                candidate
                    .constraints
                    .each(|c| self.left[usize::from(c)] += mark(literal.candidate()));
            }
            self.activity.insert(literal.candidate());
        });
        self.propagated = self.propagated.min(self.trail.literals.len());
    }

    fn placed(&self) -> impl Iterator<Item = usize> {
        let placements = self.trail.literals.iter().filter(|literal| literal.is_placement());
        placements.map(|literal| literal.candidate() as usize)
    }
}

impl Found for Search<'_> {
    fn to_grid(&self) -> Grid {
        self.cover.fill(self.puzzle, self.placed())
    }

    fn add_to(&self, seen: &mut Seen) {
        for Candidate { cell, digit, .. } in self.placed().map(|at| &self.cover.candidates[at]) {
            let at = bit_of(self.puzzle.shape(), usize::from(*cell), usize::from(digit - 1));
            seen.add(at / 64, std::iter::once(bit(at % 64)));
        }
    }
}

/// Where a candidate is in a [`Seen`]: each cell has a word, or two. Digits count from 0.
pub(in crate::solve::exact) fn bit_of(shape: Shape, cell: usize, digit: usize) -> usize {
    shape.side().next_multiple_of(64) * cell + digit
}
