//! The distinct rows of one file of several run folders: judged in one pass, and copied in another.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::fs::File;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use super::log::Rows;
use crate::Result;
use crate::files::{self, cannot_read, cannot_write};

/// The columns that tell one row from another, in whichever file has them.
const IDENTITY: [&str; 8] =
    ["box", "ensemble", "sampler", "pattern", "clues", "sample", "repeat", "solver"];

/// The columns that two runs of one trial need not agree on.
const TIMES: [&str; 2] = ["seconds", "cpu_seconds"];

/// Refuses a file whose columns are not the sieve's, or some of the first of them.
type CheckHeader = Box<dyn Fn(&Rows<'_>) -> Result<()>>;

pub(super) struct Sieve {
    pub(super) name: &'static str,
    header: Vec<String>,
    check_header: CheckHeader,
    /// Under a time limit two runs of a trial may differ. The first stands, whichever is better.
    is_timed: bool,
    /// By the hash of a row's identity: those of its result and of its times. Rows would not fit in
    /// memory.
    seen: HashMap<[u32; 3], [u32; 2]>,
    /// Each folder's file, and which of its rows are kept.
    sources: Vec<(PathBuf, Vec<bool>)>,
}

impl Sieve {
    /// For the files called `name`, whose rows are written under this `header`.
    pub(super) fn new(
        name: &'static str,
        header: Vec<String>,
        check_header: impl Fn(&Rows<'_>) -> Result<()> + 'static,
        is_timed: bool,
    ) -> Self {
        let (check_header, seen) = (Box::new(check_header), HashMap::new());
        Self { name, header, check_header, is_timed, seen, sources: Vec::new() }
    }

    /// A row's cells, with empty ones for the columns that an earlier format lacks.
    fn cells<'r>(&self, rows: &'r Rows<'_>) -> impl Iterator<Item = &'r str> {
        rows.record.iter().chain(std::iter::repeat("")).take(self.header.len())
    }

    /// A row's key and value in [`Self::seen`].
    fn hashes(&self, rows: &Rows<'_>) -> ([u32; 3], [u32; 2]) {
        let mut text = Vec::with_capacity(256);
        let mut hash = |wanted: fn(&str) -> bool| -> [u32; 4] {
            text.clear();
            for (_, cell) in self.header.iter().zip(self.cells(rows)).filter(|(c, _)| wanted(c)) {
                text.extend(cell.as_bytes());
                text.push(0);
            }
            bytemuck::cast(xxh3_128(&text))
        };
        let [a, b, c, _] = hash(|column| IDENTITY.contains(&column));
        (
            [a, b, c],
            [hash(|column| !TIMES.contains(&column))[0], hash(|column| TIMES.contains(&column))[0]],
        )
    }

    /// Turns to the folder `dir`, and gives the path of its file.
    pub(super) fn enter(&mut self, dir: &Path) -> PathBuf {
        self.sources.push((dir.join(self.name), Vec::new()));
        dir.join(self.name)
    }

    /// Judges the next row of the folder last entered, and refuses one that contradicts an earlier.
    pub(super) fn judge(&mut self, rows: &Rows<'_>) -> Result<()> {
        if self.sources.last().is_some_and(|(_, kept)| kept.is_empty()) {
            (self.check_header)(rows)?;
        }
        let (identity, content) = self.hashes(rows);
        let is_kept = match self.seen.entry(identity) {
            Vacant(entry) => {
                entry.insert(content);
                true
            }
            Occupied(entry) if entry.get()[0] == content[0] || self.is_timed => false,
            Occupied(_) => {
                return Err(rows.refuse("an earlier folder has another result for this row"));
            }
        };
        self.sources.last_mut().expect("a folder has been entered").1.push(is_kept);
        Ok(())
    }

    /// Whether writing into `out` would lose nothing: any rows that its file has are among those kept.
    pub(super) fn covers(&self, out: &Path) -> Result<bool> {
        let path = out.join(self.name);
        if !path.exists() {
            return Ok(true);
        }
        let file = File::open(&path).map_err(|error| cannot_read(&path, &error))?;
        let Some(mut rows) =
            Rows::new(&file, &path).ok().filter(|r| (self.check_header)(r).is_ok())
        else {
            return Ok(false);
        };
        while rows.advance()? {
            let (identity, content) = self.hashes(&rows);
            if self.seen.get(&identity) != Some(&content) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What to say of the rows that were not kept, if there are any.
    pub(super) fn note(&self) -> Option<String> {
        let rows = self.sources.iter().flat_map(|(_, kept)| kept);
        let repeated = rows.filter(|is_kept| !**is_kept).count();
        (repeated > 0).then(|| {
            format!("{repeated} rows of {} were there twice, and are kept once", self.name)
        })
    }

    /// Copies the kept rows into the folder `out`. Those that a running sweep has added since they
    /// were judged are left out.
    pub(super) fn write(&self, out: &Path) -> Result<()> {
        let target = out.join(self.name);
        let unwritten = |error: csv::Error| cannot_write(&target, &error.into());
        files::replace_with(&target, |file| {
            let mut writer = csv::Writer::from_writer(file);
            writer.write_record(&self.header).map_err(unwritten)?;
            for (path, kept) in self.sources.iter().filter(|(_, kept)| !kept.is_empty()) {
                let file = File::open(path).map_err(|error| cannot_read(path, &error))?;
                let mut rows = Rows::new(&file, path)?;
                (self.check_header)(&rows)?;
                for &is_kept in kept {
                    if !rows.advance()? {
                        return Err(rows.refuse("it has lost rows during the merge"));
                    }
                    if is_kept {
                        writer.write_record(self.cells(&rows)).map_err(unwritten)?;
                    }
                }
            }
            writer.flush().map_err(|error| cannot_write(&target, &error))
        })
    }
}
