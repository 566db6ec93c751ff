//! Shapes, grids and their symmetries.

mod grid;
mod shape;
pub mod symmetry;

pub use grid::{Clash, Grid};
pub use shape::Shape;
pub(crate) use shape::{MAX_SIDE, Place};
pub(crate) use symmetry::scramble;
