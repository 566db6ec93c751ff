//! A sweep's work, as a cluster sends it and as a worker makes it again.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::task::{Batch, Executor};
use super::{Point, StudyManifest, points, schedule};
use crate::job::{Manifest, Progress, Sink, Work, cluster};
use crate::sample::Supply;
use crate::solve::{self, Budget, Solver};
use crate::{Result, measure};

#[derive(Serialize, Deserialize)]
pub(crate) struct Setup {
    solvers: Vec<String>,
    measures: Vec<String>,
    budget: (Option<u64>, Option<Duration>),
    seed: u64,
}

impl Work for Executor {
    const KIND: &str = StudyManifest::KIND;
    type Setup = Setup;
    type Unit = Batch;

    fn setup(&self) -> Result<Setup> {
        Ok(Setup {
            solvers: self.solvers.iter().map(|solver| solver.name().to_owned()).collect(),
            measures: self.measures.iter().map(|measure| measure.name().to_owned()).collect(),
            budget: (self.budget.max_steps, self.budget.timeout),
            seed: self.seed,
        })
    }

    fn run(&self, batches: impl Iterator<Item = Batch> + Send, sink: &Sink<'_>) {
        schedule::run(self, batches, sink);
    }
}

/// Choosing a method takes pilot runs, so a worker does it once for each point.
fn supply(batch: &Batch) -> Result<(Point, Arc<Supply>)> {
    static KNOWN: LazyLock<Mutex<HashMap<Point, Arc<Supply>>>> = LazyLock::new(Mutex::default);
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let point = Point::from_cells(batch.point.clone())?;
    if !known().contains_key(&point) {
        let supply = Arc::new(points::supply(&point)?);
        known().insert(point.clone(), supply);
    }
    Ok((point.clone(), known()[&point].clone()))
}

/// A worker's delivery for an order of a sweep. `own` are the solvers that are not built in.
pub(crate) fn fulfil(
    order: &str,
    own: &[Arc<dyn Solver>],
    progress: &dyn Progress,
) -> Result<String> {
    let solver = |name: &String| match own.iter().find(|own| own.name() == name) {
        Some(own) => Ok(own.clone()),
        None => solve::named(name).map(Arc::from),
    };
    let prepare = |Setup { solvers, measures, budget: (max_steps, timeout), seed },
                   batches: &[Batch]| {
        Ok(Executor {
            solvers: solvers.iter().map(solver).collect::<Result<_>>()?,
            measures: measures
                .iter()
                .map(|name| measure::named(name).map(Arc::from))
                .collect::<Result<_>>()?,
            budget: Budget { max_steps, timeout },
            seed,
            supplies: batches
                .iter()
                .filter(|batch| batch.given.is_none())
                .map(supply)
                .collect::<Result<_>>()?,
        })
    };
    cluster::fulfil(order, prepare, progress)
}
