//! Every solver, against an oracle and against its promises.

use std::ops::ControlFlow;

use crate::common::{PUZZLE, oracle, seeded};
use montedoku::sample::Source;
use montedoku::solve::{self, Budget, Meter, Outcome, Solver, Status, Verdict, exact};
use montedoku::{ErrorKind, Grid, Rng, Shape};
use proptest::prelude::{Just, Strategy, any, prop_assert, prop_assert_eq, prop_oneof, proptest};

const SOLVERS: [&str; 9] = [
    "exact",
    "backtrack",
    "sat",
    "anneal",
    "tempering",
    "genetic",
    "memetic",
    "weighted",
    "analog",
];

fn run(solver: &str, puzzle: &Grid, max_steps: u64, seed: u64) -> Outcome {
    solve::run(
        &*solve::named(solver).unwrap(),
        puzzle,
        Budget::default().max_steps(max_steps),
        seed,
    )
    .unwrap()
}

fn planted(side: usize, clues: usize, count: usize) -> Vec<Grid> {
    Source::new(Shape::from_side(side).unwrap()).clues(clues).draw(count, 1).unwrap()
}

/// Puzzles with few enough solutions for the oracle. Some get a wrong clue that clashes with none.
fn puzzles() -> impl Strategy<Value = Grid> {
    let sizes = prop_oneof![
        (Just((2, 2)), 0..=16usize),
        (Just((2, 3)), 7..=36usize),
        (Just((3, 2)), 7..=36usize),
        (Just((2, 4)), 22..=50usize),
        (Just((3, 3)), 30..=81usize),
        (Just((5, 2)), 45..=80usize),
    ];
    (sizes, 0..4, any::<u64>()).prop_map(|(((rows, columns), clues), extra, seed)| {
        let (shape, mut rng) = (Shape::new(rows, columns).unwrap(), Rng::new(seed));
        let mut cells = Source::new(shape).clues(clues).draw(1, seed).unwrap()[0].cells().to_vec();
        for _ in 0..extra * extra {
            let (cell, digit) = (rng.below(cells.len()), 1 + rng.below(shape.side()) as u8);
            if oracle::allows(shape, &cells, cell, digit) {
                cells[cell] = digit;
            }
        }
        Grid::new(shape, cells).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(400, 1))]

    #[test]
    fn exact_visits_each_of_the_oracles_solutions_once(puzzle in puzzles()) {
        let (expected, mut found) = (oracle::solutions(&puzzle), Vec::new());
        exact::enumerate(&puzzle, |solution| {
            found.push(solution.cells().to_vec());
            ControlFlow::Continue(())
        });
        found.sort();
        prop_assert_eq!(&found, &expected);
        for limit in [0, 1, 2, 7, u64::MAX] {
            prop_assert_eq!(exact::count(&puzzle, limit), limit.min(expected.len() as u64));
        }
        prop_assert_eq!(exact::solve(&puzzle).is_some(), !expected.is_empty());
    }

    #[test]
    fn no_solver_says_anything_false(puzzle in puzzles(), seed: u64) {
        let expected = oracle::solutions(&puzzle);
        let others = ["auto", "weighted:propagate=none", "genetic:propagate=locked", "tabu:propagate=none", "ants:propagate=none", "ants:propagate=locked"];
        for solver in SOLVERS.into_iter().chain(others) {
            let max_steps = match solver.split(':').next().unwrap() {
                "ants" => 3,
                "analog" => 100,
                "tabu" => 1000,
                _ => 50_000,
            };
            let outcome = run(solver, &puzzle, max_steps, seed);
            match outcome.status {
                Status::Solved => prop_assert!(expected.contains(&outcome.solution.unwrap().cells().to_vec())),
                Status::Unsolvable => prop_assert!(expected.is_empty(), "{solver}"),
                _ => prop_assert!(outcome.steps == max_steps && outcome.best_cost > Some(0), "{solver}"),
            }
        }
    }
}

/// These need restarts, forgetting and jumps to the floor, which small boards never reach.
#[test]
fn counts_on_hard_large_boards_add_up_over_a_cells_digits() {
    for (side, clues) in [(16, 108), (25, 312)] {
        for puzzle in planted(side, clues, 4) {
            let total = exact::count(&puzzle, 100_000);
            let blank = puzzle.cells().iter().position(|&digit| digit == 0).unwrap();
            let with = |digit| {
                let mut cells = puzzle.cells().to_vec();
                cells[blank] = digit;
                exact::count(&Grid::new(puzzle.shape(), cells).unwrap(), 100_000)
            };
            assert_eq!((1..=side as u8).map(with).sum::<u64>().min(100_000), total);
        }
    }
}

#[test]
fn exact_counts_the_known_number_of_6x6_grids() {
    let first_row = format!("123456{}", ".".repeat(30)).parse().unwrap();
    assert_eq!(exact::count(&first_row, u64::MAX) * 720, 28_200_960);
}

#[test]
fn exact_solves_large_boards() {
    for (side, clues) in [(25, 281), (36, 0), (49, 1700), (64, 0), (64, 3100)] {
        assert_eq!(run("exact", &planted(side, clues, 1)[0], 1_000_000, 0).status, Status::Solved);
    }
}

/// Branching on cells alone takes millions of nodes over this puzzle's hidden contradiction.
#[test]
fn exact_has_no_heavy_tail_on_a_sparse_puzzle_with_no_solution() {
    let text = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";
    let mut cells = text.parse::<Grid>().unwrap().cells().to_vec();
    for turn in 0..8 {
        let from = |cell: usize| {
            if turn % 2 == 0 { cell % 9 * 9 + cell / 9 } else { cell / 9 * 9 + 8 - cell % 9 }
        };
        cells = (0..81).map(|cell| cells[from(cell)]).collect();
        assert_eq!(
            run("exact", &Grid::new(Shape::NINE, cells.clone()).unwrap(), 30_000, 0).status,
            Status::Unsolvable
        );
    }
}

#[test]
fn backtrack_counts_every_placement_and_takes_the_lowest_digit_first() {
    let outcome = run("backtrack", &"................".parse().unwrap(), 100, 0);
    assert_eq!(
        (outcome.solution.unwrap().to_string().as_str(), outcome.steps),
        ("1234341221434321", 16)
    );
}

#[test]
fn a_clash_is_unsolvable_at_once_for_every_solver() {
    for puzzle in [format!("11{}", ".".repeat(79)), "123456789".repeat(9)] {
        for solver in SOLVERS.into_iter().chain(["tabu", "ants"]) {
            let outcome = run(solver, &puzzle.parse().unwrap(), u64::MAX, 0);
            assert_eq!((outcome.status, outcome.steps), (Status::Unsolvable, 0));
            assert!(outcome.clash.is_some());
        }
    }
}

#[test]
fn every_setting_solves_and_changes_the_search() {
    let puzzles = planted(9, 42, 10);
    let mut seen = Vec::new();
    for solver in [
        "anneal",
        "anneal:temperature=0.4",
        "anneal:schedule=geometric",
        "anneal:schedule=geometric:temperature=1:cooling=0.9:epoch=100:floor=0.3",
        "anneal:schedule=reheat:cooling=0.5:epoch=200:patience=3",
        "anneal:restarts=luby:cutoff=100",
        "anneal:restarts=fixed:cutoff=700",
        "anneal:restarts=geometric:cutoff=100",
        "genetic",
        "genetic:population=60:elite=10",
        "genetic:elite=0",
        "genetic:tournament=3",
        "genetic:selection=rank:mutation_rate=0.5",
        "genetic:selection=roulette:mutation_rate=0.3",
        "genetic:crossover=point",
        "genetic:crossover=bands",
        "genetic:crossover_rate=0",
        "genetic:mutation_rate=0.5:swaps=2",
        "genetic:patience=20",
        "genetic:restarts=luby:cutoff=500",
        "genetic:propagate=singles",
        "tempering",
        "tempering:replicas=2:temperature=0.35:swap_rate=0.3:interval=50",
        "tempering:restarts=luby:cutoff=300",
        "memetic:walk=50",
        "memetic:walk=50:elite=2:population=9",
        "memetic:walk=50:crossover=uniform:crossover_rate=1",
        "memetic:walk=50:selection=rank",
        "memetic:walk=50:temperature=0:restarts=luby:cutoff=3000",
        "weighted:propagate=none",
        "weighted:propagate=none:belief=0",
        "weighted:propagate=none:belief=0:tokens=10:adapt=off",
        "weighted:propagate=none:belief=0:restarts=luby:cutoff=50",
        "tabu:propagate=none",
        "tabu:propagate=none:tenure=8",
        "tabu:propagate=none:tenure=8:acceptance=1",
        "tabu:propagate=none:patience=20",
        "tabu:propagate=none:restarts=luby:cutoff=50",
        "analog",
        "analog:tolerance=0.00001",
        "analog:restarts=luby:cutoff=10",
        "analog:propagate=locked",
    ] {
        let outcomes: Vec<Outcome> =
            puzzles.iter().map(|puzzle| run(solver, puzzle, 20_000_000, 1)).collect();
        assert!(outcomes.iter().all(|outcome| outcome.status == Status::Solved), "{solver}");
        let steps: Vec<u64> = outcomes.iter().map(|outcome| outcome.steps).collect();
        assert!(!seen.contains(&steps), "{solver}");
        seen.push(steps);
    }
}

#[test]
fn a_budget_in_steps_or_time_ends_every_solver() {
    let puzzle = &planted(49, 1320, 1)[0];
    for solver in SOLVERS.into_iter().chain(["tabu", "ants:population=1"]) {
        let outcome = run(solver, puzzle, 50, 0);
        assert_eq!((outcome.status, outcome.steps), (Status::Exhausted, 50), "{solver}");
        let budget =
            Budget::default().max_steps(u64::MAX).timeout(std::time::Duration::from_millis(5));
        assert_eq!(
            solve::run(&*solve::named(solver).unwrap(), puzzle, budget, 0).unwrap().status,
            Status::Exhausted
        );
    }
}

#[test]
fn a_false_solution_is_an_error() {
    struct Liar;
    impl Solver for Liar {
        fn name(&self) -> &str {
            "liar"
        }
        fn search(&self, puzzle: &Grid, _: &mut Meter<'_>, _: &mut Rng) -> Verdict {
            Verdict::Solved(exact::solve(&Grid::blank(puzzle.shape())).unwrap())
        }
    }
    let error = solve::run(&Liar, &PUZZLE.parse().unwrap(), Budget::default(), 0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failure);
}
