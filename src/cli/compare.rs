//! `compare`.

use std::path::PathBuf;

use super::{Halt, console, plot};
use crate::Result;
use crate::study::{Clues, Effort, Run, Terms};

/// Rank a run's solvers, and say which cannot be told apart
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  montedoku compare runs/mine\n  \
                        montedoku compare runs/mine --solvers anneal --by steps --clues 24..28")]
pub(crate) struct Args {
    /// A run folder
    #[arg(value_name = "DIR")]
    run: PathBuf,
    /// What the length of a run is counted in [default: cpu_seconds, or seconds if rows lack it]
    #[arg(long, value_name = "UNIT")]
    by: Option<Unit>,
    /// Only these solvers; `anneal` picks every setting of it, unless plain `anneal` ran [default: all]
    #[arg(long, value_name = "A,...", value_delimiter = ',')]
    solvers: Vec<String>,
    /// Only these clue counts: 22,26,30 or 20..40 or 40%..50% [default: all]
    #[arg(long, value_name = "LIST")]
    clues: Option<Clues>,
    /// Rank every setting of a solver, instead of the one that does best on tuning puzzles
    #[arg(long)]
    no_tuning: bool,
    /// Where to write the tables, charts and report [default: the run's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Unit {
    /// The run's own processor time, which other work on the machine hardly changes
    #[value(name = "cpu_seconds", alias = "cpu-seconds")]
    CpuSeconds,
    /// Time by the wall clock
    Seconds,
    /// Repeats exactly, and suits the settings of one solver
    Steps,
}

impl Args {
    pub(crate) fn terms(&self) -> Terms {
        let effort = self.by.map(|unit| match unit {
            Unit::CpuSeconds => Effort::CpuSeconds,
            Unit::Seconds => Effort::Seconds,
            Unit::Steps => Effort::Steps,
        });
        let terms = Terms::default().solvers(&self.solvers).tuning(!self.no_tuning);
        let mut terms = effort.into_iter().fold(terms, Terms::by);
        terms.clues.clone_from(&self.clues);
        terms
    }
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let mut run = Run::open(&args.run)?;
    let tables = run.compare(&args.terms())?.to_string();
    let out = args.out.as_ref().unwrap_or(&args.run);
    run.summary().save(out)?;
    let files = [
        ("charts", "run_lengths.png and scores.png (and .svg)"),
        ("report", "report.html"),
        ("data", "ranking.csv, with pairs.csv, tuning.csv and run_lengths.csv"),
    ];
    let warnings = String::from_iter(run.summary().warnings().into_iter().map(|line| line + "\n"));
    console::print(format!("{tables}{warnings}\n{}", plot::listing(out, &files)))
}
