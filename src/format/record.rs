//! Lines to the fields of one CSV record.
//!
//! The `csv` crate is given one whole record at a time. Left to read the file itself, it would let
//! a stray quote swallow the records below, silently and without a bound on memory.

use std::collections::VecDeque;

use csv::{ByteRecord, ReaderBuilder, Terminator};

use super::message::{Fault, Parsed};
use super::source::{MAX_LINE, Source};

pub(super) const DELIMITERS: [u8; 4] = *b",;\t|";

/// Where a scan stands in a record.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    FieldStart,
    Unquoted,
    Quoted,
    /// Just past a quote that closes its field, unless another follows.
    Closed,
}

pub(super) struct Record {
    delimiter: u8,
    parser: csv::Reader<VecDeque<u8>>,
    state: State,
    /// Whether a closing quote was followed by more text, as when two stray quotes pair up.
    misquoted: bool,
    fields: ByteRecord,
}

impl Record {
    pub(super) fn new(delimiter: u8) -> Self {
        let parser = ReaderBuilder::new()
            .delimiter(delimiter)
            .terminator(Terminator::Any(b'\n'))
            .has_headers(false)
            .flexible(true)
            .from_reader(VecDeque::new());
        let fields = ByteRecord::new();
        Self { delimiter, parser, state: State::FieldStart, misquoted: false, fields }
    }

    /// Parses `text` if it is a whole record.
    pub(super) fn parse_alone(&mut self, text: &[u8]) -> bool {
        self.start(text);
        self.state != State::Quoted && self.parse()
    }

    /// Begins a record with its first line.
    pub(super) fn start(&mut self, text: &[u8]) {
        (self.state, self.misquoted) = (State::FieldStart, false);
        // An empty first field keeps the parser from skipping a blank line or a byte-order mark.
        let queue = self.parser.get_mut();
        queue.clear();
        queue.push_back(self.delimiter);
        self.push(text);
    }

    /// Takes the lines that a quoted field runs over, and parses the record begun on line `first`.
    pub(super) fn finish(&mut self, source: &mut Source, first: u64) -> Parsed<()> {
        let unclosed =
            || Fault::new(first, "a quote opens here and is not closed; close or remove it");
        while self.state == State::Quoted {
            self.push(source.next_line()?.ok_or_else(unclosed)?.text);
            if self.misquoted || self.parser.get_ref().len() > MAX_LINE {
                return Err(unclosed());
            }
        }
        if self.parse() { Ok(()) } else { Err(Fault::new(first, "the line is not valid CSV")) }
    }

    /// The field in `column`, trimmed; empty if there is none.
    pub(super) fn field(&self, column: usize) -> &[u8] {
        self.whole_field(column).trim_ascii()
    }

    pub(super) fn whole_field(&self, column: usize) -> &[u8] {
        self.fields.get(column + 1).unwrap_or_default()
    }

    /// The number of fields.
    pub(super) fn len(&self) -> usize {
        self.fields.len().saturating_sub(1)
    }

    /// The number of fields, without the empty ones at the end.
    pub(super) fn width(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.field(column).is_empty()).map_or(0, |last| last + 1)
    }

    fn push(&mut self, text: &[u8]) {
        self.parser.get_mut().extend(text);
        self.parser.get_mut().push_back(b'\n');
        if !text.contains(&b'"') {
            return;
        }
        for &byte in text {
            self.state = match (self.state, byte) {
                (State::FieldStart | State::Closed, b'"') => State::Quoted,
                (State::Quoted, b'"') => State::Closed,
                (State::Quoted, _) => State::Quoted,
                _ if byte == self.delimiter => State::FieldStart,
                (state, _) => {
                    self.misquoted |= state == State::Closed && byte != b' ';
                    State::Unquoted
                }
            };
        }
    }

    fn parse(&mut self) -> bool {
        matches!(self.parser.read_byte_record(&mut self.fields), Ok(true))
    }
}
