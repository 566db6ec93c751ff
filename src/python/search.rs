//! `search`.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::batch::Batch;
use super::measure::MeasureDefinition;
use super::runs::{Call, input_of, run_job};
use crate::study::search::{Request, run};

/// Gives the folder, the puzzles and the evaluations. `own` is the measure that a keyword names.
#[pyfunction]
pub(super) fn search(
    py: Python<'_>,
    call: Call<'_>,
    own: Option<MeasureDefinition>,
) -> PyResult<(Option<PathBuf>, Batch, u64)> {
    let mut request = Request::default();
    (request.board, request.input) = (call.1.board()?, input_of(&call.1)?);
    for key in Request::KEYS {
        call.1.text(key)?.into_iter().for_each(|text| request.set(key, text));
    }
    run_job(py, call, |runner, caller| {
        request.own = own.map(|own| own.into_measure(caller));
        let found = run(&request, Some(runner), runner.progress)?;
        let puzzles = found.best.into_iter().map(|(puzzle, _)| puzzle).collect();
        Ok((found.folder, Batch(puzzles), found.evaluations))
    })
}
