//! Puzzle files in, puzzle text out.
//!
//! `Display` for [`Grid`](crate::Grid) writes the puzzle line: row by row, `.` for a blank, `1-9`
//! then `A-P`; past 25×25, numbers between spaces with `0` for a blank. [`Reader`] reads such
//! lines, grids, CSV, spreadsheets, JSON, XML and the benchmark files of Latin squares.
//! `docs/formats.md` has the rules.

// Reading has three stages: bytes become `text`, text is cut into `records`, and each record is
// parsed as a `grid`.
mod boards;
mod grid;
mod line;
mod mask;
mod message;
mod options;
pub(crate) mod picture;
mod reader;
mod records;
mod regions;
pub(crate) mod target;
mod text;
pub(crate) mod write;

pub(crate) use line::write_line;
pub(crate) use mask::read_mask;
pub use options::{Encoding, Format, Options, Symbols};
pub use reader::Reader;
pub use regions::read_regions;
pub(crate) use target::Target;
