//! `weighted` on boards other than the classic one.

use montedoku::format::{Options, Reader};
use montedoku::sample::Source;
use montedoku::solve::{self, Budget, Status};
use montedoku::{Grid, Rules, Shape};

use crate::common::data;

fn is_solved(solver: &str, puzzle: &Grid, steps: u64) -> bool {
    let budget = Budget::default().max_steps(steps);
    solve::run(&*solve::named(solver).unwrap(), puzzle, budget, 1).unwrap().status == Status::Solved
}

#[test]
fn latin_squares_from_tiny_to_wide_are_solved() {
    for (order, holes) in [(2, 4), (3, 9), (30, 316), (67, 1700)] {
        let shape = Shape::with_rules(order, Rules::LATIN).unwrap();
        for puzzle in Source::new(shape).clues(order * order - holes).draw(2, 1).unwrap() {
            assert!(is_solved("weighted", &puzzle, 20_000_000), "{puzzle}");
        }
    }
}

#[test]
fn extra_units_are_kept_with_and_without_beliefs() {
    for (rules, side) in [("diagonal", 16), ("disjoint+windoku", 9), ("latin+diagonal", 11)] {
        let blank = Grid::blank(Shape::with_rules(side, rules.parse().unwrap()).unwrap());
        for solver in ["weighted", "weighted:belief=0:propagate=none"] {
            assert!(is_solved(solver, &blank, 20_000_000), "{solver} on {rules}");
        }
    }
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_benchmark_of_latin_squares_is_solved() {
    let square = |name: String| {
        let reader = Reader::open(data().join(format!("latin/QWH-50-{name}.txt"))).unwrap();
        reader.options(Options::default().rules(Rules::LATIN)).next().unwrap().unwrap()
    };
    for percent in [30, 40, 50, 60, 80] {
        assert!(is_solved("weighted", &square(format!("{percent}-1")), 25_000_000), "{percent}");
    }
    // About the steps that fit in the 10 s of the published comparisons, where the best solves 73%.
    let hard = Vec::from_iter((1..=10).map(|number| square(format!("70-{number}"))));
    assert!(hard.iter().filter(|it| is_solved("weighted", it, 125_000_000)).count() >= 8);
    assert!(hard.iter().all(|it| is_solved("auto", it, 100_000)));
}
