//! CSV files that grow a row at a time, and whose last row a crash may have cut short.

use std::collections::{BTreeMap, HashMap};
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Take, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use csv::StringRecord;
use serde::Deserialize;

use super::Point;
use crate::files::{cannot_read, cannot_write};
use crate::{Error, Result, Shape};

/// A file that any thread can add rows to.
pub(super) struct Log {
    path: PathBuf,
    /// `None` after a failed write, which may have cut a row.
    file: Mutex<Option<File>>,
}

impl Log {
    /// Opens or makes the file at `path`, drops any cut row, and starts an empty one with `header`.
    pub(super) fn open(path: PathBuf, header: &[u8]) -> Result<Self> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(&path);
        let file = file.map_err(|error| cannot_write(&path, &error))?;
        Self::resume(&file, path, header)
    }

    /// [`Self::open`], for a file that is already open for appending and may be locked.
    pub(super) fn resume(file: &File, path: PathBuf, header: &[u8]) -> Result<Self> {
        let whole = whole_length(file).map_err(|error| cannot_read(&path, &error))?;
        // Not through `file`: some systems refuse to shorten a file that is open for appending.
        let cut = OpenOptions::new().write(true).open(&path).and_then(|file| file.set_len(whole));
        let file = cut.and_then(|()| file.try_clone()).map_err(|e| cannot_write(&path, &e))?;
        let log = Self { path, file: Mutex::new(Some(file)) };
        if whole == 0 {
            log.append(header)?;
        }
        Ok(log)
    }

    /// Adds whole lines, unbuffered.
    pub(super) fn append(&self, lines: &[u8]) -> Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file.as_mut().map_or_else(
            || Err(io::Error::other("an earlier write failed")),
            |file| file.write_all(lines),
        );
        written.map_err(|error| {
            *file = None;
            cannot_write(&self.path, &error)
        })
    }
}

/// The length of a file's whole lines, which a spreadsheet may have ended with a carriage return.
fn whole_length(mut file: &File) -> io::Result<u64> {
    let mut end = file.metadata()?.len();
    let mut buffer = [0; 4096];
    while end > 0 {
        let start = end.saturating_sub(buffer.len() as u64);
        let tail = &mut buffer[..(end - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(tail)?;
        if let Some(newline) = tail.iter().rposition(|byte| b"\n\r".contains(byte)) {
            return Ok(start + newline as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}

/// Reads the whole lines of a log.
pub(super) struct Rows<'a> {
    path: &'a Path,
    reader: csv::Reader<Take<&'a File>>,
    /// Empty if the file is.
    pub(super) header: StringRecord,
    /// The start of a file that has no whole line.
    cut_header: Vec<u8>,
    /// The row that [`Self::advance`] last read.
    pub(super) record: StringRecord,
}

/// Looks at the row that has just been read, and may refuse it.
pub(super) type Visit<'v> = &'v mut dyn FnMut(&Rows<'_>) -> Result<()>;

impl<'a> Rows<'a> {
    pub(super) fn new(mut file: &'a File, path: &'a Path) -> Result<Self> {
        let length = whole_length(file).and_then(|length| file.rewind().map(|()| length));
        let (length, mut cut_header) = (length.map_err(|e| cannot_read(path, &e))?, Vec::new());
        if length == 0 {
            file.take(32).read_to_end(&mut cut_header).map_err(|e| cannot_read(path, &e))?;
        }
        let (reader, empty) = (csv::Reader::from_reader(file.take(length)), StringRecord::new());
        let mut rows = Self { path, reader, header: empty.clone(), cut_header, record: empty };
        rows.header = rows.reader.headers().cloned().map_err(|error| rows.unreadable(&error))?;
        Ok(rows)
    }

    /// Reads a row, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        self.reader.read_record(&mut self.record).map_err(|error| self.unreadable(&error))
    }

    pub(super) fn parse<'r, T: Deserialize<'r>>(&'r self) -> Result<T> {
        self.record.deserialize(Some(&self.header)).map_err(|error| self.unreadable(&error))
    }

    /// Refuses the row.
    pub(super) fn refuse(&self, cause: &str) -> Error {
        self.damage(cause, self.record.position())
    }

    /// Refuses a file unless its columns are `expected`, or it was cut off while they were written.
    pub(super) fn check_header<'e>(&self, expected: impl Iterator<Item = &'e str>) -> Result<()> {
        let expected = Vec::from_iter(expected);
        let is_cut =
            self.header.is_empty() && expected.join(",").as_bytes().starts_with(&self.cut_header);
        if is_cut || self.header == expected {
            return Ok(());
        }
        let cause = "its columns have been changed, so rows cannot be added; restore the file, \
                     or move it away if it is your own";
        Err(Error::input(cause).at(format!("{}:1", self.path.display())))
    }

    fn unreadable(&self, error: &csv::Error) -> Error {
        let cause = match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => {
                let column = err.field().and_then(|field| self.header.get(field as usize));
                column.map_or_else(
                    || err.kind().to_string(),
                    |column| format!("column `{column}`: {}", err.kind()),
                )
            }
            csv::ErrorKind::UnequalLengths { expected_len, len, .. } => {
                format!("the row has {len} fields, and the header {expected_len}")
            }
            _ => error.to_string(),
        };
        self.damage(&cause, error.position())
    }

    fn damage(&self, cause: &str, position: Option<&csv::Position>) -> Error {
        Error::input(format!("{cause}; restore the file as the sweep wrote it")).at(format!(
            "{}:{}",
            self.path.display(),
            position.map_or(1, csv::Position::line)
        ))
    }
}

/// Items by point and by the name of a solver or measure.
pub(super) type Groups<T> = BTreeMap<(Point, String), Vec<T>>;

/// Gathers [`Groups`] from rows in any order, without making a [`Point`] for each.
pub(super) struct Sorter<T> {
    groups: Vec<((Point, String), Vec<T>)>,
    positions: HashMap<(usize, String), usize>,
    key: (usize, String),
}

impl<T> Sorter<T> {
    pub(super) fn new() -> Self {
        Self { groups: Vec::new(), positions: HashMap::new(), key: (0, String::new()) }
    }

    /// `names` are the box, ensemble, sampler, pattern, and solver or measure.
    pub(super) fn add(
        &mut self,
        rows: &Rows<'_>,
        names: [&str; 5],
        clues: usize,
        item: T,
    ) -> Result<()> {
        self.key.0 = clues;
        self.key.1.clear();
        self.key.1.extend(names.into_iter().flat_map(|name| [name, "\n"]));
        if let Some(&position) = self.positions.get(&self.key) {
            self.groups[position].1.push(item);
            return Ok(());
        }
        let [box_label, ensemble, sampler, pattern, name] = names;
        let shape = Shape::from_box_label(box_label).map_err(|e| rows.refuse(&e.to_string()))?;
        let point = Point::new(shape, [ensemble, sampler, pattern], clues);
        self.positions.insert(self.key.clone(), self.groups.len());
        self.groups.push(((point, name.to_owned()), vec![item]));
        Ok(())
    }

    /// The groups, each in order of `identity`. `describe` words an item that is there twice.
    pub(super) fn finish<K: Ord>(
        self,
        path: &Path,
        identity: impl Fn(&T) -> K,
        describe: impl Fn(&T) -> String,
    ) -> Result<Groups<T>> {
        let mut groups = Groups::new();
        // Two spellings of a box are one group.
        for (key, mut items) in self.groups {
            items.extend(groups.remove(&key).unwrap_or_default());
            items.sort_unstable_by_key(&identity);
            if let Some([twin, _]) =
                items.windows(2).find(|two| identity(&two[0]) == identity(&two[1]))
            {
                let (what, name, clues) = (describe(twin), key.1.escape_debug(), key.0.clues);
                let cause = format!(
                    "{what} of `{name}` at {clues} clues is there twice; delete one of the rows"
                );
                return Err(Error::input(cause).at(path.display()));
            }
            groups.insert(key, items);
        }
        Ok(groups)
    }
}
