//! A sweep's work, as a cluster sends it and as a worker makes it again.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::task::{Batch, Executor};
use super::{StudyManifest, parts, schedule};
use crate::job::{Manifest, Progress, Sink, Work, cluster};
use crate::solve::{Budget, Solver};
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

/// A worker's delivery for an order of a sweep. `own` are the solvers that are not built in.
pub(crate) fn fulfil(
    order: &str,
    own: &[Arc<dyn Solver>],
    progress: &dyn Progress,
) -> Result<String> {
    let prepare = |Setup { solvers, measures, budget: (max_steps, timeout), seed }| {
        let solvers = solvers.iter().map(|name| parts::solver(name, own)).collect::<Result<_>>()?;
        let measures = measures.iter().map(|name| measure::named(name).map(Arc::from));
        let measures = measures.collect::<Result<_>>()?;
        Ok(Executor { solvers, measures, budget: Budget { max_steps, timeout }, seed })
    };
    cluster::fulfil(order, prepare, progress)
}
