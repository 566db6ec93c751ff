//! A Python function as a solver.

use std::sync::Arc;
use std::time::Instant;

use pyo3::prelude::*;

use super::batch::Batch;
use super::job::Caller;
use crate::solve::{Budget, Meter, NEVER, Solver, Verdict, auto};
use crate::{Error, Grid, Result, Rng, Shape};

/// What a solver written in Python counts its steps on, and takes its chance from.
#[pyclass(module = "montedoku")]
pub(super) struct Search {
    /// The seed for all of this run's chance.
    #[pyo3(get)]
    seed: u64,
    /// The steps counted so far.
    #[pyo3(get)]
    steps: u64,
    limit: u64,
    deadline: Option<Instant>,
    is_refused: bool,
    best_cost: Option<u64>,
}

impl Search {
    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

#[pymethods]
impl Search {
    /// Counts one step and returns True, or returns False if the budget has none left.
    fn step(&mut self) -> bool {
        self.is_refused |= self.steps >= self.limit || self.is_late();
        self.steps += u64::from(!self.is_refused);
        !self.is_refused
    }

    /// Reports the cost of the present state. The lowest becomes the run's `best_cost`.
    fn record_cost(&mut self, cost: u64) {
        self.best_cost = Some(self.best_cost.map_or(cost, |best| best.min(cost)));
    }
}

/// A `montedoku.Solver`.
#[derive(FromPyObject)]
pub(super) struct SolverDefinition {
    name: String,
    steps: String,
    max_steps: u64,
    revision: u32,
    #[pyo3(attribute("_fingerprint"))]
    fingerprint: Option<String>,
    /// From a batch of one and a search to a batch of one, `"unsolvable"` or `None`.
    #[pyo3(attribute("_attempt"))]
    attempt: Py<PyAny>,
}

struct PythonSolver {
    about: Arc<SolverDefinition>,
    caller: Arc<Caller>,
}

impl SolverDefinition {
    pub(super) fn into_solver(self, caller: &Arc<Caller>) -> Arc<dyn Solver> {
        Arc::new(PythonSolver { about: Arc::new(self), caller: caller.clone() })
    }
}

/// Refutes the claim if a short exact search can. That search is part of the run's time.
fn check_unsolvable(name: &str, puzzle: &Grid) -> Result<Verdict> {
    match auto::count_within(puzzle, 1, Budget::default().max_steps(100_000), NEVER).found {
        0 => Ok(Verdict::Unsolvable),
        _ => Err(Error::failure(format!(
            "solver `{name}` claimed that {puzzle} is unsolvable, but it has a solution"
        ))),
    }
}

impl Solver for PythonSolver {
    fn name(&self) -> &str {
        &self.about.name
    }

    fn steps(&self) -> &str {
        &self.about.steps
    }

    fn default_max_steps(&self, _: Shape) -> u64 {
        self.about.max_steps
    }

    fn revision(&self) -> u32 {
        self.about.revision
    }

    fn fingerprint(&self) -> Option<&str> {
        self.about.fingerprint.as_deref()
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict {
        let ((limit, deadline), seed) = (meter.allowance(), rng.bits() >> 1);
        let search = Search { seed, steps: 0, limit, deadline, is_refused: false, best_cost: None };
        let (about, puzzle) = (self.about.clone(), puzzle.clone());
        let attempt = self.caller.call(move |py| {
            let search = Bound::new(py, search)?;
            let answer = about.attempt.bind(py).call1((Batch(vec![puzzle.clone()]), &search))?;
            let search = search.borrow();
            let verdict = match answer.cast::<Batch>() {
                // An answer past the budget is one that a built-in solver would not have had.
                _ if search.is_refused || search.is_late() => Verdict::Exhausted,
                Ok(batch) => Verdict::Solved(batch.get().0.first().unwrap_or(&puzzle).clone()),
                Err(_) if answer.is_none() => Verdict::Stuck(puzzle),
                Err(_) => check_unsolvable(&about.name, &puzzle)?,
            };
            Ok((verdict, search.steps, search.best_cost))
        });
        // An exception has stopped the work, so this run is not kept.
        let Ok((verdict, steps, best_cost)) = attempt else { return Verdict::Exhausted };
        meter.charge(steps);
        best_cost.inspect(|&cost| meter.record_cost(cost));
        verdict
    }
}
