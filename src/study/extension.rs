//! Whether a folder may take a study: it must be free, or hold an earlier stage of the same one.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::manifest::{INPUT_FILE, Manifest, STUDY_FILE};
use super::readings::{MEASURES_FILE, PENDING_FILE};
use super::record::Record;
use super::spec_file::read_text;
use super::trials::{TRIALS_FILE, Trials};
use super::{Plan, Progress, audit, lock};
use crate::files::cannot_write;
use crate::{Error, Result};

/// Refuses a folder that is not yet a run folder, if it has a file where a run keeps its rows.
pub(super) fn check_new(dir: &Path, measures: &[&str], input_text: Option<&str>) -> Result<()> {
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
pub(super) fn extended(
    dir: &Path,
    plan: &Plan,
    input_text: Option<&str>,
    trials: &Trials,
    progress: &dyn Progress,
) -> Result<(Manifest, Option<Record>)> {
    let (mut stored, _) = Manifest::read(dir)?;
    let manifest = Manifest::new(plan, plan.seed.unwrap_or(stored.seed), input_text);
    audit::require(dir, &stored, trials, &plan.solvers, &|| progress.should_stop())?;
    // A solver that has left no row, as when it failed at once, is free to change.
    let with_rows = HashSet::<&String>::from_iter(trials.keys().map(|(_, solver)| solver));
    stored.record.solvers.retain(|solver, _| with_rows.contains(solver));
    let conflict = manifest.conflict_with(&stored);
    let conflict = conflict.map_err(|error| error.at(dir.join(STUDY_FILE).display()))?;
    // An edit to the record in the folder's own spec is no extension either.
    let is_own_spec = read_text(&dir.join(STUDY_FILE)).ok() == plan.spec_text;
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

/// Moves aside a `study.toml` that the user has edited, if `plan` is not from that file.
pub(super) fn keep_unused_edits(dir: &Path, plan: &Plan, progress: &dyn Progress) -> Result<()> {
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
