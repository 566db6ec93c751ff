//! A run's solvers side by side, on the puzzles that all of them have run.

mod cautions;
mod comparison;
mod paired;
mod ranked_solver;
mod ranking;
mod terms;

pub use self::comparison::Comparison;
pub use self::ranked_solver::{RankedSolver, Tuning};
pub use self::ranking::{Finding, Pair, Ranking};
pub use self::terms::{Effort, Terms};
