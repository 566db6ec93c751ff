//! `solve`.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::args::{Keep, Limits, Puzzles, Seed};
use super::ordered::{Entry, print_each};
use super::{Halt, console};
use crate::format::{write, write_line};
use crate::parse::parse_count;
use crate::solve::{self, Meter, Status, exact};
use crate::study::batch::seed_at;
use crate::{Clash, Error, Result};

/// Solve each puzzle, and print a CSV row for it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  montedoku solve puzzles.txt --solver anneal:restarts=luby --seed 1\n  \
                  montedoku solve rated.csv --keep id,difficulty --skip-invalid"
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
    #[command(flatten)]
    keep: Keep,
}

pub(super) fn clash_note(index: usize, clash: Clash) -> String {
    format!("puzzle {} is unsolvable: {clash}", index + 1)
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

/// Ends a CSV row with the user's own fields.
fn end_row(kept: &[String], data: &mut Vec<u8>) {
    kept.iter().for_each(|field| write::append_field(field, data));
    data.push(b'\n');
}

fn list_all(args: &Args) -> Result<(), Halt> {
    let (solver, budget) = (solve::named(&args.solver)?, args.limits.budget());
    let (limit, cut) = (args.limit.unwrap_or(1000) as usize, AtomicU64::new(0));
    let mut feed = args.puzzles.feed(&args.keep)?;
    console::print(args.keep.header(&["index", "puzzle", "number", "solution"]))?;
    let total = print_each(&mut feed, |Entry { index, puzzle, kept }, output, stop| {
        let place = index + 1;
        let max_steps = budget.steps_or(solver.default_max_steps(puzzle.shape()));
        let mut meter = Meter::new(max_steps, budget.timeout, stop);
        // One more than is printed shows whether the list is whole.
        let (solutions, is_decided) = exact::first_solutions(&puzzle, limit + 1, &mut meter);
        if !is_decided {
            cut.fetch_add(1, Relaxed);
            let note = format!("puzzle {place} ran out of budget, so it may have more solutions");
            output.notes.push(note);
        } else if solutions.len() > limit {
            output.notes.push(format!(
                "puzzle {place} has more than {limit} solutions; --limit sets how many are listed"
            ));
        } else if solutions.is_empty() {
            output.notes.extend(puzzle.clash().map(|clash| clash_note(index, clash)));
            output.data.extend(format!("{place},{puzzle},0,").bytes());
            end_row(&kept, &mut output.data);
        }
        for (number, solution) in (1..=limit).zip(&solutions) {
            if !solution.solves(&puzzle) {
                return Err(Error::failure(format!(
                    "`exact` claimed that {solution} solves {puzzle}, but it does not"
                )));
            }
            output.data.extend(format!("{place},{puzzle},{number},{solution}").bytes());
            end_row(&kept, &mut output.data);
        }
        Ok(())
    })?;
    match cut.into_inner() {
        0 => Ok(()),
        cut => Err(Error::failure(format!(
            "{cut} of {total} lists ran out of budget; raise --max-steps or --timeout"
        ))
        .into()),
    }
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    if args.all {
        return list_all(args);
    }
    let solver = solve::named(&args.solver).map_err(|error| error.at("--solver"))?;
    let mut feed = args.puzzles.feed(&args.keep)?;
    let seed = if solver.uses_chance() { args.seed.or_fresh() } else { 0 };
    let (uses_chance, exhausted) = (solver.uses_chance(), AtomicU64::new(0));

    // None of these can hold a comma or a quote: a solver's parameters are numbers and fixed words.
    let columns = "index,puzzle,solver,status,solution,steps,seconds,best_cost,note";
    console::print(args.keep.header(&Vec::from_iter(columns.split(','))))?;
    let total = print_each(&mut feed, |Entry { index, puzzle, kept }, output, stop| {
        let seed = if uses_chance { seed_at(seed, index) } else { seed };
        let outcome = solve::run_until(&*solver, &puzzle, args.limits.budget(), seed, stop)?;
        if outcome.status == Status::Exhausted {
            exhausted.fetch_add(1, Relaxed);
        }
        output.notes.extend(outcome.clash.map(|clash| clash_note(index, clash)));
        let (data, failed) =
            (&mut output.data, |error: io::Error| Error::failure(error.to_string()));
        write!(data, "{},", index + 1).map_err(failed)?;
        write_line(&puzzle, data);
        write!(data, ",{},{},", solver.name(), outcome.status).map_err(failed)?;
        outcome.solution.iter().for_each(|solution| write_line(solution, data));
        write!(
            data,
            ",{},{}.{:09},{},{}",
            outcome.steps,
            outcome.elapsed.as_secs(),
            outcome.elapsed.subsec_nanos(),
            or_empty(outcome.best_cost),
            or_empty(outcome.clash.map(|clash| clash.to_string()).or(outcome.note)),
        )
        .map_err(failed)?;
        end_row(&kept, data);
        Ok(())
    })?;

    if let count @ 1.. = exhausted.into_inner() {
        console::say(&format!(
            "note: {count} of {total} runs ended as exhausted; --max-steps and --timeout set the budget"
        ));
    }
    Ok(())
}
