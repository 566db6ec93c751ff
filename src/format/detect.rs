//! The forms that a file can have, and which of them its first lines show.

use super::alphabet::Decoder;
use super::cell::words;
use super::list::{self, List, SHORTEST_LINE, ends_field};
use super::message::{Fault, Parsed, unknown_form};
use super::rows::{Rows, heading_shape, is_flag};
use super::source::{Line, Source};
use super::survey::{Layout, Survey};
use super::table::Table;
use crate::{Error, Grid, Shape};

/// A way of laying out puzzles, ready to read the next one.
pub(super) enum Form {
    List(List),
    Rows(Rows),
    Table(Box<Table>),
}

impl Form {
    /// The form of the file in `source`, and a note if that took an assumption.
    pub(super) fn detect(
        source: &mut Source,
        wanted: Option<Shape>,
    ) -> Parsed<(Self, Option<String>)> {
        let preview = source.preview()?;
        let lines: Vec<Line> =
            preview.iter().map(|(number, text)| Line { number: *number, text }).collect();
        let &first = lines.first().ok_or_else(no_puzzle)?;
        // Excel may be told the delimiter on a line above the header, which shows it anyway.
        let header = usize::from(matches!(first.text, [b's', b'e', b'p', b'=', _]));
        if let Some(table) = Table::detect(&lines[header..], wanted)? {
            for _ in 0..=header {
                source.next_content()?;
            }
            return Ok((Self::Table(Box::new(table)), None));
        }
        if let Some(kind) = foreign_kind(first.text) {
            let cure = "write the puzzles one a line, as grids, or as CSV";
            return Err(first.fault(format!("this looks like {kind}, which is not read; {cure}")));
        }
        if follows_an_id(first.text) {
            let cure = "start the line with the puzzle, or add a CSV header with a `puzzle` column";
            return Err(first.fault(format!("another field comes before the puzzle; {cure}")));
        }
        if let Some(shape) = heading_shape(first.text)
            && lines.get(1).is_some_and(|second| is_flag(second.text))
        {
            return Ok((Self::Rows(Rows::benchmark(wanted.unwrap_or(shape))), None));
        }
        let survey = Survey::of(&lines);
        let rules = survey.rules;
        Ok(match survey.layout(wanted) {
            Some((Layout::Lines(shape), note)) => (Self::List(List { shape, rules }), note),
            Some((Layout::Rows(shape), note)) => (Self::Rows(Rows::plain(shape, rules)), note),
            None => return Err(unreadable(first, wanted)),
        })
    }

    #[inline]
    pub(super) fn next(
        &mut self,
        source: &mut Source,
        decoder: &mut Decoder,
    ) -> Parsed<Option<Grid>> {
        match self {
            Self::List(list) => list.next(source, decoder),
            Self::Rows(rows) => rows.next(source, decoder),
            Self::Table(table) => table.next(source, decoder),
        }
    }
}

pub(super) fn no_puzzle() -> Fault {
    Fault::of_file(Error::input("no puzzle found"))
}

/// The name of a form that is recognised and not read.
fn foreign_kind(first: &[u8]) -> Option<&'static str> {
    match first.trim_ascii() {
        [b'[', b'A'..=b'Z' | b'a'..=b'z', ..] => Some("a file of `[sections]`"),
        [b'{' | b'[', ..] => Some("JSON"),
        [b'<', ..] => Some("XML or HTML"),
        _ => None,
    }
}

/// Whether `text` is a field too short for a puzzle, and then one as long as a 9×9 puzzle.
fn follows_an_id(text: &[u8]) -> bool {
    let mut lengths = words(text, ends_field).map(|word| word.text.len());
    lengths.next().is_some_and(|id| id < SHORTEST_LINE)
        && lengths.next() == Some(Shape::NINE.cells())
}

/// Why a file with no line of cells is refused.
fn unreadable(first: Line, wanted: Option<Shape>) -> Fault {
    let fields = || first.text.split(|byte| b",;".contains(byte));
    if fields().count() >= 4 && fields().all(|field| field.trim_ascii().len() <= 2) {
        return first.fault("a grid with one cell a field is not read; part its cells with spaces");
    }
    // A long first word was meant as a puzzle, and has a bad symbol to point at.
    let is_long =
        words(first.text, ends_field).next().is_some_and(|word| word.text.len() >= SHORTEST_LINE);
    match list::read(first, wanted.unwrap_or(Shape::NINE), &mut Decoder::default()) {
        Err(fault) if is_long => fault,
        _ => first.fault(unknown_form(first.text)),
    }
}
