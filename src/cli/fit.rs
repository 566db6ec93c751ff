//! `fit`.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Halt;
use super::args::Puzzles;
use super::console::{self, Bar};
use crate::measure::human::{self, FOLDS};
use crate::study::{Progress, parse_seed};
use crate::{Error, Estimate, Grid, Result};

/// Fit the `human` measure to solving times, and cross-validate it
#[derive(clap::Args)]
#[command(after_help = "The file is CSV or JSON with a column of seconds. It prints one CSV row. \
                        The `measure` field is a label for --measures.\n\n\
                        Example: montedoku fit times.csv --time seconds")]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,
    /// The column of seconds [default: mean_seconds, or else seconds]
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// Seed for the simulated plays and the folds
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_seed)]
    seed: u64,
}

/// A puzzle, the line that first has it, and all its times.
struct Timed {
    puzzle: Grid,
    line: u64,
    seconds: Vec<f64>,
}

fn parse_time(field: &str) -> Result<f64> {
    field.trim().parse().ok().filter(|seconds| (1e-9..1e12).contains(seconds)).ok_or_else(|| {
        let shown: String = field.chars().take(40).flat_map(char::escape_debug).collect();
        Error::input(format!("`{shown}` is not a time: write seconds above 0, as in 312.5"))
    })
}

/// The file's name, and its distinct puzzles in order.
fn read(args: &Args) -> Result<(String, Vec<Timed>)> {
    let usual = || vec!["mean_seconds".into(), "seconds".into()];
    let columns = args.time.clone().map_or_else(usual, |column| vec![column]);
    let mut reader = args.puzzles.open(args.puzzles.options()?.keep_first_of(columns, "--time"))?;
    let name = reader.name().to_owned();
    let (mut timed, mut index_of) = (Vec::<Timed>::new(), HashMap::new());
    while let Some(puzzle) = reader.next().transpose()? {
        let line = reader.line();
        let seconds = parse_time(&reader.kept()[0]).map_err(|e| e.at(format!("{name}:{line}")))?;
        let (shape, first) = (puzzle.shape(), timed.first().map_or(&puzzle, |t| &t.puzzle).shape());
        if shape.side() != first.side() {
            return Err(Error::input(format!(
                "{name}:{line}: a {shape} puzzle among {first} ones; fit each size by itself"
            )));
        }
        let index = *index_of.entry(puzzle.clone()).or_insert_with(|| {
            timed.push(Timed { puzzle, line, seconds: Vec::new() });
            timed.len() - 1
        });
        timed[index].seconds.push(seconds);
    }
    console::say_notes(&reader);
    if timed.iter().any(|timed| timed.seconds.len() > 1) {
        // Otherwise a puzzle could be tested on by a fit that had seen it.
        console::say("note: a puzzle with several rows counts once, with the mean of their times");
    }
    Ok((name, timed))
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let (name, timed) = read(args)?;
    let bar = Bar::for_output(timed.len() as u64);
    let terms_of = |Timed { puzzle, line, .. }: &Timed| {
        bar.advance(1);
        human::terms_of(puzzle, args.seed).map_err(|error| error.at(format!("{name}:{line}")))
    };
    // Collected whole, so that the error is the file's first whatever the threads do.
    let terms: Vec<_> = timed.par_iter().map(terms_of).collect();
    let terms: Vec<_> = terms.into_iter().collect::<Result<_>>()?;
    bar.finish();

    let mean = |timed: &Timed| timed.seconds.iter().sum::<f64>() / timed.seconds.len() as f64;
    let (shape, seconds) = (timed[0].puzzle.shape(), Vec::from_iter(timed.iter().map(mean)));
    let fit = human::fit(shape, &terms, &seconds, args.seed).map_err(|error| error.at(&name))?;
    for term in fit.unfitted {
        console::say(&format!("note: these puzzles say nothing of `{term}`, so it is 0"));
    }
    let Estimate { value, low, high, .. } = fit.spearman;
    console::print(format!(
        "puzzles,folds,spearman,spearman_low,spearman_high,measure\n\
         {},{FOLDS},{value:.4},{low:.4},{high:.4},{}\n",
        timed.len(),
        fit.label
    ))
}
