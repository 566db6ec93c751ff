//! The calls that take or give a batch of puzzles.

use std::ffi::OsString;
use std::sync::Arc;

use pyo3::prelude::*;
use rayon::prelude::*;

use super::batch::Batch;
use super::job::{Host, Job};
use super::parse;
use super::solver::Described;
use crate::cli::args::{Limits, Seed};
use crate::cli::{self, solve::seed_at};
use crate::solve::{Solver, Stop, exact};
use crate::study::{Progress, parse_count, parse_seed};
use crate::{Error, Grid, Result};

/// What `job` makes of each puzzle and its position, in order.
fn each<T: Send>(
    puzzles: &Batch,
    host: &Host,
    job: impl Fn(usize, &Grid, Stop<'_>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    host.start(0, puzzles.0.len() as u64);
    // In runs, so that easy puzzles do not queue for the progress counter.
    let (stop, length) = (|| host.should_stop(), (puzzles.0.len() / 1024).max(1));
    let run = |(number, run): (usize, &[Grid])| {
        let one = |(index, puzzle)| {
            if stop() { Err(Error::interrupted()) } else { job(index, puzzle, &stop) }
        };
        let results: Result<Vec<T>> = (number * length..).zip(run).map(one).collect();
        results.inspect(|_| host.advance(run.len() as u64))
    };
    let runs = puzzles.0.par_chunks(length).with_max_len(1).enumerate().map(run);
    Ok(runs.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

#[pyfunction]
pub(super) fn sample(py: Python<'_>, job: &Job, flags: Vec<OsString>) -> PyResult<Batch> {
    let args: cli::sample::Args = parse(flags)?;
    job.run(py, |host| {
        let (supplies, count, seed) = args.prepare(&|note| host.note(note))?;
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
    limit: &str,
    flags: Vec<OsString>,
) -> PyResult<Vec<u8>> {
    let limit = parse_count(limit, 1..=i64::MAX as u64).map_err(|error| error.at("--limit"))?;
    let budget = parse::<Limits>(flags)?.budget();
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

#[derive(clap::Args)]
struct Attempt {
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    seed: Seed,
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
    flags: Vec<OsString>,
) -> PyResult<(String, Vec<Solved>)> {
    let Attempt { limits, seed } = parse(flags)?;
    job.run(py, |host| {
        let solver: Arc<dyn Solver> = match solver {
            Choice::Named(label) => {
                crate::solve::named(&label).map_err(|error| error.at("--solver"))?.into()
            }
            Choice::Own(own) => own.hosted(host),
        };
        let seed = if solver.uses_chance() { seed.or_noted(&|note| host.note(note)) } else { 0 };
        let rows = each(puzzles, host, |index, puzzle, stop| {
            let outcome = crate::solve::run_until(
                &*solver,
                puzzle,
                limits.budget(),
                seed_at(seed, index),
                stop,
            )?;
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
    seed: &str,
) -> PyResult<(Vec<String>, Vec<Vec<Cells>>)> {
    let measures = cli::measure::named(&labels).map_err(|error| error.at("--measures"))?;
    let seed = parse_seed(seed).map_err(|error| error.at("--seed"))?;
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
