//! Reading a run folder.

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::manifest::Manifest;
use super::readings::{self, MEASURES_FILE};
use super::trials::{self, TRIALS_FILE, Trials};
use super::{Comparison, MeasureRow, Row, Summary, Terms, audit};
use crate::files::cannot_read;
use crate::solve::NEVER;
use crate::{Error, Result};

/// A run folder, as it was when opened.
#[derive(Clone)]
pub struct Run {
    summary: Summary,
    trials: Arc<Trials>,
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("summary", &self.summary).finish_non_exhaustive()
    }
}

impl Run {
    /// Reads the run folder `dir`, finished or not, from this release or an earlier one.
    ///
    /// # Errors
    /// If its `study.toml` or `trials.csv` is missing, or one of them or `measures.csv` is damaged.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let (dir, path) = (dir.as_ref(), dir.as_ref().join(TRIALS_FILE));
        // For a folder that is no run at all, the manifest has the better message.
        let file = File::open(&path)
            .map_err(|error| Manifest::read(dir).err().unwrap_or(cannot_read(&path, &error)))?;
        Self::read(dir, &file)
    }

    pub(super) fn read(dir: &Path, trials_file: &File) -> Result<Self> {
        let (manifest, spec) = Manifest::read(dir)?;
        let measures = manifest.measure_names();
        let mut measured: Vec<MeasureRow> = Vec::new();
        if !measures.is_empty() {
            let groups = readings::read(&dir.join(MEASURES_FILE), &measures)?.into_par_iter();
            measured = groups
                .filter_map(|((point, name), all)| {
                    MeasureRow::new(point, name, &all, &manifest.record)
                })
                .collect();
        }
        let position = |row: &MeasureRow| measures.iter().position(|name| *name == row.measure);
        measured.sort_by(|a, b| a.point.cmp(&b.point).then(position(a).cmp(&position(b))));

        let trials = trials::read(trials_file, &dir.join(TRIALS_FILE))?;
        let mut rows: Vec<Row> = trials
            .par_iter()
            .map(|((point, solver), runs)| Row::new(point.clone(), solver.clone(), runs))
            .collect();
        let positions: HashMap<&String, usize> = manifest.solvers.iter().zip(0..).collect();
        let position = |row: &Row| positions.get(&row.solver).copied();
        rows.sort_by(|a, b| a.point.cmp(&b.point).then(position(a).cmp(&position(b))));

        let falsehood = match manifest.is_locked || trials.is_empty() {
            true => None,
            false => audit::check(dir, &manifest, &trials, &[], NEVER)?,
        };
        let has_rivals = manifest.solvers.len() > 1 && !trials.is_empty();
        let mut summary = Summary::new(dir, (manifest, spec), rows, measured);
        summary.origins[0].falsehood = falsehood;
        if has_rivals {
            summary.comparison = Comparison::new(&summary, &trials, &Terms::default())?;
        }
        Ok(Self { summary, trials: Arc::new(trials) })
    }

    /// Compares its solvers on `terms`. The result becomes the one that its summary holds and
    /// saves.
    ///
    /// # Errors
    /// If `terms` name a solver or clue counts that the run lacks, or if no puzzle has been run by
    /// every solver.
    pub fn compare(&mut self, terms: &Terms) -> Result<&Comparison> {
        let unpaired = "no puzzle has been run by every solver; resume the sweep, or name fewer \
                        with --solvers";
        let comparison = Comparison::new(&self.summary, &self.trials, terms)
            .and_then(|comparison| comparison.ok_or_else(|| Error::input(unpaired)))
            .map_err(|error| error.at(self.summary.origins[0].dir.display()))?;
        Ok(self.summary.comparison.insert(comparison))
    }

    /// The statistics of its trials.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}
