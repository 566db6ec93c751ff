//! The form with one puzzle a line, and any other fields after it.

use super::alphabet::Decoder;
use super::border::Rules;
use super::cell::{Cell, Symbol, before, words};
use super::context::Context;
use super::encoding::plain;
use super::line::MAX_PACKED_SIDE;
use super::message::{Fault, Parsed, is_prose, unknown_form, wrong_length};
use super::source::{Line, Source};
use super::{locate, prose};
use crate::{Grid, Shape};

/// The cells of the smallest puzzle.
pub(super) const SHORTEST_LINE: usize = 16;

/// Whether `byte` may stand between a puzzle and a later field.
pub(super) fn ends_field(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b':' | b',' | b';' | b'#' | b'|' | b'"' | b'\'')
}

pub(super) struct List {
    pub(super) shape: Shape,
    pub(super) rules: Rules,
    /// The line of the first puzzle. Below it, words are a damaged record and no title.
    pub(super) first: u64,
    /// The number of puzzle-sized fields on that line.
    pub(super) twins: usize,
    pub(super) has_statistics: bool,
    /// Whether a heading such as `Puzzle 1` stands above it, so that later ones are no bare ids.
    pub(super) has_headings: bool,
}

impl List {
    #[inline]
    pub(super) fn next(&self, source: &mut Source, context: &mut Context) -> Parsed<Option<Grid>> {
        while let Some(line) = source.next_content()? {
            context.line = line.number;
            if let Some(grid) = self.read_plain(line.text, &context.decoder) {
                return Ok(Some(grid));
            }
            let line = Line { text: &plain(line.text), ..line };
            let is_above = line.number < self.first;
            let is_label = (self.has_headings && prose::is_heading(line.text))
                || (self.has_statistics && prose::is_statistic(line.text));
            if is_label || (is_above && prose::is_title(line.text)) {
                context.pass_title(line)?;
            } else if !(line.is_filler() || (is_above && self.is_underline(line.text))) {
                return self.read(line, &mut context.decoder).map(Some).map_err(Fault::skippable);
            }
        }
        Ok(None)
    }

    #[inline]
    fn read_plain(&self, text: &[u8], decoder: &Decoder) -> Option<Grid> {
        let field = match text.get(self.shape.cells()) {
            Some(&next) if ends_field(next) && self.shape.side() <= MAX_PACKED_SIDE => {
                &text[..self.shape.cells()]
            }
            _ => text,
        };
        decoder.decode_plain(field, self.shape)
    }

    fn is_underline(&self, text: &[u8]) -> bool {
        self.rules.is_rule(text, self.shape.cells()) && text.len().abs_diff(self.shape.cells()) > 1
    }

    fn read(&self, line: Line, decoder: &mut Decoder) -> Parsed<Grid> {
        if self.rules.is_rule(line.text, self.shape.cells()) {
            return Err(line.fault(unknown_form(line.text)));
        }
        let start = locate::start(line.text, Some(self.shape.cells())).unwrap_or(0);
        let text = locate::blanked(line.text, start);
        let grid = match self.read_plain(&text[start..], decoder) {
            Some(grid) => grid,
            None => read(Line { text: &text, ..line }, self.shape, decoder)?,
        };
        let is_full = grid.clues() == self.shape.cells();
        if start > 0 && is_full && locate::puzzles(line.text).len() < self.twins {
            return Err(line.fault("a solution without its puzzle; fill it in or remove the line"));
        }
        Ok(grid)
    }
}

/// The puzzle that `line` starts with.
pub(super) fn read(line: Line, shape: Shape, decoder: &mut Decoder) -> Parsed<Grid> {
    let mut cells = Vec::with_capacity(shape.cells());
    let outcome = split(line, &mut cells);
    let count = cells.len();
    match outcome {
        Ok(Style::Packed) if shape.side() > MAX_PACKED_SIDE => Err(line.fault(format!(
            "a {shape} puzzle is {} numbers between spaces, with 0 for a blank",
            shape.cells()
        ))),
        Ok(_) if count == shape.cells() => decoder.decode(&cells, shape),
        _ if count.abs_diff(shape.cells()) > 2 && is_prose(line.text) => {
            Err(line.fault(unknown_form(line.text)))
        }
        Ok(Style::Spaced) if count > shape.cells() => Err(line.fault(format!(
            "{}; put `,` or `#` before any later field",
            wrong_length(count, shape)
        ))),
        Ok(_) => Err(line.fault(wrong_length(count, shape))),
        Err(fault) => Err(fault),
    }
}

/// How the cells of a puzzle line are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// One character each, side by side.
    Packed,
    /// One word each.
    Spaced,
}

/// Adds the cells that `line` starts with to `cells`. Their number comes from the line alone, so
/// that a later field can never make up for a missing cell unless it looks just like one.
pub(super) fn split(line: Line, cells: &mut Vec<Cell>) -> Parsed<Style> {
    let fields = before(line.text, b":,;#|\"'");
    let mut words = words(fields, |byte| byte.is_ascii_whitespace()).peekable();
    let Some(&first) = words.peek() else { return Err(line.fault(unknown_form(line.text))) };
    if Symbol::from_word(first.text).is_none() {
        return first.unpack(line, cells).map(|()| Style::Packed);
    }
    // Where spaces part the cells, a tab starts the next field.
    let indent = first.offset;
    let length = match fields.get(indent + first.text.len()) {
        Some(b' ') => indent + before(&fields[indent..], b"\t").len(),
        _ => fields.len(),
    };
    for word in words.take_while(|word| word.offset < length) {
        match word.cell(line) {
            Ok(cell) => cells.push(cell),
            Err(_) if shape_with_cells(cells.len()).is_some() => break,
            Err(fault) => return Err(fault),
        }
    }
    Ok(Style::Spaced)
}

/// The default shape of the board with this many cells, if there is one.
pub(super) fn shape_with_cells(count: usize) -> Option<Shape> {
    Shape::defaults().find(|shape| shape.cells() >= count).filter(|shape| shape.cells() == count)
}
