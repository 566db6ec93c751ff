//! A Monte Carlo research toolkit for Sudoku.

mod board;
pub mod chart;
mod error;
pub mod format;
mod rng;

pub use board::{Clash, Grid, Shape};
pub use error::{Error, ErrorKind, Result};
pub use rng::Rng;
