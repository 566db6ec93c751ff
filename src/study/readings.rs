//! `measures.csv`: one row for each puzzle, with a value and a note for each measure.
//!
//! Both are empty until the measure is taken. A measure that joins a run later cannot be appended
//! to the rows that are there, so its readings gather in a second file, which is then folded in.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::ErrorKind::NotFound;
use std::path::Path;

use csv::StringRecord;
use serde::Deserialize;

use super::Point;
use super::log::{Groups, Log, Rows, Sorter, Visit};
use super::sheet::{inert, lines};
use crate::files::{self, cannot_read, cannot_write};
use crate::measure::{AT_LEAST, Reading};
use crate::{Error, Result};

pub(super) const MEASURES_FILE: &str = "measures.csv";
pub(super) const PENDING_FILE: &str = "measures.pending.csv";

/// The columns before the measures. That of the clue count also serves the measure `clues`.
const IDENTITY: [&str; 9] =
    ["size", "box", "ensemble", "sampler", "pattern", "clues", "block", "sample", "puzzle"];
const NOTE: &str = "_note";

#[derive(Deserialize)]
pub(super) struct Identity<'a> {
    #[serde(rename = "box")]
    pub(super) box_label: &'a str,
    pub(super) ensemble: &'a str,
    pub(super) sampler: &'a str,
    pub(super) pattern: &'a str,
    pub(super) clues: usize,
    pub(super) block: u32,
    pub(super) sample: u32,
    pub(super) puzzle: &'a str,
}

/// What a summary needs of one measure of one puzzle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) sample: u32,
    pub(super) block: u32,
    pub(super) found: Found,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Found {
    NotYet,
    Undefined,
    Value(f64),
    Estimate(f64),
    AtLeast(f64),
}

/// By point and measure, in order of sample. Each row has an entry for every measure.
pub(super) type Readings = Groups<Entry>;

/// Refuses a name whose columns could be mistaken for others.
pub(super) fn check_name(name: &str) -> Result<()> {
    if name.ends_with(NOTE) || (IDENTITY.contains(&name) && name != "clues") {
        return Err(Error::input(format!(
            "`{name}` cannot name a measure: it must not end in {NOTE}, or be one of {}",
            IDENTITY.join(", ")
        )));
    }
    Ok(())
}

pub(super) fn header(measures: &[&str]) -> Vec<String> {
    let values = measures.iter().filter(|name| !IDENTITY.contains(name));
    let notes = measures.iter().map(|name| format!("{name}{NOTE}"));
    IDENTITY.iter().chain(values).map(|&name| name.to_owned()).chain(notes).collect()
}

/// Opens one of the two files of `dir` for more rows.
pub(super) fn log(dir: &Path, file: &str, measures: &[&str]) -> Result<Log> {
    Log::open(dir.join(file), &lines([header(measures)])?)
}

/// A puzzle's row, with each measure's name and its reading, if it has just been taken.
pub(super) fn to_line(
    point: &Point,
    [block, sample]: [u32; 2],
    puzzle: &str,
    readings: &[(&str, Option<Reading>)],
) -> Result<Vec<u8>> {
    let (mut cells, mut notes) = (point.cells(), Vec::new());
    cells.extend([block.to_string(), sample.to_string(), puzzle.to_owned()]);
    for (name, reading) in readings {
        let [value, note] = reading.as_ref().map(Reading::cells).unwrap_or_default();
        // A row is one line, and an empty pair of cells means that nothing was measured.
        let note = note.replace(char::is_control, " ");
        let is_mute = reading.is_some() && value.is_empty() && note.trim().is_empty();
        notes.push(if is_mute { "undefined".to_owned() } else { inert(note) });
        cells.extend((!IDENTITY.contains(name)).then_some(value));
    }
    lines([[cells, notes].concat()])
}

/// What `job` makes of the rows of a file, or the default if there is no such file.
fn with_rows<T: Default>(path: &Path, job: impl FnOnce(Rows<'_>) -> Result<T>) -> Result<T> {
    match File::open(path) {
        Ok(file) => job(Rows::new(&file, path)?),
        Err(error) if error.kind() == NotFound => Ok(T::default()),
        Err(error) => Err(cannot_read(path, &error)),
    }
}

fn column(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|column| column == name)
}

/// The readings of `measures` in the file at `path`.
pub(super) fn read(path: &Path, measures: &[&str]) -> Result<Readings> {
    read_showing(path, measures, &mut |_| Ok(()))
}

/// [`read`], which shows `visit` each row once it is found sound.
pub(super) fn read_showing(path: &Path, measures: &[&str], visit: Visit<'_>) -> Result<Readings> {
    with_rows(path, |mut rows| {
        let columns_of = |name: &&str| {
            column(&rows.header, name).zip(column(&rows.header, &format!("{name}{NOTE}")))
        };
        let (columns, mut sorter) =
            (Vec::from_iter(measures.iter().map(columns_of)), Sorter::new());
        while rows.advance()? {
            let Identity { box_label, ensemble, sampler, pattern, clues, block, sample, .. } =
                rows.parse()?;
            for (name, columns) in measures.iter().zip(&columns) {
                let (value, note) =
                    columns.map_or(("", ""), |(v, n)| (&rows.record[v], &rows.record[n]));
                let found = match (value.parse().ok().filter(|n: &f64| n.is_finite()), note) {
                    (Some(value), "") => Found::Value(value),
                    (Some(value), AT_LEAST) => Found::AtLeast(value),
                    (Some(value), _) => Found::Estimate(value),
                    (None, "") if value.is_empty() => Found::NotYet,
                    (None, _) if value.is_empty() => Found::Undefined,
                    (None, _) => {
                        return Err(rows.refuse(&format!("column `{name}`: it is not a number")));
                    }
                };
                let names = [box_label, ensemble, sampler, pattern, name];
                sorter.add(&rows, names, clues, Entry { sample, block, found })?;
            }
            visit(&rows)?;
        }
        sorter.finish(path, |entry| entry.sample, |twin| format!("sample {}", twin.sample))
    })
}

/// Refuses files in `dir` that [`fold`] would lose something of.
pub(super) fn check(dir: &Path, measures: &[&str]) -> Result<()> {
    for path in [MEASURES_FILE, PENDING_FILE].map(|file| dir.join(file)) {
        with_rows(&path, |rows| {
            let noted = rows.header.iter().filter_map(|column| column.strip_suffix(NOTE));
            let known = Vec::from_iter(noted.filter(|name| measures.contains(name)));
            rows.check_header(header(&known).iter().map(String::as_str))
        })?;
        read(&path, measures)?;
    }
    Ok(())
}

/// Gives `measures.csv` the columns of `measures` and any pending readings. It can be cut off
/// anywhere and run again.
pub(super) fn fold(dir: &Path, measures: &[&str]) -> Result<()> {
    let ([path, pending_path], header) =
        ([MEASURES_FILE, PENDING_FILE].map(|file| dir.join(file)), header(measures));
    // Gives `visit` each row, laid out in the new columns.
    let each_row = |mut rows: Rows<'_>, visit: &mut dyn FnMut(Vec<String>) -> Result<()>| {
        let columns = Vec::from_iter(header.iter().map(|name| column(&rows.header, name)));
        while rows.advance()? {
            let cell = |at: &Option<usize>| at.map_or("", |at| &rows.record[at]).to_owned();
            visit(columns.iter().map(cell).collect())?;
        }
        Ok(())
    };
    let identity = |cells: &[String]| cells[..IDENTITY.len()].join(",");

    let mut pending = HashMap::new();
    with_rows(&pending_path, |rows| {
        each_row(rows, &mut |cells| {
            pending.insert(identity(&cells), cells[IDENTITY.len()..].to_vec());
            Ok(())
        })
    })?;
    let folded = with_rows(&path, |rows| {
        if pending.is_empty() && rows.header == header {
            return Ok(None);
        }
        let mut text = lines([header.clone()])?;
        each_row(rows, &mut |mut cells| {
            let later = pending.remove(&identity(&cells)).unwrap_or_default();
            let news = cells[IDENTITY.len()..].iter_mut().zip(later);
            news.filter(|(cell, _)| cell.is_empty()).for_each(|(cell, new)| *cell = new);
            text.extend(lines([cells])?);
            Ok(())
        })?;
        Ok(Some(text))
    })?;
    if let Some(text) = folded {
        files::replace_durably(&path, &text)?;
    }
    match fs::remove_file(&pending_path) {
        Err(error) if error.kind() != NotFound => Err(cannot_write(&pending_path, &error)),
        _ => Ok(()),
    }
}
