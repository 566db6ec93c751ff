//! The measures of a search's effort, `branchings` and `steps`, against their definitions.

use montedoku::measure::Reading;
use montedoku::solve::{self, Budget};
use montedoku::symmetry::Symmetry;
use montedoku::{Grid, Rng};

use crate::common::fit::{ERRORS, mean_and_variance};
use crate::common::{Desk, PUZZLE, number, oracle, records, sample, text};
use crate::measures::{estimate, singles, take, with};

/// The branchings of the plain search, straight from the definition.
fn branchings(puzzle: &Grid) -> u32 {
    let (shape, side) = (puzzle.shape(), puzzle.shape().side());
    let allows = |cell: usize, digit| oracle::allows(shape, puzzle.cells(), cell, digit);
    let blanks = (0..shape.cells()).filter(|&cell| puzzle.cells()[cell] == 0);
    let digits = |cell| Vec::from_iter((1..=side as u8).filter(|&digit| allows(cell, digit)));
    let open = Vec::from_iter(blanks.map(|cell| (cell, digits(cell))));
    let Some((cell, fewest)) = open.iter().min_by_key(|(_, digits)| digits.len()) else { return 0 };
    // A digit has a place in every unit if it has one in each of `side` rows, columns and boxes.
    let is_placeless = |digit: u8| {
        let held = (0..shape.cells()).filter(|&cell| puzzle.cells()[cell] == digit);
        let places = held.chain(open.iter().filter(|it| it.1.contains(&digit)).map(|it| it.0));
        let mut units = [0u64; 3];
        for (row, column) in places.map(|cell| (cell / side, cell % side)) {
            let its_box = row / shape.box_rows() * side + column / shape.box_columns();
            units = [units[0] | 1 << row, units[1] | 1 << column, units[2] | 1 << its_box];
        }
        units.iter().any(|seen| (seen.count_ones() as usize) < side)
    };
    if fewest.is_empty() || (1..=side as u8).any(is_placeless) {
        return 0;
    }
    match singles(puzzle).first() {
        Some(&(cell, digit)) => branchings(&with(puzzle, cell, digit)),
        None => 1 + fewest.iter().map(|&d| branchings(&with(puzzle, *cell, d))).sum::<u32>(),
    }
}

/// The mean of `value` over random orientations, and its standard error.
fn over_orientations(puzzle: &Grid, count: u64, value: impl Fn(&Grid, u64) -> f64) -> (f64, f64) {
    let mut rng = Rng::new(1);
    let mut twin = || Symmetry::random(puzzle.shape(), &mut rng).apply(puzzle).unwrap();
    let values = Vec::from_iter((0..count).map(|seed| value(&twin(), seed)));
    let (mean, variance) = mean_and_variance(&values);
    (mean, (variance / count as f64).sqrt())
}

#[test]
fn branchings_are_the_geometric_mean_that_the_definition_gives() {
    for args in ["--size 6 --count 70", "--count 2"] {
        let mut hard = 0;
        for puzzle in sample(&format!("--ensemble dug {args}")) {
            if branchings(&puzzle) == 0 {
                assert_eq!(take("branchings", &puzzle, 0), Reading::Value(1.0));
                continue;
            }
            let (value, error) = estimate("branchings:orientations=1000", &puzzle, 0);
            let log = |twin: &Grid, _| f64::from(branchings(twin)).ln_1p();
            let (expected, spread) = over_orientations(&puzzle, 20, log);
            // The measure's own error says how far 20 orientations can stray, even if they agree.
            let slack = ERRORS * spread.max(error / value * (1000.0f64 / 20.0).sqrt());
            assert!((value.ln() - expected).abs() < slack, "{puzzle}: {value}, {}", expected.exp());
            hard += 1;
        }
        assert!(hard > 0, "{args}");
    }
}

#[test]
fn steps_are_the_mean_of_the_solver_with_its_own_parameters() {
    let (puzzle, mut means): (Grid, _) = (sample("--size 6 --clues 14").remove(0), Vec::new());
    for label in ["anneal:temperature=0.3", "anneal:temperature=0.7", "backtrack"] {
        let solver = solve::named(label).unwrap();
        let steps = |twin: &Grid, seed| {
            solve::run(&*solver, twin, Budget::default(), seed).unwrap().steps as f64
        };
        let (expected, spread) = over_orientations(&puzzle, 300, steps);
        let (value, error) = estimate(&format!("steps:runs=300:solver={label}"), &puzzle, 0);
        assert!((value - expected).abs() <= ERRORS * error.hypot(spread), "{label}: {value}");
        means.push((value, error));
    }
    assert!((means[0].0 - means[1].0).abs() > ERRORS * means[0].1.hypot(means[1].1), "{means:?}");
}

#[test]
fn a_run_that_ends_unsolved_makes_steps_a_lower_bound() {
    let puzzle: Grid = PUZZLE.parse().unwrap();
    assert_eq!(take("steps:solver=brute:max_steps=7", &puzzle, 0), Reading::AtLeast(7.0));
    let unsolvable = format!("{:.<81}", "12345678.........9").parse().unwrap();
    assert_eq!(take("steps", &unsolvable, 0), Reading::Undefined("no solution".into()));
}

#[test]
fn steps_refuses_a_solver_or_a_parameter_that_is_not_built_in() {
    let desk = Desk::new();
    desk.write("p.txt", PUZZLE);
    for (measure, cause) in [
        ("solver=mine", "of your own"),
        ("solver=anneal:temprature=1", "the nearest is `temperature`"),
        ("PARAMETER=1", "unknown parameter"),
        ("max_steps=0", "max_steps"),
    ] {
        desk.refuses(&format!("measure p.txt --measures steps:{measure}"), &["steps", cause]);
    }
}

#[test]
#[ignore = "needs MONTEDOKU_DATA"]
fn the_median_branchings_of_known_lists_are_those_of_another_program() {
    let dug = Desk::new().ok("sample --ensemble dug --count 20000 --seed 1", "").stdout;
    let lists = [text("puzzles/hardest1106.txt"), text("puzzles/top1465.txt"), dug];
    for (list, expected) in lists.iter().zip([306.0, 22.0, 2.3]) {
        let rows = records(&Desk::new().ok("measure - --measures branchings", list).stdout);
        let mut values = Vec::from_iter(rows.iter().map(|row| number(row, "branchings")));
        values.sort_by(f64::total_cmp);
        let median = values[values.len() / 2];
        assert!((median / expected - 1.0).abs() < 0.1, "{median}, not {expected}");
    }
}
