//! A set of clue cells, as a grid of marks or as any one puzzle.

use std::path::Path;

use super::Reader;
use super::text::{MAX_LINE, Source, open, plain};
use crate::board::MAX_SIDE;
use crate::{Error, Result};

const MARKS: [char; 5] = ['x', 'X', '*', '#', '1'];
const BLANKS: [char; 3] = ['.', '0', '_'];
/// In a saved sheet these part the cells, and a blank is empty.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const BORDERS: &str = "-=+|\"'[] ";

/// A line's number and text.
type Line<'t> = (usize, &'t str);

/// Whether `line` has some cells, and nothing but cells, borders and any `others`.
fn is_row(line: &str, others: fn(char) -> bool) -> bool {
    let is_cell = |c| MARKS.contains(&c) || BLANKS.contains(&c) || SEPARATORS.contains(&c);
    line.contains(|c| is_cell(c) || others(c))
        && line.chars().all(|c| is_cell(c) || others(c) || BORDERS.contains(c))
}

/// A row of the numbers 0 and 1 as numpy writes them, such as `1.0e+00 0.`, with a figure for each.
fn whole_numbers(line: &str) -> Option<String> {
    let words =
        line.split(|c| SEPARATORS.contains(&c) || " []".contains(c)).filter(|it| !it.is_empty());
    let figure = |word: &str| match word.parse() {
        Ok(0.0) if word.starts_with("0.") => Some('0'),
        Ok(1.0) if word.starts_with("1.") => Some('1'),
        _ => None,
    };
    words.map(figure).collect::<Option<String>>().filter(|figures| figures.len() > 1)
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
    let lines = Vec::from_iter(text.lines().map(|it| whole_numbers(it).unwrap_or(it.to_owned())));
    let lines = (1..)
        .zip(lines.iter().map(String::as_str))
        .filter(|(_, line)| is_row(line, |c| c.is_ascii_digit()));
    let (marks, digits): (Vec<Line>, Vec<Line>) = lines.partition(|it| is_row(it.1, |_| false));
    let length = |lines: &[Line]| lines.iter().map(|(_, line)| line.len()).sum::<usize>();
    // A title may be a number, and a puzzle may have a row with no other digit than 1.
    if length(&marks) > 2 * length(&digits) && marks.iter().any(|(_, line)| line.contains(MARKS)) {
        return from_marks(&marks, &name);
    }
    match &Reader::new(&name, text.as_bytes()).take(2).collect::<Result<Vec<_>>>()?[..] {
        [only] => Ok(only.cells().iter().map(|&digit| digit != 0).collect()),
        _ => refused("a mask is one grid, and this file has several"),
    }
}

fn from_marks(lines: &[Line], name: &str) -> Result<Vec<bool>> {
    let has_blanks = lines.iter().any(|(_, line)| line.contains(BLANKS));
    let cells = |line: &str| -> Vec<bool> {
        match has_blanks {
            true => line.matches(|c| MARKS.contains(&c) || BLANKS.contains(&c)).collect::<Vec<_>>(),
            false if line.contains(SEPARATORS) => line.split(SEPARATORS).collect(),
            false => line.matches(MARKS).collect(),
        }
        .into_iter()
        .map(|cell| cell.contains(MARKS))
        .collect()
    };
    let mut rows = Vec::from_iter(lines.iter().map(|&(number, line)| (number, cells(line))));
    rows.retain(|(_, cells)| !cells.is_empty());
    let (count, width) = (rows.len(), rows[rows.len() / 2].1.len());
    if let Some((number, cells)) = rows.iter().find(|(_, cells)| cells.len() != width) {
        let cause = format!("{} cells, but other rows of the mask have {width}", cells.len());
        return Err(Error::input(cause).at(format!("{name}:{number}")));
    }
    let side = if count == 1 { width.isqrt() } else { count };
    let is_square = side * side == count * width && (2..=MAX_SIDE).contains(&side);
    Error::unless(is_square, || {
        format!(
            "the mask has {count} rows of {width} cells, but must be a square of side 2 to \
             {MAX_SIDE}; write each blank as `.`, so that empty rows and columns are not taken for blanks"
        )
    })
    .map_err(|error| error.at(name))?;
    Ok(rows.into_iter().flat_map(|(_, cells)| cells).collect())
}
