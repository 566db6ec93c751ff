//! Taking a run folder for writing: its lock, and whether it holds this study.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::log::{Log, Rows};
use super::manifest::{INPUT_FILE, Manifest, STUDY_FILE};
use super::readings::{self, Found, MEASURES_FILE, PENDING_FILE, Readings};
use super::record::Record;
use super::summary::output_files;
use super::trials::{self, HEADER, TRIALS_FILE, Trials};
use super::{Plan, Progress};
use crate::files::{self, cannot_write};
use crate::rng::fresh_seed;
use crate::{Error, Result};

/// Makes `results/local/<kind>-001`, or the first such folder that is not there yet.
pub(crate) fn new_folder(kind: &str) -> Result<PathBuf> {
    let parent = Path::new("results").join("local");
    files::prepare_folder(&parent)?;
    let mut number = 1u64;
    loop {
        let dir = parent.join(format!("{kind}-{number:03}"));
        match fs::create_dir(&dir) {
            Ok(()) => return Ok(dir),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(cannot_write(&dir, &error)),
        }
    }
}

/// The folder that the user named, unless that would replace one of `files`, or else a new one.
pub(crate) fn output_folder(
    out: Option<&Path>,
    kind: &str,
    files: &[impl AsRef<Path>],
) -> Result<PathBuf> {
    let Some(out) = out else { return new_folder(kind) };
    if let Some(taken) = files.iter().map(|name| out.join(name)).find(|path| path.exists()) {
        return Err(Error::input(
            "it would be replaced; delete it, or choose another folder with --out",
        )
        .at(taken.display()));
    }
    files::prepare_folder(out)?;
    Ok(out.to_owned())
}

/// Refuses to draw other runs over a run folder's own summary.
pub(crate) fn check_overlay_folder(out: &Path, runs: &[PathBuf]) -> Result<()> {
    let is_itself = matches!(runs, [only] if only.canonicalize().ok() == out.canonicalize().ok());
    if out.join(STUDY_FILE).exists() && !is_itself {
        let cause =
            "it is a run folder, whose own summary would be replaced; choose another with --out";
        return Err(Error::input(cause).at(out.display()));
    }
    files::prepare_folder(out)
}

/// A run folder that this process alone is writing.
pub(super) struct Folder {
    pub(super) seed: u64,
    pub(super) trials: Log,
    /// For puzzles that have no row of measures, if the study has measures.
    pub(super) measures: Option<Log>,
    /// For puzzles whose row lacks some, if any does.
    pub(super) pending: Option<Log>,
    /// Keeps the lock, and serves for reading.
    pub(super) file: Locked,
}

/// A file whose lock ends when this is dropped. Closing it would not be enough: a process that
/// another thread is starting holds a copy for a moment.
pub(super) struct Locked(File);

impl Locked {
    /// Opens or makes the file at `path` for appending, unless another such `job` has it.
    pub(super) fn take(path: &Path, job: &str, progress: &dyn Progress) -> Result<Self> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(path);
        let file = file.map_err(|error| Error::input(cannot_write(path, &error).to_string()))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let cause = format!(
                    "another {job} is writing there; wait for it, or choose another with --out"
                );
                return Err(Error::input(cause).at(path.parent().unwrap_or(path).display()));
            }
            Err(TryLockError::Error(_)) => {
                progress
                    .note(&format!("this file system has no locks: keep to one {job} a folder"));
            }
        }
        Ok(Self(file))
    }
}

impl Deref for Locked {
    type Target = File;

    fn deref(&self) -> &File {
        &self.0
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // If this fails, closing the file is still to come.
        let _ = self.0.unlock();
    }
}

/// What a folder already holds.
pub(super) struct Done {
    pub(super) trials: Trials,
    pub(super) readings: Readings,
}

impl Done {
    pub(super) fn count(&self) -> u64 {
        let taken = self.readings.values().flatten().filter(|entry| entry.found != Found::NotYet);
        (self.trials.values().map(Vec::len).sum::<usize>() + taken.count()) as u64
    }
}

impl Folder {
    /// Takes `dir` for `plan` to run on this many `threads`, and returns what it already holds.
    /// A refusal leaves every file as it was.
    pub(super) fn claim(
        dir: &Path,
        plan: &Plan,
        threads: usize,
        progress: &dyn Progress,
    ) -> Result<(Self, Done)> {
        let path = dir.join(TRIALS_FILE);
        let input_text = plan.input.as_ref().map(|input| {
            let rows = input
                .puzzles
                .iter()
                .map(|puzzle| format!("{},{puzzle}\n", puzzle.shape().box_label()));
            rows.fold("box,puzzle\n".to_owned(), |text, row| text + &row)
        });
        // Once to refuse before anything is made, and again when no other writer can interfere.
        agreed_manifest(dir, plan, input_text.as_deref())?;
        files::prepare_folder(dir)?;
        let file = Locked::take(&path, "sweep", progress)?;
        let (mut manifest, stored) = agreed_manifest(dir, plan, input_text.as_deref())?;
        let trials = trials::read(&file, &path)?;
        Rows::new(&file, &path)?.check_header(HEADER.trim_end().split(','))?;
        let measures = plan.measure_names();
        if !measures.is_empty() {
            readings::check(dir, &measures)?;
        }
        manifest.record.note_timing(
            stored.as_ref(),
            threads,
            trials.values().map(|t| t.len() as u64).sum(),
        );

        if let Some(change) =
            plan.earlier.as_ref().and_then(|then| manifest.record.change_since(then))
        {
            progress.note(&format!("this will not repeat the run that wrote the spec: {change}"));
        }
        manifest.record.warnings.iter().for_each(|warning| progress.note(warning));
        if let Some(text) = input_text {
            files::replace_durably(&dir.join(INPUT_FILE), text.as_bytes())?;
        }
        files::replace_durably(&dir.join(STUDY_FILE), manifest.to_toml()?.as_bytes())?;
        let log = Log::resume(&file, path, HEADER.as_bytes())?;
        let mut folder =
            Self { seed: manifest.seed, trials: log, measures: None, pending: None, file };
        let mut done = Done { trials, readings: Readings::new() };
        if !measures.is_empty() {
            readings::fold(dir, &measures)?;
            done.readings = readings::read(&dir.join(MEASURES_FILE), &measures)?;
            folder.measures = Some(readings::log(dir, MEASURES_FILE, &measures)?);
            if done.readings.values().flatten().any(|entry| entry.found == Found::NotYet) {
                folder.pending = Some(readings::log(dir, PENDING_FILE, &measures)?);
            }
        }
        Ok((folder, done))
    }

    /// Ends the writing of measures, and leaves them all in `measures.csv`.
    pub(super) fn settle_measures(&mut self, dir: &Path, plan: &Plan) -> Result<()> {
        self.measures = None;
        if self.pending.take().is_some() {
            readings::fold(dir, &plan.measure_names())?;
        }
        Ok(())
    }
}

/// The manifest of `plan` in `dir` and the record that it replaces, unless the folder holds
/// something else.
fn agreed_manifest(
    dir: &Path,
    plan: &Plan,
    input_text: Option<&str>,
) -> Result<(Manifest, Option<Record>)> {
    if !dir.join(STUDY_FILE).exists() {
        let is_foreign = |name: &String| match (fs::metadata(dir.join(name)), input_text) {
            (Err(_), _) => false,
            (Ok(_), Some(text)) if name == INPUT_FILE => {
                !fs::read(dir.join(name)).is_ok_and(|found| found == text.as_bytes())
            }
            (Ok(found), _) => found.len() > 0,
        };
        let mut ours = output_files(&plan.measure_names());
        ours.extend((!plan.measures.is_empty()).then(|| MEASURES_FILE.to_owned()));
        ours.push(TRIALS_FILE.to_owned());
        ours.extend(input_text.map(|_| INPUT_FILE.to_owned()));
        if let Some(name) = ours.into_iter().find(is_foreign) {
            let cause = format!(
                "it is not a run folder, and its {name} would be replaced; choose another with --out"
            );
            return Err(Error::input(cause).at(dir.display()));
        }
        return Ok((Manifest::new(plan, plan.seed.unwrap_or_else(fresh_seed), input_text), None));
    }
    let (stored, _) = Manifest::read(dir)?;
    let manifest = Manifest::new(plan, plan.seed.unwrap_or(stored.seed), input_text);
    match manifest
        .conflict_with(&stored)
        .map_err(|error| error.at(dir.join(STUDY_FILE).display()))?
    {
        None => Ok((manifest, Some(stored.record))),
        Some(conflict) => Err(Error::input(format!(
            "it holds another study: {conflict}. A run can only gain samples, clue counts, \
             solvers and measures; choose another folder with --out"
        ))
        .at(dir.display())),
    }
}
