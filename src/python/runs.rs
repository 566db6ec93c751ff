//! The calls that fill a folder, and what is read from a run folder.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::dask::Pool;
use super::job::Job;
use super::parse;
use super::solver::Described;
use crate::study::{Plan, Progress, Run, Summary, new_folder};
use crate::{Error, ErrorKind, cli};

/// Returns the run folder, and what is in it.
#[pyfunction]
pub(super) fn sweep(
    py: Python<'_>,
    job: &Job,
    flags: Vec<OsString>,
    own: Vec<Described>,
    pool: Option<Py<PyAny>>,
) -> PyResult<(PathBuf, Findings)> {
    let (mut spec, out) = cli::sweep::spec(parse(flags)?)?;
    let mut kept = None;
    let outcome = job.run(py, |host| {
        spec.own_solvers.extend(own.into_iter().map(|each| each.hosted(host)));
        let plan = Plan::new(&spec, &**host)?;
        let dir = out.map_or_else(|| new_folder("sweep"), Ok)?;
        let run = match pool.map(Arc::new) {
            Some(object) => plan.run_on(&Pool { object, host }, &dir, &**host),
            None => plan.run(&dir, &**host),
        };
        kept =
            run.as_ref().is_err_and(|error| error.kind() != ErrorKind::Input).then(|| dir.clone());
        Ok((dir, Findings::of(vec![run?])))
    });
    noting(py, outcome, kept)
}

/// Tells in an error how to resume, if there is work in a folder.
fn noting<T>(py: Python<'_>, outcome: PyResult<T>, kept: Option<PathBuf>) -> PyResult<T> {
    if let (Err(error), Some(dir)) = (&outcome, kept) {
        error.add_note(py, format!("The work so far is saved; pass out={dir:?} to resume."))?;
    }
    outcome
}

/// Returns the folder.
#[pyfunction]
pub(super) fn estimate(
    py: Python<'_>,
    job: &Job,
    flags: Vec<OsString>,
    pool: Option<Py<PyAny>>,
) -> PyResult<PathBuf> {
    let args: cli::estimate::Args = parse(flags)?;
    let mut kept = None;
    let outcome = job.run(py, |host| {
        let (work, ledger) = args.open(&**host)?;
        kept = Some(ledger.dir.clone());
        let census = match pool.map(Arc::new) {
            Some(object) => work.run_on(&Pool { object, host }, &ledger, &**host),
            None => work.run(Some(&ledger), &**host),
        }?;
        census.save(&ledger.dir)?;
        census.warning().inspect(|warning| host.note(warning));
        Ok(ledger.dir)
    });
    noting(py, outcome, kept)
}

/// Returns the folder, and the verdicts.
#[pyfunction]
pub(super) fn diagnose(
    py: Python<'_>,
    job: &Job,
    flags: Vec<OsString>,
) -> PyResult<(PathBuf, Vec<String>)> {
    let args: cli::diagnose::Args = parse(flags)?;
    job.run(py, |host| {
        cli::diagnose::check(&args, &**host).map(|(checkup, dir)| (dir, checkup.verdicts()))
    })
}

/// The statistics of one run, or of several side by side.
#[pyclass(frozen, module = "montedoku._core")]
pub(super) struct Findings {
    runs: Vec<Run>,
    summary: Summary,
}

impl Findings {
    fn of(runs: Vec<Run>) -> Self {
        Self { summary: Summary::overlay(&runs), runs }
    }
}

#[pymethods]
impl Findings {
    #[staticmethod]
    fn open(py: Python<'_>, job: &Job, dir: PathBuf) -> PyResult<Self> {
        job.run(py, |_| Ok(Self::of(vec![Run::open(dir)?])))
    }

    #[staticmethod]
    fn overlay(parts: Vec<Bound<'_, Self>>) -> Self {
        Self::of(parts.iter().flat_map(|part| part.get().runs.iter().cloned()).collect())
    }

    /// The same runs, compared as `montedoku compare` would with these flags.
    fn compared(&self, py: Python<'_>, job: &Job, flags: Vec<OsString>) -> PyResult<Self> {
        let (terms, mut runs) = (parse::<cli::compare::Args>(flags)?.terms(), self.runs.clone());
        job.run(py, |_| runs.iter_mut().try_for_each(|run| run.compare(&terms).map(drop)))?;
        Ok(Self::of(runs))
    }

    /// The CSV text of each table, by the name of its file.
    fn tables<'py>(&self, py: Python<'py>) -> PyResult<Vec<(&'static str, Bound<'py, PyBytes>)>> {
        let sheets = self.summary.sheets().into_iter();
        sheets.map(|sheet| Ok((sheet.file, PyBytes::new(py, &sheet.into_csv()?)))).collect()
    }

    fn chart_names(&self) -> Vec<String> {
        self.summary.charts().into_iter().map(|(name, _)| name).collect()
    }

    fn svg(&self, name: &str) -> PyResult<String> {
        let charts = self.summary.charts();
        let unknown =
            || Error::unknown("chart", name, &Vec::from_iter(charts.iter().map(|chart| &*chart.0)));
        Ok(charts.iter().find(|chart| chart.0 == name).ok_or_else(unknown)?.1.svg()?)
    }

    /// The summary and the comparison, as the tool prints them.
    fn texts(&self) -> (String, Option<String>) {
        (self.summary.to_string(), self.summary.comparison().map(ToString::to_string))
    }

    fn warnings(&self) -> Vec<String> {
        self.summary.warnings()
    }

    /// The text of `study.toml` as its first run was made with it.
    fn spec(&self) -> &str {
        self.summary.spec()
    }

    fn save(&self, py: Python<'_>, job: &Job, dir: PathBuf) -> PyResult<()> {
        job.run(py, |_| self.summary.save(&dir))
    }
}
