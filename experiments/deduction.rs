//! What share of puzzles falls to each technique, and when does the avalanche come?

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Series};
use montedoku::cli::Experiment;
use montedoku::sample::Source;
use montedoku::solve::logic::Deducer;
use montedoku::stats::{Blocks, Curve};
use montedoku::study::Study;
use montedoku::{Grid, Result, Rng, Shape};

/// Each rung has the techniques of those before it. Plain elimination fills cells that have one candidate.
const LADDER: [(&str, &str); 7] = [
    ("plain elimination", "naked-single"),
    ("up to hidden singles", "singles"),
    ("up to locked candidates", "singles+locked"),
    ("up to subsets", "singles+locked+subsets"),
    ("up to fish and wings", "basic"),
    ("up to uniqueness", "basic+uniqueness"),
    ("up to chains", "all"),
];

fn main() -> ExitCode {
    Experiment::main(
        "deduction",
        "What falls to each technique, and when is the avalanche?",
        |lab| {
            ladder(lab, "unique", (22..30).chain((30..=50).step_by(2)).collect(), 2000)?;
            ladder(lab, "minimal", (22..=26).collect(), 2000)?;
            avalanche(lab)
        },
    )
}

fn ladder(lab: &Experiment, ensemble: &str, clues: Vec<usize>, samples: u64) -> Result<()> {
    let solver = |techniques: &str| format!("logic:techniques={techniques}:unique=yes");
    let study = Study::new(Shape::NINE).ensembles([ensemble]).clues(lab.size(vec![25], clues));
    let study = study.solvers(LADDER.map(|(_, techniques)| solver(techniques)));
    let run = lab.sweep(ensemble, study.samples(lab.size(10, samples)))?;
    let title = format!("What deduction solves: {ensemble} 9×9 puzzles");
    let mut chart =
        Chart::new(title, Axis::integer("Clues"), Axis::share("Puzzles solved with no guess"))
            .caption(format!(
                "Uniform {ensemble} puzzles, {} a point; seed: {}. {}, whose puzzles come in \
         correlated blocks. The 95% Wilson intervals allow for that. Each curve adds \
         techniques to the one before.",
                run.summary().rows()[0].puzzles,
                lab.seed,
                if ensemble == "unique" {
                    "Exact from 26 clues up; below, by splitting (asymptotic)"
                } else {
                    "By splitting (asymptotic)"
                },
            ));
    for (name, techniques) in LADDER {
        let solved = run.summary().curve(&solver(techniques), |row| row.success_rate)?;
        chart = chart.series(Series::of(name, &solved));
    }
    lab.chart(ensemble, &chart)
}

/// The cells that are known after each clue, as a grid's cells are entered in a random order.
fn enter(grid: &Grid, techniques: &str, rng: &mut Rng) -> Result<Vec<f64>> {
    let mut deducer = Deducer::new(&Grid::blank(Shape::NINE), techniques.parse()?);
    let (mut order, mut known) = (Vec::from_iter(0..81), vec![0.0]);
    rng.shuffle(&mut order);
    for cell in order {
        deducer.add_clue(cell, grid.cells()[cell])?;
        known.push(deducer.grid().clues() as f64);
    }
    Ok(known)
}

fn avalanche(lab: &Experiment) -> Result<()> {
    let grids = Source::new(Shape::NINE).draw(lab.size(30, 40_000), lab.seed)?;
    let y = Axis::linear("Mean further cells that the clue unlocks");
    let mut chart =
        Chart::new("The avalanche", Axis::integer("Clues entered, the latest included"), y)
            .caption(format!(
                "{} exact uniform 9×9 grids, whose cells are entered in a random order, so that \
         each step is a planted puzzle; seed: {}. A clue that was already deduced \
         counts, and unlocks nothing. 95% intervals.",
                grids.len(),
                lab.seed
            ));
    for (name, techniques) in [LADDER[0], LADDER[1], LADDER[4]] {
        // One name, so that every set of techniques gets the same orders.
        let all = lab.each("avalanche", &grids, |grid, rng| enter(grid, techniques, rng))?;
        let mean =
            |of: &dyn Fn(&[f64]) -> f64| Blocks::singly(all.iter().map(|known| of(known))).mean();
        let unlocked = |known: &[f64], clue: usize| (known[clue] - known[clue - 1] - 1.0).max(0.0);
        // The first of the largest, if several tie.
        let largest = |known: &[f64]| {
            (1..=81).rev().max_by_key(|&clue| unlocked(known, clue) as u32).unwrap_or(1)
        };
        lab.record(
            "mean clue that starts the largest avalanche",
            name,
            mean(&|known| largest(known) as f64),
        );
        lab.record(
            "mean cells in the largest avalanche",
            name,
            mean(&|known| unlocked(known, largest(known))),
        );
        lab.record(
            "mean clues until the grid is full",
            name,
            mean(&|known| known.partition_point(|&cells| cells < 81.0) as f64),
        );
        let curve: Curve =
            (10..=60).map(|clue| (clue as f64, mean(&|known| unlocked(known, clue)))).collect();
        chart = chart.series(Series::of(name, &curve));
    }
    lab.chart("avalanche", &chart)
}
