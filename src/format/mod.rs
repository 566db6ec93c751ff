//! Puzzle files in, puzzle text out.
//!
//! `Display` for [`Grid`](crate::Grid) writes the puzzle line: row by row, `.` for a blank, `1-9`
//! then `A-P`; past 25×25, numbers between spaces with `0` for a blank. [`Reader`] reads such
//! lines, CSV with a puzzle column, and grids of one row a line. `docs/formats.md` has the rules.

// Bytes become lines (`source`), and the first lines choose a form (`detect`). The form (`list`,
// `table` or `rows`) cuts each puzzle into symbols (`cell`), which `alphabet` turns into digits.
mod alphabet;
mod border;
mod cell;
mod detect;
mod line;
mod list;
mod message;
mod reader;
mod record;
mod rows;
mod source;
mod survey;
mod table;

pub(crate) use line::{parse_line, write_line};
pub use reader::Reader;
