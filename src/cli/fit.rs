//! `fit`.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::PathBuf;

use rayon::prelude::*;

use super::Halt;
use super::args::Board;
use super::console::{self, Bar};
use crate::format::Reader;
use crate::measure::human::{self, FOLDS};
use crate::study::{Progress, parse_seed};
use crate::{Error, Estimate, Grid, Result, files};

/// Fit the `human` measure to solving times, and cross-validate it
#[derive(clap::Args)]
#[command(after_help = "It prints one CSV row. The `measure` field is a label for --measures.\n\n\
                        Example: montedoku fit times.csv --time seconds")]
pub(super) struct Args {
    /// CSV with a `puzzle` column and a column of seconds; - for standard input
    file: PathBuf,
    /// The column of seconds [default: mean_seconds, or else seconds]
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    #[command(flatten)]
    board: Board,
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

/// The line and the seconds of each record.
fn times(name: &str, bytes: &[u8], column: Option<&str>) -> Result<Vec<(u64, f64)>> {
    let wanted = column.as_ref().map_or(&["mean_seconds", "seconds"][..], std::slice::from_ref);
    // The csv crate counts lines by LF alone, and gives a record the line of any gap before it.
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let line = |record: &csv::StringRecord| {
        let Some(position) = record.position() else { return 0 };
        let below = text.as_bytes()[position.byte() as usize..].split(|&byte| byte == b'\n');
        position.line() + below.take_while(|line| matches!(line, [] | [b'#', ..])).count() as u64
    };
    for delimiter in [b',', b';', b'\t'] {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).comment(Some(b'#'));
        let records = builder.trim(csv::Trim::All).from_reader(text.as_bytes()).into_records();
        let mut records = records.flatten().filter(|record| {
            record.iter().any(|field| !field.is_empty()) && !record[0].starts_with("sep=")
        });
        let Some(header) = records.next() else { continue };
        let find = |name: &&str| header.iter().position(|field| field.eq_ignore_ascii_case(name));
        let Some(column) = wanted.iter().find_map(find) else { continue };
        let read = |record: csv::StringRecord| {
            let field = record.get(column).unwrap_or_default();
            let seconds = field.parse().ok().filter(|seconds| (1e-9..1e12).contains(seconds));
            seconds.map(|seconds| (line(&record), seconds)).ok_or_else(|| {
                let shown: String = field.chars().take(40).flat_map(char::escape_debug).collect();
                Error::input(format!("`{shown}` is not a time: write seconds above 0, as in 312.5"))
                    .at(format!("{name}:{}", line(&record)))
            })
        };
        return records.map(read).collect();
    }
    Err(Error::input(format!(
        "{name}: no header has a column `{}`; name the column of seconds with --time",
        wanted.join("` or `")
    )))
}

/// The file's name, and its distinct puzzles in order.
fn read(args: &Args) -> Result<(String, Vec<Timed>)> {
    let mut bytes = Vec::new();
    let (name, read) = match args.file.as_os_str() == "-" {
        true => ("stdin".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes)),
        false => (args.file.display().to_string(), std::fs::read(&args.file)),
    };
    let bytes = read.map_err(|error| files::cannot_read(&args.file, &error))?;
    let mut reader = Reader::new(&name, &bytes[..]);
    if let Some(shape) = args.board.shape()? {
        reader = reader.shape(shape);
    }
    let puzzles: Vec<Grid> = reader.by_ref().collect::<Result<_>>()?;
    reader.notes().iter().for_each(|note| console::say(&format!("note: {note}")));
    let times = times(&name, &bytes, args.time.as_deref())?;
    if times.len() != puzzles.len() {
        return Err(Error::input(format!(
            "{name}: {} puzzles but {} times; a row that starts with # has its time taken for a \
             comment, so remove the # or the row",
            puzzles.len(),
            times.len()
        )));
    }

    let (mut timed, mut index_of) = (Vec::<Timed>::new(), HashMap::new());
    for (puzzle, (line, seconds)) in puzzles.iter().zip(times) {
        let (shape, first) = (puzzle.shape(), puzzles[0].shape());
        if shape.side() != first.side() {
            return Err(Error::input(format!(
                "{name}:{line}: a {shape} puzzle among {first} ones; fit each size by itself"
            )));
        }
        let index = *index_of.entry(puzzle).or_insert_with(|| {
            timed.push(Timed { puzzle: puzzle.clone(), line, seconds: Vec::new() });
            timed.len() - 1
        });
        timed[index].seconds.push(seconds);
    }
    if timed.len() < puzzles.len() {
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
