//! JSON and JSON Lines. A list at the top is read an item at a time, so it may be of any length.

mod cells;
mod search;
mod value;

use std::collections::VecDeque;
use std::io::BufRead;

use self::search::{Found, Search};
use self::value::Value;
use super::context::Context;
use super::message::{Fault, Parsed, too_deep};
use super::source::{MAX_DEPTH, Source};
use crate::{Grid, Shape};

/// The longest value that is held whole, in bytes.
const MAX_VALUE: usize = 16 << 20;

/// A list that is longer than this, in bytes, cannot itself be one puzzle.
const MAX_PUZZLE: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Json {
    /// Whether the list at the top has items to come.
    in_list: bool,
    /// Values yet to search, with their lines.
    values: VecDeque<(u64, Value)>,
    found: VecDeque<Found>,
    /// The shape of the first puzzle that gave none itself.
    shape: Option<Shape>,
    text: Vec<u8>,
}

impl Json {
    pub(super) fn next(
        &mut self,
        source: &mut Source,
        context: &mut Context,
    ) -> Parsed<Option<Grid>> {
        loop {
            if let Some(found) = self.found.pop_front() {
                return found.read(&mut self.shape, context).map(Some).map_err(Fault::skippable);
            }
            if let Some((line, value)) = self.values.pop_front() {
                context.line = line;
                self.found = Search::through(&value, &context.options).into();
            } else if self.in_list {
                self.take_item(source)?;
            } else {
                match peek(source)? {
                    None => return Ok(None),
                    // A Markdown fence or a comment.
                    Some(b'`' | b'~' | b'#' | b'/' | 0x1A) => drop(source.next_line()?),
                    Some(b'[') => self.open_list(source, context.options.shape)?,
                    Some(_) => self.take_value(source)?,
                }
            }
        }
    }

    /// Reads enough of a list to tell whether it is one puzzle or holds several.
    fn open_list(&mut self, source: &mut Source, wanted: Option<Shape>) -> Parsed<()> {
        let (line, mut length) = (source.line_number() + 1, 0);
        source.consume(1);
        self.in_list = true;
        self.close_list(source)?;
        while self.in_list && length < MAX_PUZZLE {
            self.take_item(source)?;
            length += self.text.len();
        }
        let items = Vec::from_iter(self.values.iter().map(|(_, value)| value));
        if !self.in_list && cells::is_one_puzzle(&items, wanted) {
            let items = self.values.drain(..).map(|(_, value)| value).collect();
            self.values.push_back((line, Value::List(items)));
        }
        Ok(())
    }

    fn close_list(&mut self, source: &mut Source) -> Parsed<()> {
        if peek(source)? == Some(b']') {
            source.consume(1);
            self.in_list = false;
        }
        Ok(())
    }

    fn take_item(&mut self, source: &mut Source) -> Parsed<()> {
        self.take_value(source)?;
        match peek(source)? {
            Some(b',') => source.consume(1),
            Some(b']') => {}
            _ => return Err(broken(source.line_number() + 1, "expected `,` or `]`")),
        }
        self.close_list(source)
    }

    /// Finds the end of the next value, and only then parses it, so that its size is bounded.
    fn take_value(&mut self, source: &mut Source) -> Parsed<()> {
        peek(source)?;
        let line = source.line_number() + 1;
        let (mut depth, mut quoted, mut escaped, mut ended) = (0, false, false, false);
        self.text.clear();
        while !ended {
            let bytes = source.unread()?;
            let mut taken = 0;
            for &byte in bytes {
                if !quoted && depth == 0 && (b",]}".contains(&byte) || byte.is_ascii_whitespace()) {
                    ended = true;
                    break;
                }
                taken += 1;
                match (quoted, byte) {
                    _ if escaped => escaped = false,
                    (true, b'\\') => escaped = true,
                    (_, b'"') => quoted = !quoted,
                    (false, b'[' | b'{') => depth += 1,
                    (false, b']' | b'}') => depth -= 1,
                    _ => {}
                }
                if depth > MAX_DEPTH {
                    return Err(Fault::new(line, too_deep()));
                }
                ended = !quoted && depth == 0 && b"\"]}".contains(&byte);
                if ended {
                    break;
                }
            }
            ended |= bytes.is_empty();
            self.text.extend(&bytes[..taken]);
            source.consume(taken);
            if self.text.len() > MAX_VALUE {
                let cure = "make the file one list of puzzles, or write one a line";
                return Err(Fault::new(line, format!("this JSON value is over 16 MiB; {cure}")));
            }
        }
        let value =
            serde_json::from_str(&super::encoding::text_of(&self.text)).map_err(|error| {
                let cause = error.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                broken(line + error.line().saturating_sub(1) as u64, cause)
            })?;
        self.values.push_back((line, value));
        Ok(())
    }
}

fn broken(line: u64, cause: &str) -> Fault {
    Fault::new(line, format!("the JSON is broken: {cause}; mend it, or export it again"))
}

/// The next byte that is not white space. It stays unread.
fn peek(source: &mut Source) -> Parsed<Option<u8>> {
    loop {
        match source.unread()?.first() {
            Some(byte) if byte.is_ascii_whitespace() => source.consume(1),
            next => return Ok(next.copied()),
        }
    }
}
