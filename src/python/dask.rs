//! Both ends of a cluster: the client's pool in `montedoku._dask`, and a worker's call.

use std::sync::Arc;

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use super::job::{Host, Job};
use super::solver::Described;
use crate::Result;
use crate::job::cluster::Cluster;
use crate::study::registry;

pub(super) struct Pool<'a> {
    pub(super) object: Arc<Py<PyAny>>,
    pub(super) host: &'a Host,
}

impl Pool<'_> {
    fn ask<T, A>(&self, method: &'static str, args: A) -> Result<T>
    where
        T: for<'a, 'py> FromPyObject<'a, 'py, Error = PyErr> + Send + 'static,
        A: for<'py> PyCallArgs<'py> + Send + 'static,
    {
        let object = self.object.clone();
        self.host.call(move |py| object.bind(py).call_method1(method, args)?.extract())
    }
}

impl Cluster for Pool<'_> {
    fn threads(&self) -> Result<usize> {
        self.ask("threads", ())
    }

    fn submit(&self, order: String) -> Result<()> {
        self.ask::<Option<String>, _>("submit", (order,)).map(drop)
    }

    fn collect(&self) -> Result<Option<String>> {
        self.ask("collect", ())
    }
}

#[pyfunction]
pub(super) fn fulfil(
    py: Python<'_>,
    job: &Job,
    order: &str,
    own: Vec<Described>,
) -> PyResult<String> {
    job.run(py, |host| {
        registry::fulfil(
            order,
            &Vec::from_iter(own.into_iter().map(|each| each.hosted(host))),
            &**host,
        )
    })
}
