//! Whether the `study.toml` of a folder that has no `study.lock` is true of its rows.
//!
//! Folders of format 1 have no lock. Their spec may have been edited, so it is held to the
//! `[record]` below it and to the rows themselves. Each check gives the first falsehood that it finds.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::input::stored_puzzle;
use super::manifest::GAINS;
use super::observations::Observation;
use super::readings::{Identity, MEASURES_FILE};
use super::task::trial_seed;
use super::trials::{TRIALS_FILE, Trial, Trials};
use super::{Point, StudyManifest, named_board, parts, points};
use crate::job::{Manifest, Rows, Stored, with_rows};
use crate::solve::{self, Budget, Program, Solver, Status, Stop};
use crate::{Error, Result, Shape};

/// Shows `visit` the rows of a file until it finds a falsehood.
fn search(
    path: &Path,
    most_rows: usize,
    mut visit: impl FnMut(&Rows<'_>) -> Result<Option<String>>,
) -> Result<Option<String>> {
    with_rows(path, |mut rows| {
        let (mut left, mut falsehood) = (most_rows, None);
        while falsehood.is_none() && left > 0 && rows.advance()? {
            (left, falsehood) = (left - 1, visit(&rows)?);
        }
        Ok(falsehood)
    })
}

fn other_seed(manifest: &StudyManifest) -> String {
    format!("they were not made with the seed {}", manifest.seed)
}

/// Every check but that of [`seed_of_measures`]. `own` are any solvers that are not built in.
pub(crate) fn check(
    dir: &Path,
    manifest: &StudyManifest,
    trials: &Trials,
    own: &[Arc<dyn Solver>],
    stop: Stop<'_>,
) -> Result<Option<String>> {
    match by_reading(dir, manifest, trials)?.or_else(|| lowered_timeout(manifest, trials)) {
        None => raised_limit(dir, manifest, trials, own, stop),
        falsehood => Ok(falsehood),
    }
}

fn by_reading(dir: &Path, manifest: &StudyManifest, trials: &Trials) -> Result<Option<String>> {
    if let Some(falsehood) = manifest.conflict_with_record()? {
        return Ok(Some(falsehood));
    }
    let of_seed = search(&dir.join(TRIALS_FILE), 1, |rows| {
        let trial @ Trial { sample, repeat, solver, seed, .. } = rows.parse()?;
        let expected =
            trial_seed(manifest.seed, &trial.point(manifest.map())?, sample, repeat, solver);
        let expected =
            if manifest.record.is_program(solver) { Program::seed(expected) } else { expected };
        Ok((seed != expected).then(|| other_seed(manifest)))
    })?;
    let samples = manifest.samples.unwrap_or(u64::MAX);
    let of_rows = trials.iter().find_map(|((point, solver), runs)| {
        let budget = manifest.record.budget(solver, point.shape).unwrap_or(u64::MAX);
        runs.iter().find_map(|run| {
            let is_owned =
                manifest.shard.is_none_or(|shard| shard.owns(point.unit(run.block.into())));
            let limits = [
                (u64::from(run.sample) >= samples, "more samples"),
                (u64::from(run.repeat) >= manifest.repeats, "more repeats"),
                (!is_owned, "blocks of another shard"),
                (run.steps > budget, "runs longer than its max_steps"),
            ];
            limits.iter().find(|(is_past, _)| *is_past).map(|(_, what)| format!("they have {what}"))
        })
    });
    let boards = manifest.shapes().unwrap_or_default();
    let stray = trials.keys().map(|(point, _)| point.shape).find(|shape| !boards.contains(shape));
    let of_board = stray.map(|shape| format!("they have another board, {shape}"));
    // The record counts every repeat of every solver on each puzzle.
    let each = manifest.repeats * manifest.record.solvers.len() as u64;
    let first = manifest.record.solvers.keys().next();
    let puzzles = trials.iter().filter(|((_, solver), _)| Some(solver) == first);
    let puzzles: usize = puzzles.map(|(_, runs)| runs.iter().puzzles().count()).sum();
    let total = manifest.record.trials;
    let of_repeats = (each > 0 && (!total.is_multiple_of(each) || total / each < puzzles as u64))
        .then(|| format!("they were not made with {} repeats", manifest.repeats));
    Ok(of_seed.or(of_board).or(of_rows).or(of_repeats))
}

/// A busy machine lets the odd run pass its time limit, but then others are stopped at it.
fn lowered_timeout(manifest: &StudyManifest, trials: &Trials) -> Option<String> {
    let timeout = manifest.timeout?;
    let bound = 2.0 * timeout + 1e-3;
    let built_in = trials.iter().filter(|((_, solver), _)| manifest.record.is_built_in(solver));
    let runs = || built_in.clone().flat_map(|(_, runs)| runs.iter());
    let is_stopped = |run: &Observation| run.status == Status::Exhausted;
    // A solver may take up to a second to notice that its time is up.
    let late = runs().filter(|run| run.seconds > bound + f64::from(is_stopped(run))).count();
    let is_seen =
        runs().any(|run| is_stopped(&run) && (0.9 * timeout..=bound).contains(&run.seconds));
    (100 * late > runs().count() && !is_seen).then(|| format!("they ran far past {timeout} s"))
}

/// A run that ended short of both limits was either under others, or gave up by itself. Running one
/// such trial of each solver again tells which.
fn raised_limit(
    dir: &Path,
    manifest: &StudyManifest,
    trials: &Trials,
    own: &[Arc<dyn Solver>],
    stop: Stop<'_>,
) -> Result<Option<String>> {
    let is_short = |solver: &str, shape: Shape, (status, steps, seconds): (Status, u64, f64)| {
        status == Status::Exhausted
            && !manifest.record.is_program(solver)
            && manifest.record.budget(solver, shape).is_some_and(|budget| steps < budget)
            && manifest.timeout.is_none_or(|timeout| seconds < 0.9 * timeout)
    };
    let suspects = trials.iter().filter(|((point, solver), runs)| {
        runs.iter().any(|run| is_short(solver, point.shape, (run.status, run.steps, run.seconds)))
    });
    let mut suspects = HashSet::<&str>::from_iter(suspects.map(|((_, solver), _)| solver.as_str()));
    let most_rows = if suspects.is_empty() { 0 } else { usize::MAX };
    search(&dir.join(TRIALS_FILE), most_rows, |rows| {
        let trial: Trial<'_> = rows.parse()?;
        let (name, shape) = (trial.solver, trial.point(manifest.map())?.shape);
        let steps = trial.steps.unwrap_or(0);
        if !is_short(name, shape, (trial.status, steps, trial.seconds)) || !suspects.remove(name) {
            return Ok(None);
        }
        // Only the solver that made the row can repeat it.
        let is_at_hand =
            manifest.record.is_built_in(name) || own.iter().any(|it| it.name() == name);
        let solver = parts::solver(name, own, &[]).ok();
        let solver = solver.filter(|it| is_at_hand && manifest.record.has_solver(&**it));
        let (Some(solver), Ok(puzzle)) = (solver, stored_puzzle(trial.puzzle, shape)) else {
            return Ok(None);
        };
        let budget = Budget::default().max_steps(steps + 1);
        let again = solve::run_until(&*solver, &puzzle, budget, trial.seed, stop)?;
        Ok(((again.status, again.steps) != (trial.status, steps)).then(|| {
            format!("`{name}` was stopped after {steps} steps, by another max_steps or timeout")
        }))
    })
}

/// For a folder with no trials. A row of measures has no seed, but its puzzle was drawn with the
/// study's, so one is drawn again.
fn seed_of_measures(
    dir: &Path,
    manifest: &StudyManifest,
    stop: Stop<'_>,
) -> Result<Option<String>> {
    let mut is_proven = manifest.record.input.is_some();
    search(&dir.join(MEASURES_FILE), 1000, |rows| {
        let row: Identity<'_> = rows.parse()?;
        // Every seed gives the same blank board, and only its author can draw a user's ensemble.
        if is_proven || row.clues == 0 || manifest.record.has_own_ensemble(row.ensemble) {
            return Ok(None);
        }
        is_proven = true;
        let names = [row.ensemble, row.sampler, row.pattern];
        let shape = named_board(row.size, row.box_label, row.rules, manifest.map())?;
        let supply = points::supply(&Point::new(shape, names, row.clues), &[], &[], stop)?;
        if !manifest.record.has_supply(&supply) {
            return Ok(None);
        }
        let place =
            u64::from(row.sample) % manifest.block.unwrap_or(supply.method.block as u64).max(1);
        let mut draws = supply.block(manifest.seed, row.block.into(), stop);
        let draw = draws.nth(place as usize).expect("the stream is endless")?;
        Ok((draw.puzzle.to_string() != row.puzzle).then(|| other_seed(manifest)))
    })
}

/// Refuses a folder that is to gain rows or be merged, unless it passes every check.
pub(super) fn require(
    dir: &Path,
    Stored { manifest, is_locked, .. }: &Stored<StudyManifest>,
    trials: &Trials,
    own: &[Arc<dyn Solver>],
    stop: Stop<'_>,
) -> Result<()> {
    // With a lock it cannot have been edited. With no rows it is only a spec, and may say anything.
    if *is_locked || trials.is_empty() && !dir.join(MEASURES_FILE).exists() {
        return Ok(());
    }
    let falsehood = match check(dir, manifest, trials, own, stop)? {
        None if trials.is_empty() => seed_of_measures(dir, manifest, stop)?,
        falsehood => falsehood,
    };
    let Some(falsehood) = falsehood else { return Ok(()) };
    let cause = format!(
        "it has been edited, and is not true of the folder's rows: {falsehood}. {GAINS}; \
         undo the edit, or sweep into another folder"
    );
    Err(Error::input(cause).at(StudyManifest::spec_in(dir).display()))
}
