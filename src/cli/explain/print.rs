//! Paragraphs, grids and pencil marks on standard output, each after a blank line.

use crate::cli::console;
use crate::solve::logic::{Deducer, Deduction, Words};
use crate::{Grid, Result, Shape};

/// On a larger board, pencil marks are too wide to read.
const MAX_MARKED_SIDE: usize = 16;

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A paragraph is one line, which a terminal wraps and `grep` finds.
pub(super) fn say(text: &str) -> Result<()> {
    console::print(format!("\n{text}\n"))
}

/// The grid, with brackets round the cells in `marked`.
pub(super) fn grid(grid: &Grid, marked: &[usize]) -> Result<()> {
    let words = Words::new(grid.shape());
    let width = words.digit(grid.shape().side() as u8).len();
    let text = |(cell, &digit): (usize, &u8)| {
        let symbol = if digit == 0 { ".".to_owned() } else { words.digit(digit) };
        let [open, close] = if marked.contains(&cell) { ['[', ']'] } else { [' '; 2] };
        format!("{open}{symbol:>width$}{close}")
    };
    frame(grid.shape(), &grid.cells().iter().enumerate().map(text).collect::<Vec<_>>())
}

/// Whether [`marks`] shows them on this board.
pub(super) fn shows_marks(shape: Shape) -> bool {
    shape.side() <= MAX_MARKED_SIDE
}

/// Each blank's candidates in braces, then a minus sign and any that `made` has just removed.
/// On a large board, the grid with brackets round the cells that lost some.
pub(super) fn marks(deducer: &Deducer, made: Option<&Deduction>) -> Result<()> {
    let (filled, removed) = (deducer.grid(), || made.into_iter().flat_map(Deduction::eliminations));
    if !shows_marks(filled.shape()) {
        return grid(filled, &removed().map(|lost| lost.cell).collect::<Vec<_>>());
    }
    let words = Words::new(filled.shape());
    let text = |(cell, &digit): (usize, &u8)| {
        if digit != 0 {
            return format!(" {} ", words.digit(digit));
        }
        let left: String = deducer.candidates(cell).map(|digit| words.digit(digit)).collect();
        let lost = removed().filter(|lost| lost.cell == cell);
        let lost: String = lost.map(|lost| words.digit(lost.digit)).collect();
        format!(" {{{left}}}{}{lost} ", if lost.is_empty() { "" } else { "-" })
    };
    frame(filled.shape(), &filled.cells().iter().enumerate().map(text).collect::<Vec<_>>())
}

/// Lays out the cells' texts with box borders, and numbers the rows and columns.
fn frame(shape: Shape, texts: &[String]) -> Result<()> {
    let side = shape.side();
    let widest = |column: usize| texts[column..].iter().step_by(side).map(String::len).max();
    let widths: Vec<usize> = (0..side).map(|column| widest(column).unwrap_or(0)).collect();
    let line = |lead: &str, edge: char, text: &dyn Fn(usize) -> String| {
        let mut line = format!("{lead:>3} {edge}");
        for (column, &width) in widths.iter().enumerate() {
            line += &format!("{:^width$}", text(column));
            line.extend((column + 1).is_multiple_of(shape.box_columns()).then_some(edge));
        }
        format!("{}\n", line.trim_end())
    };
    let border = line("", '+', &|column| "-".repeat(widths[column]));
    let mut picture =
        line("", ' ', &|column| format!("{:>1$}", column + 1, side.ilog10() as usize + 1));
    for (row, texts) in texts.chunks(side).enumerate() {
        if row.is_multiple_of(shape.box_rows()) {
            picture += &border;
        }
        picture += &line(&(row + 1).to_string(), '|', &|column| texts[column].clone());
    }
    console::print(format!("\n{picture}{border}"))
}
