//! The calls that take or give a batch of puzzles.

use std::sync::Arc;

use pyo3::prelude::*;
use rayon::prelude::*;

use super::batch::Batch;
use super::job::{Caller, Job};
use super::keywords::Keywords;
use super::measure::MeasureDefinition;
use super::own::{Definition, own_parts};
use crate::job::{self, Progress};
use crate::measure::{Reading, named, take_until};
use crate::sample::Supply;
use crate::solve::{Stop, auto, exact};
use crate::study::batch::{self, Law};
use crate::study::selection::Selection;
use crate::{Error, Grid, Result};

/// What `work` makes of each puzzle and its position, in order.
pub(super) fn each<T: Send>(
    puzzles: &Batch,
    caller: &Caller,
    work: impl Fn(usize, &Grid, Stop<'_>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    job::map(Vec::from_iter(&puzzles.0), caller, |at, puzzle| {
        work(at, puzzle, &|| caller.should_stop())
    })
}

#[pyfunction]
pub(super) fn sample(
    py: Python<'_>,
    job: &Job,
    own: Vec<Definition>,
    excluded: &Batch,
    keywords: Keywords<'_>,
) -> PyResult<Batch> {
    let [ensemble, sampler, pattern, level, where_method] =
        ["ensemble", "sampler", "pattern", "level", "where_method"].map(|key| keywords.text(key));
    let shape = keywords.board()?.shape_or_nine()?;
    let (level, where_method, conditions) = (level?, where_method?, keywords.list("where")?);
    let law =
        Law { level, where_method, conditions: conditions.unwrap_or_default(), ..Law::new(shape) };
    let law = Law { ensemble: ensemble?, sampler: sampler?, pattern: pattern?, ..law };
    let (clues, seed) = (keywords.get("clues", str::parse)?, keywords.seed()?);
    let count = keywords.count("count", 0..=u32::MAX.into())?.unwrap_or(1) as usize;
    let is_distinct = keywords.is_true("distinct")?;
    job.run(py, |caller| {
        let law = Law { own: own_parts(own, caller), ..law };
        let selection = Selection::new(shape, is_distinct, &excluded.0)?;
        let (supplies, seed) = law.supplies(clues.as_ref(), count as u64, seed, &**caller)?;
        caller.start(0, (count * supplies.len()) as u64);
        let batch = |supply: &Supply, number| {
            let stop = || caller.should_stop();
            if stop() {
                return Err(Error::interrupted());
            }
            let batch = supply.batch(number, count, seed, &stop)?;
            caller.advance(batch.len() as u64);
            Ok(batch.into_iter().map(|draw| draw.puzzle).collect())
        };
        let draw = |supply: &Supply| -> Result<Vec<Vec<Grid>>> {
            let Some(selection) = &selection else {
                let numbers = (0..count.div_ceil(supply.batch_size())).into_par_iter();
                return numbers.map(|number| batch(supply, number)).collect();
            };
            let kept = selection.draw(supply, count, seed, &**caller)?;
            Ok(vec![kept.into_iter().map(|draw| draw.puzzle).collect()])
        };
        let batches = supplies.par_iter().map(draw).collect::<Result<Vec<_>>>()?;
        supplies.iter().filter_map(Supply::rarity).for_each(|note| caller.note(&note));
        Ok(Batch(batches.into_iter().flatten().flatten().collect()))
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
    let limit = limit.ok_or_else(|| Error::input("limit: it must be a number"))?;
    let budget = keywords.budget()?;
    let counts = job.run(py, |caller| {
        each(puzzles, caller, |index, puzzle, stop| match auto::count_within(puzzle, limit, budget, stop) {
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
pub(super) enum MeasureChoice {
    Named(String),
    Own(MeasureDefinition),
}

/// A measure's number and note on one puzzle.
type Cells = (Option<f64>, String);

/// The measures' names, and their cells for each puzzle.
#[pyfunction]
pub(super) fn measure(
    py: Python<'_>,
    job: &Job,
    puzzles: &Batch,
    choices: Vec<MeasureChoice>,
    keywords: Keywords<'_>,
) -> PyResult<(Vec<String>, Vec<Vec<Cells>>)> {
    let seed = keywords.seed()?.unwrap_or(0);
    let cells = |reading: Reading| {
        let [_, note] = reading.cells();
        (reading.number(), note)
    };
    job.run(py, |caller| {
        let build = |choice| match choice {
            MeasureChoice::Named(label) => named(&label).map(Arc::from),
            MeasureChoice::Own(own) => Ok(own.into_measure(caller)),
        };
        let measures = batch::measures(choices.into_iter().map(build));
        let measures = measures.map_err(Error::at_option("measures"))?;
        let rows = each(puzzles, caller, |_, puzzle, stop| {
            measures.iter().map(|each| take_until(&**each, puzzle, seed, stop).map(cells)).collect()
        })?;
        Ok((measures.iter().map(|measure| measure.name().to_owned()).collect(), rows))
    })
}
