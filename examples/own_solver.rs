//! A solver of your own, compared with the built-in ones.
//!
//! `cargo run --release --example own_solver -- --out results/local/own_solver`

use std::process::ExitCode;

use montedoku::cli::Experiment;
use montedoku::solve::{Budget, Meter, Solver, Verdict};
use montedoku::study::{Study, Terms};
use montedoku::{Grid, Rng, Shape};

/// Fills the blank with the fewest candidates at random, and starts again at a dead end.
struct Dive;

/// The digits that no row, column or box of `cell` holds yet, as bits from 0.
fn candidates(shape: Shape, cells: &[u8], cell: usize) -> u64 {
    let (side, rows, columns) = (shape.side(), shape.box_rows(), shape.box_columns());
    let (row, column) = (cell / side, cell % side);
    let corner = row / rows * rows * side + column / columns * columns;
    let peers = (0..side).flat_map(|k| {
        [row * side + k, k * side + column, corner + k / columns * side + k % columns]
    });
    let digits = peers.filter_map(|peer| cells[peer].checked_sub(1));
    digits.fold(u64::MAX >> (64 - side), |free, digit| free & !(1 << digit))
}

impl Solver for Dive {
    fn name(&self) -> &str {
        "dive"
    }

    fn steps(&self) -> &str {
        "placements"
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict {
        let (shape, mut cells) = (puzzle.shape(), puzzle.cells().to_vec());
        loop {
            let blanks = (0..cells.len()).filter(|&cell| cells[cell] == 0);
            let choices = blanks.map(|cell| (cell, candidates(shape, &cells, cell)));
            let Some((cell, free)) = choices.min_by_key(|(_, free)| free.count_ones()) else {
                // The study checks the claim.
                return Verdict::Solved(Grid::new(shape, cells).expect("the digits are in range"));
            };
            // The meter counts the steps and keeps the budget.
            if !meter.step() {
                return Verdict::Exhausted;
            }
            let digits =
                Vec::from_iter((0..shape.side() as u8).filter(|digit| free >> digit & 1 == 1));
            match digits.len() {
                0 => cells.copy_from_slice(puzzle.cells()),
                // All chance comes from `rng`, so that a seed repeats the run.
                count => cells[cell] = 1 + digits[rng.below(count)],
            }
        }
    }
}

fn main() -> ExitCode {
    Experiment::main("own_solver", "Can random dives keep up with annealing?", |args| {
        let study = Study::new(Shape::NINE)
            .clues([25, 30, 35])
            .solvers(["anneal:temperature=0.28/0.33/0.38", "backtrack"])
            .own_solver(Dive)
            .samples(if args.quick { 20 } else { 300 })
            .repeats(4)
            .budget(Budget::default().max_steps(2_000_000))
            .seed(args.seed);
        let mut run = study.run(&args.out, args.progress())?;
        let comparison = run.compare(&Terms::default())?;
        print!("{comparison}");

        // The first ranking is over all the clue counts.
        for pair in comparison.rankings()[0].pairs.iter().filter(|pair| pair.rival == "dive") {
            println!(
                "{} against dive: {:?}, by {:.1} times",
                pair.solver, pair.finding, pair.ratio.value
            );
        }
        println!("The report is {}", args.out.join("report.html").display());
        Ok(())
    })
}
