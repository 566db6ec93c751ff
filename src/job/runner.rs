//! Running a job's units into its folder, on local threads or on a cluster.

use std::path::{Path, PathBuf};

use super::cluster::{self, Cluster};
use super::{Folder, Progress, Sink, Work, new_folder};
use crate::Result;
use crate::rng::fresh_seed;

/// Where a job runs, and who watches.
#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    /// `None` for a new folder under `results/local/`.
    pub(crate) out: Option<&'a Path>,
    /// `None` for rayon's threads.
    pub(crate) cluster: Option<&'a dyn Cluster>,
    pub(crate) progress: &'a dyn Progress,
}

/// What a job or a merge has left, whatever its kind.
pub(crate) struct Outcome {
    pub(crate) kind: &'static str,
    /// The spec file in its folder.
    pub(crate) spec: PathBuf,
    /// Whether the folder has every row that its spec asks for.
    pub(crate) is_complete: bool,
    /// What the command prints, if there is a result yet.
    pub(crate) text: Option<String>,
    /// What that means for its reader, a sentence each.
    pub(crate) notes: Vec<String>,
}

impl Outcome {
    pub(crate) fn dir(&self) -> &Path {
        self.spec.parent().expect("a spec is in its folder")
    }
}

/// `seed`, or else a fresh one, which is noted.
pub(crate) fn seed_or_fresh(seed: Option<u64>, progress: &dyn Progress) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = fresh_seed();
        progress.note(&format!("seed {seed}"));
        seed
    })
}

impl<'a> Runner<'a> {
    pub(crate) fn local(out: Option<&'a Path>, progress: &'a dyn Progress) -> Self {
        Self { out, cluster: None, progress }
    }

    /// The folder that was asked for, or a new one named after `kind`.
    pub(crate) fn folder(&self, kind: &str) -> Result<PathBuf> {
        self.out.map_or_else(|| new_folder(kind), |out| Ok(out.to_owned()))
    }

    /// The units that may run at once. A cluster never says 1, which would mean that they are
    /// timed alone.
    pub(crate) fn threads(&self) -> Result<usize> {
        self.cluster
            .map_or(Ok(rayon::current_num_threads()), |cluster| Ok(cluster.threads()?.max(2)))
    }

    /// Runs `units` into `folder`, which holds `done` of the job's `total` steps of progress.
    pub(crate) fn execute<W: Work>(
        &self,
        folder: &Folder,
        work: &W,
        units: impl Iterator<Item = W::Unit> + Send,
        [done, total]: [u64; 2],
    ) -> Result<()> {
        self.progress.saving(&folder.spec);
        self.progress.start(done, total);
        let append = |file: &str, lines: &[u8]| folder.append(file, lines);
        let sink = Sink::new(&append, self.progress);
        match self.cluster {
            Some(cluster) => _ = sink.settle(cluster::dispatch(cluster, work, units.fuse(), &sink)),
            None => work.run(units, &sink),
        }
        self.progress.finish();
        sink.outcome().map(drop)
    }
}
