//! The public face of reading: a stream of puzzles.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use super::alphabet::Decoder;
use super::context::Context;
use super::detect::{Form, no_puzzle};
use super::message::{Fault, Parsed, counted};
use super::options::Options;
use super::source::{PREVIEW_LINES, Source};
use crate::{Error, Grid, Result, Shape};

/// The most skipped records that get a note each.
const SKIPS_SHOWN: usize = 10;

/// The puzzles of a file, in order.
///
/// It tells the file's [`Format`](super::Format) from the first 200 lines, and then streams.
///
/// What it assumes, and any title or solution that it passes over, goes in [`Self::notes`]. Anything
/// else that is not a puzzle, a comment or a border is an error that names its line, and so is a
/// file with no puzzle. The first error ends the iteration. Clues that clash are no error: see
/// [`Grid::clash`].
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
    state: State,
    context: Context,
    /// The last puzzle, while its solution may come next.
    unsolved: Option<Grid>,
    solutions: usize,
    /// The puzzle lines that may yet be checked for being the solution of the one above.
    unchecked_lines: usize,
    skipped: usize,
    has_puzzles: bool,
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
    pub fn new(name: impl Into<String>, source: impl io::Read + Send + 'a) -> Self {
        Self {
            name: name.into(),
            source: Source::new(source),
            state: State::Unread,
            context: Context::default(),
            unsolved: None,
            solutions: 0,
            unchecked_lines: PREVIEW_LINES,
            skipped: 0,
            has_puzzles: false,
            notes: Vec::new(),
        }
    }

    /// Reads with these options, in place of any set before.
    #[must_use]
    pub fn options(mut self, options: Options) -> Self {
        self.context.decoder = Decoder::new(options.symbols);
        self.context.options = options;
        self
    }

    /// Sets [`Options::shape`] alone.
    #[must_use]
    pub(crate) fn shape(mut self, shape: Shape) -> Self {
        self.context.options.shape = Some(shape);
        self
    }

    /// What has been assumed or passed over so far, for the user to see. Notes are only ever
    /// added, and those with a count come at the end of the file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The latest puzzle's fields in the columns of [`Options::keep`].
    pub fn kept(&self) -> &[String] {
        &self.context.kept
    }

    /// The number of bad records that [`Options::skip_invalid`] has passed over so far.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// The file's name in messages.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The line on which the latest puzzle starts.
    pub(crate) fn line(&self) -> u64 {
        self.context.line
    }

    #[inline]
    pub(super) fn read(&mut self) -> Parsed<Option<Grid>> {
        loop {
            let form = match &mut self.state {
                State::Reading(form) => form,
                State::Ended => return Ok(None),
                State::Unread => {
                    self.source.settle_encoding()?;
                    self.state = State::Reading(Form::detect(&mut self.source, &mut self.context)?);
                    continue;
                }
            };
            self.context.numbered = false;
            let record = form.next(&mut self.source, &mut self.context);
            let is_detected = self.context.options.format.is_none();
            let may_be_paired = is_detected && form.may_hold_solutions();
            let is_bare_list = is_detected && !may_be_paired && matches!(form, Form::List(_));
            match record.and_then(|grid| self.check_shape(grid)) {
                Ok(Some(grid)) if may_be_paired && self.is_solution(&grid) => self.solutions += 1,
                Ok(None) if !self.has_puzzles && self.skipped > 0 => {
                    let cause =
                        format!("no puzzle found among {}", counted(self.skipped, "bad record"));
                    return Err(Fault::of_file(Error::input(cause)));
                }
                Ok(None) if !self.has_puzzles => return Err(no_puzzle()),
                Err(fault) if fault.is_skippable && self.context.options.skip_invalid => {
                    self.skipped += 1;
                    if self.skipped <= SKIPS_SHOWN {
                        self.notes.push(format!("skipped {}", fault.in_file(&self.name)));
                    }
                }
                record => {
                    if is_bare_list
                        && self.unchecked_lines > 0
                        && let Ok(Some(grid)) = &record
                    {
                        self.note_solution(grid);
                    }
                    self.has_puzzles = true;
                    return record;
                }
            }
        }
    }

    #[inline]
    fn check_shape(&self, grid: Option<Grid>) -> Parsed<Option<Grid>> {
        match (grid.as_ref().map(Grid::shape), self.context.options.shape) {
            (Some(found), Some(wanted)) if found != wanted => {
                let cause = format!("the puzzle is {found}, but {wanted} was asked for");
                Err(Fault::new(self.context.line, cause).skippable())
            }
            _ => Ok(grid),
        }
    }

    /// Whether `grid` solves the puzzle before it, and has no heading of its own.
    fn is_solution(&mut self, grid: &Grid) -> bool {
        let is_open = (1..grid.shape().cells()).contains(&grid.clues());
        let before = std::mem::replace(&mut self.unsolved, is_open.then(|| grid.clone()));
        !self.context.numbered && before.is_some_and(|puzzle| grid.solves(&puzzle))
    }

    /// Among bare lines a solution is read as a puzzle, so that each line has its row of output.
    /// A file of such pairs shows one early, and the rest of a long file is spared the check.
    #[cold]
    fn note_solution(&mut self, grid: &Grid) {
        self.unchecked_lines -= 1;
        if self.is_solution(grid) {
            self.unchecked_lines = 0;
            self.context.notes.push(format!(
                "line {} solves the puzzle above it, but was read as a puzzle, as are any others \
                 like it; remove the solutions, or give --format line if they are meant",
                self.context.line
            ));
        }
    }

    #[cold]
    fn take_notes(&mut self, has_ended: bool) {
        let mut notes = std::mem::take(&mut self.context.notes);
        notes.extend(self.context.decoder.note.take());
        if has_ended {
            notes.extend(self.context.titles_note());
            notes.extend((self.solutions > 0).then(|| {
                let solutions = counted(self.solutions, "solution");
                format!("skipped {solutions}, each after its puzzle; --format reads them too")
            }));
            notes.extend(
                (self.skipped > 0)
                    .then(|| format!("skipped {} in all", counted(self.skipped, "bad record"))),
            );
        }
        self.notes.extend(notes.iter().map(|note| format!("{}: {note}", self.name)));
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Grid>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let item = self.read().map_err(|fault| fault.in_file(&self.name)).transpose();
        if !matches!(item, Some(Ok(_))) {
            let was = std::mem::replace(&mut self.state, State::Ended);
            self.take_notes(matches!(was, State::Reading(_)));
        } else if self.context.decoder.note.is_some() || !self.context.notes.is_empty() {
            self.take_notes(false);
        }
        item
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}
