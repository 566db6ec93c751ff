//! Reading a run folder.

use std::fs::File;
use std::path::Path;

use rayon::prelude::*;

use super::manifest::Manifest;
use super::summary::Origin;
use super::trials::{self, TRIALS_FILE};
use super::{Row, Summary};
use crate::Result;
use crate::files::cannot_read;

/// A run folder, as it was when opened.
#[derive(Clone, Debug)]
pub struct Run {
    summary: Summary,
}

impl Run {
    /// Reads the run folder `dir`, finished or not, from this release or an earlier one.
    ///
    /// # Errors
    /// If its `study.toml` or `trials.csv` is missing or damaged.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let (dir, path) = (dir.as_ref(), dir.as_ref().join(TRIALS_FILE));
        // For a folder that is no run at all, the manifest has the better message.
        let file = File::open(&path)
            .map_err(|error| Manifest::read(dir).err().unwrap_or(cannot_read(&path, &error)))?;
        Self::read(dir, &file)
    }

    pub(super) fn read(dir: &Path, trials_file: &File) -> Result<Self> {
        let (manifest, spec) = Manifest::read(dir)?;
        let trials = trials::read(trials_file, &dir.join(TRIALS_FILE))?;
        let mut rows: Vec<Row> = trials
            .into_par_iter()
            .map(|((point, solver), runs)| Row::new(point, solver, &runs))
            .collect();
        let position = |row: &Row| manifest.solvers.iter().position(|solver| *solver == row.solver);
        rows.sort_by(|a, b| a.point.cmp(&b.point).then(position(a).cmp(&position(b))));
        let trials = rows.iter().map(|row| row.runs).sum();
        Ok(Self {
            summary: Summary::new(Origin { dir: dir.to_owned(), manifest, spec, trials }, rows),
        })
    }

    /// The statistics of its trials.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}
