//! `solve`.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Halt;
use super::args::{Limits, Puzzles, Seed};
use super::console::{self, Bar};
use super::ordered::print_in_order;
use crate::rng::derive_seed;
use crate::solve::{self, Status};
use crate::{Clash, Error, Result};

/// Solve each puzzle, and print a CSV row for it
#[derive(clap::Args)]
#[command(
    after_help = "Example: montedoku solve puzzles.txt --solver anneal:restarts=luby --seed 1"
)]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,
    /// The solver, with any parameters; `list` shows them
    #[arg(long, value_name = "NAME", default_value = "exact")]
    solver: String,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    seed: Seed,
}

pub(super) fn clash_note(index: usize, clash: Clash) -> String {
    format!("puzzle {} is unsolvable: {clash}", index + 1)
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let solver = solve::named(&args.solver).map_err(|error| error.at("--solver"))?;
    let puzzles = args.puzzles.read()?;
    let seed = if solver.uses_chance() { args.seed.or_fresh() } else { 0 };
    let (total, exhausted) = (puzzles.len(), AtomicU64::new(0));

    // No field can hold a comma or a quote: a solver's parameters are numbers and fixed words.
    console::print("index,puzzle,solver,status,solution,steps,seconds,best_cost,note\n")?;
    print_in_order(total, &Bar::for_output(total as u64), |index, output, stop| {
        // The first puzzle takes the seed itself, so a row of trials.csv can be replayed.
        let seed = if index == 0 { seed } else { derive_seed(seed, &format!("solve/{index}")) };
        let puzzle = &puzzles[index];
        let outcome = solve::run_until(&*solver, puzzle, args.limits.budget(), seed, stop)?;
        if outcome.status == Status::Exhausted {
            exhausted.fetch_add(1, Relaxed);
        }
        output.notes.extend(outcome.clash.map(|clash| clash_note(index, clash)));
        output.puzzles += 1;
        writeln!(
            output.data,
            "{},{puzzle},{},{},{},{},{}.{:09},{},{}",
            index + 1,
            solver.name(),
            outcome.status,
            or_empty(outcome.solution),
            outcome.steps,
            outcome.elapsed.as_secs(),
            outcome.elapsed.subsec_nanos(),
            or_empty(outcome.best_cost),
            or_empty(outcome.clash.map(|clash| clash.to_string()).or(outcome.note)),
        )
        .map_err(|error| Error::failure(error.to_string()))
    })?;

    if let count @ 1.. = exhausted.into_inner() {
        console::say(&format!(
            "note: {count} of {total} runs exhausted their budget; --max-steps and --timeout set it"
        ));
    }
    Ok(())
}
