//! `auto`, and the counts and measures that rest on it.

use montedoku::measure::{self, Reading};
use montedoku::sample::Source;
use montedoku::solve::{self, Budget, Outcome, Status, exact};
use montedoku::symmetry::Symmetry;
use montedoku::{Grid, Rng, Shape};

use crate::common::{Desk, records};

fn planted(shape: Shape, percent: usize, count: usize) -> Vec<Grid> {
    Source::new(shape).clues(shape.cells() * percent / 100).draw(count, 1).unwrap()
}

fn classic(side: usize) -> Shape {
    Shape::from_side(side).unwrap()
}

fn run(solver: &str, puzzle: &Grid, steps: u64, seed: u64) -> Outcome {
    let budget = Budget::default().max_steps(steps);
    solve::run(&*solve::named(solver).unwrap(), puzzle, budget, seed).unwrap()
}

#[test]
fn it_solves_large_boards_that_clause_learning_cannot_in_as_many_steps() {
    let latin = Shape::with_rules(50, "latin".parse().unwrap()).unwrap();
    for (shape, percent) in [(classic(36), 50), (classic(42), 50), (classic(42), 35), (latin, 70)] {
        let puzzle = &planted(shape, percent, 1)[0];
        let statuses = ["auto", "exact"].map(|solver| run(solver, puzzle, 5000, 1).status);
        assert_eq!(statuses, [Status::Solved, Status::Exhausted], "{shape}, {percent}%");
    }
}

#[test]
fn it_solves_blank_and_full_boards_of_any_shape() {
    let under = |side, rules: &str| Shape::with_rules(side, rules.parse().unwrap()).unwrap();
    let shapes = [classic(22), Shape::new(5, 4).unwrap(), under(16, "windoku"), under(2, "latin")];
    for shape in shapes {
        let blank = Grid::blank(shape);
        let full = run("auto", &blank, 10_000, 1).solution.expect("a blank board has a grid");
        assert_eq!(run("auto", &full, 2, 1).solution.as_ref(), Some(&full));
        let mut cells = full.cells().to_vec();
        let mut rng = Rng::new(1);
        cells.iter_mut().filter(|_| rng.below(100) >= 44).for_each(|cell| *cell = 0);
        let puzzle = Grid::new(shape, cells).unwrap();
        assert_eq!(run("auto", &puzzle, 10_000, 1).status, Status::Solved, "{shape}");
    }
}

/// Some of these take several rounds to refute.
#[test]
fn it_agrees_with_exact_on_puzzles_with_a_wrong_clue_and_meets_its_budget() {
    let mut longest_proof = 0;
    for puzzle in planted(classic(25), 49, 6) {
        let (solution, mut cells) = (exact::solve(&puzzle).unwrap(), puzzle.cells().to_vec());
        let cell = cells.iter().position(|&digit| digit == 0).unwrap();
        let mut others = (1..=25).filter(|&digit| digit != solution.cells()[cell]).map(|digit| {
            cells[cell] = digit;
            Grid::new(puzzle.shape(), cells.clone()).unwrap()
        });
        let Some(wrong) = others.find(|it| it.clash().is_none()) else { continue };
        let outcome = run("auto", &wrong, 1_000_000, 1);
        assert_eq!(outcome.status, run("exact", &wrong, 1_000_000, 1).status);
        assert_eq!(exact::count(&wrong, 1), u64::from(outcome.status == Status::Solved));
        if outcome.status == Status::Unsolvable {
            longest_proof = longest_proof.max(outcome.steps);
        }
        let cut = run("auto", &wrong, outcome.steps - 1, 1);
        assert_eq!((cut.status, cut.steps), (Status::Exhausted, outcome.steps - 1));
    }
    assert!(longest_proof > 1000, "{longest_proof}");
}

#[test]
fn solve_gives_one_puzzle_the_same_solution_and_steps_on_any_number_of_threads() {
    let desk = Desk::new();
    for puzzle in planted(classic(36), 50, 2) {
        let row = |threads| {
            let line = format!("solve - --solver auto --seed 1 --threads {threads}");
            let mut row = records(&desk.ok(&line, &puzzle.to_string()).stdout).remove(0);
            row.remove("seconds");
            row
        };
        assert_eq!(row(1), row(4));
    }
}

#[test]
fn entropy_is_estimated_near_the_25x25_peak() {
    let entropy = measure::named("entropy:limit=2").unwrap();
    for puzzle in planted(classic(25), 50, 3) {
        let truth = (exact::count(&puzzle, u64::MAX) as f64).log2();
        match measure::take(&*entropy, &puzzle, 1).unwrap() {
            Reading::Estimate { value, standard_error } => {
                assert!((value - truth).abs() < 0.5 && standard_error >= 1.0, "{value}, {truth}");
            }
            other => assert_eq!((other, truth), (Reading::Value(0.0), 0.0)),
        }
    }
}

/// With a fixed order of sweeps, one way of writing a puzzle is quicker than another for every seed.
#[test]
fn weighted_takes_as_many_steps_on_one_orientation_as_on_another() {
    let source = Source::new(Shape::NINE).ensemble("unique").unwrap().clues(27);
    let (mut rng, mut squares) = (Rng::new(1), Vec::new());
    for puzzle in source.draw(40, 1).unwrap() {
        let twin = Symmetry::random(Shape::NINE, &mut rng).apply(&puzzle).unwrap();
        let mut log_steps = |puzzle| {
            (run("weighted:propagate=none", puzzle, 10_000_000, rng.bits()).steps as f64).ln()
        };
        let gaps = Vec::from_iter((0..30).map(|_| log_steps(&puzzle) - log_steps(&twin)));
        let mean = gaps.iter().sum::<f64>() / 30.0;
        let variance = gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>() / 29.0;
        squares.push(30.0 * mean * mean / variance);
    }
    // Each is the square of Student's t, whose mean is 1.07. Their mean's deviation is 0.25.
    let mean = squares.iter().sum::<f64>() / 40.0;
    assert!(mean < 2.1, "{mean}");
}
