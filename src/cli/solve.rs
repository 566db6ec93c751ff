//! `solve`.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Halt;
use super::args::{Limits, Puzzles, Seed};
use super::console::{self, Bar};
use super::ordered::print_in_order;
use crate::rng::derive_seed;
use crate::solve::{self, Meter, Status, exact};
use crate::study::parse_count;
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
    /// List each puzzle's solutions by `exact`, as CSV index,puzzle,number,solution
    #[arg(long, conflicts_with = "solver")]
    all: bool,
    /// The most solutions to list for a puzzle [default: 1000]
    #[arg(long, value_name = "N", requires = "all", value_parser = |text: &str| parse_count(text, 1..=1_000_000))]
    limit: Option<u64>,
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

fn list_all(args: &Args) -> Result<(), Halt> {
    let (puzzles, solver, budget) =
        (args.puzzles.read()?, solve::named(&args.solver)?, args.limits.budget());
    let (limit, cut) = (args.limit.unwrap_or(1000) as usize, AtomicU64::new(0));
    console::print("index,puzzle,number,solution\n")?;
    print_in_order(
        puzzles.len(),
        &Bar::for_output(puzzles.len() as u64),
        |index, output, stop| {
            let (puzzle, place) = (&puzzles[index], index + 1);
            let mut meter = Meter::new(
                budget.steps_or(solver.default_max_steps(puzzle.shape())),
                budget.timeout,
                stop,
            );
            // One more than is printed shows whether the list is whole.
            let (solutions, is_decided) = exact::first_solutions(puzzle, limit + 1, &mut meter);
            if !is_decided {
                cut.fetch_add(1, Relaxed);
                output.notes.push(format!(
                    "puzzle {place} ran out of budget, so it may have more solutions"
                ));
            } else if solutions.len() > limit {
                output.notes.push(format!("puzzle {place} has more than {limit} solutions; --limit sets how many are listed"));
            } else if solutions.is_empty() {
                output.notes.extend(puzzle.clash().map(|clash| clash_note(index, clash)));
                output.data.extend(format!("{place},{puzzle},0,\n").bytes());
            }
            for (number, solution) in (1..=limit).zip(&solutions) {
                if !solution.solves(puzzle) {
                    return Err(Error::failure(format!(
                        "`exact` claimed that {solution} solves {puzzle}, but it does not"
                    )));
                }
                output.data.extend(format!("{place},{puzzle},{number},{solution}\n").bytes());
            }
            output.puzzles += 1;
            Ok(())
        },
    )?;
    match cut.into_inner() {
        0 => Ok(()),
        cut => Err(Error::failure(format!(
            "{cut} of {} lists ran out of budget; raise --max-steps or --timeout",
            puzzles.len()
        ))
        .into()),
    }
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    if args.all {
        return list_all(args);
    }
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
            "note: {count} of {total} runs ended as exhausted; --max-steps and --timeout set the budget"
        ));
    }
    Ok(())
}
