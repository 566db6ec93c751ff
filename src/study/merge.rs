//! One run folder from several of the same study.

use std::fs::{self, File};
use std::path::Path;

use super::destination::is_same_folder;
use super::folder::{Done, Locked};
use super::log::Rows;
use super::manifest::{INPUT_FILE, Manifest, STUDY_FILE};
use super::readings::{self, MEASURES_FILE, PENDING_FILE};
use super::sieve::Sieve;
use super::spec_file::read_text;
use super::summary::output_files;
use super::trials::{self, TRIALS_FILE};
use super::{Clues, Progress, Run, audit, distinct, outputs};
use crate::files::{self, cannot_read};
use crate::solve::NEVER;
use crate::{Error, Result};

struct Part<'a> {
    dir: &'a Path,
    manifest: Manifest,
}

impl Run {
    /// Gathers the rows of `parts`, which are shards or copies of one study, into the new run folder
    /// `out`, and writes its summary, charts and report. A row that several parts have is kept once.
    /// `progress` hears of those, and of what is missing; running the study in `out` supplies it.
    ///
    /// `out` may hold an earlier merge, whole or cut off, if the parts have all its rows.
    ///
    /// # Errors
    /// Before anything is written, if the parts are damaged, hold unlike studies or disagree on a
    /// row, or if anything in `out` would be lost. Later, if a file cannot be written.
    pub fn merge(
        parts: &[impl AsRef<Path>],
        out: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let out = out.as_ref();
        let parts: Vec<Part<'_>> =
            parts.iter().map(|dir| Part::open(dir.as_ref())).collect::<Result<_>>()?;
        let (whole, source) = common_study(&parts)?;
        let (measures, is_timed) = (whole.measure_names(), whole.timeout.is_some());
        let header = trials::columns().map(str::to_owned).collect();
        let check = |rows: &Rows<'_>| trials::check_header(rows).map(drop);
        let mut trials = Sieve::new(TRIALS_FILE, header, check, is_timed);
        let mut readings = (!measures.is_empty()).then(|| {
            let header = readings::header(&measures);
            let columns = header.clone();
            let check =
                move |rows: &Rows<'_>| rows.check_header(columns.iter().map(String::as_str));
            Sieve::new(MEASURES_FILE, header, check, is_timed)
        });
        let mut notes = Vec::new();
        for part in &parts {
            notes.extend(part.sift(&mut trials, readings.as_mut())?);
        }
        let sieves = || [&trials].into_iter().chain(&readings);
        notes.extend(missing_shards(&parts));
        notes.extend(sieves().filter_map(Sieve::note));
        let input = whole.record.input.as_ref().map(|_| source.join(INPUT_FILE));
        let input = input
            .map(|path| fs::read(&path).map_err(|error| cannot_read(&path, &error)))
            .transpose()?;

        let check_out =
            || check_target(out, &parts, &whole, &Vec::from_iter(sieves()), input.as_deref());
        // Once to refuse before anything is made, and again when no other writer can interfere.
        check_out()?;
        files::prepare_folder(out)?;
        let _lock = Locked::take(&out.join(TRIALS_FILE), "sweep or merge", progress)?;
        check_out()?;
        input.iter().try_for_each(|text| files::replace_durably(&out.join(INPUT_FILE), text))?;
        readings.iter().chain([&trials]).try_for_each(|sieve| sieve.write(out))?;
        // Last, so that a merge that was cut off is not taken for a run.
        whole.write(out)?;
        notes.iter().for_each(|note| progress.note(note));
        drop((trials, readings));
        let run = Self::open(out)?;
        run.summary().save(out)?;
        Ok(run)
    }
}

/// Refuses `out` unless merging into it would lose nothing.
fn check_target(
    out: &Path,
    parts: &[Part<'_>],
    whole: &Manifest,
    sieves: &[&Sieve],
    input: Option<&[u8]>,
) -> Result<()> {
    let refuse = |cause: &str| {
        let cause = format!("{cause}; choose another folder with --out");
        Err(Error::input(cause).at(out.display()))
    };
    if parts.iter().any(|part| is_same_folder(part.dir, out)) {
        return refuse("it is one of the parts, and would be replaced");
    }
    if Manifest::is_in(out) {
        let (there, text) = Manifest::read(out)?;
        if let Some(conflict) = whole.conflict_with(&there)? {
            return refuse(&format!("it holds another study, which would be replaced: {conflict}"));
        }
        if read_text(&out.join(STUDY_FILE)).is_ok_and(|spec| spec != text && !whole.has_text(&spec))
        {
            return refuse("its study.toml has been edited, and would be replaced");
        }
    }
    for sieve in sieves {
        if !sieve.covers(out)? {
            return refuse(&format!(
                "its {} would be replaced, and has rows that no part has",
                sieve.name
            ));
        }
    }
    if out.join(PENDING_FILE).exists() {
        return refuse(&format!("its {PENDING_FILE} has rows that no part has"));
    }
    if input.zip(fs::read(out.join(INPUT_FILE)).ok()).is_some_and(|(ours, there)| ours != there) {
        return refuse(&format!("its {INPUT_FILE} would be replaced"));
    }
    let solvers = Vec::from_iter(whole.record.solvers.keys().map(String::as_str));
    outputs::check(out, output_files(&solvers, &whole.measure_names(), 1)).map(drop)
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

    /// Checks its rows and shows them to the sieves. Returns a note if it is unfinished.
    fn sift(&self, trials: &mut Sieve, readings: Option<&mut Sieve>) -> Result<Option<String>> {
        let Self { dir, manifest } = self;
        let path = trials.enter(dir);
        let file = File::open(&path).map_err(|error| cannot_read(&path, &error))?;
        let trials = trials::read_showing(&file, &path, &mut |rows| trials.judge(rows))?;
        audit::require(dir, manifest, &trials, &[], NEVER)?;
        let read = |sieve: &mut Sieve| {
            let path = sieve.enter(dir);
            readings::read_showing(&path, &manifest.measure_names(), &mut |rows| sieve.judge(rows))
        };
        let readings = readings.map(read).transpose()?.unwrap_or_default();
        let (done, total) =
            (Done { trials, readings }.count(), manifest.record.share().iter().sum());
        Ok((done < total).then(|| {
            format!("{} is unfinished, with {done} of its {total} results", dir.display())
        }))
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

/// The shards that were not given, a sentence for each way of dividing the study.
fn missing_shards(parts: &[Part<'_>]) -> Vec<String> {
    let mut notes = Vec::new();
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
    notes
}
