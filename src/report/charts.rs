//! A summary's charts, and the caption that says what they are of.

use std::collections::BTreeMap;

use super::selection::{MOST_CURVES, Selection, overflow};
use crate::Estimate;
use crate::analysis::curve::label;
use crate::analysis::numbers::whole;
use crate::analysis::{Row, Sample, Summary};
use crate::chart::{Axis, Chart, Mark, Point, Series};
use crate::lists::distinct;
use crate::setting::base_name;
use crate::sweep::{self, MethodRecord};

/// The most names, or warnings, in a title or a caption.
const MOST_LISTED: usize = 8;

type Draw = fn(&Summary) -> Chart;

/// The charts of solvers' steps, by the names of their files.
pub(super) const CHARTS: [(&str, Draw); 3] = [
    ("difficulty", Summary::difficulty_chart),
    ("success", Summary::success_chart),
    ("uniqueness", Summary::uniqueness_chart),
];

impl Summary {
    /// Median steps against clue count, on a log axis, with censored points marked.
    pub fn difficulty_chart(&self) -> Chart {
        let mut method = "Kaplan–Meier medians with 95% intervals.".to_owned();
        if self.rows().iter().any(|row| row.solver != self.rows()[0].solver) {
            method += " A step differs by solver: compare the curves' shapes, not their heights.";
        }
        let Selection { curves, note } = self.selected_curves();
        let chart =
            self.frame("Difficulty", Axis::log("Median steps to finish"), &(method + &note));
        curves.iter().fold(chart, |chart, curve| {
            let points = curve.rows.iter().map(|row| {
                let point = self.point(&row.point, row.median_steps);
                let is_censored = row.unfinished() > 0 && !row.median_steps.is_lower_bound;
                if is_censored { point.mark(Mark::Censored) } else { point }
            });
            chart.series(Series::new(
                label(&format!("{} ({})", curve.solver, curve.steps), &curve.family),
                points,
            ))
        })
    }

    /// The share of runs that finished within their budget, against clue count.
    pub fn success_chart(&self) -> Chart {
        let method =
            "Runs that solved their puzzle or proved it unsolvable, with 95% Wilson intervals.";
        let Selection { curves, note } = self.selected_curves();
        let chart = self.frame(
            "Success rate",
            Axis::share("Runs that finished"),
            &format!("{method}{note}"),
        );
        curves.iter().fold(chart, |chart, curve| {
            let points = curve.rows.iter().map(|row| self.point(&row.point, row.success_rate));
            chart.series(Series::new(label(curve.solver, &curve.family), points))
        })
    }

    /// The share of puzzles with exactly one solution, against clue count.
    pub fn uniqueness_chart(&self) -> Chart {
        let curves = self.curves();
        let families = distinct(curves.iter().map(|curve| &curve.family));
        let method =
            format!("Shares with 95% Wilson intervals.{}", overflow(families.len(), "summary.csv"));
        let chart =
            self.frame("Uniqueness", Axis::share("Puzzles with exactly one solution"), &method);
        families.into_iter().take(MOST_CURVES).fold(chart, |chart, family| {
            // Solvers share their puzzles, but in an incomplete run one may have seen more.
            let mut fullest: BTreeMap<usize, &Row> = BTreeMap::new();
            for &row in
                curves.iter().filter(|curve| curve.family == *family).flat_map(|curve| &curve.rows)
            {
                let best = fullest.entry(row.point.clues).or_insert(row);
                *best = if row.puzzles > best.puzzles { row } else { best };
            }
            chart.series(Series::new(
                family,
                fullest.values().map(|row| self.point(&row.point, row.unique_share)),
            ))
        })
    }

    /// A chart against clue count, with no series yet.
    pub(super) fn frame(&self, what: &str, y: Axis, method: &str) -> Chart {
        let x = if self.has_one_size() {
            Axis::integer("Clues")
        } else {
            Axis::linear("Clues (% of cells)")
        };
        self.titled(what, x, y, method)
    }

    /// A chart whose title and caption say what its puzzles are.
    pub(super) fn titled(&self, what: &str, x: Axis, y: Axis, method: &str) -> Chart {
        Chart::new(format!("{what}: {}", self.subject()), x, y).caption(self.caption(method))
    }

    /// What the puzzles are, then `method`, and then any warnings.
    pub(super) fn caption(&self, method: &str) -> String {
        let mut warnings = self.warnings();
        if warnings.len() > MOST_LISTED {
            warnings.truncate(MOST_LISTED);
            warnings.push("The report has more warnings.".to_owned());
        }
        [vec![self.description(), method.to_owned()], warnings].concat().join(" ")
    }

    fn has_one_size(&self) -> bool {
        let mut sides = self.samples().map(|sample| sample.point.shape.side());
        sides.next().is_none_or(|first| sides.all(|side| side == first))
    }

    /// Where a kind of puzzle falls on the x axis of a [`Self::frame`].
    pub(super) fn across(&self, kind: &sweep::Point) -> f64 {
        kind.clues as f64
            * if self.has_one_size() { 1.0 } else { 100.0 / kind.shape.cells() as f64 }
    }

    pub(super) fn point(&self, kind: &sweep::Point, estimate: Estimate) -> Point {
        Point::estimate(self.across(kind), estimate)
    }

    fn listed(&self, name: impl Fn(Sample<'_>) -> Option<String>) -> String {
        let mut names = distinct(self.samples().filter_map(name));
        if names.len() > MOST_LISTED {
            let rest = names.split_off(MOST_LISTED - 1).len();
            names.push(format!("{} others", whole(rest as f64)));
        }
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }

    /// The sizes and ensembles, for a title.
    pub(super) fn subject(&self) -> String {
        if self.samples().next().is_none() {
            return "no trials yet".to_owned();
        }
        let shapes = self.listed(|row| Some(row.point.shape.to_string()));
        format!("{shapes} {} puzzles", self.listed(|row| Some(row.point.ensemble.clone())))
    }

    /// Each method with its guarantee, and its clue counts where there are several methods.
    fn methods(&self) -> String {
        let records = || self.origins.iter().flat_map(|origin| &origin.manifest.record.methods);
        let name =
            |record: &MethodRecord| format!("{} ({})", base_name(&record.method), record.guarantee);
        let names = distinct(records().map(name));
        let is_one_family =
            distinct(records().map(|r| (&r.box_label, &r.ensemble, &r.sampler, &r.pattern))).len()
                == 1;
        let with_clues = |wanted: &String| {
            let spans = distinct(
                records()
                    .filter(|record| name(record) == *wanted)
                    .map(|record| record.clues.as_str()),
            );
            if names.len() > 1 && is_one_family && spans.len() == 1 {
                format!("{wanted} at {} clues", spans[0])
            } else {
                wanted.clone()
            }
        };
        names.iter().map(with_clues).collect::<Vec<_>>().join(", ")
    }

    /// Where the puzzles came from and how many there were, in sentences.
    pub(super) fn description(&self) -> String {
        if self.samples().next().is_none() {
            return String::new();
        }
        let manifest = |row: Sample<'_>| &self.origins[row.origin].manifest;
        let file =
            |row: Sample<'_>| manifest(row).record.input.as_ref().map(|input| input.name.clone());
        let drawn = |row: Sample<'_>, name: &String| file(row).is_none().then(|| name.clone());
        let span = |count: &dyn Fn(Sample<'_>) -> u64| {
            let counts = || self.samples().map(count);
            let [least, most] =
                [counts().min(), counts().max()].map(|end| whole(end.unwrap_or(0) as f64));
            if least == most { most } else { format!("{least} to {most}") }
        };
        let is_true = |row: Sample<'_>| self.origins[row.origin].falsehood.is_none();
        let unless_one = |count: String| if count == "1" { String::new() } else { count };
        let facts = [
            ("Size", self.listed(|row| Some(row.point.shape.to_string()))),
            ("ensemble", self.listed(|row| Some(row.point.ensemble.clone()))),
            ("file", self.listed(file)),
            ("sampler", self.listed(|row| drawn(row, &row.point.sampler))),
            ("clue pattern", self.listed(|row| drawn(row, &row.point.pattern))),
            ("method", self.methods()),
            ("puzzles a point", span(&|row| row.puzzles)),
            ("runs a puzzle", unless_one(span(&|row| manifest(row).repeats))),
            ("seed", self.listed(|row| is_true(row).then(|| manifest(row).seed.to_string()))),
        ];
        let known = facts.iter().filter(|(_, value)| !value.is_empty());
        known.map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join("; ") + "."
    }
}
