//! Puzzle files in, puzzle text out.
//!
//! `Display` for [`Grid`](crate::Grid) writes the puzzle line: row by row, `.` for a blank, `1-9`
//! then `A-P`; past 25×25, numbers between spaces with `0` for a blank. [`Reader`] reads such
//! lines, grids, CSV, spreadsheets, JSON and XML. `docs/formats.md` has the rules.

// Bytes become lines (`source`), and the first lines choose a form (`detect`). The form (`list`,
// `rows`, `table`, `sheet`, `json` or `xml`) cuts each puzzle into symbols (`cell`), which
// `alphabet` turns into digits.
mod alphabet;
mod border;
mod cell;
mod context;
mod detect;
mod encoding;
mod frame;
mod header;
mod json;
mod line;
mod list;
mod locate;
mod marks;
mod message;
mod options;
mod prose;
mod reader;
mod record;
mod rows;
mod sheet;
mod single;
mod source;
mod survey;
mod table;
mod variant;
pub(crate) mod write;
mod xml;

pub(crate) use line::{parse_line, write_line};
pub use options::{Format, Options, Symbols};
pub use reader::Reader;
