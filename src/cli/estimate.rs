//! `estimate`.

use std::path::PathBuf;

use super::Halt;
use super::args::Board;
use super::console::{self, Bar};
use super::sweep::quoted;
use crate::study::{Clues, Fieldwork, Ledger, Progress, Survey, parse_count, parse_seed};
use crate::{Result, Shape};

/// Estimate how many puzzles are unique and minimal at each clue count, with intervals
#[derive(clap::Args)]
#[command(after_help = "Example: montedoku estimate --down-to 21")]
pub(crate) struct Args {
    #[command(flatten)]
    board: Board,
    /// The fewest clues to reach: a count or a percentage
    #[arg(long, value_name = "K")]
    down_to: Clues,
    /// Independent replicas, whose spread gives the errors [default: 32]
    #[arg(long, value_name = "R", value_parser = |text: &str| parse_count(text, 2..=10_000))]
    replicas: Option<u64>,
    /// Walkers at every level of each replica [default: a pilot run chooses them for each level, from 400 up (20 beyond 9×9)]
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_count(text, 1..=1_000_000))]
    walkers: Option<u64>,
    /// The clue count below which splitting takes over [default: where 1 puzzle in 100 is unique]
    #[arg(long, value_name = "K")]
    start: Option<Clues>,
    /// How full grids are drawn, with any parameters [default: exact where it serves, else chain]
    #[arg(long, value_name = "S")]
    sampler: Option<String>,
    /// Seed for all chance [default: a fresh one, which is reported]
    #[arg(long, value_name = "S", value_parser = parse_seed)]
    seed: Option<u64>,
    /// Where to write the table and charts, resumed if it exists [default: a new folder under results/local/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub(crate) fn open(&self, progress: &dyn Progress) -> Result<(Fieldwork, Ledger)> {
        let shape = self.board.shape()?.unwrap_or(Shape::NINE);
        let single = |clues: &Clues, flag| clues.single(shape).map_err(|error| error.at(flag));
        let mut survey = Survey::new(shape, single(&self.down_to, "--down-to")?);
        survey.start = self.start.as_ref().map(|start| single(start, "--start")).transpose()?;
        (survey.replicas, survey.walkers) = (self.replicas, self.walkers);
        (survey.sampler, survey.seed) = (self.sampler.clone(), self.seed);
        let flag = |choice: &str| format!("--{}", choice.replace('_', "-"));
        Ledger::open(survey, flag, self.out.as_deref(), progress)
    }
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let bar = Bar::for_job("stages", None);
    let (work, ledger) = args.open(&bar)?;
    let dir = &ledger.dir;
    let census = work.run(Some(&ledger), &bar).inspect_err(|_| {
        bar.note(&format!("the replicas so far are saved; to resume, add --out {}", quoted(dir)));
    })?;
    drop(bar);
    census.save(dir)?;
    census.warning().inspect(|warning| console::say(&format!("note: {warning}")));
    console::say(&format!("note: the charts are p_unique.png and counts.png in {}", dir.display()));
    console::print(census.to_csv())
}
