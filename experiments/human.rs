//! Which measure tracks people's solving time, and is there a window of puzzles that are unique, need
//! no guess, and are hardest?

use std::path::Path;
use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Series};
use montedoku::cli::Experiment;
use montedoku::measure::{self, Custom, Reading, Timed};
use montedoku::solve::logic::{Deducer, Techniques};
use montedoku::solve::{self, Budget, Status};
use montedoku::stats::spearman;
use montedoku::study::Study;
use montedoku::{Estimate, Grid, Result, Rng, Shape};

const MEASURES: [&str; 7] =
    ["human", "dependency", "rating", "refutation", "singles", "clues", "spare_clues"];
const SOLVERS: [&str; 4] = ["anneal", "backtrack", "brute", "exact"];

fn main() -> ExitCode {
    let input =
        "People's times: CSV or JSON with puzzles, and a column `mean_seconds` or `seconds`";
    Experiment::main_with_input("human", "What makes a puzzle hard for people?", input, |lab| {
        match &lab.input {
            Some(path) => correlations(lab, path)?,
            None => lab
                .progress()
                .note("no measure is compared with people's times; name a file with --input"),
        }
        window(lab)
    })
}

/// A measure's value, or a solver's geometric mean steps; `None` where the puzzle has none.
fn score(name: &str, puzzle: &Grid, repeats: usize, rng: &mut Rng) -> Result<Option<f64>> {
    if MEASURES.contains(&name) {
        return Ok(measure::take(&*measure::named(name)?, puzzle, rng.bits())?.number());
    }
    let solver = solve::named(name)?;
    let repeats = if solver.uses_chance() { repeats } else { 1 };
    let run =
        |_| Ok((solve::run(&*solver, puzzle, Budget::default(), rng.bits())?.steps as f64).ln_1p());
    Ok(Some((0..repeats).map(run).sum::<Result<f64>>()?))
}

fn correlations(lab: &Experiment, path: &Path) -> Result<()> {
    let mut timed = Timed::read(path)?;
    timed.truncate(lab.size(40, usize::MAX));
    let mut found = Vec::new();
    for name in MEASURES.into_iter().chain(SOLVERS) {
        let pair = |each: &Timed, rng: &mut Rng| {
            Ok(score(name, &each.puzzle, lab.size(1, 10), rng)?.map(|x| (x, each.seconds)))
        };
        let pairs = Vec::from_iter(lab.each(name, &timed, pair)?.into_iter().flatten());
        let label =
            if SOLVERS.contains(&name) { format!("steps of {name}") } else { name.to_owned() };
        lab.record("puzzles with a value", &label, Estimate::exact(pairs.len() as f64));
        let correlation = spearman(pairs).unwrap_or(Estimate::UNKNOWN);
        lab.record("Spearman's correlation with time", &label, correlation);
        found.push((label, correlation));
    }
    found.retain(|(_, correlation)| !correlation.value.is_nan());
    found.sort_by(|a, b| b.1.value.abs().total_cmp(&a.1.value.abs()));
    let (names, values): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let chart = Chart::dots(
        "What tracks people's solving time",
        names,
        Axis::linear("Spearman's correlation with mean seconds"),
    )
    .series(Series::in_rows("", values))
    .caption(format!(
        "The {} puzzles of {}; seed: {}. 95% intervals. `human` was fitted to the times \
             of S.-W. Wang's players, so on those it is flattered.",
        timed.len(),
        path.file_name().unwrap_or_default().display(),
        lab.seed
    ));
    lab.chart("correlations", &chart)
}

fn window(lab: &Experiment) -> Result<()> {
    // Singles solve only a unique puzzle, so on planted ones this is the share that meets both demands.
    let is_plain =
        |puzzle: &Grid| Deducer::new(puzzle, Techniques::SINGLES).finish() == Status::Solved;
    let plain = || {
        Custom::new("plain", "Share that singles solve", move |puzzle| {
            Reading::Value(is_plain(puzzle).into())
        })
        .share()
    };
    let model = measure::named("human:plays=10")?;
    let seconds =
        Custom::new("time_if_singles_suffice", "Modelled solving time (seconds)", move |puzzle| {
            match is_plain(puzzle).then(|| measure::take(&*model, puzzle, 0)) {
                Some(Ok(reading)) => reading,
                _ => Reading::Undefined("singles do not solve it".into()),
            }
        });
    let study = Study::new(Shape::NINE).solvers(["none"]);
    let clues = lab.size(vec![30, 40], (20..30).chain((30..=50).step_by(2)).collect());
    let unique =
        study.clone().ensembles(["unique"]).clues(clues).own_measure(plain()).own_measure(seconds);
    let unique = lab.sweep("unique", unique.samples(lab.size(20, 1500)))?;
    let planted = study.clues((26..=50).step_by(lab.size(12, 2))).own_measure(plain());
    let planted = lab.sweep("planted", planted.samples(lab.size(50, 50_000)))?;

    let times = unique.summary().measure_curve("time_if_singles_suffice")?;
    let peak = times.peak();
    let finding = match peak.is_in_range {
        true => "clue count of the longest modelled time",
        false => "no peak of modelled time in the range of clue counts",
    };
    lab.record(finding, "unique puzzles that singles solve", peak.place);
    let chart = unique.summary().measure_chart("time_if_singles_suffice");
    lab.chart(
        "window",
        &chart.title("Modelled time on the unique 9×9 puzzles that singles solve"),
    )?;
    let chart = Chart::new(
        "Puzzles that are unique and need only singles",
        Axis::integer("Clues"),
        Axis::share("Puzzles that singles solve"),
    )
    .series(Series::of("among unique puzzles", &unique.summary().measure_curve("plain")?))
    .series(Series::of("among planted puzzles", &planted.summary().measure_curve("plain")?))
    .caption(format!(
        "9×9; {} unique and {} planted puzzles a point; seed: {}. Unique puzzles below \
             26 clues are by splitting (asymptotic), and the rest exact. 95% Wilson \
             intervals, which allow for splitting's blocks.",
        lab.size(20, 1500),
        lab.size(50, 50_000),
        lab.seed
    ));
    lab.chart("supply", &chart)
}
