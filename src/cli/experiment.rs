//! The command line that every experiment binary shares.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::args::Threads;
use super::console::Bar;
use super::{launch, plot};
use crate::Result;
use crate::study::{Progress, Summary, parse_seed};

#[derive(Parser)]
struct Args {
    /// A small run, in seconds
    #[arg(long)]
    quick: bool,
    /// Seed for all chance; the default gives the committed results
    #[arg(long, value_name = "S", default_value = "1", value_parser = parse_seed)]
    seed: u64,
    /// Where to write [default: results/NAME, or with --quick results/local/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

/// What an experiment's user asked for with `--quick`, `--seed`, `--out` and `--threads`.
#[non_exhaustive]
pub struct Experiment {
    /// Whether to run a small version, in seconds.
    pub quick: bool,
    /// The seed for all chance.
    pub seed: u64,
    /// The folder for the results.
    pub out: PathBuf,
    bar: Bar,
}

impl Experiment {
    /// The whole `main` of the experiment `name`: reads the process's arguments, runs `method` on
    /// the threads that they ask for, and reports any error. `question` heads the help.
    pub fn main(
        name: &'static str,
        question: &'static str,
        method: impl FnOnce(&Self) -> Result<()> + Send,
    ) -> ExitCode {
        let matches = Args::command().name(name).about(question).try_get_matches();
        let parsed = matches.and_then(|matches| Args::from_arg_matches(&matches));
        ExitCode::from(launch(parsed, |Args { quick, seed, out, threads }| {
            let out = out.unwrap_or_else(|| {
                Path::new(if quick { "results/local" } else { "results" }).join(name)
            });
            threads.install(|| {
                Ok(method(&Self { quick, seed, out, bar: Bar::for_job("trials", None) })?)
            })
        }))
    }

    /// A progress bar for [`Study::run`](crate::study::Study::run).
    pub fn progress(&self) -> &dyn Progress {
        &self.bar
    }

    /// Prints a summary that has been saved in [`Self::out`], and where its files are.
    ///
    /// # Errors
    /// If standard output cannot be written.
    pub fn show(&self, summary: &Summary) -> Result<()> {
        match plot::show(summary, &self.out) {
            Err(super::Halt::Error(error)) => Err(error),
            Ok(()) | Err(super::Halt::ReaderLeft) => Ok(()),
        }
    }
}
