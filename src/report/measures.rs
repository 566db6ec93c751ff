//! The charts and tables of a summary's measures.

use super::selection::{MOST_CURVES, overflow};
use super::text::{Table, header};
use crate::Estimate;
use crate::analysis::curve::label;
use crate::analysis::numbers::{figures, percent, whole, with_interval};
use crate::analysis::{MeasureRow, Summary};
use crate::chart::{self, Axis, Chart, Mark, Series};
use crate::lists::distinct;

pub(super) const MEASURE_SUMMARY_FILE: &str = "measure_summary.csv";

/// Positive means that span more than this factor get a logarithmic axis.
const WIDE: f64 = 1000.0;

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
    /// The name of each measure's chart files.
    pub(super) fn measure_charts(&self) -> Vec<String> {
        chart_names(&self.measure_names())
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
            (label(measure, &family), table)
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
