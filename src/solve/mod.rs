//! Solvers, their budgets and their outcomes.
//!
//! A [`Solver`] holds only its search. [`run`] owns everything else: it reports clashing clues,
//! keeps the budget and the clock, and checks the answer.
//!
//! ```
//! use montedoku::solve::{self, Budget, Status};
//!
//! let puzzle = "1.....2..3.....4".parse()?;
//! let solver = solve::named("anneal:temperature=0.5")?;
//! let outcome = solve::run(&*solver, &puzzle, Budget::default().max_steps(100_000), 7)?;
//! assert_eq!(outcome.status, Status::Solved);
//! # Ok::<(), montedoku::Error>(())
//! ```

pub(crate) mod analog;
pub(crate) mod auto;
mod backtrack;
pub(crate) mod beliefs;
mod brute;
mod builtin;
pub mod exact;
mod first_grid;
pub(crate) mod ilp;
pub mod logic;
mod meter;
mod names;
mod outcome;
mod program;
pub(crate) mod propagation;
mod restarts;
pub(crate) mod sat;
mod solver;
mod spare_threads;
mod status;
mod stochastic;
mod weighted;

pub(crate) use backtrack::first_solution;
pub(crate) use first_grid::{FirstGrid, first_grid, no_grid};
pub use meter::{Budget, Checkpoint, Meter};
pub(crate) use meter::{NEVER, Stop};
pub(crate) use names::is_reserved;
pub use outcome::{Outcome, run, trace};
pub(crate) use outcome::{run_sharing, run_until};
pub(crate) use program::{FirstRuns, Hashes, StartCosts, exit, prepare};
pub use program::{Program, ProgramReport};
pub use solver::{Solver, Verdict};
pub(crate) use spare_threads::SpareThreads;
pub use status::Status;
pub use stochastic::heat_bath::HeatBath;

use std::sync::Arc;

use crate::setting::{self, Entry};
use crate::{Error, Result};

/// Every built-in solver.
pub(crate) const SOLVERS: &[Entry<dyn Solver>] = &[
    auto::ENTRY,
    exact::ENTRY,
    brute::ENTRY,
    backtrack::ENTRY,
    logic::LOGIC,
    logic::HYBRID,
    ilp::ENTRY,
    sat::ENTRY,
    stochastic::anneal::ENTRY,
    stochastic::tempering::ENTRY,
    stochastic::genetic::ENTRY,
    stochastic::memetic::ENTRY,
    weighted::ENTRY,
    stochastic::tabu::ENTRY,
    stochastic::ants::ENTRY,
    analog::ENTRY,
];

/// The built-in solver with this name and these parameters, such as `anneal:restarts=luby`.
///
/// # Errors
/// If the name, a parameter or its value is not one that `montedoku list` shows.
pub fn named(label: &str) -> Result<Box<dyn Solver>> {
    setting::build("solver", SOLVERS, label)
}

/// The solver that `label` names: a setting of one of `programs`, or else a built-in one.
pub(crate) fn resolve(label: &str, programs: &[Program]) -> Result<Arc<dyn Solver>> {
    let name = setting::base_name(label);
    if let Some(program) = programs.iter().find(|program| program.base_name() == name) {
        return Ok(Arc::new(program.setting(label)?));
    } else if is_built_in(label) {
        return named(label).map(Arc::from);
    }
    Error::unless(name.parse::<f64>().is_err(), || {
        format!("`{name}` is no solver; put / between a parameter's values, as in KEY=1/2/3")
    })?;
    let names = programs.iter().map(Program::base_name).chain(SOLVERS.iter().map(|it| it.name));
    let unknown = Error::unknown("solver", name, &Vec::from_iter(names));
    Err(Error::input(format!("{unknown}; --program NAME=COMMAND adds a program of your own")))
}

/// Whether there is a built-in solver of this name. A user's own may have taken it.
pub(crate) fn is_built_in(label: &str) -> bool {
    SOLVERS.iter().any(|entry| entry.name == setting::base_name(label))
}
