//! `plot`.

use std::path::{Path, PathBuf};

use super::{Halt, console};
use crate::study::{Comparison, Run, Summary, is_same_folder, new_folder};
use crate::{Error, Result};

/// Redraw the summary, charts and report from a run's trials, or overlay several runs
#[derive(clap::Args)]
#[command(after_help = "Example: montedoku plot runs/planted runs/unique --out runs/both")]
pub(super) struct Args {
    /// Run folders
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,
    /// Where to write [default: the run's folder, or for several a new one under results/local/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let runs: Vec<Run> = args.runs.iter().map(Run::open).collect::<Result<_>>()?;
    for (index, (run, dir)) in runs.iter().zip(&args.runs).enumerate() {
        let cause = if run.summary().rows().is_empty() && run.summary().measure_rows().is_empty() {
            "it has no trials yet; resume its sweep first"
        } else if args.runs[..index].iter().any(|other| is_same_folder(other, dir)) {
            "it is listed twice; list it once"
        } else {
            continue;
        };
        return Err(Error::input(cause).at(dir.display()).into());
    }
    let out = match (&args.out, &args.runs[..]) {
        (Some(out), _) | (None, [out]) => out.clone(),
        (None, _) => new_folder("plot")?,
    };
    let summary = Summary::overlay(&runs);
    summary.save(&out)?;
    show(&summary, &out)
}

/// Prints a summary that has been saved in `dir`, and where to look.
pub(super) fn show(summary: &Summary, dir: &Path) -> Result<(), Halt> {
    let mut files = Vec::new();
    let chart = |name: &str| ("chart", format!("{name}.png (and .svg)"));
    files.extend(summary.has_solvers().then(|| chart("difficulty")));
    let responses = summary.comparison().map(Comparison::response_names).unwrap_or_default();
    files.extend(responses.iter().map(|name| chart(name)));
    files.extend(summary.measure_charts().iter().map(|name| chart(name)));
    files.push(("report", "report.html".to_owned()));
    for (is_there, kind, name) in [
        (summary.has_solvers(), "data", "summary.csv"),
        (!summary.measure_charts().is_empty(), "data", "measure_summary.csv"),
        (summary.comparison().is_some(), "ranking", "ranking.csv (`montedoku compare` prints it)"),
    ] {
        files.extend(is_there.then(|| (kind, name.to_owned())));
    }
    console::print(format!("{summary}\n{}", listing(dir, &files)))
}

/// A line for each kind and name of file in `dir`.
pub(super) fn listing(dir: &Path, files: &[(&str, impl AsRef<Path>)]) -> String {
    files.iter().map(|(kind, name)| format!("{kind:<8}{}\n", dir.join(name).display())).collect()
}
