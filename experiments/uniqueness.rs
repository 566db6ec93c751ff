//! How many cells can be removed with one solution guaranteed, typically, and at best?

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Point, Series};
use montedoku::cli::Experiment;
use montedoku::sample::{Source, grid_count};
use montedoku::solve::exact;
use montedoku::stats::{Blocks, Curve};
use montedoku::study::{CensusRow, Survey};
use montedoku::{Estimate, Grid, Result, Shape, symmetry};

/// Denis Berthier's estimates of the minimal puzzles in a grid, by clue count.
const BERTHIER: [(usize, f64); 6] =
    [(21, 1.5e9), (22, 1.62e11), (23, 6.884e12), (24, 1.064e14), (25, 6.251e14), (26, 1.486e15)];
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
    let (fewest, walkers, replicas) = lab.size((23, 20, 8), (17, 2500, 64));
    let census = Survey::new(Shape::NINE, fewest)
        .walkers(walkers)
        .replicas(replicas)
        .seed(lab.seed)
        .run(lab.progress())?;
    let rows = census.rows();
    let curve = |most: usize, of: fn(&CensusRow) -> Estimate| -> Curve {
        rows.iter().filter(|row| row.clues <= most).map(|row| (row.clues as f64, of(row))).collect()
    };
    let unique = curve(81, |row| row.unique);
    lab.record("clues at which half are unique", "planted", unique.crossing(0.5));
    let minimal =
        curve(30, |row| row.minimal.map(|chance| chance * 10f64.powf(row.log10_cell_sets)));
    for (clues, published) in BERTHIER {
        let ratio = minimal.at(clues as f64).map(|count| count / published);
        lab.record("minimal puzzles over Berthier's count", format!("{clues} clues"), ratio);
    }
    // Hardly any puzzle has a symmetry of its own, so a class is the whole group.
    let grid_classes = grid_count(Shape::NINE).zip(symmetry::order(Shape::NINE));
    let grid_classes = grid_classes.map_or(f64::NAN, |(grids, group)| grids as f64 / group as f64);
    for clues in [17.0, 18.0, 19.0] {
        let classes = minimal.at(clues).map(|count| count * grid_classes);
        lab.record("classes of minimal puzzles", format!("{clues} clues"), classes);
    }

    let caption = format!(
        "Planted 9×9 puzzles from exact grids; {replicas} independent replicas of \
         {walkers} walkers; seed: {}. Frequencies down to 30 clues and splitting below, \
         with 95% intervals. Counts at which none was seen are left out.{}",
        lab.seed,
        census.warning().map_or_else(String::new, |warning| format!(" Warning: {warning}."))
    );
    let chart = |title, y| Chart::new(title, Axis::integer("Clues"), y).caption(&caption);
    let seen = |curve: &Curve| {
        Curve::from_iter(curve.points().iter().copied().filter(|(_, y)| y.value > 0.0))
    };
    lab.chart(
        "p_unique",
        &chart("The chance of one solution", Axis::log("P(unique)"))
            .series(Series::of("", &seen(&unique))),
    )?;
    let published = BERTHIER.map(|(clues, count)| Point::new(clues as f64, count));
    let counts = chart(
        "Minimal puzzles, beside the published counts",
        Axis::log("Minimal puzzles in a grid"),
    )
    .series(Series::of("this estimate", &seen(&minimal)))
    .series(Series::new("Denis Berthier's estimates", published))
    .series(Series::new("the 49,158 known classes", [Point::new(17.0, KNOWN_17 / grid_classes)]));
    lab.chart("minimal", &counts)
}
