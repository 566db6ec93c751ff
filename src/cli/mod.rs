//! The command line: the only code that prints.

pub(crate) mod args;
mod canon;
pub(crate) mod compare;
mod completions;
mod console;
mod convert;
mod count;
pub(crate) mod diagnose;
pub(crate) mod estimate;
mod experiment;
mod explain;
mod export;
mod fit;
mod list;
pub(crate) mod measure;
mod merge;
mod ordered;
mod plot;
pub(crate) mod sample;
pub(crate) mod solve;
pub(crate) mod sweep;
mod trace;
mod transform;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

pub use self::experiment::Experiment;
use crate::{Error, ErrorKind, Result};

/// Monte Carlo experiments on Sudoku: sample puzzles, solve them, and chart their difficulty.
#[derive(Parser)]
#[command(name = "montedoku", version, after_help = "Start with: montedoku sweep")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    threads: args::Threads,
}

#[derive(Subcommand)]
enum Command {
    Sweep(Box<sweep::Args>),
    Sample(sample::Args),
    Solve(solve::Args),
    Count(count::Args),
    Explain(explain::Args),
    Measure(measure::Args),
    Fit(fit::Args),
    Convert(convert::Args),
    Canon(canon::Args),
    Transform(transform::Args),
    Estimate(estimate::Args),
    Diagnose(diagnose::Args),
    Trace(trace::Args),
    Export(export::Args),
    Merge(merge::Args),
    Plot(plot::Args),
    Compare(compare::Args),
    /// Show every solver, sampler, ensemble, measure and pattern, with their parameters
    #[command(after_help = "Example: montedoku list")]
    List,
    Completions(completions::Args),
}

/// Runs the tool on `args`, the first of which is its name, and returns the exit status.
///
/// It is the whole of a program's `main`: it takes over Ctrl-C, and may end the process on one.
pub fn main(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    // Without the handler a signal still ends the process, and finished trials are already on disk.
    let _ = ctrlc::set_handler(|| {
        if !console::interrupt() {
            std::process::exit(130);
        }
    });
    launch(Cli::try_parse_from(args), |cli| {
        cli.threads.install(|| match cli.command {
            Command::Sweep(args) => sweep::run(*args),
            Command::Sample(args) => sample::run(&args),
            Command::Solve(args) => solve::run(&args),
            Command::Count(args) => count::run(&args),
            Command::Explain(args) => explain::run(&args),
            Command::Measure(args) => measure::run(&args),
            Command::Fit(args) => fit::run(&args),
            Command::Convert(args) => convert::run(&args),
            Command::Canon(args) => canon::run(&args),
            Command::Transform(args) => transform::run(&args),
            Command::Estimate(args) => estimate::run(&args),
            Command::Diagnose(args) => diagnose::run(&args),
            Command::Trace(args) => trace::run(&args),
            Command::Export(args) => export::run(&args),
            Command::Plot(args) => plot::run(&args),
            Command::Compare(args) => compare::run(&args),
            Command::Merge(args) => merge::run(&args),
            Command::Completions(args) => completions::run(&args),
            Command::List => list::run(),
        })
    })
}

/// Runs `job` on parsed arguments, reports what went wrong, and returns the exit status.
fn launch<A>(parsed: Result<A, clap::Error>, job: impl FnOnce(A) -> Result<(), Halt>) -> u8 {
    let args = match parsed {
        Ok(args) => args,
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    match crate::cpu::allowed().map_err(Halt::from).and_then(|_| job(args)) {
        Ok(()) | Err(Halt::ReaderLeft) => 0,
        Err(Halt::Error(error)) => {
            let (status, prefix) = match error.kind() {
                ErrorKind::Input => (2, "error: "),
                ErrorKind::Failure => (1, "error: "),
                ErrorKind::Interrupted => (130, ""),
            };
            console::say(&format!("{prefix}{error}"));
            status
        }
    }
}

/// Why a command ended early.
enum Halt {
    Error(Error),
    /// Standard output was closed, as by `| head`.
    ReaderLeft,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}
