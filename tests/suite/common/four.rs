//! The laws of 4×4 puzzles, exactly enumerated, and the test of draws against them.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::fit::{P_VALUE, fit};
use super::{oracle, sample};
use montedoku::{Grid, Shape};

/// A 4×4 puzzle, four bits a cell.
pub type Puzzle = u64;
pub type Law = HashMap<Puzzle, f64>;

pub fn pack(cells: &[u8]) -> Puzzle {
    cells.iter().rev().fold(0, |packed, &digit| packed << 4 | u64::from(digit))
}

pub fn unpack(puzzle: Puzzle) -> [u8; 16] {
    std::array::from_fn(|cell| (puzzle >> (4 * cell) & 15) as u8)
}

pub fn sets_of(clues: u32) -> impl Iterator<Item = Vec<usize>> {
    let masks = (0..1u32 << 16).filter(move |mask| mask.count_ones() == clues);
    masks.map(|mask| (0..16).filter(|cell| mask >> cell & 1 == 1).collect())
}

/// Each solvable puzzle with its number of solutions, by clue count.
pub static PLANTED: LazyLock<Vec<Law>> = LazyLock::new(|| {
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

pub fn uniform_over(clues: usize, admits: impl Fn(Puzzle, f64) -> bool) -> Law {
    PLANTED[clues]
        .iter()
        .filter(|(p, solutions)| admits(**p, **solutions))
        .map(|(&p, _)| (p, 1.0))
        .collect()
}

pub fn solvable(clues: usize) -> Law {
    uniform_over(clues, |_, _| true)
}

pub fn unique(clues: usize) -> Law {
    uniform_over(clues, |_, solutions| solutions == 1.0)
}

pub fn spare_clues(puzzle: Puzzle) -> usize {
    let fewer = (0..16).map(|cell| puzzle & !(15 << (4 * cell))).filter(|&fewer| fewer != puzzle);
    let clues = fewer.clone().count();
    fewer.filter(|fewer| PLANTED[clues - 1][fewer] == 1.0).count()
}

pub fn minimal(clues: usize) -> Law {
    uniform_over(clues, |puzzle, solutions| solutions == 1.0 && spare_clues(puzzle) == 0)
}

pub fn clash_free(clues: u32) -> Law {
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
pub fn unlabelled(puzzle: Puzzle) -> Puzzle {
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
pub fn orbit(puzzle: Puzzle) -> Puzzle {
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
pub fn fit_of(draws: &[Grid], law: &Law) -> f64 {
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
pub fn check(law: &Law, clues: usize, count: usize, right: &[&str], wrong: &[&str]) {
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

/// Whether `pattern` admits a puzzle, from the pattern's definition.
pub fn admits(pattern: &str, puzzle: Puzzle) -> bool {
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
        "quarter-turn" => keeps(&|row, column| (column, 3 - row)),
        "dihedral" => admits("quarter-turn", puzzle) && admits("mirror", puzzle),
        _ => unreachable!(),
    }
}
