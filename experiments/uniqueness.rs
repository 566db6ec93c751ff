//! How many cells can be removed with one solution guaranteed, typically, and at best?

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Series};
use montedoku::cli::Experiment;
use montedoku::sample::{Source, grid_count};
use montedoku::solve::exact;
use montedoku::stats::{Blocks, Curve};
use montedoku::study::{CensusRow, RarityStudy};
use montedoku::{Estimate, Grid, Result, Shape, symmetry};

/// Denis Berthier's estimates of the minimal puzzles in a grid, by clue count.
const BERTHIER: [(f64, f64); 6] = [
    (21.0, 1.5e9),
    (22.0, 1.62e11),
    (23.0, 6.884e12),
    (24.0, 1.064e14),
    (25.0, 6.251e14),
    (26.0, 1.486e15),
];
/// The classes of 17-clue puzzles that are known.
const KNOWN_17: f64 = 49_158.0;

fn main() -> ExitCode {
    Experiment::main("uniqueness", "How many cells can go, with one solution left?", |lab| {
        removing(lab)?;
        rarity(lab)
    })
}

/// Removes the cells of uniform grids in a random order, until a second solution appears.
fn removing(lab: &Experiment) -> Result<()> {
    let count = lab.size(500, 1_000_000);
    let fewest =
        lab.each("removing", Source::new(Shape::NINE).draw(count, lab.seed)?, |grid, rng| {
            let (mut order, mut cells) = (Vec::from_iter(0..81), grid.cells().to_vec());
            rng.shuffle(&mut order);
            let mut clues = 81;
            for cell in order {
                cells[cell] = 0;
                if exact::count(&Grid::new(Shape::NINE, cells.clone())?, 2) > 1 {
                    break;
                }
                clues -= 1;
            }
            Ok(f64::from(clues))
        })?;
    lab.record(
        "mean clues at the last unique puzzle",
        "random order",
        Blocks::singly(fewest.clone()).mean(),
    );
    for clues in [78.0, 77.0, 70.0] {
        let share = Blocks::singly(fewest.iter().map(|&fewest| fewest > clues)).share();
        lab.record("share with several solutions", format!("{clues} clues"), share);
    }
    let dug = Source::new(Shape::NINE).ensemble("dug")?.draw(count / 10, lab.seed)?;
    let clues = Blocks::singly(dug.iter().map(|puzzle| puzzle.clues() as f64));
    lab.record(
        "mean clues at the last unique puzzle",
        "skipping cells that must stay",
        clues.mean(),
    );
    Ok(())
}

fn rarity(lab: &Experiment) -> Result<()> {
    // A replica down to 17 clues takes fifty times as long as one down to 21, so there are fewer.
    let [(middle, many), (fewest, few)] = lab.size([(25, 4), (23, 4)], [(21, 384), (17, 32)]);
    let estimate = |down_to, replicas| {
        lab.estimate(
            &format!("down-to-{down_to}"),
            RarityStudy::new(Shape::NINE, down_to).replicas(replicas),
        )
    };
    let mut rows = estimate(middle, many)?.rows();
    rows.extend(estimate(fewest, few)?.rows().into_iter().filter(|row| row.clues < middle));
    let curve = |of: fn(&CensusRow) -> Estimate| -> Curve {
        rows.iter().map(|row| (row.clues as f64, of(row))).filter(|(_, y)| y.value > 0.0).collect()
    };
    let unique = curve(|row| row.unique);
    // An open upper end far below would hold any level, though P(unique) only rises with clues.
    let upper: Curve = unique.points().iter().copied().filter(|point| point.0 >= 30.0).collect();
    lab.record("clues at which half are unique", "planted", upper.crossing(0.5));

    // Hardly any puzzle has a symmetry of its own, so a class is the whole group.
    let grid_classes = grid_count(Shape::NINE).zip(symmetry::order(Shape::NINE));
    let grid_classes = grid_classes.map_or(f64::NAN, |(grids, group)| grids as f64 / group as f64);
    let per_grid = curve(|row| row.minimal.map(|chance| chance * 10f64.powf(row.log10_cell_sets)));
    for &(clues, count) in per_grid.points() {
        let classes = count.map(|count| count * grid_classes);
        lab.record("classes of minimal puzzles", format!("{clues} clues"), classes);
    }
    let against = |(clues, known): (f64, f64)| (clues, per_grid.at(clues).map(|ours| ours / known));
    let estimated = Curve::from_iter(BERTHIER.map(against));
    let listed = Curve::from_iter([against((17.0, KNOWN_17 / grid_classes))]);

    let caption = format!(
        "Planted 9×9 puzzles from exact grids; {many} independent replicas down to {middle} clues \
         and {few} below; seed: {}. Frequencies down to 31 clues and splitting below, with 95% \
         intervals; one that reaches the top is open.",
        lab.seed
    );
    let chart = |title, y| Chart::new(title, Axis::integer("Clues"), y).caption(&caption);
    let chances = chart("The chance of one solution", Axis::log("P(unique)"));
    lab.chart("p_unique", &chances.series(Series::of("", &unique)))?;
    let y = Axis::log("This estimate ÷ the published count");
    let ratios = chart("Minimal puzzles, against the published counts", y)
        .series(Series::of("Denis Berthier's estimates", &estimated))
        .series(Series::of("the 49,158 known classes", &listed));
    lab.chart("minimal", &ratios)
}
