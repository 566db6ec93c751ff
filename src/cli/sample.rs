//! `sample`.

use super::Halt;
use super::args::{Board, Seed};
use super::console::{self, Bar};
use super::ordered::print_in_order;
use crate::sample::{self, Source};
use crate::study::{Clues, parse_count};
use crate::{Result, Shape};

/// Print random puzzles, one a line
#[derive(clap::Args)]
#[command(after_help = "Example: montedoku sample --ensemble unique --clues 32 --count 10")]
pub(super) struct Args {
    #[command(flatten)]
    board: Board,
    /// What "a random puzzle" means; `list` shows the choices [default: planted]
    #[arg(long, value_name = "E")]
    ensemble: Option<String>,
    /// Clues in each puzzle: a count, a percentage, or a list as in `sweep` [default: full grids]
    #[arg(long, value_name = "K")]
    clues: Option<Clues>,
    /// Puzzles to print, for each clue count
    #[arg(long, value_name = "N", default_value = "1", value_parser = |text: &str| parse_count(text, 0..=u32::MAX.into()))]
    count: u64,
    /// How full grids are drawn, with any parameters [default: chain]
    #[arg(long, value_name = "S")]
    sampler: Option<String>,
    /// Where clues may be [default: uniform]
    #[arg(long, value_name = "P")]
    pattern: Option<String>,
    #[command(flatten)]
    seed: Seed,
}

/// A checked source for each clue count.
fn sources(args: &Args) -> Result<Vec<Source>> {
    let shape = args.board.shape()?.unwrap_or(Shape::NINE);
    let mut source = Source::new(shape);
    if let Some(label) = &args.ensemble {
        source = source.ensemble(label).map_err(|error| error.at("--ensemble"))?;
    }
    if let Some(label) = &args.sampler {
        source = source.sampler(label).map_err(|error| error.at("--sampler"))?;
    }
    if let Some(label) = &args.pattern {
        source.pattern = sample::pattern(label).map_err(|error| error.at("--pattern"))?;
    }
    source.sampler.check(shape).map_err(|error| error.at("--sampler"))?;
    let at_each_count = || -> Result<Vec<Source>> {
        let counts =
            args.clues.as_ref().map_or(Ok(vec![shape.cells()]), |clues| clues.on(shape))?;
        let sources: Vec<Source> =
            counts.into_iter().map(|clues| source.clone().clues(clues)).collect();
        sources.iter().try_for_each(Source::check)?;
        Ok(sources)
    };
    at_each_count().map_err(|error| error.at("--clues"))
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let sources = sources(args)?;
    if let Some(warning) = sources[0].warning() {
        console::say(&format!("note: {warning}"));
    }
    let (seed, count) = (args.seed.or_fresh(), args.count as usize);
    let batches = count.div_ceil(Source::BATCH);
    let bar = Bar::for_output(args.count * sources.len() as u64);
    print_in_order(batches * sources.len(), &bar, |item, output, stop| {
        for puzzle in sources[item / batches].batch(item % batches, count, seed, stop)? {
            output.data.extend(puzzle.to_string().bytes().chain([b'\n']));
            output.puzzles += 1;
        }
        Ok(())
    })
}
