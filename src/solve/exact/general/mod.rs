//! The kernel for any shape: conflict-driven clause learning over exact cover.
//!
//! It enumerates without blocking clauses. After a solution it reverses its last guess and raises
//! a *floor* that backjumps and restarts do not pass, so no solution is seen twice or missed.

mod activity;
mod clauses;
mod learn;
mod trail;

use self::activity::Activity;
use self::clauses::Clauses;
use self::learn::Learner;
use self::trail::{Literal, Reason, Trail};
use super::{End, Found, Sightings, Visit};
use crate::Grid;
use crate::solve::Meter;
use crate::solve::cover::{self, Cover};
use crate::solve::restarts::luby;

/// The unit of the Luby sequence of restarts, in conflicts.
const RESTART_CONFLICTS: u64 = 100;
/// The learnt clauses kept at first, and how many more after each reduction.
const CLAUSE_ROOM: (usize, usize) = (2000, 300);

/// `guide` is a full grid whose digits are tried first. `allowed` gives the digits open to a blank.
pub(super) fn search(
    puzzle: &Grid,
    guide: Option<&Grid>,
    allowed: &dyn Fn(usize) -> u64,
    meter: &mut Meter<'_>,
    visit: Visit<'_>,
) -> End {
    if !meter.step() {
        return End::Exhausted;
    }
    let Some(cover) = Cover::new(puzzle, allowed) else { return End::Finished };
    // Any lawful grid is a good guide for a nearly blank board, and no worse than none elsewhere.
    let guide = guide.cloned().unwrap_or_else(|| Grid::shifted_rows(puzzle.shape()));
    Search::new(puzzle, &cover, guide).run(meter, visit)
}

/// A literal that is false, and the reason why it should be true.
type Conflict = (Literal, Reason);

struct Search<'a> {
    puzzle: &'a Grid,
    cover: &'a Cover,
    trail: Trail,
    /// The literals of the trail whose consequences have been drawn.
    propagated: usize,
    /// By constraint: its candidates that no propagated literal rules out.
    left: Vec<u8>,
    clauses: Clauses,
    activity: Activity,
    /// The digit that each cell held last.
    guide: Grid,
    floor: u32,
}

impl<'a> Search<'a> {
    fn new(puzzle: &'a Grid, cover: &'a Cover, guide: Grid) -> Self {
        let candidates = cover.candidates.len();
        let left: Vec<u8> =
            (0..cover.constraints()).map(|c| cover.members(c).len() as u8).collect();
        let mut trail = Trail::new(candidates);
        for constraint in 0..cover.constraints() {
            if let &[only] = cover.members(constraint)
                && trail.is_open(only)
            {
                trail.assign(Literal::placed(only), Reason::Last(constraint));
            }
        }
        let tightness = |candidate: &cover::Candidate| {
            candidate.constraints.iter().map(|&c| 0.01 / f64::from(left[c as usize])).sum()
        };
        let activity = Activity::new(cover.candidates.iter().map(tightness).collect());
        let clauses = Clauses::new(candidates);
        Self { puzzle, cover, trail, propagated: 0, left, clauses, activity, guide, floor: 0 }
    }

    fn run(mut self, meter: &mut Meter<'_>, visit: Visit<'_>) -> End {
        let mut learner = Learner::new(self.cover.candidates.len());
        let (mut restarts, mut conflicts, mut room) = (0, 0, CLAUSE_ROOM.0);
        loop {
            let searched_out = if let Some(conflict) = self.propagate() {
                let at_floor = self.trail.level() == self.floor;
                if !at_floor {
                    learner.learn(&mut self, conflict);
                    conflicts += 1;
                }
                at_floor
            } else if self.trail.literals.len() == self.cover.candidates.len() {
                if visit(&self, meter).is_break() {
                    return End::Finished;
                }
                true
            } else {
                if conflicts >= RESTART_CONFLICTS * luby(restarts) {
                    (restarts, conflicts) = (restarts + 1, 0);
                    self.retreat(self.floor);
                }
                if self.clauses.len() >= room {
                    self.clauses.reduce(&mut self.trail);
                    room += CLAUSE_ROOM.1;
                }
                if !meter.step() {
                    return End::Exhausted;
                }
                self.guess();
                false
            };
            if searched_out {
                let Some(guess) = self.trail.last_guess() else { return End::Finished };
                self.floor = self.trail.level() - 1;
                self.retreat(self.floor);
                self.trail.assign(!guess, Reason::Given);
            }
        }
    }

    fn guess(&mut self) {
        let best = self.activity.best(|candidate| self.trail.is_open(candidate));
        let best = best.expect("every open candidate is in the heap");
        let cell = self.cover.candidates[best as usize].cell;
        let digit = self.guide.cells()[usize::from(cell)];
        let familiar = self.cover.members(cell.into()).iter().copied().find(|&candidate| {
            self.cover.candidates[candidate as usize].digit == digit
                && self.trail.is_open(candidate)
        });
        self.trail.guess(Literal::placed(familiar.unwrap_or(best)));
    }

    fn propagate(&mut self) -> Option<Conflict> {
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
        for constraint in self.cover.candidates[placed as usize].constraints {
            for &rival in self.cover.members(constraint) {
                let evicted = !Literal::placed(rival);
                if rival == placed || self.trail.is_true(evicted) {
                    continue;
                }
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
        let constraints = self.cover.candidates[lost as usize].constraints;
        constraints.iter().for_each(|&constraint| self.left[constraint as usize] -= 1);
        for constraint in constraints.into_iter().filter(|&c| self.left[c as usize] == 1) {
            let mut members = self.cover.members(constraint).iter().map(|&c| Literal::placed(c));
            match members.find(|&member| !self.trail.is_true(!member)) {
                None => return Some((Literal::placed(lost), Reason::Last(constraint))),
                Some(last) if self.trail.is_true(last) => {}
                Some(last) => self.trail.assign(last, Reason::Last(constraint)),
            }
        }
        None
    }

    fn retreat(&mut self, level: u32) {
        self.trail.retreat(level, |position, literal| {
            let candidate = &self.cover.candidates[literal.candidate() as usize];
            if literal.is_placement() {
                self.guide.cells_mut()[usize::from(candidate.cell)] = candidate.digit;
            } else if position < self.propagated {
                candidate.constraints.iter().for_each(|&c| self.left[c as usize] += 1);
            }
            self.activity.insert(literal.candidate());
        });
        self.propagated = self.propagated.min(self.trail.literals.len());
    }
}

impl Search<'_> {
    fn placed(&self) -> impl Iterator<Item = (usize, u8)> {
        let placements = self.trail.literals.iter().filter(|literal| literal.is_placement());
        let candidates =
            placements.map(|literal| &self.cover.candidates[literal.candidate() as usize]);
        candidates.map(|candidate| (candidate.cell.into(), candidate.digit))
    }
}

impl Found for Search<'_> {
    fn to_grid(&self) -> Grid {
        let mut grid = self.puzzle.clone();
        self.placed().for_each(|(cell, digit)| grid.cells_mut()[cell] = digit);
        grid
    }

    fn add_to(&self, sightings: &mut Sightings) {
        self.placed().for_each(|(cell, digit)| sightings.add_digit(cell, digit));
    }
}
