//! Charts each solver's mean processor time in a sweep of one board, and prints it as a table.
//! A run that did not finish counts for the time that it took.
//!
//! `cargo run --example mean_times -- runs/race docs/race` writes `docs/race.svg` and `.png`.

use std::error::Error;
use std::path::Path;

use itertools::Itertools;
use montedoku::chart::{Axis, Chart, Mark, Point, Series};
use montedoku::stats::Blocks;
use montedoku::study::Run;

/// The columns of `trials.csv` that it reads.
#[derive(serde::Deserialize)]
struct Trial {
    solver: String,
    clues: usize,
    status: String,
    cpu_seconds: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, stem) = std::env::args().skip(1).collect_tuple().ok_or("give FOLDER and STEM")?;
    let run = Run::open(&folder)?;
    let kinds = run.summary().rows().iter().map(|row| (row.point.shape, &row.point.ensemble));
    let (shape, ensemble) = kinds.dedup().exactly_one().or(Err("give one board and ensemble"))?;
    let mut file = csv::Reader::from_path(Path::new(&folder).join("trials.csv"))?;
    let trials = file.deserialize().collect::<Result<Vec<Trial>, _>>()?;

    let axes = (Axis::linear("Clues (% of cells)"), Axis::log("Mean processor time (ms)"));
    let title = format!("Mean time to solve: {ensemble} {shape} puzzles");
    let mut chart = Chart::new(title, axes.0, axes.1).caption(
        "One thread. Means with 95% intervals, where those have two ends. A program's time includes \
         its start. A mean that includes an unfinished run is a lower bound.",
    );
    for solver in trials.iter().map(|trial| &trial.solver).unique() {
        let own = trials.iter().filter(|trial| trial.solver == *solver);
        let (mut points, mut cells) = (Vec::new(), Vec::new());
        for (clues, runs) in
            own.into_group_map_by(|it| it.clues).into_iter().sorted_by_key(|it| it.0)
        {
            let mean = Blocks::singly(runs.iter().map(|run| 1000.0 * run.cpu_seconds)).mean();
            let solved = runs.iter().filter(|run| run.status == "solved").count();
            let point = Point::estimate(100.0 * clues as f64 / shape.cells() as f64, mean);
            points.push(match () {
                _ if solved < runs.len() => {
                    point.interval(f64::NAN, f64::NAN).mark(Mark::LowerBound)
                }
                _ if mean.high.is_infinite() => point.interval(f64::NAN, f64::NAN),
                _ => point,
            });
            cells.push(format!("{:.1} ({solved} of {})", mean.value, runs.len()));
        }
        println!("| {solver} | {} |", cells.join(" | "));
        chart = chart.series(Series::new(solver, points));
    }
    Ok(chart.save(stem)?)
}
