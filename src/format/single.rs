//! Text that holds one puzzle.

use std::str::FromStr;

use super::Reader;
use super::detect::no_puzzle;
use super::message::Fault;
use crate::{Error, Grid, Result};

/// Reads exactly one puzzle, in any form that [`Reader`] reads.
///
/// ```
/// let grid: montedoku::Grid = "1 . . 4\n. 4 . 2\n2 . . 3\n. 3 . 1".parse()?;
/// assert_eq!(grid.to_string(), "1..4.4.22..3.3.1");
/// # Ok::<(), montedoku::Error>(())
/// ```
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::new("text", text.as_bytes());
        let only = reader.read().and_then(|first| match reader.read()? {
            None => first.ok_or_else(no_puzzle),
            Some(_) => Err(Fault::new(reader.line(), "a second puzzle; give just one")),
        });
        only.map_err(|fault| fault.in_file(reader.name()))
    }
}
