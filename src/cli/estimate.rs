//! `estimate`.

use std::path::PathBuf;

use super::Halt;
use super::args::{Board, Seed};
use super::console::{self, Bar};
use crate::sample::Source;
use crate::sample::rarity::Rarity;
use crate::study::{CENSUS_FILES, Census, Clues, output_folder, parse_count};
use crate::{Error, Result, Shape};

/// Estimate how many puzzles are unique and minimal at each clue count, with standard errors
#[derive(clap::Args)]
#[command(after_help = "Example: montedoku estimate --down-to 21")]
pub(super) struct Args {
    #[command(flatten)]
    board: Board,
    /// The fewest clues to reach: a count or a percentage
    #[arg(long, value_name = "K")]
    down_to: Clues,
    /// Independent replicas, whose spread gives the errors
    #[arg(long, value_name = "R", default_value = "32", value_parser = |text: &str| parse_count(text, 2..=10_000))]
    replicas: u64,
    /// Walkers in each replica [default: 400 up to 9×9, 20 beyond]
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_count(text, 1..=1_000_000))]
    walkers: Option<u64>,
    /// The clue count below which splitting takes over [default: where 1 puzzle in 100 is unique]
    #[arg(long, value_name = "K")]
    start: Option<Clues>,
    /// How full grids are drawn, with any parameters [default: exact where it serves, else chain]
    #[arg(long, value_name = "S")]
    sampler: Option<String>,
    #[command(flatten)]
    seed: Seed,
    /// Where to write the table and charts [default: a new folder under results/local/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn rarity(args: &Args) -> Result<Rarity> {
    let shape = args.board.shape()?.unwrap_or(Shape::NINE);
    let down_to = args.down_to.single(shape).map_err(|error| error.at("--down-to"))?;
    let start = args
        .start
        .as_ref()
        .map(|start| start.single(shape))
        .transpose()
        .map_err(|error| error.at("--start"))?;
    let source =
        args.sampler.iter().try_fold(Source::new(shape), |source, label| source.sampler(label));
    let sampler = source.map_err(|error| error.at("--sampler"))?.sampler;
    if let Some(warning) = sampler.warning(shape) {
        let cause = format!(
            "`{}` {warning}, so the estimates would be wrong; leave it out",
            sampler.name()
        );
        return Err(Error::input(cause).at("--sampler"));
    }
    let walkers = args.walkers.unwrap_or(if shape.side() <= 9 { 400 } else { 20 });
    Rarity::new(shape, sampler, down_to, start, walkers as usize)
        .map_err(|error| error.at("--down-to"))
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let rarity = rarity(args)?;
    let dir = output_folder(args.out.as_deref(), "estimate", &CENSUS_FILES)?;
    let census = Census::run(
        rarity,
        args.replicas as usize,
        args.seed.or_fresh(),
        &Bar::for_job("stages", None),
    )?;
    census.save(&dir)?;
    census.warning().inspect(|warning| console::say(&format!("note: {warning}")));
    console::say(&format!("note: the charts are p_unique.png and counts.png in {}", dir.display()));
    console::print(census.to_csv())
}
