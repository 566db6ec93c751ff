//! `backbone`.

use super::Measure;
use super::board::{Board, Geometry};
use super::builtin::{EFFORT, budgeted_share};
use crate::Grid;
use crate::setting::Entry;
use crate::solve::Meter;
use crate::solve::exact::{self, Clue};

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "backbone",
    about: "The share of blanks that hold the same digit in every solution.",
    parameters: &[EFFORT],
    build: |setting| {
        budgeted_share(setting, "Share of blanks in the backbone", |puzzle, work| {
            let solution = work.any_solution(puzzle)?;
            let shared = work.search(|meter| shared_digits(puzzle, &solution, meter))?;
            Ok(shared.clues() - puzzle.clues())
        })
    },
};

/// What all solutions share, given one of them; `None` if the meter ends first.
fn shared_digits(puzzle: &Grid, solution: &Grid, meter: &mut Meter<'_>) -> Option<Grid> {
    if exact::is_unique(puzzle, Some(solution), meter)? {
        return Some(solution.clone());
    }
    let (shape, geometry) = (puzzle.shape(), Geometry::new(puzzle.shape()));
    let mut board = Board::new(&geometry, puzzle);
    board.place_singles(meter)?;
    let (known, mut doubtful): (Vec<_>, Vec<_>) =
        (0..shape.cells()).partition(|&cell| board.cells()[cell] == 0);
    let mut shared = solution.keeping(&known);

    // A solution far from the first clears most of a sparse board in one search.
    let mut guide = solution.clone();
    while !doubtful.is_empty() {
        guide.cells_mut().iter_mut().for_each(|digit| *digit = *digit % shape.side() as u8 + 1);
        let other = exact::solve_near(&shared, Some(&guide), meter)??;
        let before = doubtful.len();
        doubtful.retain(|&cell| other.cells()[cell] == solution.cells()[cell]);
        if doubtful.len() == before {
            break;
        }
    }
    for cell in doubtful {
        if exact::is_forced(&shared, Clue::of(solution, cell), solution, meter)? {
            shared.cells_mut()[cell] = solution.cells()[cell];
        }
    }
    Some(shared)
}
