//! Whether a folder may take a study: it must be free, or hold an earlier stage of the same one.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::manifest::INPUT_FILE;
use super::readings::{self, Found, MEASURES_FILE, PENDING_FILE, Readings};
use super::trials::{self, TRIALS_FILE, Trials};
use super::{Plan, Record, StudyManifest, audit, describe};
use crate::job::{Folder, Manifest, Progress, Runner, csv_lines, read_text};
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
        (self.trials.values().map(Vec::len).sum::<usize>() + taken.count()) as u64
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
) -> Result<(StudyManifest, Option<Record>)> {
    let (stored, spec) = (StudyManifest::read(dir)?, StudyManifest::spec_in(dir));
    audit::require(dir, &stored, trials, &plan.solvers, &|| progress.should_stop())?;
    let mut stored = stored.manifest;
    let manifest = describe::manifest(plan, plan.seed.unwrap_or(stored.seed), input_text);
    // A solver that has left no row, as when it failed at once, is free to change.
    let with_rows = HashSet::<&String>::from_iter(trials.keys().map(|(_, solver)| solver));
    stored.record.solvers.retain(|solver, _| with_rows.contains(solver));
    let conflict = manifest.conflict_with(&stored);
    let conflict = conflict.map_err(|error| error.at(spec.display()))?;
    // An edit to the record in the folder's own spec is no extension either.
    let is_own_spec = read_text(&spec).ok() == plan.spec_text;
    let of_spec = plan.earlier.clone().filter(|_| is_own_spec).and_then(|mut earlier| {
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
    Ok((manifest, Some(stored.record)))
}

/// Takes the runner's folder for `plan`, whose report has these `outputs`, and opens its files.
/// Gives the seed too, and what the folder already holds. A refusal leaves every file as it was.
pub(super) fn claim(
    plan: &Plan,
    outputs: &[String],
    runner: &Runner<'_>,
) -> Result<(Folder, u64, Done)> {
    let (threads, progress) = (runner.threads()?, runner.progress);
    let dir = &runner.folder(StudyManifest::KIND)?;
    let input_text = plan.input.as_ref().map(|input| {
        let rows =
            input.puzzles.iter().map(|puzzle| [puzzle.shape().box_label(), puzzle.to_string()]);
        let text = csv_lines([["box", "puzzle"].map(String::from)].into_iter().chain(rows))?;
        Ok(String::from_utf8(text).expect("it was made of text"))
    });
    let (input_text, measures) = (input_text.transpose()?, plan.measure_names());
    if !StudyManifest::is_in(dir) {
        check_new(dir, &measures, input_text.as_deref())?;
    } else if !dir.join(TRIALS_FILE).exists() {
        // Refuses what is no run folder before the lock makes a file there.
        StudyManifest::read(dir)?;
    }
    let mut folder = Folder::lock::<StudyManifest>(dir, outputs, progress)?;
    trials::row_file().check(&folder.rows()?)?;
    let trials = trials::read(folder.rows()?)?;
    if !measures.is_empty() {
        readings::check(dir, &measures)?;
    }
    let (mut manifest, stored) = match StudyManifest::is_in(dir) {
        true => extended(dir, plan, input_text.as_deref(), &trials, progress)?,
        false => {
            let seed = plan.seed.unwrap_or_else(fresh_seed);
            (describe::manifest(plan, seed, input_text.as_deref()), None)
        }
    };
    let mut done = Done { trials, readings: Readings::new() };
    manifest.record.note_timing(stored.as_ref(), threads, done.count());

    if let Some(change) = plan.earlier.as_ref().and_then(|then| manifest.record.change_since(then))
    {
        progress.note(&format!("this will not repeat the run that wrote the spec: {change}"));
    }
    manifest.record.warnings.iter().for_each(|warning| progress.note(warning));
    // One that is there has these puzzles, and perhaps columns that the user has added.
    if let Some(text) = input_text.filter(|_| !dir.join(INPUT_FILE).exists()) {
        files::replace_durably(&dir.join(INPUT_FILE), text.as_bytes())?;
    }
    folder.record(&manifest, plan.spec_text.as_deref(), progress)?;
    folder.open(&trials::row_file(), progress)?;
    if !measures.is_empty() {
        readings::fold(dir, &measures)?;
        done.readings = readings::read(&dir.join(MEASURES_FILE), &measures)?;
        folder.open(&readings::row_file(MEASURES_FILE, &measures), progress)?;
        if done.readings.values().flatten().any(|entry| entry.found == Found::NotYet) {
            folder.open(&readings::row_file(PENDING_FILE, &measures), progress)?;
        }
    }
    Ok((folder, manifest.seed, done))
}
