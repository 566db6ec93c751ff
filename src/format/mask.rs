//! A set of clue cells, as a grid of marks or as any one puzzle.

use std::path::Path;

use super::text::{MAX_LINE, Source, open, plain};
use super::{Options, Reader};
use crate::{Error, Result, Rules};

const MARKS: &str = "xX*#1";
/// What else may be in a row of marks: blanks, borders and separators.
const OTHERS: &str = ".0_-|+,;\"'[] \t";

fn is_row_of(line: &str, signs: impl Fn(char) -> bool) -> bool {
    line.contains(|c| MARKS.contains(c))
        && line.chars().all(|c| MARKS.contains(c) || OTHERS.contains(c) || signs(c))
}

/// Says of each cell, row by row, whether the file at `path` marks it or has a clue in it.
pub(crate) fn read_mask(path: &Path) -> Result<Vec<bool>> {
    let (name, input) = open(path, "a file with a mask")?;
    let mut source = Source::new(input);
    let text = plain(source.ahead(MAX_LINE + 1).map_err(|fault| fault.in_file(&name))?);
    let refused = |cause: &str| Err(Error::input(cause).at(&name));
    if text.len() > MAX_LINE {
        return refused("this is over 1 MiB, which no mask is");
    }
    let is_marks = |line: &str| is_row_of(line, |_| false);
    // Among other digits the marks are blanks, as in any puzzle.
    let is_digits = |line: &str| {
        is_row_of(line, |c| c.is_ascii_digit()) && !is_marks(line) && !line.starts_with("# ")
    };
    let has_marks = !text.lines().any(is_digits);
    let as_digits = |line: &str| match has_marks && is_marks(line) {
        // The reader would take a grid of 0s and 1s for a mistake.
        true => line.replace(|c| MARKS.contains(c), "2") + "\n",
        false => format!("{line}\n"),
    };
    let text = String::from_iter(text.lines().map(as_digits));
    // Only a Latin square may have any side.
    let options = Options { rules: Some(Rules::LATIN), ..Options::default() };
    let reader = Reader::new(&name, text.as_bytes()).options(options);
    match &reader.take(2).collect::<Result<Vec<_>>>()?[..] {
        [only] => Ok(only.cells().iter().map(|&digit| digit != 0).collect()),
        _ => refused("a mask is one grid, and this file has several"),
    }
}
