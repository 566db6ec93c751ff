//! Solvers and measures on boards that are not classic, against code of the tests' own.

use std::collections::HashSet;

use crate::common::boards::{Board, MAP_6};
use crate::common::{Desk, records};
use montedoku::measure::{self, Reading};
use montedoku::solve::logic::{Candidate, Deducer, Technique, Techniques};
use montedoku::solve::{self, Budget, Status, exact};
use montedoku::symmetry::Symmetry;
use montedoku::{ErrorKind, Grid, Rng};

const SOLVERS: &str = "auto exact brute backtrack logic hybrid ilp sat anneal tempering genetic \
                       memetic weighted tabu ants analog";

/// A full grid with some chance in it, but no particular law.
fn any_grid(board: &Board, rng: &mut Rng) -> Grid {
    let blank = Grid::blank(board.shape);
    let turned =
        |grid: Grid, rng: &mut Rng| Symmetry::random(board.shape, rng).apply(&grid).unwrap();
    let mut grid = exact::solve(&blank).unwrap();
    for _ in 0..if board.shape.side() <= 9 { 3 } else { 0 } {
        grid = exact::solve(&Board::thin(&turned(grid, rng), 12, rng)).unwrap();
    }
    assert!(board.is_full(&grid));
    grid
}

/// A puzzle from which no clue can go and leave one solution.
fn minimal(grid: &Grid, rng: &mut Rng) -> Grid {
    let (mut cells, mut order) = (grid.cells().to_vec(), Vec::from_iter(0..grid.cells().len()));
    let puzzle = |cells: &[u8]| Grid::new(grid.shape(), cells.to_vec()).unwrap();
    rng.shuffle(&mut order);
    for cell in order {
        let clue = std::mem::take(&mut cells[cell]);
        if exact::count(&puzzle(&cells), 2) > 1 {
            cells[cell] = clue;
        }
    }
    puzzle(&cells)
}

fn read(name: &str, puzzle: &Grid) -> Reading {
    measure::take(&*measure::named(name).unwrap(), puzzle, 0).unwrap()
}

#[test]
fn counts_agree_with_a_plain_counter_on_a_thousand_puzzles_of_each_kind() {
    const LIMIT: usize = 20;
    let mut rng = Rng::new(1);
    for board in Board::kinds() {
        let (shape, side) = (board.shape, board.shape.side());
        let grids = Vec::from_iter((0..10).map(|_| any_grid(&board, &mut rng)));
        // The puzzles whose clues clash, and the others with no solution, one and several.
        let mut kinds = [0; 4];
        for round in 0..1000 {
            let least = if shape.is_latin() { 40 } else { 30 };
            let puzzle = Board::thin(&grids[round % 10], least + rng.below(20), &mut rng);
            let with_stray = |rng: &mut Rng| {
                let mut cells = puzzle.cells().to_vec();
                cells[rng.below(side * side)] = 1 + rng.below(side) as u8;
                Grid::new(shape, cells).unwrap()
            };
            let mut strays = std::iter::repeat_with(|| with_stray(&mut rng));
            let puzzle = match round % 8 {
                0 => strays.next().unwrap(),
                1..4 => strays.find(|stray| stray.clash().is_none()).unwrap(),
                // Two absent digits can always be exchanged.
                4 => {
                    let cells = puzzle.cells().iter().map(|&d| if d > 2 { d } else { 0 });
                    Grid::new(shape, cells.collect()).unwrap()
                }
                _ => puzzle.clone(),
            };
            let expected = board.solutions(&puzzle, LIMIT).len();
            assert_eq!(exact::count(&puzzle, LIMIT as u64), expected as u64, "{shape}: {puzzle}");
            kinds[if puzzle.clash().is_some() { 0 } else { 1 + expected.min(2) }] += 1;
        }
        assert!(kinds.iter().all(|&count| count >= 40), "{shape}: {kinds:?}");
    }
}

#[test]
fn every_solver_solves_an_easy_puzzle_on_every_kind_of_board() {
    let others = [(2, "latin"), (3, "latin"), (100, "latin"), (81, "classic"), (66, "diagonal")];
    let boards = Board::kinds().into_iter().chain(others.map(|(side, r)| Board::new(side, r)));
    let mut rng = Rng::new(1);
    for board in boards {
        let (shape, is_wide) = (board.shape, board.shape.side() > 64);
        let grid = if is_wide && shape.rules().to_string() != "diagonal" {
            let (side, width) = (shape.side(), if shape.is_latin() { 100 } else { 9 });
            let digit =
                |c: usize| (c / side * width % side + c / side * width / side + c) % side + 1;
            Grid::new(shape, (0..side * side).map(|cell| digit(cell) as u8).collect()).unwrap()
        } else {
            any_grid(&board, &mut rng)
        };
        let puzzle = Board::thin(&grid, if is_wide { 98 } else { 70 }, &mut rng);
        let is_unique = board.solutions(&puzzle, 2).len() == 1;
        for name in SOLVERS.split(' ') {
            let outcome = solve::run(&*solve::named(name).unwrap(), &puzzle, Budget::default(), 1);
            if is_wide && ["logic", "hybrid"].contains(&name) {
                let error = outcome.unwrap_err();
                assert!(error.kind() == ErrorKind::Input && error.to_string().contains("64×64"));
            } else if let Some(solution) = outcome.unwrap().solution {
                let mut pairs = puzzle.cells().iter().zip(solution.cells());
                assert!(board.is_full(&solution) && pairs.all(|(c, d)| *c == 0 || c == d));
            } else {
                assert!(name == "logic" && !is_unique, "{name} on {shape}: {puzzle}");
            }
        }
    }
}

#[test]
fn a_board_with_no_grid_is_answered_without_a_step() {
    let desk = Desk::new();
    desk.write("map.txt", "1211\n2122\n3333\n4444\n");
    let boards = [
        ("diagonal+disjoint", 36, "a complete search"),
        ("jigsaw --regions map.txt", 16, "leftovers"),
    ];
    for (rules, cells, proof) in boards {
        let run =
            |line: &str| desk.ok(&format!("{line} - --rules {rules}"), &format!("{:.<cells$}", 1));
        for solver in ["exact", "anneal", "weighted"] {
            let row = &records(&run(&format!("solve --solver {solver}")).stdout)[0];
            assert_eq!([&row["status"], &row["steps"]], ["unsolvable", "0"]);
            assert!(row["note"].contains("no full grid") && row["note"].contains(proof));
        }
        let count = run("count");
        assert!(count.stdout == "0\n" && count.stderr.contains(proof));
        assert!(run("explain").stdout.contains(proof));
    }
    for board in
        [Board::new(6, "diagonal+disjoint"), Board::with_map(4, "jigsaw", "1211212233334444")]
    {
        let row = (0..board.shape.cells() as u8)
            .map(|c| if c < board.shape.side() as u8 { c + 1 } else { 0 });
        assert!(board.solutions(&Grid::new(board.shape, row.collect()).unwrap(), 1).is_empty());
    }
}

/// Takes steps until twelve were no singles. All must keep `solutions`, and so must all that any
/// technique finds at the first few of those.
fn audit(mut deducer: Deducer, solutions: &[Vec<u8>], seen: &mut HashSet<Technique>) {
    let (puzzle, mut hard_steps) = (deducer.grid().clone(), 0);
    while hard_steps < 12 {
        let (before, step) = (deducer.clone(), deducer.step());
        let mut found = Vec::new();
        let is_hard = step.as_ref().is_none_or(|step| step.rating() > 2.3);
        hard_steps += usize::from(is_hard);
        if is_hard && hard_steps * puzzle.cells().len() <= 150 {
            found.extend(Techniques::ALL.iter().flat_map(|technique| before.deductions(technique)));
            let simplest = [found.first(), step.as_ref()].map(|step| step.map(|s| s.technique()));
            assert_eq!(simplest[0], simplest[1], "{}: {puzzle}", puzzle.shape());
        }
        for deduction in found.iter().chain(&step) {
            for solution in solutions {
                let is_true = |candidate: Candidate| solution[candidate.cell] == candidate.digit;
                let keeps = deduction.placement().is_none_or(is_true)
                    && !deduction.eliminations().any(is_true);
                assert!(keeps, "{}: {puzzle}: {deduction}", puzzle.shape());
            }
            seen.insert(deduction.technique());
        }
        if step.is_none() {
            return assert_ne!(deducer.finish(), Status::Unsolvable);
        }
    }
}

#[test]
fn no_deduction_removes_a_digit_of_a_solution_on_any_kind_of_board() {
    let (mut rng, boards) = (Rng::new(1), Board::kinds());
    let mut seen = vec![HashSet::new(); boards.len()];
    // It goes on until every technique has been audited, and a dozen of them on each board.
    for round in 1..=100 {
        for (board, seen) in boards.iter().zip(&mut seen) {
            if round > 3 && board.shape.side() == 9 && seen.len() >= 12 {
                continue;
            }
            let puzzle = minimal(&any_grid(board, &mut rng), &mut rng);
            let solution = exact::solve(&puzzle).unwrap();
            assert!(board.is_full(&solution));
            let deducer = Deducer::new(&puzzle, Techniques::ALL).assume_unique();
            audit(deducer, &[solution.cells().to_vec()], seen);
            let open =
                Board::thin(&solution, if board.shape.is_latin() { 42 } else { 27 }, &mut rng);
            audit(Deducer::new(&open, Techniques::ALL), &board.solutions(&open, 200), seen);
        }
        let all: Techniques = seen.iter().flatten().copied().collect();
        if round >= 10 && all == Techniques::ALL && seen.iter().all(|own| own.len() >= 12) {
            return;
        }
    }
    panic!("too few techniques were called for: {seen:?}");
}

#[test]
fn a_rectangle_is_deadly_only_if_every_unit_has_two_of_its_cells_or_none() {
    // Rows 1 and 2 have 1 and 2 in columns 1 and 4, and the first cell is on a diagonal.
    let loops = |rules: &str| {
        let mut deducer = Deducer::new(&Grid::blank(Board::new(9, rules).shape), Techniques::ALL);
        for (cell, digit) in [0, 3, 9].into_iter().flat_map(|cell| (3..=9).map(move |d| (cell, d)))
        {
            deducer.remove_candidate(cell, digit).unwrap();
        }
        let found = deducer.assume_unique().deductions(Technique::UniqueLoop);
        found.iter().any(|step| step.to_string().starts_with("Unique rectangle"))
    };
    let deadly = ["classic", "latin", "disjoint", "diagonal", "latin+diagonal"].map(loops);
    assert_eq!(deadly, [true, true, true, false, false]);
}

#[test]
fn explanations_draw_the_board_and_name_its_units() {
    let desk = Desk::new();
    desk.write("map.txt", MAP_6);
    let explain = |rules: &str, puzzle: &str| {
        desk.ok(&format!("explain - --brief --max-steps 1 --rules {rules}"), puzzle).stdout
    };
    let diagonal = explain("diagonal", "1....2....3.....");
    assert!(diagonal.contains("r4c4 is the only blank in the main diagonal"), "{diagonal}");
    let window = explain("windoku", ".....12..3......");
    assert!(window.contains("r3c3 is the only blank in window 1"), "{window}");
    let latin = explain("latin", "12.......");
    assert!(latin.contains("only blank in row 1") && !latin.contains("box"), "{latin}");
    assert!(latin.contains("  1 | 1  2  . |\n  2 | .  .  . |"), "{latin}");
    let jigsaw = explain("jigsaw --regions map.txt", &format!("{:.<36}", "123...45"));
    assert!(jigsaw.contains("  2 | 4 | 5 | . | .   .   . |"), "{jigsaw}");
    desk.write("wide.txt", &["0"; 6561].join(" "));
    for command in ["explain wide.txt", "solve wide.txt --solver hybrid"] {
        desk.refuses(&format!("{command} --size 81"), &["up to 64×64, not 81×81"]);
    }
}

#[test]
fn measures_follow_their_definitions_or_say_that_they_have_no_meaning() {
    let mut rng = Rng::new(1);
    for board in Board::kinds() {
        let (grid, side) = (any_grid(&board, &mut rng), board.shape.side());
        let pairs = || (0..side).flat_map(|second| (0..second).map(move |first| (first, second)));
        let at = |row, column| grid.cells()[row * side + column];
        let corners = pairs().flat_map(|rows| pairs().map(move |columns| (rows, columns)));
        let intercalates = corners
            .filter(|&((r, s), (c, d))| at(r, c) == at(s, d) && at(r, d) == at(s, c))
            .count();
        let unique = minimal(&grid, &mut rng);
        assert_eq!(read("intercalates", &unique), Reading::Value(intercalates as f64));
        assert_eq!(read("intercalates", &grid), Reading::Value(intercalates as f64));
        assert_eq!(read("spare_clues", &unique), Reading::Value(0.0));
        assert_eq!(read("rectangles", &grid).number().is_some(), board.shape.has_boxes());
        assert!(
            matches!(read("human", &unique), Reading::Undefined(why) if why.contains("classic"))
        );
        assert!(read("dependency:plays=2", &unique).number().is_some());
        let by_singles = read("singles", &unique) == Reading::Value(1.0);
        assert_eq!(read("refutation:plays=2", &unique) == Reading::Value(0.0), by_singles);

        let open = Board::thin(&grid, if board.shape.is_latin() { 40 } else { 30 }, &mut rng);
        let all = board.solutions(&open, usize::MAX);
        let blanks = (0..side * side).filter(|&cell| open.cells()[cell] == 0);
        let fixed = blanks.clone().filter(|&cell| all.iter().all(|s| s[cell] == all[0][cell]));
        let backbone = fixed.count() as f64 / blanks.count() as f64;
        assert_eq!(read("solutions", &open), Reading::Value(all.len() as f64));
        assert_eq!(read("backbone", &open), Reading::Value(backbone));
        if side < 9 {
            assert!(read("lp_fractional", &open).number().unwrap() >= 1.0 - backbone - 1e-9);
        }
        assert_eq!(read("rating", &open).number().is_some(), all.len() == 1);
    }
}

#[test]
fn digits_past_64_are_measured_like_any_others() {
    // The cyclic square, without an intercalate of 50 and 100 and one more cell that holds 99.
    let shape = Board::new(100, "latin").shape;
    let mut cells = Vec::from_iter((0..10_000).map(|c| ((c / 100 + c) % 100 + 1) as u8));
    assert_eq!(
        read("intercalates", &Grid::new(shape, cells.clone()).unwrap()),
        Reading::Value(2500.0)
    );
    [49, 99, 5049, 5099, 197].into_iter().for_each(|cell| cells[cell] = 0);
    let puzzle = Grid::new(shape, cells).unwrap();
    for (name, value) in
        [("solutions", 2.0), ("backbone", 0.2), ("singles", 0.2), ("lp_fractional", 0.8)]
    {
        assert_eq!(read(name, &puzzle), Reading::Value(value), "{name}");
    }
    assert!(matches!(read("rating", &puzzle), Reading::Undefined(why) if why.contains("64×64")));
}
