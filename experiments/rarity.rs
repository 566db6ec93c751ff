//! How is difficulty distributed at each clue count, and how rare are the famous hard puzzles?

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Series};
use montedoku::cli::Experiment;
use montedoku::measure::{self, Reading};
use montedoku::stats::Curve;
use montedoku::study::{Tail, TailStudy};
use montedoku::{Estimate, Grid, Result, Shape};

/// With 40 orientations its noise is about 5%, which is little beside the slope of its tail.
const EFFORT: &str = "branchings:orientations=40";

const FAMOUS: [(&str, &str); 5] = [
    (
        "AI Escargot",
        "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..",
    ),
    (
        "Inkala 2012",
        "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
    ),
    (
        "Easter Monster",
        "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
    ),
    (
        "Golden Nugget",
        ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....",
    ),
    (
        "Platinum Blonde",
        ".......12........3..23..4....18....5.6..7.8.......9.....85.....9...4.5..47...6...",
    ),
];

fn main() -> ExitCode {
    Experiment::main("rarity", "How rare are hard puzzles, and the hardest?", |lab| {
        levels(lab)?;
        ratings(lab)?;
        efforts(lab)
    })
}

/// The tail of `measure` among unique puzzles with each of these clue counts. `name` starts its folders.
fn tails(
    lab: &Experiment,
    [name, measure]: [&str; 2],
    counts: &[usize],
    study: impl Fn(TailStudy, usize) -> TailStudy,
) -> Result<Vec<(usize, Tail)>> {
    let tail = |&clues: &usize| {
        let unique = TailStudy::new(Shape::NINE, measure).ensemble("unique").clues(clues);
        Ok((clues, lab.tail(&format!("{name}-{clues}"), study(unique, clues))?))
    };
    counts.iter().map(tail).collect()
}

fn chart(lab: &Experiment, title: &str, x: Axis, tails: &[(usize, Tail)]) -> Chart {
    let caption = format!(
        "Unique 9×9 puzzles, uniform at each clue count; splitting on the measure; seed: {}. Bands are \
         95% intervals. Where a few replicas carry an estimate, its upper end is that of the point before.",
        lab.seed
    );
    let chart = Chart::new(title, x, Axis::log("Probability of this or more")).caption(caption);
    let series =
        |(clues, tail): &(usize, Tail)| Series::of(format!("{clues} clues"), &tail.curve());
    tails.iter().map(series).fold(chart, Chart::series)
}

/// The share of puzzles that reach each level of `sample --level`.
fn levels(lab: &Experiment) -> Result<()> {
    let counts = lab.size(vec![30, 32], Vec::from_iter((20..=44).step_by(2)));
    let (replicas, walkers) = lab.size((4, 8), (12, 25));
    let tails =
        tails(lab, ["levels", "rating"], &counts, |it, _| it.to(6.5).effort(replicas, walkers))?;
    let caption = format!(
        "Unique 9×9 puzzles, uniform at each clue count; {replicas} replicas of splitting on the rating; \
         seed: {}. Bands are 95% intervals.",
        lab.seed
    );
    let (x, y) = (Axis::integer("Clues"), Axis::log("Share of unique puzzles"));
    let mut chart = Chart::new("How many puzzles reach each level", x, y).caption(caption);
    for (level, rating) in [("medium", 1.6), ("hard", 2.6), ("expert", 6.5)] {
        let shares: Curve =
            tails.iter().map(|(clues, tail)| (*clues as f64, tail.chance(rating))).collect();
        for &(clues, share) in shares.points() {
            lab.record(
                &format!("share that are {level} or harder"),
                format!("{clues} clues"),
                share,
            );
        }
        chart =
            chart.series(Series::of(format!("{level} or harder (rated {rating} and up)"), &shares));
    }
    lab.chart("levels", &chart)
}

fn ratings(lab: &Experiment) -> Result<()> {
    let (counts, to) = lab.size((&[30][..], 4.2), (&[21, 24, 28], 9.2));
    let (replicas, walkers) = lab.size((4, 16), (16, 48));
    let tails =
        tails(lab, ["rating"; 2], counts, |it, _| it.to(to).decades(8).effort(replicas, walkers))?;
    for (clues, tail) in &tails {
        for rating in [8.3, 9.0, 9.2] {
            let finding = format!("share rated {rating:.1} or more");
            lab.record(&finding, format!("{clues} clues"), tail.chance(rating));
        }
    }
    lab.chart("rating", &chart(lab, "How rare a rating is", Axis::linear("Rating"), &tails))
}

fn efforts(lab: &Experiment) -> Result<()> {
    let careful = measure::named("branchings:orientations=4000")?;
    let mut famous = Vec::new();
    for (name, line) in FAMOUS {
        let puzzle: Grid = line.parse()?;
        let Reading::Estimate { value, standard_error } =
            measure::take(&*careful, &puzzle, lab.seed)?
        else {
            unreachable!("{name} has one solution, which takes a search")
        };
        lab.record("effort", name, Estimate::around(value, 1.96 * standard_error));
        famous.push((name, puzzle.clues(), value));
    }
    let hardest = |clues: usize| {
        let efforts = famous.iter().filter(|it| it.1 == clues).map(|it| it.2);
        lab.size(None, efforts.reduce(f64::max))
    };
    let (counts, decades) = lab.size((&[30][..], 2), (&[21, 23], 8));
    let (replicas, walkers) = lab.size((4, 16), (16, 48));
    let tails = tails(lab, ["branchings", EFFORT], counts, |study, clues| {
        let study = study.effort(replicas, walkers);
        if let Some(effort) = hardest(clues) { study.to(effort) } else { study.decades(decades) }
    })?;
    let mut chart =
        chart(lab, "How rare an effort is", Axis::log("Effort of a plain search"), &tails);
    for (name, clues, effort) in famous {
        let Some((_, tail)) = tails.iter().find(|tail| tail.0 == clues) else { continue };
        lab.record("share as hard, among those with as many clues", name, tail.chance(effort));
        chart = chart.series(Series::of(name, &Curve::from_iter([(effort, tail.chance(effort))])));
    }
    lab.chart("effort", &chart)
}
