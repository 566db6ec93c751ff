//! `sat`: the puzzle as a formula, given to the batsat library.

mod formula;

use std::cell::RefCell;
use std::ops::ControlFlow;

use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, lbool};

pub(crate) use self::formula::dimacs;
use super::builtin::Profile;
use super::{Meter, Solver, Verdict};
use crate::board::{Candidate, Cover};
use crate::setting::Entry;
use crate::{Grid, Rng};

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "sat",
    about: "A general SAT solver (batsat) on the formula that `export` writes. One step is one \
            decision; a restart and the end count too.",
    parameters: &[],
    build: |setting| Ok(PROFILE.solver(setting, search)),
};

// A decision's cost grows with the board, so this is a minute or so on each.
const PROFILE: Profile =
    Profile::deterministic("decisions", |shape| 500_000_000 / shape.cells() as u64);

/// The clauses that are added between looks at the clock.
const CLAUSES_A_POLL: u32 = 4096;

/// The library asks whether to stop before every decision, which makes that its step.
struct Metered<'a, 'b>(RefCell<&'a mut Meter<'b>>);

impl Callbacks for Metered<'_, '_> {
    fn stop(&self) -> bool {
        !self.0.borrow_mut().step()
    }
}

fn search(puzzle: &Grid, meter: &mut Meter<'_>, _: &mut Rng) -> Verdict {
    solve_besides(puzzle, None, meter)
}

/// Whether `puzzle` has exactly one solution, by a search that shares nothing with that of `exact`.
/// `None` if the meter ends first.
pub(crate) fn is_unique(puzzle: &Grid, meter: &mut Meter<'_>) -> Option<bool> {
    let verdict = match solve_besides(puzzle, None, meter) {
        Verdict::Solved(first) if first.solves(puzzle) => {
            solve_besides(puzzle, Some(&first), meter)
        }
        verdict => return (verdict != Verdict::Exhausted).then_some(false),
    };
    (verdict != Verdict::Exhausted).then_some(verdict == Verdict::Unsolvable)
}

/// Seeks a solution other than `known`.
fn solve_besides(puzzle: &Grid, known: Option<&Grid>, meter: &mut Meter<'_>) -> Verdict {
    let Some(cover) = Cover::new(puzzle) else { return Verdict::Unsolvable };
    let mut solver = batsat::Solver::new(SolverOpts::default(), Metered(RefCell::new(meter)));
    let (mut buffer, mut added) = (Vec::new(), 0);
    let encoded = formula::clauses(&cover, &mut |clause| {
        let literal = |&at: &i32| Lit::new(solver.var_of_int(at.unsigned_abs() - 1), at > 0);
        buffer.clear();
        buffer.extend(clause.iter().map(literal));
        // After a contradiction the solver takes no more clauses, and answers accordingly.
        solver.add_clause_reuse(&mut buffer);
        added += 1;
        let is_halted = added % CLAUSES_A_POLL == 0 && solver.cb_mut().0.get_mut().is_halted();
        if is_halted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if let Some(known) = known {
        let is_known =
            |(_, it): &(u32, &Candidate)| known.cells()[usize::from(it.cell)] == it.digit;
        let placed = (0..).zip(&cover.candidates).filter(is_known);
        buffer = placed.map(|(at, _)| Lit::new(solver.var_of_int(at), false)).collect();
        solver.add_clause_reuse(&mut buffer);
    }
    let answer = if encoded.is_break() { lbool::UNDEF } else { solver.solve_limited(&[]) };
    if answer == lbool::TRUE {
        let model = solver.get_model();
        let placed =
            (0..cover.candidates.len()).filter(|&candidate| model[candidate] == lbool::TRUE);
        Verdict::Solved(cover.fill(puzzle, placed))
    } else if answer == lbool::FALSE {
        Verdict::Unsolvable
    } else {
        Verdict::Exhausted
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Shape;
    use crate::solve::{NEVER, exact};
    use crate::testing::{damaged_puzzle, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_finds_a_puzzle_unique_just_where_the_count_is_one(
            puzzle in damaged_puzzle(Shape::from_side(4).unwrap(), 3..=16),
        ) {
            let expected = exact::count(&puzzle, 2) == 1;
            prop_assert_eq!(is_unique(&puzzle, &mut Meter::unlimited(NEVER)), Some(expected));
        }
    }
}
