//! The statistics of one run or several, and the files that show them.

use std::path::{Path, PathBuf};

use super::destination::check_overlay_folder;
use super::manifest::Manifest;
use super::measured::{MEASURE_SUMMARY_FILE, chart_names};
use super::sheet::Sheet;
use super::{Comparison, MeasureRow, Point, Row, Run, compare, distinct, outputs, report};
use crate::Result;
use crate::chart::Chart;

const SUMMARY_FILE: &str = "summary.csv";
const REPORT_FILE: &str = "report.html";

type Draw = fn(&Summary) -> Chart;

/// The charts of solvers' steps, by the names of their files.
pub(super) const CHARTS: [(&str, Draw); 3] = [
    ("difficulty", Summary::difficulty_chart),
    ("success", Summary::success_chart),
    ("uniqueness", Summary::uniqueness_chart),
];

/// The files that [`Summary::save`] writes for a study with these solvers and measures, on so
/// many kinds of puzzle.
pub(super) fn output_files(solvers: &[&str], measures: &[&str], kinds: usize) -> Vec<String> {
    let (mut charts, mut others) = (chart_names(measures), vec![SUMMARY_FILE, REPORT_FILE]);
    if !solvers.is_empty() {
        charts.extend(CHARTS.map(|(name, _)| name.to_owned()));
    }
    if solvers.len() > 1 {
        charts.extend(compare::CHARTS.map(str::to_owned));
        charts.extend(compare::response::names(solvers, kinds));
        others.extend(compare::SHEETS);
    }
    others.extend((!measures.is_empty()).then_some(MEASURE_SUMMARY_FILE));
    let pictures = charts.iter().flat_map(|name| outputs::chart_files(name));
    others.into_iter().map(str::to_owned).chain(pictures).collect()
}

/// The statistics of one run, or of several side by side. `Display` gives a short table.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(super) origins: Vec<Origin>,
    rows: Vec<Row>,
    measure_rows: Vec<MeasureRow>,
    pub(super) comparison: Option<Comparison>,
}

/// The run folder that some rows came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub(super) dir: PathBuf,
    pub(super) manifest: Manifest,
    /// The text of its `study.toml`.
    pub(super) spec: String,
    /// How that file contradicts the rows, if it has no lock and has been edited.
    pub(super) falsehood: Option<String>,
    /// The trials and the readings that it holds.
    done: [u64; 2],
}

/// The puzzles behind one row.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub(super) origin: usize,
    pub(super) point: &'a Point,
    pub(super) puzzles: u64,
    blocks: u64,
}

impl Summary {
    /// `spec` is the text of the `manifest` in `dir`.
    pub(super) fn new(
        dir: &Path,
        (manifest, spec): (Manifest, String),
        rows: Vec<Row>,
        measure_rows: Vec<MeasureRow>,
    ) -> Self {
        let readings = measure_rows.iter().map(|row| row.puzzles).sum();
        let done = [rows.iter().map(|row| row.runs).sum(), readings];
        let origin = Origin { dir: dir.to_owned(), manifest, spec, falsehood: None, done };
        Self { origins: vec![origin], rows, measure_rows, comparison: None }
    }

    /// Several runs side by side. Their trials are never pooled, nor their times compared.
    pub fn overlay<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let mut all = Self {
            origins: Vec::new(),
            rows: Vec::new(),
            measure_rows: Vec::new(),
            comparison: None,
        };
        for summary in runs.into_iter().map(Run::summary) {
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

    /// The comparison of its solvers: by default [`Terms`](super::Terms) for one run of two or more
    /// solvers, or as [`Run::compare`] last made it.
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref()
    }

    #[cfg(feature = "python")]
    pub(crate) fn spec(&self) -> &str {
        &self.origins[0].spec
    }

    /// One for each row of either kind.
    pub(super) fn samples(&self) -> impl Iterator<Item = Sample<'_>> {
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

    /// The name of each measure's chart files.
    pub(crate) fn measure_charts(&self) -> Vec<String> {
        chart_names(&self.measure_names())
    }

    /// Writes its tables as CSV, every chart as SVG and PNG, and `report.html` into `dir`.
    ///
    /// # Errors
    /// If the folder cannot be written, is another run's, or has a file of the user's that would be
    /// replaced.
    pub fn save(&self, dir: impl AsRef<Path>) -> Result<()> {
        let dir = dir.as_ref();
        check_overlay_folder(dir, self.origins.iter().map(|origin| origin.dir.as_path()))?;
        let mut all = outputs::drawn(&self.charts())?;
        let pictures = all.iter().filter_map(|(file, bytes)| {
            Some((file.strip_suffix(".svg")?, std::str::from_utf8(bytes).ok()?))
        });
        let page = report::page(self, &pictures.collect());
        all.push((REPORT_FILE.to_owned(), page.into_bytes()));
        for sheet in self.sheets() {
            all.push(sheet.into_output()?);
        }
        outputs::save(dir, &all)
    }

    pub(crate) fn sheets(&self) -> Vec<Sheet<'static>> {
        let rows = self.rows.iter().map(|row| (row.origin, row.cells()));
        let mut sheets = vec![self.sheet(SUMMARY_FILE, Row::COLUMNS, rows)];
        sheets.extend(self.comparison.iter().flat_map(Comparison::sheets));
        if !self.measure_names().is_empty() {
            let rows = self.measure_rows.iter().map(|row| (row.origin, row.cells()));
            sheets.push(self.sheet(MEASURE_SUMMARY_FILE, MeasureRow::COLUMNS, rows));
        }
        sheets
    }

    /// Every chart, with the name of its files.
    pub(crate) fn charts(&self) -> Vec<(String, Chart)> {
        let mut charts = Vec::new();
        if self.has_solvers() {
            charts.extend(CHARTS.map(|(name, draw)| (name.to_owned(), draw(self))));
        }
        if let Some(comparison) = &self.comparison {
            charts.extend(
                compare::CHARTS.map(str::to_owned).into_iter().zip(comparison.charts(self)),
            );
            charts.extend(comparison.responses(self));
        }
        let drawn = self.measure_names().into_iter().map(|measure| self.measure_chart(measure));
        charts.extend(self.measure_charts().into_iter().zip(drawn));
        charts
    }

    /// A sheet of `rows`, each with the run that it is from where there are several.
    fn sheet(
        &self,
        file: &'static str,
        columns: &str,
        rows: impl Iterator<Item = (usize, Vec<String>)>,
    ) -> Sheet<'static> {
        let is_overlay = self.origins.len() > 1;
        let with_run = |(origin, mut cells): (usize, Vec<String>)| {
            cells.extend(is_overlay.then(|| self.run_name(origin)));
            cells
        };
        let header =
            format!("{},{columns}{}", Point::COLUMNS, if is_overlay { ",run" } else { "" });
        Sheet { file, header, rows: rows.map(with_run).collect() }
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
