//! `montedoku._core`: the extension module behind the Python package in `python/`.
//!
//! Its functions take the flags of the command that does the same job, so the two cannot differ in
//! a default, a check or a message.

mod batch;
mod dask;
mod job;
mod runs;
mod solver;
mod work;

use std::collections::BTreeMap;
use std::ffi::OsString;

use clap::{Args, FromArgMatches};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::{Error, ErrorKind};

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Input => PyValueError::new_err(error.to_string()),
            ErrorKind::Failure => PyRuntimeError::new_err(error.to_string()),
            ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        }
    }
}

/// Reads `flags` as the command with the arguments `A` would.
fn parse<A: Args + FromArgMatches>(flags: Vec<OsString>) -> PyResult<A> {
    let command = A::augment_args(clap::Command::new("montedoku").no_binary_name(true));
    let parsed = command.try_get_matches_from(flags).and_then(|found| A::from_arg_matches(&found));
    parsed.map_err(|error| {
        // What follows the first paragraph is about the command line's usage.
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        PyValueError::new_err(cause.trim_end().to_owned())
    })
}

/// The `montedoku` command.
#[pyfunction]
fn main(py: Python<'_>) -> PyResult<u8> {
    let args: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    let args = ["montedoku".into()].into_iter().chain(args.into_iter().skip(1));
    Ok(py.detach(|| crate::cli::main(args)))
}

/// A chart's SVG as PNG.
#[pyfunction]
fn png(py: Python<'_>, svg: &str) -> PyResult<Vec<u8>> {
    Ok(py.detach(|| crate::chart::raster::png(svg))?)
}

/// All that decides a build's rows, by name: two builds that agree on it give the same ones.
#[pyfunction]
fn revisions() -> PyResult<BTreeMap<String, u32>> {
    Ok(crate::study::cluster::revisions()?)
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::dask::fulfil;
    #[pymodule_export]
    use super::job::Job;
    #[pymodule_export]
    use super::runs::{Findings, diagnose, estimate, sweep};
    #[pymodule_export]
    use super::solver::Search;
    #[pymodule_export]
    use super::work::{count, measure, sample, solve};
    #[pymodule_export]
    use super::{main, png, revisions};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
