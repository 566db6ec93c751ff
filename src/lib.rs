//! A Monte Carlo research toolkit for Sudoku.

mod board;
pub mod chart;
mod error;
pub mod format;
mod rng;
mod setting;
pub mod solve;
#[cfg(test)]
mod testing;

pub use board::{Clash, Grid, Shape};
pub use error::{Error, ErrorKind, Result};
pub use rng::Rng;
