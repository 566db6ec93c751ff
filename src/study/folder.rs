//! Taking a run folder for writing: its lock, and whether it holds this study.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::log::{Log, Rows};
use super::manifest::{INPUT_FILE, Manifest, STUDY_FILE};
use super::readings::{self, Found, MEASURES_FILE, PENDING_FILE, Readings};
use super::record::Record;
use super::spec_file::read_text;
use super::trials::{self, HEADER, TRIALS_FILE, Trials};
use super::{Plan, Progress, audit, lock, outputs};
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
    if let Some(taken) =
        files.iter().map(|name| out.join(name)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::input(
            "it would be replaced; delete it, or choose another folder with --out",
        )
        .at(taken.display()));
    }
    files::prepare_folder(out)?;
    Ok(out.to_owned())
}

/// Refuses to draw other `runs` over a run folder's own summary.
pub(crate) fn check_overlay_folder<'a>(
    out: &Path,
    runs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let runs = Vec::from_iter(runs);
    let is_itself = matches!(runs[..], [only] if is_same_folder(only, out));
    if Manifest::is_in(out) && !is_itself {
        let cause =
            "it is a run folder, whose own summary would be replaced; choose another with --out";
        return Err(Error::input(cause).at(out.display()));
    }
    Ok(())
}

pub(crate) fn is_same_folder(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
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

/// Refuses a folder that is not yet a run folder, if it has a file where a run keeps its rows.
fn check_new(dir: &Path, measures: &[&str], input_text: Option<&str>) -> Result<()> {
    let is_foreign = |name: &&str| match (fs::metadata(dir.join(name)), input_text) {
        (Err(_), _) => false,
        (Ok(_), Some(text)) if *name == INPUT_FILE => {
            !fs::read(dir.join(name)).is_ok_and(|found| found == text.as_bytes())
        }
        (Ok(found), _) => found.len() > 0,
    };
    let mut ours = vec![TRIALS_FILE];
    ours.extend([MEASURES_FILE, PENDING_FILE].into_iter().filter(|_| !measures.is_empty()));
    ours.extend(input_text.map(|_| INPUT_FILE));
    ours.into_iter().find(is_foreign).map_or(Ok(()), |name| {
        let cause = format!(
            "it is not a run folder, and its {name} would be replaced; choose another with --out"
        );
        Err(Error::input(cause).at(dir.display()))
    })
}

/// The manifest of `plan` in the run folder `dir`, and the record that it replaces, unless the
/// folder and its `trials` are of another study.
fn extended(
    dir: &Path,
    plan: &Plan,
    input_text: Option<&str>,
    trials: &Trials,
    progress: &dyn Progress,
) -> Result<(Manifest, Option<Record>)> {
    let (mut stored, _) = Manifest::read(dir)?;
    let manifest = Manifest::new(plan, plan.seed.unwrap_or(stored.seed), input_text);
    // Without a lock or rows it is only a spec, which may say anything.
    let is_audited = !stored.is_locked && (!trials.is_empty() || dir.join(MEASURES_FILE).exists());
    if is_audited && let Some(falsehood) = audit::by_reading(dir, &stored, trials)? {
        return Err(audit::refusal(dir, &falsehood));
    }
    // A solver that has left no row, as when it failed at once, is free to change.
    let with_rows = HashSet::<&String>::from_iter(trials.keys().map(|(_, solver)| solver));
    stored.record.solvers.retain(|solver, _| with_rows.contains(solver));
    let conflict = manifest.conflict_with(&stored);
    let conflict = conflict.map_err(|error| error.at(dir.join(STUDY_FILE).display()))?;
    // The spec may carry a record of its own, which must not be contradicted either.
    let of_spec = plan.earlier.clone().and_then(|mut earlier| {
        earlier.solvers.retain(|solver, _| with_rows.contains(solver));
        manifest.record.change_since(&earlier)
    });
    if let Some(conflict) = conflict.or(of_spec) {
        return Err(Error::input(format!(
            "it holds another study: {conflict}. A run can only gain samples, clue counts, \
             solvers and measures; choose another folder with --out"
        ))
        .at(dir.display()));
    }
    if is_audited && let Some(falsehood) = audit::by_replaying(dir, &stored, plan, progress)? {
        return Err(audit::refusal(dir, &falsehood));
    }
    Ok((manifest, Some(stored.record)))
}

/// Moves aside a `study.toml` that the user has edited, if `plan` is not from that file.
fn keep_unused_edits(dir: &Path, plan: &Plan, progress: &dyn Progress) -> Result<()> {
    let (path, Some(locked)) = (dir.join(STUDY_FILE), lock::read(dir)?) else { return Ok(()) };
    let is_used =
        |text: String| text.lines().eq(locked.lines()) || Some(&text) == plan.spec_text.as_ref();
    if !path.exists() || read_text(&path).is_ok_and(is_used) {
        return Ok(());
    }
    let mut names = (1..).map(|number| dir.join(format!("study.edited-{number}.toml")));
    let aside = names.find(|name| !name.exists()).expect("there are names without end");
    fs::rename(&path, &aside).map_err(|error| cannot_write(&aside, &error))?;
    progress.note(&format!(
        "this sweep does not use the edits in {STUDY_FILE}, so that file is kept as {}",
        aside.display()
    ));
    Ok(())
}
