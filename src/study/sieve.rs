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

pub(super) struct Sieve {
    name: &'static str,
    header: Vec<String>,
    /// Under a time limit two runs of a trial may differ. The first stands, whichever is better.
    is_timed: bool,
    /// By the hash of a row's identity: that of all of it but its time. Rows would not fit in memory.
    seen: HashMap<[u32; 3], u32>,
    /// Each folder's file, and which of its rows are kept.
    sources: Vec<(PathBuf, Vec<bool>)>,
    text: Vec<u8>,
}

impl Sieve {
    /// For the files called `name`, which must have this `header`.
    pub(super) fn new(name: &'static str, header: Vec<String>, is_timed: bool) -> Self {
        Self { name, header, is_timed, seen: HashMap::new(), sources: Vec::new(), text: Vec::new() }
    }

    /// Turns to the folder `dir`, and gives the path of its file.
    pub(super) fn enter(&mut self, dir: &Path) -> PathBuf {
        self.sources.push((dir.join(self.name), Vec::new()));
        dir.join(self.name)
    }

    /// Judges the next row of the folder last entered, and refuses one that contradicts an earlier.
    pub(super) fn judge(&mut self, rows: &Rows<'_>) -> Result<()> {
        let Self { header, is_timed, seen, sources, text, .. } = self;
        let (_, kept) = sources.last_mut().expect("a folder has been entered");
        if kept.is_empty() {
            rows.check_header(header.iter().map(String::as_str))?;
        }
        let mut hash = |wanted: fn(&str) -> bool| -> [u32; 4] {
            text.clear();
            for (_, cell) in header.iter().zip(&rows.record).filter(|(column, _)| wanted(column)) {
                text.extend(cell.as_bytes());
                text.push(0);
            }
            bytemuck::cast(xxh3_128(text))
        };
        let [a, b, c, _] = hash(|column| IDENTITY.contains(&column));
        let [content, ..] = hash(|column| column != "seconds");
        match seen.entry([a, b, c]) {
            Vacant(entry) => {
                entry.insert(content);
                kept.push(true);
            }
            Occupied(entry) if *entry.get() == content || *is_timed => kept.push(false),
            Occupied(_) => {
                return Err(rows.refuse("an earlier folder has another result for this row"));
            }
        }
        Ok(())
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
                rows.check_header(self.header.iter().map(String::as_str))?;
                for &is_kept in kept {
                    if !rows.advance()? {
                        return Err(rows.refuse("it has lost rows during the merge"));
                    }
                    if is_kept {
                        writer.write_record(&rows.record).map_err(unwritten)?;
                    }
                }
            }
            writer.flush().map_err(|error| cannot_write(&target, &error))
        })
    }
}
