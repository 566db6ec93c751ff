//! The second stage: text to records, one for each puzzle.

mod blocks;
mod choice;
mod context;
mod csv;
mod detect;
mod frame;
mod header;
mod json;
mod labels;
mod lines;
mod rules;
mod search;
mod size;
mod syntax;
mod table;
mod value;
mod xml;

pub(super) use context::Context;
pub(super) use detect::Form;

// What the forms use of the other stages.
use super::grid::{
    Axis, Cell, Cuts, Decoder, Layout, Row, SHORTEST_LINE, Strokes, Symbol, Titles, Word, Wording,
    ends_field, is_candidates, is_digit_or_blank, is_drawn, is_region_map, prose, puzzle_line,
    rounded, shape_with_cells, wording, words,
};
use super::line::from_plain;
use super::message::{
    CUT_SHORT, Checked, Fault, LONG_LINE, MAX_DEPTH, Parsed, TOO_DEEP, counted, listed, no_column,
    no_puzzle, not_a_cell, quote, unknown_form, wrong_length,
};
use super::text::{Line, MAX_LINE, PREVIEW_LINES, Source, plain};
use super::{Format, Options};
use crate::board::MAX_SIDE;
use crate::{Error, Grid, Shape};

/// One puzzle, as its file has it.
pub(super) enum Record<'t> {
    /// A line with the puzzle among its fields.
    Line(Line<'t>, &'t Layout),
    /// As many cells as the shape has.
    Cells(Vec<Cell>, Shape),
    /// A field of CSV, JSON or XML, with the shape that its record gives and any path to it.
    Field { text: &'t str, shape: Option<Shape>, path: &'t str },
}

/// A form's next record, or none at the end of the file.
type Next<'t> = Parsed<Option<Record<'t>>>;

impl Record<'_> {
    #[inline]
    pub(super) fn parse(self, cx: &mut Context) -> Parsed<Grid> {
        match self {
            Self::Line(line, layout) => layout.parse(line, &mut cx.decoder),
            Self::Cells(cells, shape) => cx.decoder.decode(&cells, shape),
            Self::Field { text, shape: own, path } => {
                let shape = own.or(cx.chosen.shape);
                let plain = shape.and_then(|shape| cx.decoder.decode_plain(text, shape));
                let grid = plain.map_or_else(|| parse_field(text, shape, cx), Ok);
                let grid = grid.map_err(|f| Fault { line: Some(cx.line), ..f }.within(path))?;
                cx.chosen.shape = cx.chosen.shape.or(own.xor(Some(grid.shape())));
                Ok(grid)
            }
        }
    }
}

/// The one puzzle in `text`, which is read just as a file would be.
fn parse_field(text: &str, shape: Option<Shape>, outer: &mut Context) -> Parsed<Grid> {
    let fault = |what| Fault::new(1, format!("the puzzle field holds {what}; mend or remove it"));
    // A field may hold JSON with fields of its own, but no more than that.
    let is_empty = |text: &str| Line { number: 1, text }.is_filler() || text.starts_with('#');
    if outer.depth > 2 || text.lines().all(is_empty) {
        return Err(fault("no puzzle"));
    }
    let Options { symbols, rules, .. } = outer.options;
    let mut inner = Context::new(Options { shape, symbols, rules, ..Options::default() });
    (inner.decoder, inner.depth) = (std::mem::take(&mut outer.decoder), outer.depth + 1);
    let mut source = Source::of_text(text, 1);
    let grid = Form::detect(&mut source, &mut inner).and_then(|mut form| {
        let mut next =
            || form.next(&mut source, &mut inner)?.map(|r| r.parse(&mut inner)).transpose();
        let puzzle = next()?.ok_or_else(|| fault("no puzzle"))?;
        let is_alone = next()?.is_none_or(|other| other.solves(&puzzle)) && next()?.is_none();
        is_alone.then_some(puzzle).ok_or_else(|| fault("several puzzles"))
    });
    outer.decoder = inner.decoder;
    grid
}

/// What `text` would be read as, if it were the first field of a file.
fn try_field(text: &str, cx: &Context) -> Option<Grid> {
    let cells = Some(text.len()).filter(|&length| length >= SHORTEST_LINE)?;
    let shape = shape_with_cells(if text.contains(' ') { text.split(' ').count() } else { cells });
    shape.and_then(|shape| from_plain(text, shape)).or_else(|| {
        let mut trial = Context::new(cx.options.clone());
        trial.depth = cx.depth;
        parse_field(text, cx.options.shape, &mut trial).ok()
    })
}
