//! `trace`.

use std::path::PathBuf;

use rayon::prelude::*;

use super::Halt;
use super::args::{Limits, OnePuzzle, Seed};
use super::console;
use crate::chart::{Axis, Chart, Point, Series};
use crate::solve::{self, Checkpoint, Outcome, Solver, Status};
use crate::study::output_folder;
use crate::{Error, Grid, Result, files};

const FILES: [&str; 5] = ["trace.csv", "cost.svg", "cost.png", "best_cost.svg", "best_cost.png"];

/// Chart the cost against steps of stochastic solvers on one puzzle
#[derive(clap::Args)]
#[command(
    after_help = "Example: montedoku trace puzzles.txt --index 1 --solvers anneal,anneal:schedule=geometric"
)]
pub(super) struct Args {
    #[command(flatten)]
    puzzle: OnePuzzle,
    /// The solvers, with any parameters; `list` shows them
    #[arg(
        long,
        visible_alias = "solver",
        value_name = "A,...",
        value_delimiter = ',',
        default_value = "anneal,tempering,genetic,memetic,weighted"
    )]
    solvers: Vec<String>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    seed: Seed,
    /// Where to write the table and charts [default: a new folder under results/local/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn solver(label: &str) -> Result<Box<dyn Solver>> {
    let solver = solve::named(label)?;
    if !solver.uses_chance() {
        return Err(Error::input(format!(
            "`{}` has no cost to trace; name a stochastic solver, such as anneal",
            solver.name()
        )));
    }
    Ok(solver)
}

fn chart(
    what: &str,
    cost: fn(&Checkpoint) -> u64,
    runs: &[(&dyn Solver, Outcome)],
    puzzle: &Grid,
    seed: u64,
) -> Chart {
    let title = format!(
        "{what} against steps: one {} puzzle with {} clues",
        puzzle.shape(),
        puzzle.clues()
    );
    let caption = format!(
        "Ensemble: input; one run of each solver; seed: {seed}. The cost is the empty cells for weighted, and for the \
         others the digits missing from rows and columns. A step differs by solver."
    );
    let chart = Chart::new(title, Axis::log("Steps"), Axis::log(what)).caption(caption);
    runs.iter().fold(chart, |chart, (solver, outcome)| {
        let points =
            outcome.trace.iter().map(|point| Point::new(point.steps as f64, cost(point) as f64));
        chart.series(Series::new(format!("{} ({})", solver.name(), outcome.status), points))
    })
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let solvers: Result<Vec<_>> = args.solvers.iter().map(|label| solver(label)).collect();
    let (solvers, puzzle) = (solvers.map_err(|error| error.at("--solvers"))?, args.puzzle.read()?);
    let (dir, seed) = (output_folder(args.out.as_deref(), "trace", &FILES)?, args.seed.or_fresh());
    let runs = solvers.par_iter().map(|solver| {
        Ok((&**solver, solve::trace(&**solver, &puzzle, args.limits.budget(), seed)?))
    });
    let runs: Vec<(&dyn Solver, Outcome)> = runs.collect::<Result<_>>()?;

    let mut table = "solver,status,steps,cost,best_cost\n".to_owned();
    for (solver, Outcome { status, steps, clash, note, trace, .. }) in &runs {
        let name = solver.name();
        table.extend(trace.iter().map(|point| {
            format!("{name},{status},{},{},{}\n", point.steps, point.cost, point.best_cost)
        }));
        let more =
            clash.map(|clash| clash.to_string()).or(note.clone()).map(|more| format!("; {more}"));
        let ending = if *status == Status::Exhausted {
            "exhausted its budget".to_owned()
        } else {
            status.to_string()
        };
        console::say(&format!(
            "note: {name}: {ending} after {steps} {}{}",
            solver.steps(),
            more.unwrap_or_default()
        ));
    }
    files::replace(&dir.join(FILES[0]), table.as_bytes())?;
    chart("Cost", |point| point.cost, &runs, &puzzle, seed).save(dir.join("cost"))?;
    chart("Lowest cost", |point| point.best_cost, &runs, &puzzle, seed)
        .save(dir.join("best_cost"))?;
    console::say(&format!("note: the charts are cost.png and best_cost.png in {}", dir.display()));
    console::print(table)
}
