//! Shapes, their units, grids and their symmetries.
//!
//! Only a shape's [`Geometry`] says which cells share a unit. The checks of a [`Grid`],
//! [`MissingDigits`], the exact [`Cover`] and the singles of a [`PartialGrid`] all follow from it.

mod bits;
mod cover;
mod geometry;
mod grid;
mod missing;
mod partial;
mod shape;
mod short_list;
pub mod symmetry;

pub(crate) use bits::{bit, has_one, has_several, has_two, lowest, set_bits};
pub(crate) use cover::{Candidate, Cover};
pub(crate) use geometry::{BOX, COLUMN, Geometry, ROW};
pub use grid::{Clash, Grid};
pub(crate) use missing::MissingDigits;
pub(crate) use partial::{PartialGrid, Single};
pub use shape::Shape;
pub(crate) use shape::{MAX_SIDE, PerShape, Place};
pub(crate) use symmetry::scramble;
