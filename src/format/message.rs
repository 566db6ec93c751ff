//! What the reader tells its user: faults, notes, and the wording that several forms share.

use super::cell::before;
use crate::{Error, Shape};

/// The most characters of a user's text that a message repeats.
const QUOTED: usize = 24;

/// The result of a step of reading.
pub(super) type Parsed<T> = Result<T, Fault>;

/// An error that does not yet know its file's name.
pub(super) struct Fault {
    line: Option<u64>,
    error: Error,
}

impl Fault {
    pub(super) fn new(line: u64, message: impl Into<String>) -> Self {
        Self { line: Some(line), error: Error::input(message) }
    }

    /// A fault that belongs to no one line.
    pub(super) fn of_file(error: Error) -> Self {
        Self { line: None, error }
    }

    pub(super) fn in_file(self, name: &str) -> Error {
        match self.line {
            Some(line) => self.error.at(format_args!("{name}:{line}")),
            None => self.error.at(name),
        }
    }
}

/// A short piece of `text` between backticks, safe to print on a terminal.
pub(super) fn quote(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * (QUOTED + 1))]);
    let mut characters = start.chars();
    let mut quoted = String::from("`");
    for character in characters.by_ref().take(QUOTED) {
        match character {
            '"' | '\'' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    quoted + if characters.next().is_some() { "…`" } else { "`" }
}

/// `1 cell`, `2 cells`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn wrong_length(count: usize, shape: Shape) -> String {
    format!("{}, but a {shape} puzzle has {}", counted(count, "cell"), shape.cells())
}

pub(super) fn unknown_form(text: &[u8]) -> String {
    format!(
        "{} is not a puzzle line, a row of a grid, or a CSV header with a `puzzle` column; \
         start a title or comment with `#`",
        quote(text.trim_ascii())
    )
}

/// Whether a line that could not be read starts with words, so that its length is beside the point.
pub(super) fn is_prose(text: &[u8]) -> bool {
    let start = before(text.trim_ascii_start(), b" \t:,;#|");
    let start = &start[..start.len().min(16)];
    let is_word = |run: &[u8]| run.iter().all(u8::is_ascii_lowercase);
    !start.contains(&b'.')
        && start.windows(3).any(is_word)
        && start.iter().any(|byte| byte.is_ascii_uppercase() || matches!(byte, b'q'..=b'z'))
}
