//! How much does each solver's cost vary between equivalent puzzles, beyond its own chance?
//!
//! Each puzzle gets several twins, and each twin two runs. Half the squared difference of those two
//! estimates the variance of chance; what the twins' means vary beyond half of that is theirs.

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Series};
use montedoku::cli::Experiment;
use montedoku::sample::Source;
use montedoku::solve::logic::{Deducer, Techniques};
use montedoku::solve::{self, Budget, Solver, Status};
use montedoku::stats::Blocks;
use montedoku::symmetry::Symmetry;
use montedoku::{Estimate, Grid, Result, Rng, Shape};

const CLUES: usize = 28;
const TWINS: usize = 4;
/// The puzzles for `genetic`, which would otherwise take longer than the rest together.
const FEW: usize = 40;
const SOLVERS: [&str; 12] = [
    "brute",
    "backtrack",
    "exact",
    "sat",
    "ilp",
    "hybrid",
    "logic",
    "anneal",
    "tempering",
    "memetic",
    "genetic",
    "weighted",
];

/// One puzzle's unbiased estimates of the variances of ln(1 + steps), and whether a run was unfinished.
struct Spread {
    chance: f64,
    twins: f64,
    is_cut: bool,
}

fn spread(
    solver: &dyn Solver,
    puzzle: &Grid,
    budget: Budget,
    part: fn(&Symmetry) -> Symmetry,
    rng: &mut Rng,
) -> Result<Spread> {
    let (mut means, mut chance, mut is_cut) = (Vec::new(), 0.0, false);
    for _ in 0..TWINS {
        let twin = part(&Symmetry::random(Shape::NINE, rng)).apply(puzzle)?;
        let mut log_steps = || -> Result<f64> {
            let outcome = solve::run(solver, &twin, budget, rng.bits())?;
            is_cut |= outcome.status != Status::Solved;
            Ok((outcome.steps as f64).ln_1p())
        };
        let (first, second) = (log_steps()?, log_steps()?);
        chance += (first - second).powi(2) / 2.0 / TWINS as f64;
        means.push(first.midpoint(second));
    }
    let squares = means.iter().flat_map(|a| means.iter().map(move |b| (a - b).powi(2)));
    let variance = squares.sum::<f64>() / (2 * TWINS * (TWINS - 1)) as f64;
    Ok(Spread { chance, twins: variance - chance / 2.0, is_cut })
}

fn main() -> ExitCode {
    Experiment::main("invariance", "How much does cost vary between equivalent puzzles?", method)
}

fn method(lab: &Experiment) -> Result<()> {
    let source = Source::new(Shape::NINE).ensemble("unique")?.clues(CLUES);
    let mut puzzles = source.draw(lab.size(20, 4000), lab.seed)?;
    // Where singles suffice most solvers have no choice to make, and so nothing to vary.
    puzzles.retain(|puzzle| Deducer::new(puzzle, Techniques::SINGLES).finish() == Status::Stuck);
    let budget = lab.size(Budget::default().max_steps(20_000), Budget::default());
    let mut rows: [Vec<Estimate>; 3] = Default::default();
    for name in SOLVERS {
        let (solver, most) =
            (solve::named(name)?, if name == "genetic" { FEW } else { usize::MAX });
        let spreads = lab.each(name, puzzles.iter().take(most), |puzzle, rng| {
            let labels = spread(&*solver, puzzle, budget, Symmetry::relabelling, rng)?;
            Ok([labels, spread(&*solver, puzzle, budget, Symmetry::rearrangement, rng)?])
        })?;
        let mean = |of: fn(&[Spread; 2]) -> f64| Blocks::singly(spreads.iter().map(of)).mean();
        let chance = mean(|[labels, cells]| labels.chance.midpoint(cells.chance));
        let variances = [
            ("chance", if solver.uses_chance() { chance } else { Estimate::exact(0.0) }),
            ("relabelling", mean(|[labels, _]| labels.twins)),
            ("moving cells", mean(|[_, cells]| cells.twins)),
        ];
        for ((source, variance), row) in variances.into_iter().zip(&mut rows) {
            let factor = variance.map(|variance| variance.max(0.0).sqrt().exp());
            lab.record(&format!("factor in one standard deviation from {source}"), name, factor);
            row.push(variance);
        }
        let cut = Blocks::singly(spreads.iter().map(|[a, b]| a.is_cut || b.is_cut));
        lab.record("share of puzzles with an unfinished run", name, cut.share());
    }
    lab.record("puzzles", "all solvers but genetic", Estimate::exact(puzzles.len() as f64));
    let caption = format!(
        "{} uniform unique 9×9 puzzles with {CLUES} clues that singles do not solve (at most {FEW} \
         for genetic), each with {TWINS} twins of either kind and 2 runs a twin; seed: {}. Unbiased \
         estimates, which may fall below 0, with 95% intervals. An unfinished run counts where it ended.",
        puzzles.len(),
        lab.seed
    );
    let values = Axis::linear("Variance of ln(1 + steps)");
    let mut chart = Chart::dots("What makes a solver's cost vary on one puzzle", SOLVERS, values);
    for (name, row) in ["its own chance", "relabelling", "moving cells"].into_iter().zip(rows) {
        chart = chart.series(Series::in_rows(name, row));
    }
    lab.chart("variance", &chart.caption(caption))
}
