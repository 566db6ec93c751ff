//! A puzzle in JSON, which is a string, a list of cells or a list of rows, as a puzzle line.

use super::value::Value;
use crate::Shape;
use crate::board::MAX_SIDE;
use crate::format::cell::Symbol;
use crate::format::encoding::plain;
use crate::format::list::{SHORTEST_LINE, shape_with_cells};
use crate::format::message::{counted, not_a_cell};

/// The cells of a row: the items of a list, or the characters or words of a string.
fn row(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::List(items) => items.iter().map(Value::scalar).collect(),
        Value::Text(text) if text.split_whitespace().all(|word| word.len() <= 2) => {
            Some(text.split_whitespace().map(String::from).collect())
        }
        Value::Text(text) => Some(text.chars().map(String::from).collect()),
        _ => None,
    }
}

fn is_flat(items: &[&Value]) -> bool {
    let short = items.iter().filter(|item| item.scalar().is_some_and(|text| text.len() <= 2));
    2 * short.count() > items.len()
}

/// Whether a list with these items is one puzzle, though perhaps a damaged one.
pub(super) fn is_one_puzzle(items: &[&Value], wanted: Option<Shape>) -> bool {
    if is_flat(items) {
        return items.len() >= SHORTEST_LINE - 1;
    }
    if !(3..=MAX_SIDE + 1).contains(&items.len()) {
        return false;
    }
    let Some(rows) = items.iter().map(|item| row(item)).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    // Rows of 16, 36 or 64 cells are small puzzles, unless their symbols say otherwise.
    let exceeds = |small: Shape, cell: &String| match Symbol::from_word(cell.as_bytes()) {
        Some(Symbol::Number(number)) => usize::from(number) > small.side(),
        Some(Symbol::Letter(letter)) => letter != Symbol::X,
        _ => false,
    };
    let are_rows = match (wanted, shape_with_cells(width)) {
        (Some(shape), _) => width.abs_diff(shape.side()) <= 1,
        (None, Some(small)) => rows.iter().flatten().filter(|c| exceeds(small, c)).count() > 1,
        (None, None) => true,
    };
    are_rows && width.abs_diff(rows.len()) <= 2
}

/// Whether `value` is meant as one puzzle.
pub(super) fn is_puzzle(value: &Value, wanted: Option<Shape>) -> bool {
    match value {
        Value::Text(text) => text.len() >= SHORTEST_LINE - 1,
        _ => is_one_puzzle(&Vec::from_iter(value.items()), wanted),
    }
}

/// The puzzle line of a value that [`is_puzzle`].
pub(super) fn line(value: &Value) -> Result<Vec<u8>, String> {
    let items = Vec::from_iter(value.items());
    let cells = match value {
        Value::Text(text) => {
            let text = plain(text.trim().as_bytes());
            let lines = text.split(|byte| b"\r\n".contains(byte));
            return Ok(lines.collect::<Vec<_>>().join(if text.contains(&b' ') {
                &b" "[..]
            } else {
                b""
            }));
        }
        _ if is_flat(&items) => {
            row(value).ok_or("a cell holds a list or an object; write a number")?
        }
        _ => {
            let rows = Vec::from_iter(items.iter().map(|item| row(item).unwrap_or_default()));
            if let Some(at) = rows.iter().position(|row| row.len() != rows.len()) {
                let (cells, rows) = (counted(rows[at].len(), "cell"), counted(rows.len(), "row"));
                return Err(format!("row {} has {cells}, but there are {rows}", at + 1));
            }
            rows.concat()
        }
    };
    let mut line = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let cell = if cell.trim().is_empty() { "." } else { cell.trim() }.as_bytes();
        if Symbol::from_word(cell).is_none() {
            return Err(not_a_cell(cell, index % cells.len().isqrt() + 1));
        }
        line.extend(cell.iter().chain(b" "));
    }
    Ok(line)
}
