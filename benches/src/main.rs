//! Times montedoku beside its peers, and prints Markdown tables.

mod counting;
mod large;
mod rates;
mod timing;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

/// With this first argument the benchmark is the `montedoku` command, to time it as a process.
const AS_TOOL: &str = "montedoku";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Count,
    Anneal,
    Threads,
    Large,
}

/// Time montedoku beside its peers. Run it while the machine is otherwise idle.
#[derive(Parser)]
struct Args {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// A folder with puzzles/17clue.txt, top1465.txt and hardest1106.txt; without it they are left out
    #[arg(long, env = "MONTEDOKU_DATA")]
    data: Option<PathBuf>,
    /// AllDiff-LS's Sudoku program; without it, it is left out
    #[arg(long, value_name = "PROGRAM")]
    alldiff: Option<PathBuf>,
    /// CaDiCaL; without it, it is left out
    #[arg(long, value_name = "PROGRAM")]
    cadical: Option<PathBuf>,
    /// Seed of the generated puzzles
    #[arg(long, default_value_t = 2026)]
    seed: u64,
    /// One small round, to show that the benchmark works; its figures mean little
    #[arg(long)]
    quick: bool,
}

fn main() -> anyhow::Result<()> {
    if std::env::args_os().nth(1).is_some_and(|first| first == AS_TOOL) {
        std::process::exit(montedoku::cli::main(std::env::args_os().skip(1)).into());
    }
    let args = Args::parse();
    let wanted = |part| args.parts.is_empty() || args.parts.contains(&part);
    println!("{}\n", timing::hardware());
    if wanted(Part::Count) {
        counting::report(&args)?;
    }
    if wanted(Part::Anneal) {
        rates::anneal(&args)?;
    }
    if wanted(Part::Threads) {
        rates::threads(&args)?;
    }
    if wanted(Part::Large) {
        large::report(&args)?;
    }
    Ok(())
}
