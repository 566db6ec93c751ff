//! `explain`.

mod attempt;
mod picture;
mod print;
mod solutions;
mod steps;

use std::path::{Path, PathBuf};

use self::print::{count, say, show};
use self::solutions::{Allowance, Solutions};
use self::steps::Teller;
use super::args::{Limits, Puzzles};
use super::{Halt, console};
use crate::format::Reader;
use crate::solve::logic::Techniques;
use crate::{Error, Grid, Result};

/// Explain each puzzle step by step, or check an attempt and give a hint
#[derive(clap::Args)]
#[command(after_help = "r3c5 is the cell in row 3, column 5. Boxes are numbered row by row.\n\n\
                        Example: montedoku explain puzzle.txt --attempt so-far.txt")]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,
    /// A partly filled grid for each puzzle: name its wrong entries, and give the next hint
    #[arg(long, value_name = "FILE")]
    attempt: Option<PathBuf>,
    /// The techniques to use, joined by +; `list` shows them under `logic`
    #[arg(long, value_name = "SET", default_value = "all")]
    techniques: Techniques,
    /// Leave out the grid under each step
    #[arg(long)]
    brief: bool,
    #[command(flatten)]
    limits: Limits,
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let puzzles = args.puzzles.read()?;
    let attempts = args.attempt.as_deref().map(|path| read_attempts(path, &puzzles, args));
    let attempts = attempts.transpose().map_err(|error| error.at("--attempt"))?;
    for (index, puzzle) in puzzles.iter().enumerate() {
        let (gap, shape, clues) =
            (if index == 0 { "" } else { "\n" }, puzzle.shape(), puzzle.clues());
        console::print(format!("{gap}Puzzle {}: {shape}, {}\n", index + 1, count(clues, "clue")))?;
        show(&picture::grid(puzzle, &[]))?;
        if let Some(clash) = puzzle.clash() {
            say(&format!("It has no solution: {clash}."))?;
            continue;
        }
        let allowance =
            Allowance { budget: args.limits.budget(), start: std::time::Instant::now() };
        let solutions = Solutions::of(puzzle, allowance);
        solutions.describe()?;
        let unique = matches!(solutions, Solutions::One(_));
        let teller = Teller { techniques: args.techniques, unique, brief: args.brief, allowance };
        match &attempts {
            Some(attempts) => attempt::review(puzzle, &attempts[index], &solutions, &teller)?,
            None => teller.solve(puzzle, &solutions)?,
        }
    }
    Ok(())
}

fn read_attempts(path: &Path, puzzles: &[Grid], args: &Args) -> Result<Vec<Grid>> {
    let mut reader = Reader::open(path)?.options(args.puzzles.companion_options());
    if let Some(first) = puzzles.first().map(Grid::shape)
        && puzzles.iter().all(|puzzle| puzzle.shape() == first)
    {
        reader = reader.shape(first);
    }
    let attempts: Vec<Grid> = reader.by_ref().collect::<Result<_>>().map_err(|error| {
        let cure =
            if path.as_os_str() == "-" { " (only one of the two files can be -)" } else { "" };
        Error::input(format!("{error}{cure}"))
    })?;
    console::say_notes(&reader);
    if attempts.len() != puzzles.len() {
        return Err(Error::input(format!(
            "{} for {}; give one for each, in the same order",
            count(attempts.len(), "attempt"),
            count(puzzles.len(), "puzzle")
        )));
    }
    let shapes = attempts.iter().zip(puzzles).map(|(attempt, of)| (attempt.shape(), of.shape()));
    match shapes.enumerate().find(|(_, (ours, theirs))| ours != theirs) {
        Some((index, (ours, theirs))) => Err(Error::input(format!(
            "attempt {} is {ours}, but its puzzle is {theirs}",
            index + 1
        ))),
        None => Ok(attempts),
    }
}
