//! The rows of one run or several, as curves against clue count, and the files that show them.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::manifest::Manifest;
use super::{Row, Run, distinct, report};
use crate::chart::Chart;
use crate::{Error, Result, files};

const SUMMARY_FILE: &str = "summary.csv";
const REPORT_FILE: &str = "report.html";

type Draw = fn(&Summary) -> Chart;

/// Each chart, by the name of its files.
const CHARTS: [(&str, Draw); 3] = [
    ("difficulty", Summary::difficulty_chart),
    ("success", Summary::success_chart),
    ("uniqueness", Summary::uniqueness_chart),
];

/// The files that [`Summary::save`] writes.
pub(super) fn output_files() -> Vec<String> {
    let charts =
        CHARTS.iter().flat_map(|(name, _)| ["svg", "png"].map(|kind| format!("{name}.{kind}")));
    charts.chain([SUMMARY_FILE, REPORT_FILE].map(str::to_owned)).collect()
}

/// The statistics of one run, or of several side by side. `Display` gives a short table.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(super) origins: Vec<Origin>,
    rows: Vec<Row>,
}

/// The run folder that some rows came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub(super) dir: PathBuf,
    pub(super) manifest: Manifest,
    /// The text of its `study.toml`.
    pub(super) spec: String,
    /// The trials that it holds.
    pub(super) trials: u64,
}

/// One solver's rows over the clue counts of one kind of puzzle, rising.
pub(super) struct Curve<'a> {
    pub(super) rows: Vec<&'a Row>,
    pub(super) solver: &'a str,
    /// What the solver's steps are.
    pub(super) steps: &'a str,
    /// What tells its puzzles from those of the other curves; empty if nothing does.
    pub(super) family: String,
}

/// Where a curve is highest.
pub(super) struct Peak<'a> {
    pub(super) row: &'a Row,
    /// The least and greatest clue counts whose median's interval reaches the peak's.
    pub(super) rivals: (usize, usize),
}

impl<'a> Curve<'a> {
    pub(super) fn peak(&self) -> Peak<'a> {
        // Among censored medians, the hardest point is the one where the fewest runs finish.
        let hardness = |row: &Row| {
            let median = row.median_steps;
            let failures = if median.is_lower_bound { 1.0 - row.success_rate.value } else { 0.0 };
            [f64::from(median.is_lower_bound), failures, median.value]
        };
        let harder =
            |best: &'a Row, row: &'a Row| if hardness(row) > hardness(best) { row } else { best };
        let row = self.rows.iter().copied().fold(self.rows[0], harder);
        let rivals =
            self.rows.iter().filter(|other| other.median_steps.high >= row.median_steps.low);
        let clues = row.point.clues;
        let rivals = rivals.fold((clues, clues), |(low, high), other| {
            (low.min(other.point.clues), high.max(other.point.clues))
        });
        Peak { row, rivals }
    }
}

impl Summary {
    pub(super) fn new(origin: Origin, rows: Vec<Row>) -> Self {
        Self { origins: vec![origin], rows }
    }

    /// Several runs side by side. Their trials are never pooled.
    pub fn overlay<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let mut all = Self { origins: Vec::new(), rows: Vec::new() };
        for summary in runs.into_iter().map(Run::summary) {
            let origin = all.origins.len();
            all.rows.extend(summary.rows.iter().map(|row| Row { origin, ..row.clone() }));
            all.origins.extend_from_slice(&summary.origins);
        }
        all
    }

    /// A row for each point and solver, in order of run, point and solver.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Writes `summary.csv`, every chart as SVG and PNG, and `report.html` into `dir`.
    ///
    /// # Errors
    /// If the folder cannot be written.
    pub fn save(&self, dir: impl AsRef<Path>) -> Result<()> {
        let dir = dir.as_ref();
        files::prepare_folder(dir)?;
        files::replace(&dir.join(SUMMARY_FILE), &self.to_csv()?)?;
        let charts = CHARTS.map(|(name, draw)| (name, draw(self)));
        charts.par_iter().try_for_each(|(name, chart)| chart.save(dir.join(name)))?;
        let pictures = charts.iter().map(|(_, chart)| chart.svg()).collect::<Result<Vec<_>>>()?;
        files::replace(&dir.join(REPORT_FILE), report::page(self, &pictures).as_bytes())
    }

    fn to_csv(&self) -> Result<Vec<u8>> {
        let failed =
            |error: &dyn std::error::Error| Error::failure(error.to_string()).at(SUMMARY_FILE);
        let mut writer = csv::Writer::from_writer(Vec::new());
        for (index, row) in self.rows.iter().enumerate() {
            let mut columns = row.columns();
            if self.origins.len() > 1 {
                columns.push(("run".to_owned(), self.run_name(row.origin)));
            }
            if index == 0 {
                writer
                    .write_record(columns.iter().map(|(name, _)| name))
                    .map_err(|e| failed(&e))?;
            }
            let cells = columns.into_iter().map(|(_, cell)| spreadsheet_text(cell));
            writer.write_record(cells).map_err(|error| failed(&error))?;
        }
        writer.into_inner().map_err(|error| failed(&error))
    }

    /// The folder's name, or its whole path where another run's name is the same.
    pub(super) fn run_name(&self, origin: usize) -> String {
        let dir = &self.origins[origin].dir;
        let namesakes =
            self.origins.iter().filter(|other| other.dir.file_name() == dir.file_name());
        dir.file_name()
            .filter(|_| namesakes.count() == 1)
            .unwrap_or(dir.as_os_str())
            .to_string_lossy()
            .into_owned()
    }

    /// What a reader must know before trusting the numbers, each as a sentence.
    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (index, Origin { manifest, trials, .. }) in self.origins.iter().enumerate() {
            let run = if self.origins.len() > 1 {
                format!("The run {}", self.run_name(index))
            } else {
                "The run".to_owned()
            };
            if *trials < manifest.record.trials {
                warnings.push(format!(
                    "{run} is incomplete, with {trials} of {} trials: the slowest may be among the missing.",
                    manifest.record.trials
                ));
            }
            if let Some(timeout) = manifest.timeout {
                warnings.push(format!("{run} had a time limit of {timeout} s, so its censoring depends on the machine."));
            }
            warnings.extend(
                manifest.record.warnings.iter().map(|warning| format!("Warning: {warning}.")),
            );
        }
        if self.rows.iter().any(|row| row.blocks < row.puzzles) {
            warnings.push(
                "Puzzles of one block are correlated, and the intervals allow for it.".to_owned(),
            );
        }
        distinct(warnings)
    }

    pub(super) fn curves(&self) -> Vec<Curve<'_>> {
        let traits = |row: &Row| {
            let point = &row.point;
            [
                point.shape.to_string(),
                point.ensemble.clone(),
                point.sampler.clone(),
                point.pattern.clone(),
            ]
        };
        let mut groups: Vec<(_, Vec<&Row>)> = Vec::new();
        for row in &self.rows {
            let key = (row.origin, traits(row), &row.solver);
            match groups.iter_mut().find(|(other, _)| *other == key) {
                Some((_, rows)) => rows.push(row),
                None => groups.push((key, vec![row])),
            }
        }
        let keys: Vec<_> = groups.iter().map(|(key, _)| key.clone()).collect();
        // A user's own puzzles have no sampler or pattern, and their ensemble already says so.
        let varies = |index: usize| {
            distinct(
                keys.iter()
                    .map(|(_, traits, _)| &traits[index])
                    .filter(|name| *name != super::points::INPUT.1),
            )
            .len()
                > 1
        };
        let shown = [0, 1, 2, 3].map(varies);
        let has_twins =
            distinct(keys.iter().map(|(_, traits, solver)| (traits, solver))).len() < keys.len();
        let mut curves = Vec::new();
        for ((origin, traits, solver), rows) in groups {
            let mut family: Vec<String> = traits
                .into_iter()
                .zip(shown)
                .filter_map(|(name, shown)| shown.then_some(name))
                .collect();
            family.extend(has_twins.then(|| self.run_name(origin)));
            let part = self.origins[origin].manifest.record.solvers.get(solver);
            let steps = part.and_then(|part| part.steps.as_deref()).unwrap_or("steps");
            curves.push(Curve { rows, solver, steps, family: family.join(", ") });
        }
        curves
    }
}

/// Keeps a spreadsheet from running a cell as a formula.
fn spreadsheet_text(cell: String) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell }
}
