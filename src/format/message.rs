//! What the reader tells its user: faults, notes, and the wording that several forms share.

use super::cell::before;
use super::source::MAX_DEPTH;
use crate::{Error, Shape};

/// The most characters of a user's text that a message repeats.
const QUOTED: usize = 24;

/// The result of a step of reading.
pub(super) type Parsed<T> = Result<T, Fault>;

/// An error that does not yet know its file's name.
pub(super) struct Fault {
    line: Option<u64>,
    error: Error,
    /// Whether it spoils one record alone, which has been read to its end.
    pub(super) is_skippable: bool,
}

impl Fault {
    pub(super) fn new(line: u64, message: impl Into<String>) -> Self {
        Self { line: Some(line), error: Error::input(message), is_skippable: false }
    }

    /// A fault that belongs to no one line.
    pub(super) fn of_file(error: Error) -> Self {
        Self { line: None, error, is_skippable: false }
    }

    pub(super) fn skippable(self) -> Self {
        Self { is_skippable: true, ..self }
    }

    /// Adds a finer place than the line.
    pub(super) fn within(self, place: &str) -> Self {
        Self { error: self.error.at(place), ..self }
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

/// For a line of a grid that should have `width` cells.
pub(super) fn wrong_row(count: usize, width: usize, shape: Shape) -> String {
    if width == shape.cells() {
        return wrong_length(count, shape);
    }
    format!("{}, but a row of a {shape} grid has {width}", counted(count, "cell"))
}

pub(super) fn not_a_cell(text: &[u8], column: usize) -> String {
    let cure = "write one number or letter, or `.` for a blank";
    format!("{} in column {column} is not one cell; {cure}", quote(text))
}

pub(super) fn not_a_box(label: &[u8]) -> String {
    let cure = "write its rows and columns, as in 2x3, for a side of 4 to 64";
    format!("{} is not a box: {cure}", quote(label))
}

pub(super) fn too_deep() -> String {
    format!("the nesting is over {MAX_DEPTH} levels deep; flatten it")
}

/// For a record with these `names`, and none of those `wanted` by `flag`.
pub(super) fn no_column(
    wanted: &[impl AsRef<[u8]>],
    flag: &str,
    names: &[impl AsRef<[u8]>],
) -> String {
    let wanted = Vec::from_iter(wanted.iter().map(|name| quote(name.as_ref()))).join(" or ");
    let names = names.iter().map(AsRef::as_ref).filter(|name| !name.is_empty());
    let choices = match Vec::from_iter(names.map(quote).take(9)).as_slice() {
        [] => "the columns have no names".into(),
        [shown @ .., _] if shown.len() == 8 => format!("there are {} and more", shown.join(", ")),
        all => format!("there are {}", all.join(", ")),
    };
    format!("no usable column {wanted}; choose one with {flag} ({choices})")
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
        && start
            .iter()
            .any(|byte| byte.is_ascii_uppercase() || matches!(byte, b'q'..=b'w' | b'y' | b'z'))
}
