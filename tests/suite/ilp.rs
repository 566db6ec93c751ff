//! The 0/1 programming solver.

use std::time::Duration;

use crate::common::{Desk, oracle, records, text};
use montedoku::sample::Source;
use montedoku::solve::{self, Budget, Outcome, Status, exact};
use montedoku::{Grid, Rng, Shape};

fn run(puzzle: &Grid, budget: Budget) -> Outcome {
    solve::run(&*solve::named("ilp").unwrap(), puzzle, budget, 0).unwrap()
}

#[test]
fn it_solves_exactly_the_solvable_puzzles() {
    let (mut rng, mut refuted) = (Rng::new(1), 0);
    for (rows, columns, boards) in [(2, 2, 100), (2, 3, 150), (3, 2, 150), (4, 2, 25), (3, 3, 25)] {
        let shape = Shape::new(rows, columns).unwrap();
        for _ in 0..boards {
            let mut cells = vec![0; shape.cells()];
            for _ in 0..shape.cells() / 4 + rng.below(shape.cells() / 4) {
                let (cell, digit) = (rng.below(cells.len()), 1 + rng.below(shape.side()) as u8);
                if oracle::allows(shape, &cells, cell, digit) {
                    cells[cell] = digit;
                }
            }
            let puzzle = Grid::new(shape, cells).unwrap();
            let expected = exact::solve(&puzzle).map_or(Status::Unsolvable, |_| Status::Solved);
            assert_eq!(run(&puzzle, Budget::default()).status, expected, "{puzzle}");
            refuted += usize::from(expected == Status::Unsolvable);
        }
    }
    assert!((100..400).contains(&refuted), "{refuted}");
}

#[test]
fn a_budget_is_met_to_the_linear_program() {
    let blank = Grid::blank(Shape::from_side(8).unwrap());
    let needed = run(&blank, Budget::default()).steps;
    assert!(needed > 2);
    for (budget, status, steps) in [
        (Budget::default().max_steps(needed), Status::Solved, needed),
        (Budget::default().max_steps(needed - 1), Status::Exhausted, needed - 1),
        (Budget::default().timeout(Duration::ZERO), Status::Exhausted, 0),
    ] {
        let outcome = run(&blank, budget);
        assert_eq!((outcome.status, outcome.steps), (status, steps));
    }
}

#[test]
fn a_large_board_is_solved_if_little_is_left_and_otherwise_given_up_at_once() {
    let blank = run(&Grid::blank(Shape::from_side(64).unwrap()), Budget::default());
    assert_eq!((blank.status, blank.steps), (Status::Exhausted, 1));
    let dense = Source::new(Shape::from_side(25).unwrap()).clues(360).draw(1, 1).unwrap();
    assert_eq!(run(&dense[0], Budget::default()).status, Status::Solved);
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn it_agrees_with_the_counted_list() {
    let counted = text("puzzles/counted.txt");
    let rows = records(&Desk::new().ok("solve - --solver ilp", &counted).stdout);
    assert_eq!(rows.len(), counted.lines().count());
    for (row, line) in rows.iter().zip(counted.lines()) {
        let fields = Vec::from_iter(line.split(':'));
        assert_eq!(row["status"], if fields[1] == "0" { "unsolvable" } else { "solved" });
        assert!(fields[1] != "1" || row["solution"] == fields[2], "{line}");
    }
}
