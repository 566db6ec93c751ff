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

mod backtrack;
mod brute;
mod cover;
pub mod exact;
mod hybrid;
pub(crate) mod ilp;
pub mod logic;
mod meter;
mod outcome;
mod propagation;
mod restarts;
pub(crate) mod sat;
mod stochastic;
mod weighted;

pub(crate) use backtrack::first_solution;
pub use meter::{Budget, Checkpoint, Meter};
pub(crate) use meter::{NEVER, Stop};
pub(crate) use outcome::run_until;
pub use outcome::{Outcome, Status, run, trace};
pub use stochastic::bath::HeatBath;

use crate::setting::{self, Entry};
use crate::{Grid, Result, Rng, Shape};

/// Every built-in solver.
pub(crate) const SOLVERS: &[Entry<dyn Solver>] = &[
    exact::ENTRY,
    brute::ENTRY,
    backtrack::ENTRY,
    logic::ENTRY,
    hybrid::ENTRY,
    ilp::ENTRY,
    sat::ENTRY,
    stochastic::anneal::ENTRY,
    stochastic::tempering::ENTRY,
    stochastic::genetic::ENTRY,
    stochastic::memetic::ENTRY,
    weighted::ENTRY,
];

/// The built-in solver with this name and these parameters, such as `anneal:restarts=luby`.
///
/// # Errors
/// If the name, a parameter or its value is not one that `montedoku list` shows.
pub fn named(label: &str) -> Result<Box<dyn Solver>> {
    setting::build("solver", SOLVERS, label)
}

/// Whether `label` names a built-in solver. A user's own must have other names.
pub(crate) fn is_built_in(label: &str) -> bool {
    SOLVERS.iter().any(|entry| entry.name == setting::base_name(label))
}

/// A way of solving puzzles. Implement it to put your own solver in a study.
pub trait Solver: Send + Sync {
    /// The label in the `solver` column: a name, then any parameters as `:key=value`.
    fn name(&self) -> &str;

    /// Searches for a solution of `puzzle`, whose clues do not clash.
    ///
    /// Call [`Meter::step`] before each step, and return [`Verdict::Exhausted`] once it refuses.
    /// Take all chance from `rng`, so that a seed repeats the run.
    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict;

    /// What the solver's steps are, in the plural, for chart legends.
    fn steps(&self) -> &str {
        "steps"
    }

    /// The budget where the caller limits neither steps nor time.
    fn default_max_steps(&self, _shape: Shape) -> u64 {
        10_000_000
    }

    /// Every parameter in force on this shape as `key=value:key=value`, for `study.toml`.
    fn settings(&self, _shape: Shape) -> String {
        String::new()
    }

    /// Whether the search draws on `rng`, so that its seed is worth reporting.
    fn uses_chance(&self) -> bool {
        true
    }

    /// Raise it whenever the seeded output changes: a run is not resumed across revisions.
    fn revision(&self) -> u32 {
        1
    }

    /// A hash of the solver's code, if it can take one. A run is not resumed once that has changed.
    fn fingerprint(&self) -> Option<&str> {
        None
    }
}

/// What a [`Solver`] claims. [`run`] checks it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// This grid solves the puzzle.
    Solved(Grid),
    /// The search proved that there is no solution.
    Unsolvable,
    /// The budget ran out.
    Exhausted,
    /// The solver has no move left, whatever its budget. The grid is as far as it got.
    Stuck(Grid),
}

/// The positions of a word's set bits, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = word.trailing_zeros() as usize;
        word &= word.checked_sub(1)?;
        Some(position)
    })
}
