//! Times montedoku beside the `sudoku` crate, and prints Markdown tables.

mod counting;
mod rates;
mod timing;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Count,
    Anneal,
    Threads,
}

/// Time montedoku beside the `sudoku` crate. Run it while the machine is otherwise idle.
#[derive(Parser)]
struct Args {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// A folder with puzzles/17clue.txt, top1465.txt and hardest1106.txt; without it they are left out
    #[arg(long, env = "MONTEDOKU_DATA")]
    data: Option<PathBuf>,
    /// Seed of the generated puzzles
    #[arg(long, default_value_t = 2026)]
    seed: u64,
    /// One small round, to show that the benchmark works; its figures mean little
    #[arg(long)]
    quick: bool,
}

fn main() -> anyhow::Result<()> {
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
    Ok(())
}
