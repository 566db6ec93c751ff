//! `sat`: the puzzle as a formula, given to the batsat library.

mod formula;

use std::cell::RefCell;
use std::ops::ControlFlow;

use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, lbool};

pub(crate) use self::formula::dimacs;
use super::builtin::Profile;
use super::{Meter, Solver, Verdict};
use crate::board::Cover;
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
