//! Shapes and grids.

mod grid;
mod shape;
mod symmetry;

pub use grid::{Clash, Grid};
pub use shape::Shape;
pub(crate) use shape::{MAX_SIDE, Place};
pub(crate) use symmetry::scramble;
