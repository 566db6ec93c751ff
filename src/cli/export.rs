//! `export`.

use super::args::OnePuzzle;
use super::console;
use crate::Result;
use crate::solve::{ilp, sat};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Model {
    /// Conjunctive normal form, for SAT solvers
    Dimacs,
    /// The 0/1 cube model in CPLEX LP format, for integer programming solvers
    Lp,
}

/// Write a puzzle as a model for another solver
#[derive(clap::Args)]
#[command(after_help = "Example: montedoku export puzzle.txt --to dimacs > puzzle.cnf")]
pub(super) struct Args {
    #[command(flatten)]
    puzzle: OnePuzzle,
    /// The form of the model
    #[arg(long, value_name = "FORM")]
    to: Model,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let puzzle = args.puzzle.read()?;
    console::print(match args.to {
        Model::Dimacs => sat::dimacs(&puzzle),
        Model::Lp => ilp::lp_file(&puzzle),
    })
}
