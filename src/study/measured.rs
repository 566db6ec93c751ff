//! The statistics of one measure at one point, and their chart and table.

use super::measure_mean::{self, Range};
use super::readings::{Entry, Found};
use super::record::Record;
use super::selection::{MOST_CURVES, overflow};
use super::sheet::{bounded, interval};
use super::table::{Table, figures, header, percent, whole, with_interval};
use super::{Point, Summary, distinct};
use crate::Estimate;
use crate::chart::{self, Axis, Chart, Mark, Series};
use crate::stats::{self, Blocks, End, Run};

pub(super) const MEASURE_SUMMARY_FILE: &str = "measure_summary.csv";

/// Positive means that span more than this factor get a logarithmic axis.
const WIDE: f64 = 1000.0;

/// One measure's statistics at one point. Intervals treat only blocks as independent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeasureRow {
    /// The kind of puzzle.
    pub point: Point,
    /// The measure, with any parameters that the user set.
    pub measure: String,
    /// The number of puzzles measured.
    pub puzzles: u64,
    /// The puzzles that have no such value. The mean and median leave them out.
    pub undefined: u64,
    /// The puzzles whose value is only a lower bound.
    pub at_least: u64,
    /// The mean, if any puzzle has a value. One lower bound leaves its interval no upper end, and
    /// so do a heavy tail and values that all agree, unless the measure is a share.
    pub mean: Option<Estimate>,
    /// The median, if any puzzle has a value.
    pub median: Option<Estimate>,
    pub(super) blocks: u64,
    /// Whether several blocks have values, and all are the same.
    pub(super) values_agree: bool,
    /// The puzzles whose value is a Monte Carlo estimate.
    pub(super) estimated: u64,
    pub(super) defined_share: Estimate,
    /// Which of a summary's runs it is from.
    pub(super) origin: usize,
}

impl MeasureRow {
    /// The names of [`Self::cells`], after those of the point.
    pub(super) const COLUMNS: &str = "measure,puzzles,blocks,undefined,at_least,estimated,\
        defined_share,defined_low,defined_high,mean,mean_low,mean_high,mean_is_lower_bound,\
        median,median_low,median_high,median_is_lower_bound";

    /// `entries` are in order of sample. `None` if none has been measured yet.
    pub(super) fn new(
        point: Point,
        measure: String,
        entries: &[Entry],
        record: &Record,
    ) -> Option<Self> {
        let blocks = entries.chunk_by(|a, b| a.block == b.block);
        let taken = |entry: &Entry| (entry.found != Found::NotYet).then_some(entry.found);
        let found = Blocks::from_iter(blocks.clone().map(|block| block.iter().filter_map(taken)));
        let value = |entry: &Entry| match entry.found {
            Found::NotYet | Found::Undefined => None,
            Found::Value(length) | Found::Estimate(length) => {
                Some(Run { length, end: End::Finished })
            }
            Found::AtLeast(length) => Some(Run { length, end: End::Censored }),
        };
        let values = Blocks::from_iter(blocks.map(|block| block.iter().filter_map(value)));
        let with = |kind: fn(&&Found) -> bool| found.values().iter().filter(kind).count() as u64;
        let (puzzles, defined) = (found.values().len(), values.values().len());
        let at_least = with(|found| matches!(found, Found::AtLeast(_)));
        let range = match record.measures.get(&measure) {
            _ if measure == "clues" => Range::Fixed,
            Some(part) if part.is_share => Range::Share,
            _ => Range::Unknown,
        };
        let mean = || {
            measure_mean::mean(&values.map(|value| value.length), range).open_above(at_least > 0)
        };
        (puzzles > 0).then(|| Self {
            point,
            measure,
            puzzles: puzzles as u64,
            undefined: (puzzles - defined) as u64,
            at_least,
            mean: (defined > 0).then(mean),
            median: (defined > 0).then(|| stats::quantile(&values, 0.5, defined)),
            blocks: found.count() as u64,
            values_agree: values.count() > 1
                && values.values().is_sorted_by(|a, b| a.length == b.length),
            estimated: with(|found| matches!(found, Found::Estimate(_))),
            defined_share: stats::share(&found.map(|&found| found != Found::Undefined), puzzles),
            origin: 0,
        })
    }

    /// Whether its mean lacks an upper end, though no value is a lower bound.
    fn is_open(&self) -> bool {
        self.mean.is_some_and(|mean| mean.high.is_infinite() && !mean.is_lower_bound)
    }

    /// Whether that is because its values have no spread to go on.
    fn is_unanimous(&self) -> bool {
        self.values_agree && self.is_open()
    }

    pub(super) fn cells(&self) -> Vec<String> {
        let counts = [self.puzzles, self.blocks, self.undefined, self.at_least, self.estimated];
        let [mean, median] =
            [self.mean, self.median].map(|each| each.map_or(vec![String::new(); 4], bounded));
        let (name, counts) = (vec![self.measure.clone()], counts.map(|n| n.to_string()).into());
        [self.point.cells(), name, counts, interval(self.defined_share), mean, median].concat()
    }
}

/// The names of the measures' chart files.
pub(super) fn chart_names(measures: &[&str]) -> Vec<String> {
    plain_names("measure", measures)
}

/// A name for each of `subjects`, after `kind`: plain on any file system, and all different.
pub(super) fn plain_names(kind: &str, subjects: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for subject in subjects {
        let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' };
        let name = format!("{kind}_{}", String::from_iter(subject.chars().take(100).map(plain)));
        names.push(if names.contains(&name) {
            format!("{name}-{}", names.len() + 1)
        } else {
            name
        });
    }
    names
}

impl Summary {
    /// Every measure of its runs, in the order in which they were asked for.
    pub(super) fn measure_names(&self) -> Vec<&str> {
        distinct(self.origins.iter().flat_map(|origin| origin.manifest.measure_names()))
    }

    /// The rows of `measure` for each kind of puzzle, with what tells that kind from the others.
    fn measure_curves(&self, measure: &str) -> Vec<(String, Vec<&MeasureRow>)> {
        let rows = Vec::from_iter(self.measure_rows().iter().filter(|row| row.measure == measure));
        let curves = rows.chunk_by(|a, b| a.origin == b.origin && a.point.is_akin(&b.point));
        let has_twins = distinct(curves.clone().map(|rows| rows[0].point.traits())).len()
            < curves.clone().count();
        let family = |row: &MeasureRow| self.family(row.origin, &row.point, has_twins);
        curves.map(|rows| (family(rows[0]), rows.to_vec())).collect()
    }

    /// The mean of `measure` against clue count. It has no series if no run has that measure.
    pub fn measure_chart(&self, measure: &str) -> Chart {
        let curves = self.measure_curves(measure);
        let rows = || curves.iter().flat_map(|(_, rows)| rows);
        let means = || rows().filter_map(|row| Some(row.mean?.value));
        let least = means().fold(f64::INFINITY, f64::min);
        let is_wide = least > 0.0 && means().any(|mean| mean > WIDE * least);
        let mut records = self.origins.iter().map(|origin| &origin.manifest.record.measures);
        let label =
            records.find_map(|parts| parts.get(measure)?.axis.as_deref()).unwrap_or(measure);

        let mut method = "Means with 95% intervals.".to_owned();
        let sum = |count: fn(&MeasureRow) -> u64| rows().map(|row| count(row)).sum::<u64>() as f64;
        if sum(|row| row.undefined) > 0.0 {
            let [some, all] = [sum(|row| row.undefined), sum(|row| row.puzzles)].map(whole);
            method +=
                &format!(" They leave out the {some} of {all} puzzles that have no such value.");
        }
        if rows().any(|row| row.is_unanimous()) {
            method += " Where a point has none drawn, its values show no spread, and a rare puzzle \
                       that differs could move the mean by any amount.";
        }
        if rows().any(|row| row.is_open() && !row.values_agree) {
            method += " An interval that reaches the top has no upper end: values too rare to have \
                       been drawn could outweigh the rest.";
        }
        let axis = if is_wide { Axis::log(label) } else { Axis::linear(label) };
        let point = |row: &&MeasureRow| {
            let Some(mean) = row.mean else {
                return chart::Point::new(self.across(&row.point), f64::NAN);
            };
            // A band up to the edge of the plot would drown the curve.
            let point = match row.is_unanimous() {
                true => chart::Point::new(self.across(&row.point), mean.value),
                false => self.point(&row.point, mean),
            };
            if row.undefined > 0 && !mean.is_lower_bound {
                point.mark(Mark::Partial)
            } else {
                point
            }
        };
        method += &overflow(curves.len(), MEASURE_SUMMARY_FILE);
        curves
            .iter()
            .take(MOST_CURVES)
            .fold(self.frame(&format!("Mean {measure}"), axis, &method), |chart, curve| {
                chart.series(Series::new(&curve.0, curve.1.iter().map(point)))
            })
    }

    /// Each curve of `measure` as a title and a table. `keep` chooses among its rows.
    pub(super) fn measure_tables(
        &self,
        measure: &str,
        keep: fn(usize, usize) -> bool,
    ) -> Vec<(String, Table)> {
        let table = |(family, rows): (String, Vec<&MeasureRow>)| {
            let mut table =
                header(&["clues", "puzzles", "defined", "lower bounds", "mean", "median"]);
            let show =
                |each: Option<Estimate>| each.map_or("none".into(), |e| with_interval(e, figures));
            for (_, row) in rows.iter().enumerate().filter(|(index, _)| keep(*index, rows.len())) {
                table.push(vec![
                    row.point.clues.to_string(),
                    whole(row.puzzles as f64),
                    with_interval(row.defined_share, percent),
                    whole(row.at_least as f64),
                    show(row.mean),
                    show(row.median),
                ]);
            }
            (super::curve::label(measure, &family), table)
        };
        self.measure_curves(measure).into_iter().map(table).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_charts_name_is_never_a_path_or_anothers() {
        let names = chart_names(&["rating", "a:from=../b", "A:from=../b"]);
        assert_eq!(names, ["measure_rating", "measure_a_from____b", "measure_a_from____b-3"]);
    }
}
