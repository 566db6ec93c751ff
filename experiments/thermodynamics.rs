//! Energy and specific heat against temperature: where does annealing work, and where does it freeze?
//!
//! Each puzzle is walked twice at one temperature, from a random state and from its planted solution.
//! Where the two agree the walk is in equilibrium; where they do not, it is frozen.

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Mark, Point, Series};
use montedoku::cli::Experiment;
use montedoku::sample::Source;
use montedoku::solve::{Budget, HeatBath};
use montedoku::stats::{Blocks, Curve};
use montedoku::study::Study;
use montedoku::{Grid, Result, Rng, Shape};

const CLUES: [usize; 4] = [0, 26, 35, 45];
const STRIDE: u64 = 200;

fn main() -> ExitCode {
    Experiment::main(
        "thermodynamics",
        "Where does annealing work, and where does it freeze?",
        |lab| {
            equilibrium(lab)?;
            solving(lab)
        },
    )
}

/// The mean energy and the specific heat of a blank, over the second half of a walk.
fn observe(bath: &mut HeatBath<'_>, scale: f64, draws: usize, rng: &mut Rng) -> [f64; 2] {
    bath.advance(STRIDE * draws as u64, rng);
    let energies = Vec::from_iter((0..draws).map(|_| f64::from(bath.advance(STRIDE, rng))));
    let mean = energies.iter().sum::<f64>() / draws as f64;
    [
        mean,
        energies.iter().map(|energy| (energy - mean).powi(2)).sum::<f64>() / draws as f64 / scale,
    ]
}

/// For each puzzle: the energy and the heat from a random start, and the energy that starting from
/// the solution saves.
fn walks(lab: &Experiment, clues: usize, temperature: f64) -> Result<Vec<[f64; 3]>> {
    let (draws, scale) = (lab.size(50, 1000), (81 - clues) as f64 * temperature.powi(2));
    lab.each(&format!("{clues}/{temperature}"), 0..lab.size(4, 120), |_, rng| {
        let solution = Source::new(Shape::NINE).draw(1, rng.bits())?.remove(0);
        let (mut order, mut cells) = (Vec::from_iter(0..81), solution.cells().to_vec());
        rng.shuffle(&mut order);
        order[clues..].iter().for_each(|&cell| cells[cell] = 0);
        let puzzle = Grid::new(Shape::NINE, cells)?;
        let mut bath = HeatBath::new(&puzzle, temperature, rng)?;
        let [energy, heat] = observe(&mut bath, scale, draws, rng);
        bath.restart_from(&solution)?;
        Ok([energy, heat, energy - observe(&mut bath, scale, draws, rng)[0]])
    })
}

fn equilibrium(lab: &Experiment) -> Result<()> {
    let temperatures = (10..60).step_by(lab.size(10, 2)).chain((60..=100).step_by(lab.size(40, 5)));
    let caption = format!(
        "Planted 9×9 puzzles from exact grids, {} new ones at each point; seed: {}. \
         Each walks {} proposals at one temperature, and as many again while it is \
         measured. Means with 95% intervals.",
        lab.size(4, 120),
        lab.seed,
        lab.size("10,000", "200,000"),
    );
    let mut charts = [
        ("Energy from a random start", "Digits missing from rows and columns"),
        ("Specific heat from a random start", "Variance of energy ÷ T² ÷ blanks"),
        (
            "Freezing: the energy that depends on the start",
            "Energy from random start less from solution",
        ),
    ]
    .map(|(title, y)| {
        Chart::new(title, Axis::linear("Temperature T"), Axis::linear(y)).caption(&caption)
    });
    for clues in CLUES {
        lab.progress().note(&format!("walking puzzles with {clues} clues"));
        let at = |t: u32| Ok((f64::from(t) / 100.0, walks(lab, clues, f64::from(t) / 100.0)?));
        let all = temperatures.clone().map(at).collect::<Result<Vec<_>>>()?;
        let curves: [Curve; 3] = std::array::from_fn(|part| {
            let mean =
                |found: &[[f64; 3]]| Blocks::singly(found.iter().map(|each| each[part])).mean();
            all.iter().map(|(temperature, found)| (*temperature, mean(found))).collect()
        });
        let (subject, [_, heat, gap]) = (format!("{clues} clues"), &curves);
        lab.record("temperature of the greatest specific heat", &subject, heat.peak().place);
        lab.record("greatest specific heat", &subject, heat.peak().height);
        lab.record("temperature where the starts differ by 0.5", &subject, gap.crossing(0.5));
        for (chart, curve) in charts.iter_mut().zip(&curves) {
            *chart = chart.clone().series(Series::of(&subject, curve));
        }
    }
    ["energy", "heat", "freezing"]
        .iter()
        .zip(&charts)
        .try_for_each(|(name, chart)| lab.chart(name, chart))
}

fn solving(lab: &Experiment) -> Result<()> {
    let temperatures =
        Vec::from_iter((10..=60).step_by(lab.size(25, 5)).map(|t| f64::from(t) / 100.0));
    let solver = |temperature: &f64| format!("anneal:temperature={temperature}");
    let (samples, budget) = lab.size((4, 20_000), (400, 1_000_000));
    let study = Study::new(Shape::NINE).clues(CLUES).solvers(temperatures.iter().map(solver));
    let run =
        lab.sweep("solving", study.samples(samples).budget(Budget::default().max_steps(budget)))?;
    let caption = format!(
        "Planted 9×9 puzzles from exact grids, the same {samples} at every temperature; seed: {}. \
         Kaplan–Meier medians with 95% intervals, under a budget of {budget} proposals.",
        lab.seed
    );
    let (x, y) = (Axis::linear("Temperature T"), Axis::log("Median proposals to solve"));
    let mut chart = Chart::new("Annealing at a fixed temperature", x, y).caption(caption);
    for clues in CLUES {
        let (rows, mut points) = (run.summary().rows().iter(), Vec::new());
        for (row, &temperature) in rows.filter(|row| row.point.clues == clues).zip(&temperatures) {
            let point = Point::estimate(temperature, row.median_steps);
            let is_censored = row.exhausted > 0 && !row.median_steps.is_lower_bound;
            points.push(if is_censored { point.mark(Mark::Censored) } else { point });
            lab.record("share solved", format!("{clues} clues at {temperature}"), row.success_rate);
        }
        chart = chart.series(Series::new(format!("{clues} clues"), points));
    }
    lab.chart("solving", &chart)
}
