//! `report.html`: one page that needs no other file and runs no script.

use std::collections::HashMap;

use super::charts::CHARTS;
use super::selection::Selection;
use super::text::{self, Table};
use super::{ranking_files, ranking_text};
use crate::analysis::Summary;
use crate::analysis::compare::Comparison;
use crate::analysis::curve::label;

const STYLE: &str = "\
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
figure { margin: 2rem 0; text-align: center }
svg { width: 100%; max-width: 50rem; height: auto }
.scroll, pre { overflow-x: auto }
table { border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left }
pre { background: #f5f5f5; padding: 1rem }
summary { cursor: pointer; padding: .3rem 0 }
.warning { border-left: 4px solid #d55e00; background: #fdf1e7; padding: .5rem 1rem }";

const READING: &str = "\
Brackets hold 95% intervals, which take only blocks of puzzles as independent: never the repeats on \
one puzzle, or the puzzles of one chain or population. A run that exhausted its budget is kept as censored, and ≥ \
marks a figure that this makes a lower bound. An upper end of ∞ means that the runs set no limit: \
for a mean, that runs too rare to have been seen could outweigh the rest. The hardest clue count has \
the highest median. Its interval includes counts that were not swept, and an end such as ≤20 means \
that the peak may lie outside the range. A curve that is highest at an end has no peak in range.";

const MEASURES_READING: &str = "\
Means and medians are over the puzzles that have a value; measures.csv says why any has none. ≥ marks \
a figure that a measure's limit or budget makes a lower bound.";

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn html_table(table: &Table) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cells: String =
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    format!(
        "<div class=\"scroll\"><table>\n{}</table></div>",
        table.iter().enumerate().map(row).collect::<String>()
    )
}

fn paragraph(text: &str) -> String {
    format!("<p>{}</p>", escape(text))
}

fn warning(text: &str) -> String {
    format!("<p class=\"warning\">{}</p>", escape(text))
}

/// `html` behind a line that opens it.
fn folded(line: &str, html: &str) -> String {
    format!("<details><summary>{}</summary>\n{html}</details>", escape(line))
}

/// Charts as SVG, by name.
type Pictures<'a> = HashMap<&'a str, &'a str>;

fn figure(pictures: &Pictures, name: &str) -> String {
    format!("<figure>{}</figure>", pictures[name])
}

fn difficulty(summary: &Summary, pictures: &Pictures) -> Vec<String> {
    let curves = summary.curves();
    let Selection { curves: shown, note } = summary.selected_curves();
    let mut body =
        vec![format!("<h2>Hardest clue counts</h2>\n{}", html_table(&text::peaks(&shown)))];
    body.push(paragraph(&format!("{READING}{note}")));
    body.extend(CHARTS.map(|(name, _)| figure(pictures, name)));
    body.push("<h3>Every point</h3>".to_owned());
    body.extend(curves.iter().map(|curve| {
        let line = format!("{}: {} to finish", label(curve.solver, &curve.family), curve.steps);
        folded(&line, &html_table(&text::in_full(curve)))
    }));
    body
}

fn ranking(comparison: &Comparison, pictures: &Pictures) -> Vec<String> {
    let mut body = vec!["<h2>Solvers compared</h2>".to_owned()];
    body.extend(comparison.cautions().iter().map(|caution| warning(caution)));
    for (overall, each) in comparison.families() {
        body.push(format!("<h3>{}</h3>", escape(&overall.title())));
        for (lead, table) in comparison.tables(overall) {
            body.extend([paragraph(&lead), html_table(&table)]);
        }
        if !each.is_empty() {
            body.extend(ranking_text::leaders(each).map(|text| paragraph(&text)));
            body.push(folded("Each clue count", &html_table(&comparison.by_clues(each))));
        }
    }
    body.push(paragraph(ranking_text::READING));
    body.extend(ranking_files::CHARTS.map(|name| figure(pictures, name)));
    body.extend(comparison.response_names().iter().map(|name| figure(pictures, name)));
    body
}

fn measures(summary: &Summary, pictures: &Pictures) -> Vec<String> {
    let mut body = vec!["<h2>Measures</h2>".to_owned(), paragraph(MEASURES_READING)];
    for (measure, name) in summary.measure_names().into_iter().zip(summary.measure_charts()) {
        body.push(figure(pictures, &name));
        let tables = summary.measure_tables(measure, |_, _| true).into_iter();
        body.extend(
            tables.map(|(title, table)| {
                folded(&format!("{title}: every point"), &html_table(&table))
            }),
        );
    }
    body
}

pub(super) fn page(summary: &Summary, pictures: &Pictures) -> String {
    let title = escape(&format!("Sweep of {}", summary.subject()));
    let mut body = vec![format!("<h1>{title}</h1>"), paragraph(&summary.description())];
    body.extend(summary.warnings().iter().map(|text| warning(text)));
    if summary.has_solvers() {
        body.extend(difficulty(summary, pictures));
    }
    if let Some(comparison) = summary.comparison() {
        body.extend(ranking(comparison, pictures));
    }
    if !summary.measure_names().is_empty() {
        body.extend(measures(summary, pictures));
    }

    let methods = text::methods(summary);
    if methods.len() > 1 {
        body.push(format!("<h2>How the puzzles were drawn</h2>\n{}", html_table(&methods)));
    }

    body.push("<h2>Spec</h2>".to_owned());
    for (index, origin) in summary.origins.iter().enumerate() {
        if summary.origins.len() > 1 {
            body.push(format!("<h3>{}</h3>", escape(&summary.run_name(index))));
        }
        body.push(format!(
            "<p>Run by montedoku {}. <code>montedoku sweep study.toml</code> repeats it.</p>\n<pre>{}</pre>",
            escape(&origin.manifest.version),
            escape(&origin.spec)
        ));
    }
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}\n</style>\n</head>\n<body>\n{}\n</body>\n</html>\n",
        body.join("\n")
    )
}
