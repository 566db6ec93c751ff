//! `diagnose`.

use std::path::PathBuf;

use super::Halt;
use super::args::{Law, Seed};
use super::console::{self, Bar};
use crate::sample::Subject;
use crate::study::{Checkup, Clues, Progress, output_folder, parse_count};
use crate::{Error, Result};

/// Check a Markov chain from unlike starts: acceptance, autocorrelation, sample size, R-hat, traces
#[derive(clap::Args)]
#[command(
    after_help = "It takes the chain of the ensemble (unique, minimal, solvable, random), or of the\n\
                        pattern (balanced), or else the `chain` sampler of full grids.\n\n\
                        Examples:\n  montedoku diagnose --size 16\n  montedoku diagnose --ensemble unique --clues 26"
)]
pub(crate) struct Args {
    #[command(flatten)]
    law: Law,
    /// Clues, for the chain of an ensemble or a pattern: a count or a percentage
    #[arg(long, value_name = "K")]
    clues: Option<Clues>,
    /// Independent chains
    #[arg(long, value_name = "N", default_value = "4", value_parser = |text: &str| parse_count(text, 2..=256))]
    chains: u64,
    /// Draws kept from each, eight to a thinning interval
    #[arg(long, value_name = "N", default_value = "2000", value_parser = |text: &str| parse_count(text, 8..=100_000))]
    draws: u64,
    #[command(flatten)]
    seed: Seed,
    /// Where to write the table, draws and plots [default: a new folder under results/local/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn subject(args: &Args) -> Result<Subject> {
    let mut source = args.law.source(Some("chain"))?;
    let at_clues = |error: Error| error.at("--clues");
    if let Some(clues) = &args.clues {
        source.clues = Some(clues.single(source.shape).map_err(at_clues)?);
    }
    source.chain().map_err(at_clues)?.ok_or_else(|| {
        Error::input("these draws are independent, so there is no chain to diagnose; `diagnose --help` names the chains")
    })
}

/// Runs the chains, notes the verdicts, and saves all in the folder that it returns.
pub(crate) fn check(args: &Args, progress: &dyn Progress) -> Result<(Checkup, PathBuf)> {
    let subject = subject(args)?;
    let dir = output_folder(args.out.as_deref(), "diagnose", &Checkup::files(&subject))?;
    let seed = args.seed.or_noted(&|note| progress.note(note));
    progress.note(&format!("running {}", subject.name));
    let checkup = Checkup::run(subject, args.chains as usize, args.draws as usize, seed, progress)?;
    checkup.save(&dir)?;
    checkup.verdicts().iter().for_each(|verdict| progress.note(verdict));
    Ok((checkup, dir))
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let (checkup, dir) = check(args, &Bar::for_job("draws", None))?;
    console::say(&format!("note: the trace plots and draws are in {}", dir.display()));
    console::print(checkup.to_csv())
}
