//! Is there a phase transition? Hardness, backbone, entropy and solvability against clue density.

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Point, Series};
use montedoku::cli::Experiment;
use montedoku::measure::{Custom, Reading};
use montedoku::solve::{self, Budget, Status};
use montedoku::stats::Curve;
use montedoku::study::{Run, Study, Summary};
use montedoku::{Estimate, Result, Shape};

/// A side, its puzzles at each point, and ranges of clue densities in percent, with their steps.
type Design = (usize, u64, &'static [(usize, usize, usize)]);

const WEIGHTED: [Design; 6] = [
    (6, 2000, &[(0, 60, 3)]),
    (9, 2000, &[(0, 60, 3)]),
    (12, 1000, &[(0, 60, 3)]),
    (16, 600, &[(0, 30, 6), (32, 48, 2), (52, 60, 4)]),
    (20, 400, &[(0, 30, 10), (36, 50, 1), (52, 60, 4)]),
    (25, 250, &[(0, 30, 10), (38, 42, 2), (43, 52, 1), (54, 60, 3)]),
];
const AUTO: [Design; 4] = [
    (25, 200, &[(45, 54, 1)]),
    (30, 100, &[(45, 55, 1)]),
    (36, 100, &[(47, 56, 1)]),
    (42, 24, &[(49, 57, 1)]),
];
const ANNEAL: [Design; 4] =
    [WEIGHTED[0], WEIGHTED[1], (12, 400, &[(0, 60, 3)]), (16, 150, WEIGHTED[3].2)];
const STRUCTURE: [Design; 4] = [
    (6, 400, &[(0, 60, 4)]),
    (9, 200, &[(0, 20, 10), (24, 60, 3)]),
    (16, 30, &[(0, 30, 15), (36, 50, 2), (54, 60, 6)]),
    (25, 16, &[(42, 44, 2), (46, 52, 1), (54, 60, 3)]),
];
const RANDOM: [Design; 4] = [
    (6, 2000, &[(8, 50, 3)]),
    (9, 2000, &[(14, 38, 2)]),
    (16, 400, &[(22, 38, 1)]),
    (25, 100, &[(28, 42, 1)]),
];

fn main() -> ExitCode {
    Experiment::main("transition", "Is there a phase transition?", |lab| {
        let y = Axis::log("Median steps at the peak");
        let growth = Chart::new("How the peak grows with the board", Axis::log("Cells"), y)
            .caption(format!(
                "Planted puzzles of sides 6 to 42; seed: {}. The top of each hardness curve, \
             with 95% intervals. A step differs by solver.",
                lab.seed
            ));
        let growth = growth
            .series(hardness(lab, "weighted:propagate=none", 50_000_000, &WEIGHTED)?)
            .series(hardness(lab, "anneal", 50_000_000, &ANNEAL)?)
            .series(hardness(lab, "auto", 50_000, &AUTO)?);
        lab.chart("growth", &growth)?;
        structure(lab)?;
        solvability(lab)
    })
}

/// Runs `study` on each board of a design; under `--quick`, on a little of the first two.
fn sweeps(
    lab: &Experiment,
    name: &str,
    designs: &[Design],
    study: &Study,
) -> Result<Vec<(Shape, Run)>> {
    let sweep = |&(side, samples, ranges): &Design| {
        let shape = Shape::from_side(side)?;
        let percents = ranges.iter().flat_map(|&(from, to, step)| (from..=to).step_by(step));
        let clues =
            percents.step_by(lab.size(5, 1)).map(|percent| (percent * shape.cells() + 50) / 100);
        let study = study.clone().shapes([shape]).clues(clues).samples(lab.size(8, samples));
        Ok((shape, lab.sweep(&format!("{name}_{side}"), study)?))
    };
    designs.iter().take(lab.size(2, designs.len())).map(sweep).collect()
}

fn by_density(shape: Shape, curve: &Curve) -> Curve {
    curve.points().iter().map(|&(clues, y)| (100.0 * clues / shape.cells() as f64, y)).collect()
}

fn overlay(runs: &[(Shape, Run)]) -> Summary {
    Summary::overlay(runs.iter().map(|(_, run)| run))
}

/// Charts a solver's curves, records their peaks, and returns the heights against cells.
fn hardness(lab: &Experiment, solver: &str, steps: u64, designs: &[Design]) -> Result<Series> {
    let name = solver.split(':').next().unwrap_or(solver);
    let study =
        Study::new(Shape::NINE).solvers([solver]).budget(Budget::default().max_steps(steps));
    let (runs, mut heights) = (sweeps(lab, name, designs, &study)?, Vec::<(f64, Estimate)>::new());
    for (shape, run) in &runs {
        let peak = by_density(*shape, &run.summary().curve(solver, |row| row.median_steps)?).peak();
        let (subject, cells) = (format!("{solver} on {shape}"), shape.cells() as f64);
        if !peak.is_in_range {
            lab.record("no peak in the range of % clues", &subject, peak.place);
            continue;
        }
        lab.record("peak's place in % clues", &subject, peak.place);
        lab.record("peak's width in % clues", &subject, peak.width);
        lab.record("peak's median steps", &subject, peak.height);
        if let Some(&(fewer, lower)) = heights.last() {
            let power = peak.height.over(lower).map(|ratio| ratio.ln() / (cells / fewer).ln());
            lab.record("power of cells that it has grown by since the last size", &subject, power);
        }
        heights.push((cells, peak.height));
    }
    let title = format!("Planted puzzles by size: {solver}");
    lab.chart(name, &overlay(&runs).difficulty_chart().title(title))?;
    Ok(Series::of(solver, &heights.into_iter().collect()))
}

fn structure(lab: &Experiment) -> Result<()> {
    let entropy = "entropy:error=0.3";
    let study = Study::new(Shape::NINE).solvers(["none"]).measures(["backbone", entropy]);
    let runs = sweeps(lab, "structure", &STRUCTURE, &study)?;
    let axes =
        (Axis::linear("Clues (% of cells)"), Axis::log("Mean log₂ solutions ÷ cells (bits)"));
    let mut chart = Chart::new("Entropy: planted puzzles", axes.0, axes.1).caption(format!(
        "16 to 400 puzzles a point, or 8 with --quick; seed: {}. Grids are exact up to 9×9, and \
         from a chain (asymptotic) beyond. Means with 95% intervals, where those have two ends. A \
         count too uncertain to estimate makes its point a lower bound.",
        lab.seed
    ));
    for (shape, run) in &runs {
        let backbone = by_density(*shape, &run.summary().measure_curve("backbone")?);
        let [low, middle, high] = [0.2, 0.5, 0.8].map(|share| backbone.crossing(share));
        lab.record("% clues where the backbone is half", shape, middle);
        lab.record("% clues that take it from 20% to 80%", shape, high.minus(low));
        let bits = by_density(*shape, &run.summary().measure_curve(entropy)?);
        let per_cell = bits.points().iter().map(|&(x, bits)| {
            let point = Point::estimate(x, bits.map(|bits| bits / shape.cells() as f64));
            // A band up to the edge of the plot would drown the curves.
            if bits.high.is_finite() { point } else { point.interval(f64::NAN, f64::NAN) }
        });
        chart = chart.series(Series::new(shape.to_string(), per_cell));
    }
    lab.chart("entropy", &chart)?;
    lab.chart("backbone", &overlay(&runs).measure_chart("backbone"))
}

fn solvability(lab: &Experiment) -> Result<()> {
    let (solver, budget) = (solve::named("exact")?, Budget::default().max_steps(300_000));
    let solvable = Custom::new("solvability", "Share of puzzles with a solution", move |puzzle| {
        match solve::run(&*solver, puzzle, budget, 0).map(|outcome| outcome.status) {
            Ok(Status::Solved) => Reading::Value(1.0),
            Ok(Status::Unsolvable) => Reading::Value(0.0),
            _ => Reading::AtLeast(0.0),
        }
    });
    let study = Study::new(Shape::NINE).ensembles(["random"]).solvers(["none"]);
    let runs = sweeps(lab, "random", &RANDOM, &study.own_measure(solvable.share()))?;
    for (shape, run) in &runs {
        let shares = by_density(*shape, &run.summary().measure_curve("solvability")?);
        let [high, middle, low] = [0.2, 0.5, 0.8].map(|share| shares.crossing(share));
        lab.record("% random clues where half are solvable", shape, middle);
        lab.record("% random clues that take it from 80% to 20%", shape, high.minus(low));
    }
    lab.chart("solvability", &overlay(&runs).measure_chart("solvability"))
}
