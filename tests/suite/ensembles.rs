//! Every ensemble and pattern, through each method, against its exactly enumerated law on 4×4.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::common::fit::{P_VALUE, fit};
use crate::common::{oracle, sample};
use montedoku::{Grid, Shape};

/// A 4×4 puzzle, four bits a cell.
type Puzzle = u64;
type Law = HashMap<Puzzle, f64>;

fn pack(cells: &[u8]) -> Puzzle {
    cells.iter().rev().fold(0, |packed, &digit| packed << 4 | u64::from(digit))
}

fn unpack(puzzle: Puzzle) -> [u8; 16] {
    std::array::from_fn(|cell| (puzzle >> (4 * cell) & 15) as u8)
}

fn sets_of(clues: u32) -> impl Iterator<Item = Vec<usize>> {
    let masks = (0..1u32 << 16).filter(move |mask| mask.count_ones() == clues);
    masks.map(|mask| (0..16).filter(|cell| mask >> cell & 1 == 1).collect())
}

/// Each solvable puzzle with its number of solutions, by clue count.
static PLANTED: LazyLock<Vec<Law>> = LazyLock::new(|| {
    let grids: Vec<Puzzle> = oracle::all_4x4().iter().map(|grid| pack(grid)).collect();
    let law = |clues| {
        let mut law = Law::new();
        for cells in sets_of(clues) {
            let keep: u64 = cells.iter().map(|cell| 15 << (4 * cell)).sum();
            grids.iter().for_each(|grid| *law.entry(grid & keep).or_default() += 1.0);
        }
        law
    };
    (0..=6).map(law).collect()
});

fn uniform_over(clues: usize, admits: impl Fn(Puzzle, f64) -> bool) -> Law {
    PLANTED[clues]
        .iter()
        .filter(|(p, solutions)| admits(**p, **solutions))
        .map(|(&p, _)| (p, 1.0))
        .collect()
}

fn solvable(clues: usize) -> Law {
    uniform_over(clues, |_, _| true)
}

fn unique(clues: usize) -> Law {
    uniform_over(clues, |_, solutions| solutions == 1.0)
}

fn spare_clues(puzzle: Puzzle) -> usize {
    let fewer = (0..16).map(|cell| puzzle & !(15 << (4 * cell))).filter(|&fewer| fewer != puzzle);
    let clues = fewer.clone().count();
    fewer.filter(|fewer| PLANTED[clues - 1][fewer] == 1.0).count()
}

fn minimal(clues: usize) -> Law {
    uniform_over(clues, |puzzle, solutions| solutions == 1.0 && spare_clues(puzzle) == 0)
}

fn clash_free(clues: u32) -> Law {
    let (shape, mut law) = (Shape::from_side(4).unwrap(), Law::new());
    for cells in sets_of(clues) {
        for digits in 0..1 << (2 * clues) {
            let mut puzzle = [0; 16];
            cells
                .iter()
                .enumerate()
                .for_each(|(n, &cell)| puzzle[cell] = (digits >> (2 * n) & 3) as u8 + 1);
            if cells.iter().all(|&cell| oracle::allows(shape, &puzzle, cell, puzzle[cell])) {
                law.insert(pack(&puzzle), 1.0);
            }
        }
    }
    law
}

/// The puzzle with its digits renamed in order of appearance. Every law here is blind to labels,
/// so this keeps all that could be wrong with the cells, in a 24th of the classes.
fn unlabelled(puzzle: Puzzle) -> Puzzle {
    let (mut names, mut last) = ([0; 5], 0);
    pack(&unpack(puzzle).map(|digit| {
        if digit != 0 && names[usize::from(digit)] == 0 {
            last += 1;
            names[usize::from(digit)] = last;
        }
        names[usize::from(digit)]
    }))
}

/// The least [`unlabelled`] puzzle that the 128 moves of rows and columns make of this one.
fn orbit(puzzle: Puzzle) -> Puzzle {
    let cells = unpack(puzzle);
    let line = |line: usize, moves: usize| line ^ (moves >> (line / 2) & 1) ^ (moves >> 1 & 2);
    let image = |moves: usize| {
        let source = |cell: usize| (line(cell / 4, moves & 7), line(cell % 4, moves >> 3 & 7));
        let digit = |(row, column): (usize, usize)| {
            cells[if moves < 64 { 4 * row + column } else { 4 * column + row }]
        };
        unlabelled(pack(&std::array::from_fn::<u8, 16, _>(|cell| digit(source(cell)))))
    };
    (0..128).map(image).min().unwrap()
}

/// The least p-value of the draws against `law`: by orbit, by first digit and, where there are
/// enough draws, by unlabelled puzzle.
fn fit_of(draws: &[Grid], law: &Law) -> f64 {
    let draws: Vec<Puzzle> = draws.iter().map(|draw| pack(draw.cells())).collect();
    if !draws.iter().all(|draw| law.contains_key(draw)) {
        return 0.0;
    }
    let orbits: HashMap<Puzzle, Puzzle> =
        law.keys().filter(|&&p| unlabelled(p) == p).map(|&p| (p, orbit(p))).collect();
    let by_orbit = |puzzle: Puzzle| orbits[&unlabelled(puzzle)];
    let first_digit = |puzzle: Puzzle| puzzle >> (puzzle.trailing_zeros() / 4 * 4) & 15;
    let views: [&dyn Fn(Puzzle) -> Puzzle; 3] = [&by_orbit, &first_digit, &unlabelled];
    let through = |view: &&dyn Fn(Puzzle) -> Puzzle| {
        let mut classes = Law::new();
        law.iter()
            .for_each(|(&puzzle, weight)| *classes.entry(view(puzzle)).or_default() += weight);
        fit(draws.iter().map(|&draw| view(draw)), &classes)
    };
    views[..if draws.len() > 5 * orbits.len() { 3 } else { 2 }]
        .iter()
        .map(through)
        .fold(1.0, f64::min)
}

/// Asserts that `count` draws fit `law` with each of the `right` arguments, and with no `wrong` one.
#[track_caller]
fn check(law: &Law, clues: usize, count: usize, right: &[&str], wrong: &[&str]) {
    let draws =
        |args| sample(&format!("--size 4 --clues {clues} --count {count} --ensemble {args}"));
    for args in right {
        let p = fit_of(&draws(args), law);
        assert!(p > P_VALUE, "{args} at {clues}: {p}");
    }
    for args in wrong {
        // Only the draws that the law admits, so that a wrong variant fails by its weights.
        let mut draws = draws(args);
        draws.retain(|draw| law.contains_key(&pack(draw.cells())));
        assert!(draws.len() > 500 && fit_of(&draws, law) < P_VALUE, "{args} at {clues} passes");
    }
}

#[test]
fn flags_that_ask_for_puzzles_never_give_full_grids() {
    let desk = crate::common::Desk::new();
    for flags in [
        "--ensemble unique --pattern half-turn",
        "--ensemble planted",
        "--pattern mirror",
        "--ensemble minimal",
    ] {
        desk.refuses(&format!("sample {flags} --count 3"), &["--clues", "need a clue count"]);
    }
    let unique = montedoku::sample::Source::new(montedoku::Shape::NINE).ensemble("unique").unwrap();
    assert!(unique.draw(1, 1).is_err());
    let clues = |flags| sample(flags)[0].clues();
    assert!(clues("--sampler chain") == 81 && clues("--ensemble dug") < 40);
}

#[test]
fn the_enumerated_laws_have_the_reference_sizes() {
    let sizes = |clues| [solvable(clues).len(), unique(clues).len(), minimal(clues).len()];
    assert_eq!(
        [4, 5, 6].map(sizes),
        [[164_320, 25_728, 25_728], [652_032, 284_160, 58_368], [1_594_752, 1_041_408, 1536]]
    );
}

#[test]
fn planted_weighs_a_puzzle_by_its_solutions() {
    let right = ["planted", "planted --sampler chain"];
    check(&PLANTED[4], 4, 50_000, &right, &["solvable", "planted --sampler naive"]);
}

#[test]
fn unique_is_uniform() {
    check(&unique(5), 5, 70_000, &["unique:method=rejection"], &["dug", "unique --sampler naive"]);
    let splitting = "unique:method=splitting:start=8";
    check(&unique(4), 4, 6000, &["unique:method=rejection", splitting], &[]);
    check(&unique(5), 5, 6000, &[splitting], &["dug"]);
}

#[test]
fn minimal_is_uniform() {
    check(&minimal(5), 5, 20_000, &["minimal:method=rejection"], &["dug"]);
    check(&minimal(5), 5, 6000, &["minimal:method=splitting"], &["dug"]);
}

#[test]
fn solvable_is_uniform() {
    check(
        &solvable(4),
        4,
        40_000,
        &["solvable:method=planted", "solvable:method=random"],
        &["planted"],
    );
    check(&solvable(4), 4, 6000, &["solvable:method=chain"], &["planted"]);
}

#[test]
fn random_is_uniform() {
    check(
        &clash_free(4),
        4,
        50_000,
        &["random:method=rejection", "random:method=chain"],
        &["planted"],
    );
}

/// Whether `pattern` admits a puzzle, from the pattern's definition.
fn admits(pattern: &str, puzzle: Puzzle) -> bool {
    let cells = unpack(puzzle);
    let is_even = |key: &dyn Fn(usize) -> usize| {
        let counts = [0, 1, 2, 3]
            .map(|unit| (0..16).filter(|&cell| cells[cell] != 0 && key(cell) == unit).count());
        counts.iter().max().unwrap() - counts.iter().min().unwrap() <= 1
    };
    let keeps = |image: &dyn Fn(usize, usize) -> (usize, usize)| {
        (0..16)
            .map(|cell| (cell, image(cell / 4, cell % 4)))
            .all(|(cell, (r, c))| (cells[cell] == 0) == (cells[4 * r + c] == 0))
    };
    match pattern {
        "balanced" => {
            is_even(&|cell| cell / 4)
                && is_even(&|cell| cell % 4)
                && is_even(&|cell| cell / 8 * 2 + cell % 4 / 2)
        }
        "digits" => is_even(&|cell| usize::from(cells[cell] - 1)),
        "half-turn" => keeps(&|row, column| (3 - row, 3 - column)),
        "mirror" => keeps(&|row, column| (row, 3 - column)),
        "diagonal" => keeps(&|row, column| (column, row)),
        _ => unreachable!(),
    }
}

#[test]
fn each_pattern_is_uniform_over_the_cells_that_it_admits() {
    for (pattern, clues) in
        [("balanced", 6), ("digits", 5), ("half-turn", 6), ("mirror", 6), ("diagonal", 6)]
    {
        for (ensemble, mut law) in [("planted", PLANTED[clues].clone()), ("unique", unique(clues))]
        {
            law.retain(|&puzzle, _| admits(pattern, puzzle));
            let right = format!("{ensemble} --pattern {pattern}");
            check(&law, clues, 20_000, &[&right], &[&format!("{right} --sampler naive")]);
        }
    }
}

/// The mistake that the weights of a symmetric pattern are there to avoid.
#[test]
fn a_diagonal_pattern_built_greedily_fails() {
    let (mut law, mut rng, grids) = (PLANTED[6].clone(), montedoku::Rng::new(1), oracle::all_4x4());
    law.retain(|&puzzle, _| admits("diagonal", puzzle));
    let greedy = std::iter::repeat_with(|| {
        let (grid, mut cells) = (&grids[rng.below(288)], vec![0; 16]);
        while cells.iter().filter(|&&digit| digit != 0).count() < 6 {
            let (row, column) = (rng.below(4), rng.below(4));
            [4 * row + column, 4 * column + row]
                .into_iter()
                .for_each(|cell| cells[cell] = grid[cell]);
        }
        Grid::new(Shape::from_side(4).unwrap(), cells).unwrap()
    });
    let draws: Vec<Grid> = greedy.filter(|puzzle| puzzle.clues() == 6).take(20_000).collect();
    assert!(fit_of(&draws, &law) < P_VALUE);
}
