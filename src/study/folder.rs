//! Taking a run folder for writing: locking it, and opening its files for more rows.

use std::fs::{File, OpenOptions, TryLockError};
use std::ops::Deref;
use std::path::Path;

use super::extension::{check_new, extended, keep_unused_edits};
use super::log::{Log, Rows};
use super::manifest::{INPUT_FILE, Manifest};
use super::readings::{self, Found, MEASURES_FILE, PENDING_FILE, Readings};
use super::trials::{self, HEADER, TRIALS_FILE, Trials};
use super::{Plan, Progress, outputs};
use crate::files::{self, cannot_write};
use crate::rng::fresh_seed;
use crate::{Error, Result};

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
pub(super) struct Locked(File, Option<Box<Self>>);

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
        Ok(Self(file, None))
    }

    /// Keeps `other` locked for as long as this is.
    fn holding(mut self, other: Self) -> Self {
        self.1 = Some(Box::new(other));
        self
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
        let measures = plan.measure_names();
        if !Manifest::is_in(dir) {
            check_new(dir, &measures, input_text.as_deref())?;
        } else if !path.exists() {
            // Refuses what is no run folder before the lock makes a file there.
            Manifest::read(dir)?;
        }
        outputs::check(dir, plan.output_files())?;
        files::prepare_folder(dir)?;
        let mut file = Locked::take(&path, "sweep", progress)?;
        let is_old = trials::check_header(&Rows::new(&file, &path)?)?;
        let trials = trials::read(&file, &path)?;
        if !measures.is_empty() {
            readings::check(dir, &measures)?;
        }
        let (mut manifest, stored) = match Manifest::is_in(dir) {
            true => extended(dir, plan, input_text.as_deref(), &trials, progress)?,
            false => {
                let seed = plan.seed.unwrap_or_else(fresh_seed);
                (Manifest::new(plan, seed, input_text.as_deref()), None)
            }
        };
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
        // One that is there has these puzzles, and perhaps columns that the user has added.
        if let Some(text) = input_text.filter(|_| !dir.join(INPUT_FILE).exists()) {
            files::replace_durably(&dir.join(INPUT_FILE), text.as_bytes())?;
        }
        keep_unused_edits(dir, plan, progress)?;
        manifest.write(dir)?;
        if is_old {
            trials::migrate(&file, &path)?;
            // The lock was on the file that has been replaced. Another sweep may have opened that
            // one, so it stays locked too.
            file = Locked::take(&path, "sweep", progress)?.holding(file);
        }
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
