//! `report.html`: one page that needs no other file and runs no script.

use super::Summary;
use super::charts::label;
use super::table::{self, Table};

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
marks a figure that this makes a lower bound. The bracket after a hardest clue count spans the \
counts whose median cannot be told from the peak's.";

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

/// The page for `summary`, whose charts are the SVG `pictures`.
pub(super) fn page(summary: &Summary, pictures: &[String]) -> String {
    let title = escape(&format!("Sweep of {}", summary.subject()));
    let curves = summary.curves();
    let mut body =
        vec![format!("<h1>{title}</h1>"), format!("<p>{}</p>", escape(&summary.description()))];
    body.extend(
        summary.warnings().iter().map(|text| format!("<p class=\"warning\">{}</p>", escape(text))),
    );
    body.push(format!(
        "<h2>Hardest clue counts</h2>\n{}\n<p>{READING}</p>",
        html_table(&table::peaks(&curves))
    ));
    body.push("<h2>Charts</h2>".to_owned());
    body.extend(pictures.iter().map(|svg| format!("<figure>{svg}</figure>")));

    body.push("<h2>Every point</h2>".to_owned());
    for (index, curve) in curves.iter().enumerate() {
        body.push(format!(
            "<details{}><summary>{}</summary>\n{}</details>",
            if index == 0 { " open" } else { "" },
            escape(&format!("{}: {} to finish", label(curve.solver, curve), curve.steps)),
            html_table(&table::in_full(curve))
        ));
    }

    let methods = table::methods(summary);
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
