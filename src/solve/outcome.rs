//! Running a solver once, and checking what it claims.

use std::time::{Duration, Instant};

use super::first_grid::no_grid;
use super::{
    Budget, Checkpoint, NEVER, ProgramReport, Solver, SpareThreads, Status, Stop, Verdict,
};
use crate::{Clash, Error, Grid, Result, Rng};

/// The checked result of one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// The solution, if the status is [`Status::Solved`].
    pub solution: Option<Grid>,
    /// Two clues that clash, if that is why the status is [`Status::Unsolvable`].
    pub clash: Option<Clash>,
    /// The steps taken.
    pub steps: u64,
    /// The lowest cost reached, for solvers that have one.
    pub best_cost: Option<u64>,
    /// The time that the search took, without the checks.
    pub elapsed: Duration,
    /// What else the solver has to say, for people: `tempering` gives its ladder and swap rates.
    /// On a board with no full grid, it says that.
    pub note: Option<String>,
    /// The cost against steps, from [`trace`]; otherwise empty.
    pub trace: Vec<Checkpoint>,
    /// Whether deduction alone settled the puzzle, for a solver that has `propagate`.
    pub is_deduced: Option<bool>,
    /// What a [`Program`](super::Program) adds. Its `note` then explains any fault.
    pub report: Option<ProgramReport>,
}

impl Outcome {
    /// The steps, unless a program reported none.
    pub(crate) fn counted_steps(&self) -> Option<u64> {
        self.report.map_or(Some(self.steps), |report| report.steps)
    }

    /// Checks a claim of "unsolvable" on a puzzle that the caller knows to have a solution. A
    /// program's becomes a status; any other solver's is an error.
    pub(crate) fn check_against_solvable(
        &mut self,
        solver: &str,
        seed: u64,
        puzzle: &Grid,
    ) -> Result<()> {
        if self.status != Status::Unsolvable {
            return Ok(());
        }
        if self.report.is_none() {
            return Err(Error::failure(format!(
                "solver `{solver}` (seed {seed}) claimed that {puzzle} is unsolvable, but it has a solution"
            )));
        }
        (self.status, self.note) = (Status::FalseUnsolvable, Some(Status::REFUTED.to_owned()));
        Ok(())
    }
}

/// Runs `solver` on `puzzle`. The same seed gives the same outcome, unless a time limit ends it.
///
/// # Errors
/// If the solver [refuses the board](Solver::check), or claims a solution that is not one. A
/// [`Program`](super::Program)'s false claim is a status instead; it is an error if it cannot be run.
pub fn run(solver: &dyn Solver, puzzle: &Grid, budget: Budget, seed: u64) -> Result<Outcome> {
    run_until(solver, puzzle, budget, seed, NEVER)
}

/// [`run`], which also keeps the cost at steps that are about 3% apart, and at the last.
/// The search itself is the same. A solver that has no cost leaves the trace empty.
///
/// # Errors
/// As for [`run`].
pub fn trace(solver: &dyn Solver, puzzle: &Grid, budget: Budget, seed: u64) -> Result<Outcome> {
    checked_run(solver, puzzle, (budget, None), seed, NEVER, true)
}

/// [`run`], with an error instead of an outcome if `stop` cut the search short.
pub(crate) fn run_until(
    solver: &dyn Solver,
    puzzle: &Grid,
    budget: Budget,
    seed: u64,
    stop: Stop<'_>,
) -> Result<Outcome> {
    checked_run(solver, puzzle, (budget, None), seed, stop, false)
}

/// [`run_until`] on one puzzle of a batch, where a solver may borrow the threads that are `spare`.
pub(crate) fn run_sharing(
    solver: &dyn Solver,
    puzzle: &Grid,
    (budget, spare): (Budget, &SpareThreads),
    seed: u64,
    stop: Stop<'_>,
) -> Result<Outcome> {
    let outcome = checked_run(solver, puzzle, (budget, Some(spare)), seed, stop, false);
    spare.release();
    outcome
}

fn checked_run(
    solver: &dyn Solver,
    puzzle: &Grid,
    (budget, spare_threads): (Budget, Option<&SpareThreads>),
    seed: u64,
    stop: Stop<'_>,
    is_traced: bool,
) -> Result<Outcome> {
    let shape = puzzle.shape();
    solver.check(shape)?;
    // Before the meter, so that neither the budget nor the time includes it.
    let emptiness = no_grid(shape);
    let mut meter = budget.meter(solver.default_max_steps(shape), stop);
    meter.spare_threads = spare_threads;
    if is_traced {
        meter.start_trace();
    }
    emptiness.inspect(|&note| meter.set_note(note.to_owned()));
    let (clash, mut rng) = (puzzle.clash(), Rng::new(seed));
    if let (Some(program), None, None) = (solver.program(), clash, emptiness) {
        return program.attempt(puzzle, budget, seed, stop).map(|attempt| Outcome {
            status: attempt.status,
            solution: attempt.solution,
            clash,
            steps: attempt.report.steps.unwrap_or(0),
            best_cost: None,
            elapsed: attempt.elapsed,
            note: attempt.note,
            trace: Vec::new(),
            is_deduced: attempt.is_deduced,
            report: Some(attempt.report),
        });
    }
    let start = Instant::now();
    let verdict = match (clash, emptiness) {
        (None, None) => solver.search(puzzle, &mut meter, &mut rng),
        _ => Verdict::Unsolvable,
    };
    let elapsed = start.elapsed();

    let (status, solution) = match verdict {
        Verdict::Solved(grid) if grid.solves(puzzle) => (Status::Solved, Some(grid)),
        Verdict::Solved(grid) => {
            return Err(Error::failure(format!(
                "solver `{}` (seed {seed}) claimed that {grid} solves {puzzle}, but it does not",
                solver.name()
            )));
        }
        Verdict::Unsolvable => (Status::Unsolvable, None),
        Verdict::Exhausted | Verdict::Stuck(_) if stop() => return Err(Error::interrupted()),
        Verdict::Exhausted => (Status::Exhausted, None),
        Verdict::Stuck(_) => (Status::Stuck, None),
    };
    let (steps, best_cost, is_deduced) = (meter.steps(), meter.best_cost(), meter.is_deduced);
    let (trace, note) = meter.into_records();
    let report = None;
    Ok(Outcome {
        status,
        solution,
        clash,
        steps,
        best_cost,
        elapsed,
        note,
        trace,
        is_deduced,
        report,
    })
}
