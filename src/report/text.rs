//! A summary as tables for people: short in a terminal, whole in the report.

use std::fmt;

use super::selection::Selection;
use crate::Estimate;
use crate::analysis::curve::{Curve, Peak, label};
use crate::analysis::numbers::{percent, whole, with_interval};
use crate::analysis::{Row, Summary};
use crate::lists::distinct;

/// The terminal shows about this many clue counts, and this many solvers across.
const SHORT: (usize, usize) = (10, 3);

/// Rows of text, the first being the header.
pub(super) type Table = Vec<Vec<String>>;

pub(super) fn header(names: &[&str]) -> Table {
    vec![names.iter().map(|name| (*name).to_owned()).collect()]
}

fn mean(row: &Row) -> String {
    // The upper end for a capped mean would read as one for the mean itself.
    let mean = row.mean_steps.open_above(row.mean_steps.is_lower_bound);
    // Rounded outwards, or a narrow interval would be shown as one that misses.
    with_interval(Estimate { low: mean.low.floor(), high: mean.high.ceil(), ..mean }, whole)
}

/// The hardest clue count with its interval, or that there is none.
fn hardest(curve: &Curve<'_>, peak: &Peak<'_>) -> String {
    let clues = peak.row.point.clues;
    let [first, last] = [0, curve.rows.len() - 1].map(|end| curve.rows[end].point.clues);
    if first == last {
        return format!("only {clues} was swept");
    }
    if !peak.is_in_range {
        return format!("no peak in range (highest at {clues})");
    }
    let low = peak.clues[0].or((first == 0).then_some(0));
    let low = low.map_or_else(|| format!("≤{first}"), |low| low.to_string());
    let high = peak.clues[1].map_or_else(|| format!("≥{last}"), |high| high.to_string());
    format!("{clues} [{low}, {high}]")
}

/// Each curve's hardest clue count.
pub(super) fn peaks(curves: &[Curve<'_>]) -> Table {
    let mut table = header(&["solver", "hardest clues", "median steps", "mean steps", "finished"]);
    for curve in curves {
        let peak = curve.peak();
        table.push(vec![
            label(curve.solver, &curve.family),
            hardest(curve, &peak),
            with_interval(Estimate { high: peak.height.high.ceil(), ..peak.height }, whole),
            mean(peak.row),
            with_interval(peak.row.success_rate, percent),
        ]);
    }
    table
}

/// How each range of points was drawn.
pub(super) fn methods(summary: &Summary) -> Table {
    let mut table =
        header(&["ensemble", "box", "sampler", "pattern", "clues", "method", "guarantee", "block"]);
    let records = summary.origins.iter().flat_map(|origin| origin.manifest.record.methods.clone());
    table.extend(distinct(records).into_iter().map(|r| {
        vec![
            r.ensemble,
            r.box_label,
            r.sampler,
            r.pattern,
            r.clues,
            r.method,
            r.guarantee,
            r.block.to_string(),
        ]
    }));
    table
}

/// Every point of a curve.
pub(super) fn in_full(curve: &Curve<'_>) -> Table {
    let mut table =
        header(&["clues", "runs", "finished", "median", "90th percentile", "mean", "unique"]);
    table.extend(curve.rows.iter().map(|row| {
        let [.., ninetieth] = row.quantiles;
        vec![
            row.point.clues.to_string(),
            whole(row.runs as f64),
            with_interval(row.success_rate, percent),
            with_interval(row.median_steps, whole),
            with_interval(ninetieth, whole),
            mean(row),
            with_interval(row.unique_share, percent),
        ]
    }));
    table
}

/// The medians of some curves at a spread of clue counts, their peaks among them.
fn medians(curves: &[&Curve<'_>]) -> Table {
    let mut counts =
        distinct(curves.iter().flat_map(|curve| &curve.rows).map(|row| row.point.clues));
    counts.sort_unstable();
    let mut shown: Vec<usize> =
        counts.iter().copied().step_by((counts.len() - 1).div_ceil(SHORT.0).max(1)).collect();
    shown.extend(
        counts
            .last()
            .copied()
            .into_iter()
            .chain(curves.iter().map(|curve| curve.peak().row.point.clues)),
    );
    counts.retain(|clues| shown.contains(clues));

    let cell = |row: &&Row| {
        with_interval(row.median_steps, whole) + if row.unfinished() > 0 { "*" } else { " " }
    };
    let mut table = header(&["clues"]);
    table[0].extend(curves.iter().map(|curve| format!("{} ", curve.solver)));
    for clues in counts {
        let cells = curves.iter().map(|curve| {
            curve.rows.iter().find(|row| row.point.clues == clues).map_or_else(String::new, cell)
        });
        table.push(std::iter::once(clues.to_string()).chain(cells).collect());
    }
    table
}

pub(super) fn write_table(f: &mut fmt::Formatter<'_>, table: &Table) -> fmt::Result {
    let width =
        |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table[0].len()).map(width).collect();
    for row in table {
        let mut line = format!("{:<1$}", row[0], widths[0]);
        line.extend(
            row.iter().zip(&widths).skip(1).map(|(cell, &width)| format!("  {cell:>width$}")),
        );
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.description())?;
        let spread = |index: usize, count: usize| {
            index + 1 == count || index.is_multiple_of((count - 1).div_ceil(SHORT.0))
        };
        for measure in self.measure_names() {
            for (title, table) in self.measure_tables(measure, spread) {
                writeln!(f, "\nMeasure [95% interval]: {title}")?;
                write_table(f, &table)?;
            }
        }
        if self.has_solvers() {
            self.write_steps(f)?;
        }
        self.warnings().iter().try_for_each(|warning| writeln!(f, "{warning}"))
    }
}

impl Summary {
    fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Selection { curves, note } = self.selected_curves();
        for family in distinct(curves.iter().map(|curve| &curve.family)) {
            writeln!(
                f,
                "\nMedian steps [95% interval]{}{family}",
                if family.is_empty() { "" } else { ": " }
            )?;
            let members: Vec<&Curve<'_>> =
                curves.iter().filter(|curve| curve.family == *family).collect();
            members.chunks(SHORT.1).try_for_each(|some| write_table(f, &medians(some)))?;
        }
        let sum = |count: fn(&Row) -> u64| whole(self.rows().iter().map(count).sum::<u64>() as f64);
        if self.rows().iter().any(|row| row.unfinished() > 0) {
            let (unfinished, runs) = (sum(Row::unfinished), sum(|row| row.runs));
            writeln!(
                f,
                "* Has unfinished runs, kept as censored: {unfinished} of all {runs}. ≥ is a lower bound."
            )?;
        }
        writeln!(f, "{}", note.trim_start())?;
        let peaks = peaks(&curves);
        write_table(f, &peaks)?;
        if peaks.iter().flatten().any(|cell| cell.ends_with("∞]")) {
            writeln!(f, "∞: the runs set no upper limit; a few very long ones could be missing.")?;
        }
        Ok(())
    }
}
