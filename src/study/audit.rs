//! Whether the `study.toml` of a folder that has no `study.lock` is true of its rows.
//!
//! Folders of format 1 have no lock. Their spec may have been edited, so it is held to the
//! `[record]` below it and to the rows themselves. Each check gives the first falsehood that it finds.

use std::fs::File;
use std::path::Path;

use super::log::Rows;
use super::manifest::{Manifest, STUDY_FILE};
use super::points::Puzzles;
use super::readings::{Identity, MEASURES_FILE};
use super::task::trial_seed;
use super::trials::{TRIALS_FILE, Trial, Trials};
use super::{Plan, Point, Progress};
use crate::files::cannot_read;
use crate::solve::{self, Budget, Status};
use crate::{Error, Grid, Result, Shape};

/// The refusal of a folder in which a check has found `falsehood`.
pub(super) fn refusal(dir: &Path, falsehood: &str) -> Error {
    Error::input(format!(
        "it has been edited, and is not true of the folder's rows: {falsehood}. A run can only gain \
         samples, clue counts, solvers and measures; undo the edit, or sweep into another folder"
    ))
    .at(dir.join(STUDY_FILE).display())
}

/// Shows `visit` the rows of a file until it finds a falsehood.
fn search(
    path: &Path,
    most_rows: usize,
    mut visit: impl FnMut(&Rows<'_>) -> Result<Option<String>>,
) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    let file = File::open(path).map_err(|error| cannot_read(path, &error))?;
    let mut rows = Rows::new(&file, path)?;
    for _ in 0..most_rows {
        if !rows.advance()? {
            break;
        }
        if let Some(falsehood) = visit(&rows)? {
            return Ok(Some(falsehood));
        }
    }
    Ok(None)
}

fn other_seed(manifest: &Manifest) -> String {
    format!("they were not made with the seed {}", manifest.seed)
}

/// The checks that need no solver or sampler.
pub(super) fn by_reading(
    dir: &Path,
    manifest: &Manifest,
    trials: &Trials,
) -> Result<Option<String>> {
    if let Some(falsehood) = manifest.conflict_with_record()? {
        return Ok(Some(falsehood));
    }
    let of_seed = search(&dir.join(TRIALS_FILE), 1, |rows| {
        let trial: Trial<'_> = rows.parse()?;
        let seed =
            trial_seed(manifest.seed, &trial.point()?, trial.sample, trial.repeat, trial.solver);
        Ok((seed != trial.seed).then(|| other_seed(manifest)))
    })?;
    let samples = manifest.samples.unwrap_or(u64::MAX);
    let of_rows = trials.iter().find_map(|((point, solver), runs)| {
        let budget = manifest.record.budget(solver, point.shape).unwrap_or(u64::MAX);
        runs.iter().find_map(|run| {
            let is_owned = manifest.shard.is_none_or(|shard| shard.owns(point, run.block.into()));
            let limits = [
                (u64::from(run.sample) >= samples, "more samples"),
                (u64::from(run.repeat) >= manifest.repeats, "more repeats"),
                (!is_owned, "blocks of another shard"),
                (run.steps > budget, "runs longer than its max_steps"),
            ];
            limits.iter().find(|(is_past, _)| *is_past).map(|(_, what)| format!("they have {what}"))
        })
    });
    // The record counts every repeat of every solver on each puzzle.
    let each = manifest.repeats * manifest.record.solvers.len() as u64;
    let first = manifest.record.solvers.keys().next();
    let puzzles = trials.iter().filter(|((_, solver), _)| Some(solver) == first);
    let puzzles: usize =
        puzzles.map(|(_, runs)| runs.chunk_by(|a, b| a.sample == b.sample).count()).sum();
    let total = manifest.record.trials;
    let of_repeats = (each > 0 && (!total.is_multiple_of(each) || total / each < puzzles as u64))
        .then(|| format!("they were not made with {} repeats", manifest.repeats));
    Ok(of_seed.or(of_rows).or(of_repeats))
}

/// The checks that repeat a little of the work. `plan` must agree with `manifest`.
pub(super) fn by_replaying(
    dir: &Path,
    manifest: &Manifest,
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Option<String>> {
    let stop = || progress.should_stop();
    // A run that ended short of both limits was either under others, or gave up by itself. One
    // such run of each solver is enough to tell which.
    let mut unproven = plan.solvers.clone();
    let mut has_trials = false;
    let of_limits = search(&dir.join(TRIALS_FILE), usize::MAX, |rows| {
        let trial: Trial<'_> = rows.parse()?;
        has_trials = true;
        let is_past =
            |share: f64| manifest.timeout.is_some_and(|most| trial.seconds > share * most);
        let position = unproven.iter().position(|solver| solver.name() == trial.solver);
        let (Status::Exhausted, Some(position), false) = (trial.status, position, is_past(0.9))
        else {
            return Ok(None);
        };
        let shape = trial.point()?.shape;
        if trial.steps >= plan.budget.steps_or(unproven[position].default_max_steps(shape)) {
            return Ok(None);
        }
        let Some(puzzle) = grid(trial.puzzle, shape) else { return Ok(None) };
        let (solver, budget) =
            (unproven.swap_remove(position), Budget::default().max_steps(trial.steps + 1));
        let again = solve::run_until(&*solver, &puzzle, budget, trial.seed, &stop)?;
        Ok(((again.status, again.steps) != (trial.status, trial.steps)).then(|| {
            format!(
                "`{}` was stopped after {} steps, by another max_steps or timeout",
                trial.solver, trial.steps
            )
        }))
    })?;
    if has_trials {
        return Ok(of_limits);
    }

    // A row of measures has no seed, but its puzzle was drawn with the study's.
    let mut is_proven = false;
    search(&dir.join(MEASURES_FILE), 1000, |rows| {
        let row: Identity<'_> = rows.parse()?;
        let names = [row.ensemble, row.sampler, row.pattern];
        let point = Point::new(Shape::from_box_label(row.box_label)?, names, row.clues);
        // Every seed gives the same blank board.
        let cell =
            plan.cells.iter().find(|cell| cell.point == point && row.clues > 0 && !is_proven);
        let Some((Puzzles::Drawn(supply), size)) = cell.map(|cell| (&cell.puzzles, cell.block))
        else {
            return Ok(None);
        };
        is_proven = true;
        let mut draws = supply.block(manifest.seed, row.block.into(), &stop);
        let draw =
            draws.nth((u64::from(row.sample) % size) as usize).expect("the stream is endless")?;
        Ok((draw.puzzle.to_string() != row.puzzle).then(|| other_seed(manifest)))
    })
}

/// The puzzle of a row, unless the row has been damaged.
fn grid(line: &str, shape: Shape) -> Option<Grid> {
    crate::format::Reader::new(TRIALS_FILE, line.as_bytes()).shape(shape).next()?.ok()
}
