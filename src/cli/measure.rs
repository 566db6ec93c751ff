//! `measure`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::args::{Keep, Puzzles};
use super::console;
use super::stream::InputPuzzle;
use crate::Result;
use crate::measure::{self, Measure, Reading};
use crate::parse::parse_seed;
use crate::study::batch;

/// Measure each puzzle, and print a CSV row for it
#[derive(clap::Args)]
#[command(after_help = "After the measures comes a note column for each. It gives the reason for \
                        an empty cell, marks a lower bound, or has an estimate's standard error.\n\n\
                        Example: montedoku measure puzzles.txt --measures clues,singles,human")]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,
    /// The measures, with any parameters; `list` shows them
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    measures: Vec<String>,
    /// Seed for the measures that use chance; with one seed, a puzzle always has the same value
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_seed)]
    seed: u64,
    #[command(flatten)]
    keep: Keep,
}

/// The first of each pair of `cells`, and then the second.
pub(super) fn in_columns(cells: &[[String; 2]]) -> impl Iterator<Item = &String> {
    (0..2).flat_map(move |part| cells.iter().map(move |pair| &pair[part]))
}

/// The names of each measure's two columns.
pub(super) fn names_and_notes(measures: &[Arc<dyn Measure>]) -> Vec<[String; 2]> {
    measures.iter().map(|it| [it.name().to_owned(), format!("{}_note", it.name())]).collect()
}

pub(super) fn run(args: &Args) -> Result<()> {
    let built = args.measures.iter().map(|label| measure::named(label).map(Into::into));
    let measures = batch::measures(built).map_err(|error| error.at("--measures"))?;
    let mut puzzles = args.puzzles.stream(&args.keep)?;
    let undefined = Vec::from_iter(measures.iter().map(|_| AtomicU64::new(0)));

    let names = measures.iter().map(|measure| measure.name());
    let header = names_and_notes(&measures);
    let own = ["index", "puzzle"].into_iter().chain(in_columns(&header).map(String::as_str));
    console::print(args.keep.header(&puzzles.columns(own)))?;
    let total = puzzles.print_each(|InputPuzzle { index, puzzle, kept }, output, stop| {
        let mut cells = Vec::new();
        for (measure, undefined) in measures.iter().zip(&undefined) {
            let reading = measure::take_until(&**measure, &puzzle, args.seed, stop)?;
            if matches!(reading, Reading::Undefined(_)) {
                undefined.fetch_add(1, Relaxed);
            }
            cells.push(reading.cells());
        }
        write!(output, "{},{puzzle}", index + 1);
        output.end_row(in_columns(&cells).chain(&kept));
        Ok(())
    })?;

    for (name, undefined) in names.zip(undefined) {
        if let count @ 1.. = undefined.into_inner() {
            let cause = format!("{count} of {total} puzzles have no {name}");
            console::note(&format!("{cause}; its note column says why"));
        }
    }
    Ok(())
}
