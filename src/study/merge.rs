//! One run folder from several of the same study.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

use super::folder::Done;
use super::log::Rows;
use super::manifest::{INPUT_FILE, Manifest, STUDY_FILE};
use super::readings::{self, MEASURES_FILE, PENDING_FILE};
use super::summary::output_files;
use super::trials::{self, TRIALS_FILE};
use super::{Clues, Progress, Run, distinct, output_folder};
use crate::files::{self, cannot_read, cannot_write};
use crate::{Error, Result};

/// The columns that tell one row from another, in whichever file has them.
const IDENTITY: [&str; 8] =
    ["box", "ensemble", "sampler", "pattern", "clues", "sample", "repeat", "solver"];

struct Part<'a> {
    dir: &'a Path,
    manifest: Manifest,
}

impl Run {
    /// Gathers the rows of `parts`, which are shards or copies of one study, into the new run folder
    /// `out`, and writes its summary, charts and report. A row that several parts have is kept once.
    /// `progress` hears of those, and of what is missing; running the study in `out` supplies it.
    ///
    /// # Errors
    /// Before anything is written, if the parts are damaged, hold unlike studies or disagree on a
    /// row, or if `out` holds a run. Later, if a file cannot be written.
    pub fn merge(
        parts: &[impl AsRef<Path>],
        out: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let out = out.as_ref();
        let parts: Vec<Part<'_>> =
            parts.iter().map(|dir| Part::open(dir.as_ref())).collect::<Result<_>>()?;
        let (whole, source) = common_study(&parts)?;
        let mut notes = missing(&parts)?;
        let logs =
            &[TRIALS_FILE, MEASURES_FILE][..1 + usize::from(!whole.measure_names().is_empty())];
        for name in logs {
            let repeated = gather(&parts, name, &whole, &mut io::sink(), out)?;
            notes.extend(
                (repeated > 0).then(|| {
                    format!("{repeated} rows of {name} were there twice, and are kept once")
                }),
            );
        }
        let input = whole.record.input.as_ref().map(|_| source.join(INPUT_FILE));
        let input = input
            .map(|path| fs::read(&path).map_err(|error| cannot_read(&path, &error)))
            .transpose()?;

        let mut ours = output_files(&whole.measure_names());
        ours.extend([STUDY_FILE, TRIALS_FILE, MEASURES_FILE, INPUT_FILE].map(str::to_owned));
        output_folder(Some(out), "merge", &ours)?;
        for name in logs {
            let path = out.join(name);
            files::replace_with(&path, |file| gather(&parts, name, &whole, file, &path).map(drop))?;
        }
        input.iter().try_for_each(|text| files::replace_durably(&out.join(INPUT_FILE), text))?;
        // Last, so that a merge that was cut off is not taken for a run.
        files::replace_durably(&out.join(STUDY_FILE), whole.to_toml()?.as_bytes())?;
        notes.iter().for_each(|note| progress.note(note));
        let run = Self::open(out)?;
        run.summary().save(out)?;
        Ok(run)
    }
}

impl<'a> Part<'a> {
    fn open(dir: &'a Path) -> Result<Self> {
        let (manifest, _) = Manifest::read(dir)?;
        if dir.join(PENDING_FILE).exists() {
            return Err(Error::input(
                "it was stopped while gaining a measure; resume its sweep first",
            )
            .at(dir.display()));
        }
        Ok(Self { dir, manifest })
    }

    /// Its trials and readings, each of which is checked on the way.
    fn count(&self) -> Result<u64> {
        let path = self.dir.join(TRIALS_FILE);
        let file = File::open(&path).map_err(|error| cannot_read(&path, &error))?;
        let readings =
            readings::read(&self.dir.join(MEASURES_FILE), &self.manifest.measure_names())?;
        Ok(Done { trials: trials::read(&file, &path)?, readings }.count())
    }
}

/// The study of which every part is a share or an earlier stage, and a folder that has it.
fn common_study<'a>(parts: &[Part<'a>]) -> Result<(Manifest, &'a Path)> {
    let size = |part: &&Part<'_>| part.manifest.record.trials + part.manifest.record.readings;
    let largest = parts
        .iter()
        .rev()
        .max_by_key(size)
        .ok_or_else(|| Error::input("there is no run folder to merge"))?;
    let mut whole = largest.manifest.unsharded();
    for Part { dir, manifest } in parts {
        let other_measures = (manifest.measure_names() != whole.measure_names())
            .then(|| "its measures differ".to_owned());
        if let Some(conflict) = whole.conflict_with(&manifest.unsharded())?.or(other_measures) {
            let cause = format!(
                "it holds another study than {} (\"this one\"): {conflict}; `montedoku plot` overlays unlike runs",
                largest.dir.display()
            );
            return Err(Error::input(cause).at(dir.display()));
        }
        whole.record.threads = whole.record.threads.max(manifest.record.threads);
    }
    Ok((whole, largest.dir))
}

/// The shards that were not given and the parts that are not finished, a sentence each.
fn missing(parts: &[Part<'_>]) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for part @ Part { dir, manifest } in parts {
        let [trials, readings] = manifest.record.share();
        let (done, total) = (part.count()?, trials + readings);
        notes.extend((done < total).then(|| {
            format!("{} is unfinished, with {done} of its {total} results", dir.display())
        }));
    }
    let shards: Option<Vec<_>> = parts.iter().map(|part| part.manifest.shard).collect();
    let shards = shards.unwrap_or_default();
    for count in distinct(shards.iter().map(|shard| shard.count)) {
        let mut is_given = vec![false; count as usize];
        shards
            .iter()
            .filter(|shard| shard.count == count)
            .for_each(|shard| is_given[shard.index as usize] = true);
        let absent = Vec::from_iter((0..count as usize).filter(|&index| !is_given[index]));
        notes.extend(
            (!absent.is_empty()).then(|| {
                format!("of {count} shards, these are missing: {}", Clues::write(&absent))
            }),
        );
    }
    Ok(notes)
}

/// Writes the distinct rows of every part's file `name` to `target`, which is at `place`, and
/// returns how many others there were.
fn gather(
    parts: &[Part<'_>],
    name: &str,
    whole: &Manifest,
    target: &mut dyn Write,
    place: &Path,
) -> Result<u64> {
    let header = match name {
        TRIALS_FILE => trials::HEADER.trim_end().split(',').map(str::to_owned).collect(),
        _ => readings::header(&whole.measure_names()),
    };
    let mut writer = csv::Writer::from_writer(target);
    let unwritten = |error: csv::Error| cannot_write(place, &error.into());
    writer.write_record(&header).map_err(unwritten)?;
    // By the hash of a row's identity: that of all of it but its time. Rows would not fit in memory.
    let (mut seen, mut text, mut repeated) = (HashMap::<[u32; 3], u32>::new(), Vec::new(), 0);
    for path in parts.iter().map(|part| part.dir.join(name)).filter(|path| path.exists()) {
        let file = File::open(&path).map_err(|error| cannot_read(&path, &error))?;
        let mut rows = Rows::new(&file, &path)?;
        rows.check_header(header.iter().map(String::as_str))?;
        while rows.advance()? {
            let mut hash = |wanted: fn(&str) -> bool| -> [u32; 4] {
                text.clear();
                for (_, cell) in
                    header.iter().zip(&rows.record).filter(|(column, _)| wanted(column))
                {
                    text.extend(cell.as_bytes());
                    text.push(0);
                }
                bytemuck::cast(xxh3_128(&text))
            };
            let ([a, b, c, _], [content, ..]) =
                (hash(|column| IDENTITY.contains(&column)), hash(|column| column != "seconds"));
            match seen.entry([a, b, c]) {
                Vacant(entry) => {
                    entry.insert(content);
                    writer.write_record(&rows.record).map_err(unwritten)?;
                }
                // Under a time limit two runs of a trial may differ. The first stands, whichever is better.
                Occupied(entry) if *entry.get() == content || whole.timeout.is_some() => {
                    repeated += 1
                }
                Occupied(_) => {
                    return Err(rows.refuse("an earlier folder has another result for this row"));
                }
            }
        }
    }
    writer.flush().map_err(|error| cannot_write(place, &error))?;
    Ok(repeated)
}
