//! `backbone`.

use super::Measure;
use super::builtin::{EFFORT, budgeted_share};
use crate::board::{Cover, PartialGrid};
use crate::setting::Entry;
use crate::solve::exact::{self, Clue};
use crate::solve::{Meter, auto};
use crate::{Grid, Rng};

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
    let (shape, mut shared) = (puzzle.shape(), puzzle.clone());
    PartialGrid::new(&Cover::new(puzzle).expect("it has a solution")).fill_singles(&mut shared);
    // Each single is a step of the budget.
    (puzzle.clues()..shared.clues()).all(|_| meter.step()).then_some(())?;
    let mut doubtful = Vec::from_iter(shared.blanks());

    // A solution far from the first clears most of a sparse board in one search.
    let (mut guide, mut rng) = (solution.clone(), Rng::new(1));
    while !doubtful.is_empty() {
        guide.cells_mut().iter_mut().for_each(|digit| *digit = *digit % shape.side() as u8 + 1);
        let other = match auto::guides_counts(shape) {
            true => auto::any_solution(&shared, meter, &mut rng)??,
            false => exact::solve_near(&shared, Some(&guide), meter)??,
        };
        let before = doubtful.len();
        doubtful.retain(|&cell| other.cells()[cell] == solution.cells()[cell]);
        if doubtful.len() == before {
            break;
        }
    }
    while let Some(cell) = doubtful.pop() {
        match exact::solve_without(&shared, Clue::of(solution, cell), solution, meter)? {
            Some(other) => doubtful.retain(|&cell| other.cells()[cell] == solution.cells()[cell]),
            None => shared.cells_mut()[cell] = solution.cells()[cell],
        }
    }
    Some(shared)
}
