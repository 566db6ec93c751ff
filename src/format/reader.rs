//! The public face of reading: a stream of puzzles, or a single one.

use std::fs::File;
use std::path::Path;
use std::str::FromStr;
use std::{fmt, io};

use super::alphabet::Decoder;
use super::detect::{Form, no_puzzle};
use super::message::{Fault, Parsed};
use super::source::Source;
use crate::{Error, Grid, Result, Shape};

/// The puzzles of a file, in order.
///
/// It reads puzzle lines, CSV with a `puzzle` column, grids of one row a line, and benchmark
/// files, and tells which from the first 200 lines. It holds those and never the whole file.
///
/// Nothing is skipped but blank lines, comments and borders. Anything else that is not a puzzle is
/// an error that names its line, and so is a file with no puzzle. The first error ends the
/// iteration. Clues that clash are no error: see [`Grid::clash`].
///
/// ```
/// use montedoku::format::Reader;
///
/// let text = "id,puzzle\n7,1..4.4.22..3.3.1\n8,1..4.4.22..3.3.\n";
/// let mut reader = Reader::new("four.csv", text.as_bytes());
/// assert_eq!(reader.next().unwrap()?.clues(), 8);
/// assert_eq!(
///     reader.next().unwrap().unwrap_err().to_string(),
///     "four.csv:3: 15 cells, but a 4×4 puzzle has 16"
/// );
/// assert!(reader.next().is_none());
/// # Ok::<(), montedoku::Error>(())
/// ```
pub struct Reader<'a> {
    name: String,
    source: Source<'a>,
    wanted: Option<Shape>,
    state: State,
    decoder: Decoder,
    notes: Vec<String>,
}

enum State {
    Unread,
    Reading(Form),
    Ended,
}

impl<'a> Reader<'a> {
    /// Reads the file at `path`. The path `-` is standard input, named `stdin` in messages.
    ///
    /// # Errors
    /// If the file cannot be opened, or is a directory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.as_os_str() == "-" {
            return Ok(Self::new("stdin", io::stdin()));
        }
        let name = path.display().to_string();
        if path.is_dir() {
            return Err(Error::input("this is a directory; name a file of puzzles").at(name));
        }
        match File::open(path) {
            Ok(file) => Ok(Self::new(name, file)),
            Err(error) => Err(Error::input(format!("cannot open: {error}")).at(name)),
        }
    }

    /// Reads `source`, which needs no buffering, and calls it `name` in messages.
    pub fn new(name: impl Into<String>, source: impl io::Read + 'a) -> Self {
        Self {
            name: name.into(),
            source: Source::new(source),
            wanted: None,
            state: State::Unread,
            decoder: Decoder::default(),
            notes: Vec::new(),
        }
    }

    /// Requires every puzzle to have this shape, which also settles whether a line of 16, 36 or 64
    /// cells is a puzzle or a row. Without it, a puzzle has the shape in its `box` column, or else
    /// that of [`Shape::from_side`].
    #[must_use]
    pub fn shape(mut self, shape: Shape) -> Self {
        self.wanted = Some(shape);
        self
    }

    /// What has been assumed so far, for the user to see: a few sentences at most for a file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn read(&mut self) -> Parsed<Option<Grid>> {
        let grid = match &mut self.state {
            State::Unread => Some(self.read_first()?),
            State::Reading(form) => form.next(&mut self.source, &mut self.decoder)?,
            State::Ended => None,
        };
        if let Some(note) = self.decoder.note.take() {
            self.note(&note);
        }
        match (grid.as_ref().map(Grid::shape), self.wanted) {
            (Some(found), Some(wanted)) if found != wanted => Err(Fault::new(
                self.source.line_number(),
                format!("the puzzle is {found}, but {wanted} was asked for"),
            )),
            _ => Ok(grid),
        }
    }

    #[cold]
    fn read_first(&mut self) -> Parsed<Grid> {
        let (mut form, note) = Form::detect(&mut self.source, self.wanted)?;
        if let Some(note) = note {
            self.note(&note);
        }
        let grid = form.next(&mut self.source, &mut self.decoder)?.ok_or_else(no_puzzle)?;
        self.state = State::Reading(form);
        Ok(grid)
    }

    fn note(&mut self, note: &str) {
        self.notes.push(format!("{}: {note}", self.name));
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Grid>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.read().map_err(|fault| fault.in_file(&self.name)).transpose();
        if !matches!(item, Some(Ok(_))) {
            self.state = State::Ended;
        }
        item
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Reads exactly one puzzle, in any form that [`Reader`] reads.
///
/// ```
/// let grid: montedoku::Grid = "1 . . 4\n. 4 . 2\n2 . . 3\n. 3 . 1".parse()?;
/// assert_eq!(grid.to_string(), "1..4.4.22..3.3.1");
/// # Ok::<(), montedoku::Error>(())
/// ```
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::new("text", text.as_bytes());
        let only = reader.read_first().and_then(|grid| match reader.read()? {
            None => Ok(grid),
            Some(_) => {
                Err(Fault::new(reader.source.line_number(), "a second puzzle; give just one"))
            }
        });
        only.map_err(|fault| fault.in_file(&reader.name))
    }
}
