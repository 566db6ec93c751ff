//! Lines to the fields of one CSV record.
//!
//! The `csv` crate is given one whole record at a time. Left to read the file itself, it would let
//! a stray quote swallow the records below, silently and without a bound on memory.

use std::collections::VecDeque;

use ::csv::{ReaderBuilder, StringRecord, Terminator};

use crate::format::grid::is_drawn;
use crate::format::message::{Fault, Parsed};
use crate::format::text::{Line, MAX_LINE, Source};

/// Where a scan stands in a record.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    FieldStart,
    Unquoted,
    Quoted,
    /// Just past a quote that closes its field, unless another follows.
    Closed,
}

pub(super) struct Fields {
    pub(super) delimiter: u8,
    parser: ::csv::Reader<VecDeque<u8>>,
    /// The latest record, after one empty field.
    record: StringRecord,
}

impl Fields {
    pub(super) fn new(delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).terminator(Terminator::Any(b'\n'));
        let parser = builder.has_headers(false).flexible(true).from_reader(VecDeque::new());
        Self { delimiter, parser, record: StringRecord::new() }
    }

    /// Reads the record on the next line that is `wanted`, and gives its number or 0.
    pub(super) fn read(&mut self, from: &mut Source, wanted: impl Fn(Line) -> bool) -> Parsed<u64> {
        let Some(mut line) = from.find_line(|line| Ok(wanted(line)))? else { return Ok(0) };
        let (first, queue, mut state) = (line.number, self.parser.get_mut(), State::FieldStart);
        let unclosed = || Fault::new(first, "a quote opens here and is not closed; close it");
        let delimiter = self.delimiter;
        // An empty first field keeps the parser from skipping a blank line.
        queue.clear();
        queue.push_back(delimiter);
        // Whether a closing quote was followed by more text, as when two stray quotes pair up.
        let mut is_misquoted = false;
        loop {
            let text = line.text.trim_start_matches('\u{feff}').as_bytes();
            queue.extend(text);
            queue.push_back(b'\n');
            for &byte in if memchr::memchr(b'"', text).is_some() { text } else { &[] } {
                is_misquoted |= state == State::Closed && ![b'"', b' ', delimiter].contains(&byte);
                state = match (state, byte) {
                    (State::FieldStart | State::Closed, b'"') => State::Quoted,
                    (State::Quoted, b'"') => State::Closed,
                    (State::Quoted, _) => State::Quoted,
                    _ if byte == delimiter => State::FieldStart,
                    _ => State::Unquoted,
                };
            }
            if (is_misquoted && line.number > first) || queue.len() > MAX_LINE + 2 {
                return Err(unclosed());
            } else if state != State::Quoted {
                break;
            }
            line = from.next_line()?.ok_or_else(unclosed)?;
        }
        let is_read = self.parser.read_record(&mut self.record).unwrap_or(false);
        is_read.then_some(first).ok_or_else(|| Fault::new(first, "the line is not valid CSV"))
    }

    /// The field in `column`; empty if there is none.
    pub(super) fn whole(&self, column: usize) -> &str {
        self.record.get(column + 1).unwrap_or_default()
    }

    /// The same without the spaces round it, or the marks that keep a spreadsheet from rounding it.
    pub(super) fn text(&self, column: usize) -> &str {
        let field = self.whole(column).trim_matches([' ', '\u{a0}']);
        let inner = field.strip_prefix("=\"").and_then(|field| field.strip_suffix('"'));
        inner.or(field.strip_prefix('\'')).unwrap_or(field)
    }

    pub(super) fn len(&self) -> usize {
        self.record.len().saturating_sub(1)
    }

    /// The number of fields, without the empty ones at the end.
    pub(super) fn width(&self) -> usize {
        (1..=self.len()).rfind(|&count| !self.text(count - 1).is_empty()).unwrap_or(0)
    }
}

/// Whether `line` is a Markdown table's border.
pub(super) fn is_border(line: Line) -> bool {
    line.text.starts_with('|') && line.text.contains('-') && is_drawn(line.text)
}
