//! What a user may say about a file, where its text leaves a doubt.

use std::str::FromStr;

use crate::{Error, Result, Shape};

/// How a [`Reader`](super::Reader) reads. The default detects everything and skips nothing.
///
/// ```
/// use montedoku::format::{Options, Reader};
///
/// let text = "name,start\nAda,1..4.4.22..3.3.1\n";
/// let options = Options::default().column("start").keep(["name"]);
/// let mut reader = Reader::new("four.csv", text.as_bytes()).options(options);
/// assert_eq!(reader.next().unwrap()?.clues(), 8);
/// assert_eq!(reader.kept(), ["Ada"]);
/// # Ok::<(), montedoku::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(super) shape: Option<Shape>,
    pub(super) format: Option<Format>,
    pub(super) symbols: Option<Symbols>,
    pub(super) column: Option<String>,
    pub(super) keep: Vec<Kept>,
    pub(super) skip_invalid: bool,
}

/// A column to keep: the first of `names` that the file has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Kept {
    pub(super) names: Vec<String>,
    /// The flag that chooses it.
    pub(super) flag: &'static str,
}

impl Options {
    /// Requires every puzzle to have this shape, which also settles whether a line of 16, 36 or 64
    /// cells is a puzzle or a row. Without it, a puzzle has the shape in its `box` column, or else
    /// that of [`Shape::from_side`].
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Reads the file as this form, whatever it looks like.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Reads every puzzle in these symbols.
    #[must_use]
    pub fn symbols(self, symbols: Symbols) -> Self {
        Self { symbols: Some(symbols), ..self }
    }

    /// Takes the puzzles from this CSV column, by name or by number from 1, or this JSON key.
    #[must_use]
    pub fn column(self, column: impl Into<String>) -> Self {
        Self { column: Some(column.into()), ..self }
    }

    /// Adds CSV columns or JSON keys to those that [`Reader::kept`](super::Reader::kept) gives.
    #[must_use]
    pub fn keep(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let one = |options: Self, name| options.keep_first_of(vec![name], "--keep");
        columns.into_iter().map(Into::into).fold(self, one)
    }

    pub(crate) fn keep_first_of(mut self, names: Vec<String>, flag: &'static str) -> Self {
        self.keep.push(Kept { names, flag });
        self
    }

    /// Passes over a bad record whose end is certain, and counts it in a note.
    #[must_use]
    pub fn skip_invalid(self, skip_invalid: bool) -> Self {
        Self { skip_invalid, ..self }
    }
}

/// A way of laying out puzzles. `FromStr` takes the names of `--format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One puzzle a line.
    Line,
    /// One row of a grid a line.
    Grid,
    /// A table with a puzzle in one column.
    Csv,
    /// A grid saved from a spreadsheet, one cell a field.
    Sheet,
    /// A grid of candidates, as SudoCue saves a game.
    Sdx,
    /// JSON or JSON Lines.
    Json,
    /// OpenSudoku's XML.
    Xml,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match &*name.to_ascii_lowercase() {
            "line" | "lines" | "sdm" => Self::Line,
            "grid" | "sdk" | "ss" => Self::Grid,
            "csv" | "tsv" => Self::Csv,
            "sheet" => Self::Sheet,
            "sdx" => Self::Sdx,
            "json" | "jsonl" => Self::Json,
            "xml" | "opensudoku" => Self::Xml,
            _ => {
                let choices = ["line", "grid", "csv", "sheet", "sdx", "json", "xml"];
                return Err(Error::unknown("format", name, &choices));
            }
        })
    }
}

/// The symbols that stand for digits. `FromStr` takes the names of `--symbols`, which are those of
/// a 16×16 board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symbols {
    /// `1-9A-G`: `1-9` then letters, or numbers from 1; `0` is a blank.
    FromOne,
    /// `A-P`: `A` is 1; `0` is a blank.
    Letters,
    /// `0-F`: `0-9` then letters, or numbers from 0; `0` is 1.
    FromZero,
}

impl FromStr for Symbols {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match &*name.to_ascii_uppercase() {
            "1-9A-G" | "1-G" | "1-9" | "1-16" | "NUMBERS" => Self::FromOne,
            "A-P" | "A-I" | "A-Y" | "LETTERS" => Self::Letters,
            "0-F" | "0-9A-F" | "0-8" | "0-15" | "HEX" => Self::FromZero,
            _ => return Err(Error::unknown("symbols", name, &["1-9A-G", "0-F", "A-P", "numbers"])),
        })
    }
}
