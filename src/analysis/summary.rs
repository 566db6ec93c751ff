//! The statistics of one run or several.

use std::path::{Path, PathBuf};

use super::compare::Comparison;
use super::{MeasureRow, Row};
use crate::job::Stored;
use crate::lists::distinct;
use crate::sweep::{Point, StudyManifest};

/// The statistics of one run, or of several side by side. `Display` gives a short table.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(crate) origins: Vec<Origin>,
    rows: Vec<Row>,
    measure_rows: Vec<MeasureRow>,
    pub(crate) comparison: Option<Comparison>,
}

/// The run folder that some rows came from.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) dir: PathBuf,
    pub(crate) manifest: StudyManifest,
    /// The text of its `study.toml`.
    pub(crate) spec: String,
    /// How that file contradicts the rows, if it has no lock and has been edited.
    pub(crate) falsehood: Option<String>,
    /// The trials and the readings that it holds.
    done: [u64; 2],
}

/// The puzzles behind one row.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    pub(crate) origin: usize,
    pub(crate) point: &'a Point,
    pub(crate) puzzles: u64,
    blocks: u64,
}

impl Summary {
    pub(crate) fn new(
        dir: &Path,
        Stored { manifest, text: spec, .. }: Stored<StudyManifest>,
        rows: Vec<Row>,
        measure_rows: Vec<MeasureRow>,
    ) -> Self {
        let readings = measure_rows.iter().map(|row| row.puzzles).sum();
        let done = [rows.iter().map(|row| row.runs).sum(), readings];
        let origin = Origin { dir: dir.to_owned(), manifest, spec, falsehood: None, done };
        Self { origins: vec![origin], rows, measure_rows, comparison: None }
    }

    /// The summaries of single runs, side by side.
    pub(super) fn side_by_side<'a>(summaries: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = Self {
            origins: Vec::new(),
            rows: Vec::new(),
            measure_rows: Vec::new(),
            comparison: None,
        };
        for summary in summaries {
            let origin = all.origins.len();
            all.rows.extend(summary.rows.iter().map(|row| Row { origin, ..row.clone() }));
            let measured = summary.measure_rows.iter();
            all.measure_rows.extend(measured.map(|row| MeasureRow { origin, ..row.clone() }));
            all.origins.extend_from_slice(&summary.origins);
            all.comparison = summary.comparison.clone().filter(|_| origin == 0);
        }
        all
    }

    /// The rows that `keep` accepts, given their point and the name of their solver or measure.
    /// It has no comparison.
    #[must_use]
    pub fn only(&self, keep: impl Fn(&Point, &str) -> bool) -> Self {
        let mut part = Self { comparison: None, ..self.clone() };
        part.rows.retain(|row| keep(&row.point, &row.solver));
        part.measure_rows.retain(|row| keep(&row.point, &row.measure));
        part
    }

    /// A row for each point and solver, in order of run, point and solver.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// A row for each point and measure, in order of run, point and measure.
    pub fn measure_rows(&self) -> &[MeasureRow] {
        &self.measure_rows
    }

    /// The comparison of its solvers: by default [`Terms`](crate::study::Terms) for one run of two or more
    /// solvers, or as [`Run::compare`](crate::study::Run::compare) last made it.
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref()
    }

    /// One for each row of either kind.
    pub(crate) fn samples(&self) -> impl Iterator<Item = Sample<'_>> {
        let solved = self.rows.iter().map(|row| (row.origin, &row.point, row.puzzles, row.blocks));
        let measured = self.measure_rows.iter().map(|r| (r.origin, &r.point, r.puzzles, r.blocks));
        solved.chain(measured).map(|(origin, point, puzzles, blocks)| Sample {
            origin,
            point,
            puzzles,
            blocks,
        })
    }

    /// Whether any of its studies has a solver, though it may not have run yet.
    pub(crate) fn has_solvers(&self) -> bool {
        self.origins.iter().any(|origin| !origin.manifest.record.solvers.is_empty())
    }

    /// Every measure of its runs, in the order in which they were asked for.
    pub(crate) fn measure_names(&self) -> Vec<&str> {
        distinct(self.origins.iter().flat_map(|origin| origin.manifest.measure_names()))
    }

    /// The folder's name, or its whole path where another run's name is the same.
    pub(crate) fn run_name(&self, origin: usize) -> String {
        let dir = &self.origins[origin].dir;
        let namesakes =
            self.origins.iter().filter(|other| other.dir.file_name() == dir.file_name());
        dir.file_name()
            .filter(|_| namesakes.count() == 1)
            .unwrap_or(dir.as_os_str())
            .to_string_lossy()
            .into_owned()
    }

    /// Whether each of its runs holds all that it was to do.
    pub fn is_complete(&self) -> bool {
        self.origins.iter().all(|origin| origin.done == origin.manifest.record.share())
    }

    /// What a reader must know before trusting the numbers, each as a sentence.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (index, Origin { manifest, done, falsehood, .. }) in self.origins.iter().enumerate() {
            let run = if self.origins.len() > 1 {
                format!("The run {}", self.run_name(index))
            } else {
                "The run".to_owned()
            };
            let counts = done.iter().copied().zip(manifest.record.share());
            for (what, (done, total)) in ["trials", "readings"].into_iter().zip(counts) {
                warnings.extend((done < total).then(|| format!(
                    "{run} is incomplete, with {done} of {total} {what}: the slowest may be among the missing."
                )));
            }
            warnings.extend(manifest.shard.map(|shard| {
                format!("{run} is only shard {shard} of its study; `montedoku merge` joins shards.")
            }));
            warnings.extend(falsehood.iter().map(|falsehood| {
                format!("{run} has a study.toml that is not true of its rows: {falsehood}.")
            }));
            if let Some(timeout) = manifest.timeout {
                warnings.push(format!("{run} had a time limit of {timeout} s, so its censoring depends on the machine."));
            }
            warnings.extend(
                manifest.record.warnings.iter().map(|warning| format!("Warning: {warning}.")),
            );
        }
        if self.samples().any(|sample| sample.blocks < sample.puzzles) {
            warnings.push(
                "Puzzles of one block are correlated, and the intervals allow for it.".to_owned(),
            );
        }
        distinct(warnings)
    }
}
