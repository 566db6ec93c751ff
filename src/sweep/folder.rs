//! Whether a folder may take a study: it must be free, or hold an earlier stage of the same one.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::input::Input;
use super::manifest::{GAINS, INPUT_FILE};
use super::observations::Observations;
use super::readings::{self, Found, MEASURES_FILE, PENDING_FILE, Readings};
use super::trials::{self, TRIALS_FILE, Trials};
use super::{Plan, Point, Record, StudyManifest, audit, describe};
use crate::job::{Folder, Manifest, Runner, read_text};
use crate::rng::fresh_seed;
use crate::{Error, Result, files};

/// What a folder already holds.
pub(crate) struct Done {
    pub(crate) trials: Trials,
    pub(crate) readings: Readings,
}

impl Done {
    pub(crate) fn count(&self) -> u64 {
        let taken = self.readings.values().flatten().filter(|entry| entry.found != Found::NotYet);
        (self.trials.values().map(Observations::len).sum::<usize>() + taken.count()) as u64
    }
}

/// Refuses a folder that is not yet a run folder, if it has a file where a run keeps its rows.
fn check_new(dir: &Path, plan: &Plan<'_>) -> Result<()> {
    let is_foreign = |name: &&str| {
        let Ok(file) = fs::metadata(dir.join(name)) else { return false };
        let is_copy = |input: &Input| fs::read(dir.join(name)).is_ok_and(|it| it == input.copy);
        match *name {
            INPUT_FILE => !plan.input.as_ref().is_none_or(is_copy),
            TRIALS_FILE => file.len() > 0,
            _ => file.len() > 0 && !plan.measures.is_empty(),
        }
    };
    let ours = [TRIALS_FILE, MEASURES_FILE, PENDING_FILE, INPUT_FILE];
    let Some(name) = ours.into_iter().find(is_foreign) else { return Ok(()) };
    let cause = format!("it is not a run folder, and its {name} would be replaced");
    Err(Error::input(cause + "; choose another with --out").at(dir.display()))
}

/// Refuses `manifest`, which is that of `plan`, unless it extends the one that `dir` has `stored`.
fn check_extends(
    dir: &Path,
    plan: &Plan<'_>,
    manifest: &StudyManifest,
    stored: &mut StudyManifest,
    trials: &Trials,
    measured: &[(Point, String)],
) -> Result<()> {
    // A part that has left no row, as when it failed at once, is free to change. Such a solver may go.
    let solvers = HashSet::<&String>::from_iter(trials.keys().map(|(_, solver)| solver));
    let points = || trials.keys().chain(measured).map(|(point, _)| point);
    let keep_used = |record: &mut Record| {
        record.solvers.retain(|solver, _| solvers.contains(solver));
        record.measures.retain(|measure, _| measured.iter().any(|(_, name)| name == measure));
        record.ensembles.retain(|ensemble, _| points().any(|point| point.ensemble == *ensemble));
    };
    keep_used(&mut stored.record);
    stored.solvers.retain(|solver| solvers.contains(solver));
    let spec = StudyManifest::spec_in(dir);
    let conflict = manifest.conflict_with(stored).map_err(|error| error.at(spec.display()))?;
    // An edit to the record in the folder's own spec is no extension either.
    let is_own_spec = read_text(&spec).ok() == plan.spec.text;
    let of_spec = plan.spec.record.clone().filter(|_| is_own_spec).and_then(|mut earlier| {
        keep_used(&mut earlier);
        manifest.record.change_since(&earlier)
    });
    let Some(conflict) = conflict.or(of_spec) else { return Ok(()) };
    let cause =
        format!("it holds another study: {conflict}. {GAINS}; choose another folder with --out");
    Err(Error::input(cause).at(dir.display()))
}

/// Takes the runner's folder for `plan`, whose report has these `outputs`, and opens its files.
/// Gives the seed too, and what the folder already holds. A refusal leaves every file as it was.
pub(super) fn claim(
    plan: &Plan<'_>,
    outputs: &[String],
    runner: &Runner<'_>,
) -> Result<(Folder, u64, Done)> {
    let (threads, progress) = (runner.threads()?, runner.progress);
    let (dir, measures) = (&runner.folder(StudyManifest::KIND)?, plan.measure_names());
    if !StudyManifest::is_in(dir) {
        check_new(dir, plan)?;
    } else if !dir.join(TRIALS_FILE).exists() {
        // Refuses what is no run folder before the lock makes a file there.
        StudyManifest::read(dir)?;
    }
    let mut folder = Folder::lock::<StudyManifest>(dir, outputs, progress)?;
    trials::row_file().check(&folder.rows()?)?;
    let mut stored = StudyManifest::is_in(dir).then(|| StudyManifest::read(dir)).transpose()?;
    let map = stored.as_ref().and_then(|stored| stored.manifest.map());
    let trials = trials::read(folder.rows()?, map)?;
    let measured =
        if measures.is_empty() { Vec::new() } else { readings::check(dir, &measures, map)? };
    let seed = plan.spec.seed.or(stored.as_ref().map(|stored| stored.manifest.seed));
    let mut manifest = describe::manifest(plan, seed.unwrap_or_else(fresh_seed))?;
    if let Some(stored) = &mut stored {
        audit::require(dir, stored, &trials, &plan.solvers, &|| progress.should_stop())?;
        check_extends(dir, plan, &manifest, &mut stored.manifest, &trials, &measured)?;
    }
    let (record, mut done) = (&mut manifest.record, Done { trials, readings: Readings::new() });
    record.note_timing(stored.as_ref().map(|it| &it.manifest.record), threads, done.count());
    if let Some(change) = plan.spec.record.as_ref().and_then(|then| record.change_since(then)) {
        progress.note(&format!("this will not repeat the run that wrote the spec: {change}"));
    }
    record.warnings.iter().for_each(|warning| progress.note(warning));

    // One that is there has these puzzles, and perhaps columns that the user has added.
    if let Some(input) = plan.input.as_ref().filter(|_| !dir.join(INPUT_FILE).exists()) {
        files::replace_durably(&dir.join(INPUT_FILE), &input.copy)?;
    }
    folder.record(&manifest, plan.spec.text.as_deref(), progress)?;
    folder.open(&trials::row_file(), progress)?;
    if !measures.is_empty() {
        readings::fold(dir, &measures)?;
        done.readings = readings::read(&dir.join(MEASURES_FILE), &measures, map)?;
        folder.open(&readings::row_file(MEASURES_FILE, &measures), progress)?;
        if done.readings.values().flatten().any(|entry| entry.found == Found::NotYet) {
            folder.open(&readings::row_file(PENDING_FILE, &measures), progress)?;
        }
    }
    Ok((folder, manifest.seed, done))
}
