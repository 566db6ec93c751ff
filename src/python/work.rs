//! The calls that take or give a batch of puzzles.

use std::sync::Arc;

use pyo3::prelude::*;
use rayon::prelude::*;

use super::batch::Batch;
use super::job::{Host, Job};
use super::keywords::Keywords;
use super::solver::Described;
use crate::job::{self, Progress, seed_or_fresh};
use crate::solve::{Solver, Stop, exact};
use crate::study::batch::{self, Law, seed_at};
use crate::{Error, Grid, Result};

/// What `work` makes of each puzzle and its position, in order.
fn each<T: Send>(
    puzzles: &Batch,
    host: &Host,
    work: impl Fn(usize, &Grid, Stop<'_>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    job::map(Vec::from_iter(&puzzles.0), host, |at, puzzle| {
        work(at, puzzle, &|| host.should_stop())
    })
}

#[pyfunction]
pub(super) fn sample(py: Python<'_>, job: &Job, keywords: Keywords<'_>) -> PyResult<Batch> {
    let [ensemble, sampler, pattern] =
        ["ensemble", "sampler", "pattern"].map(|key| keywords.text(key));
    let law =
        Law { shape: keywords.shape()?, ensemble: ensemble?, sampler: sampler?, pattern: pattern? };
    let (clues, seed) = (keywords.get("clues", str::parse)?, keywords.seed()?);
    let count = keywords.count("count", 0..=u32::MAX.into())?.unwrap_or(1) as usize;
    job.run(py, |host| {
        let (supplies, seed) = law.supplies(clues.as_ref(), count as u64, seed, &**host)?;
        host.start(0, (count * supplies.len()) as u64);
        let batches = supplies.par_iter().flat_map(|supply| {
            (0..count.div_ceil(supply.batch_size())).into_par_iter().map(|number| {
                let stop = || host.should_stop();
                let batch = if stop() {
                    Err(Error::interrupted())
                } else {
                    supply.batch(number, count, seed, &stop)
                };
                batch.inspect(|batch| host.advance(batch.len() as u64))
            })
        });
        Ok(Batch(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()))
    })
}

/// The counts, as native 64-bit integers.
#[pyfunction]
pub(super) fn count(
    py: Python<'_>,
    job: &Job,
    puzzles: &Batch,
    keywords: Keywords<'_>,
) -> PyResult<Vec<u8>> {
    let limit = keywords.count("limit", 1..=i64::MAX as u64)?;
    let (limit, budget) =
        (limit.ok_or_else(|| Error::input("limit: it must be a number"))?, keywords.budget()?);
    let counts = job.run(py, |host| {
        each(puzzles, host, |index, puzzle, stop| match exact::count_within(puzzle, limit, budget, stop) {
            exact::Tally { found, decided: true } => Ok(found),
            // An array has no way to mark a lower bound.
            exact::Tally { found, .. } => Err(Error::failure(format!(
                "puzzles[{index}]: the count ran out of budget at {found}; raise --max-steps or --timeout"
            ))),
        })
    })?;
    Ok(bytemuck::cast_slice(&counts).to_vec())
}

#[derive(FromPyObject)]
pub(super) enum Choice {
    Named(String),
    Own(Described),
}

/// The status, solution, steps, seconds, best cost and note of one run.
type Solved = (String, Option<String>, u64, f64, Option<u64>, Option<String>);

/// The solver's name, and a row for each puzzle.
#[pyfunction]
pub(super) fn solve(
    py: Python<'_>,
    job: &Job,
    puzzles: &Batch,
    solver: Choice,
    keywords: Keywords<'_>,
) -> PyResult<(String, Vec<Solved>)> {
    let (budget, seed) = (keywords.budget()?, keywords.seed()?);
    job.run(py, |host| {
        let solver: Arc<dyn Solver> = match solver {
            Choice::Named(label) => {
                crate::solve::named(&label).map_err(Error::at_option("solver"))?.into()
            }
            Choice::Own(own) => own.hosted(host),
        };
        let seed = if solver.uses_chance() { seed_or_fresh(seed, &**host) } else { 0 };
        let rows = each(puzzles, host, |index, puzzle, stop| {
            let outcome =
                crate::solve::run_until(&*solver, puzzle, budget, seed_at(seed, index), stop)?;
            let note = outcome.clash.map(|clash| clash.to_string()).or(outcome.note);
            let (solution, seconds) =
                (outcome.solution.map(|grid| grid.to_string()), outcome.elapsed.as_secs_f64());
            Ok((
                outcome.status.to_string(),
                solution,
                outcome.steps,
                seconds,
                outcome.best_cost,
                note,
            ))
        })?;
        Ok((solver.name().to_owned(), rows))
    })
}

/// A measure's number and note on one puzzle.
type Cells = (Option<f64>, String);

/// The measures' names, and their cells for each puzzle.
#[pyfunction]
pub(super) fn measure(
    py: Python<'_>,
    job: &Job,
    puzzles: &Batch,
    labels: Vec<String>,
    keywords: Keywords<'_>,
) -> PyResult<(Vec<String>, Vec<Vec<Cells>>)> {
    let measures = batch::measures(&labels).map_err(Error::at_option("measures"))?;
    let seed = keywords.seed()?.unwrap_or(0);
    let rows = job.run(py, |host| {
        each(puzzles, host, |_, puzzle, stop| {
            let cells = |reading: crate::measure::Reading| {
                let [_, note] = reading.cells();
                (reading.number(), note)
            };
            measures
                .iter()
                .map(|each| crate::measure::take_until(&**each, puzzle, seed, stop).map(cells))
                .collect()
        })
    })?;
    Ok((measures.iter().map(|measure| measure.name().to_owned()).collect(), rows))
}
