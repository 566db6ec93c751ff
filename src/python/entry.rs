//! The command that the wheel installs.

use std::ffi::OsString;

use pyo3::prelude::*;

/// The `montedoku` command.
#[pyfunction]
pub(super) fn main(py: Python<'_>) -> PyResult<u8> {
    let args: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    let args = ["montedoku".into()].into_iter().chain(args.into_iter().skip(1));
    Ok(py.detach(|| crate::cli::main(args)))
}
