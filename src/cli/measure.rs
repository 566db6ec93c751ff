//! `measure`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Halt;
use super::args::Puzzles;
use super::console::{self, Bar};
use super::ordered::print_in_order;
use crate::measure::{self, Measure, Reading};
use crate::study::parse_seed;
use crate::{Error, Result};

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
}

fn named(labels: &[String]) -> Result<Vec<Box<dyn Measure>>> {
    let mut measures: Vec<Box<dyn Measure>> = Vec::new();
    for label in labels {
        let measure = measure::named(label)?;
        if measures.iter().any(|earlier| earlier.name() == measure.name()) {
            return Err(Error::input(format!("`{}` is listed twice", measure.name())));
        }
        measures.push(measure);
    }
    Ok(measures)
}

/// One CSV line: two leading fields, the first of each pair of `cells`, and then the second.
fn line(lead: [String; 2], cells: &[[String; 2]]) -> Result<Vec<u8>> {
    let columns = (0..2).flat_map(|part| cells.iter().map(move |pair| &pair[part]));
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(lead.iter().chain(columns)).map_err(|e| Error::failure(e.to_string()))?;
    writer.into_inner().map_err(|error| Error::failure(error.to_string()))
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let measures = named(&args.measures).map_err(|error| error.at("--measures"))?;
    let puzzles = args.puzzles.read()?;
    let total = puzzles.len();
    let undefined = Vec::from_iter(measures.iter().map(|_| AtomicU64::new(0)));

    let names = measures.iter().map(|measure| measure.name());
    let header = Vec::from_iter(names.clone().map(|name| [name.into(), format!("{name}_note")]));
    console::print(line(["index", "puzzle"].map(String::from), &header)?)?;
    print_in_order(total, &Bar::for_output(total as u64), |index, output, stop| {
        let mut cells = Vec::new();
        for (measure, undefined) in measures.iter().zip(&undefined) {
            let reading = measure::take_until(&**measure, &puzzles[index], args.seed, stop)?;
            if matches!(reading, Reading::Undefined(_)) {
                undefined.fetch_add(1, Relaxed);
            }
            cells.push(reading.cells());
        }
        output.data.extend(line([(index + 1).to_string(), puzzles[index].to_string()], &cells)?);
        output.puzzles += 1;
        Ok(())
    })?;

    for (name, undefined) in names.zip(undefined) {
        if let count @ 1.. = undefined.into_inner() {
            console::say(&format!(
                "note: {count} of {total} puzzles have no {name}; its note column says why"
            ));
        }
    }
    Ok(())
}
