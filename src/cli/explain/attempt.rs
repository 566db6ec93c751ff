//! Checking a half-finished attempt.

use super::print::{self, say};
use super::{Explainer, Solutions};
use crate::solve::logic::{Search, Words, list, max_nodes};
use crate::solve::{Meter, exact};
use crate::{Grid, Result};

/// The attempt's entries that no solution has, and whether one solution has all the others.
/// `None` if the meter ends first.
fn judge(
    puzzle: &Grid,
    attempt: &Grid,
    solutions: &Solutions,
    meter: &mut Meter<'_>,
) -> Option<(Vec<usize>, bool)> {
    let entries = (0..puzzle.shape().cells()).filter(|&cell| attempt.cells()[cell] != 0);
    let agrees = |grid: &Grid, cell: usize| grid.cells()[cell] == attempt.cells()[cell];
    if let Solutions::One(solution) = solutions {
        return Some((entries.filter(|&cell| !agrees(solution, cell)).collect(), true));
    }
    let (mut wrong, open): (Vec<usize>, Vec<usize>) =
        entries.filter(|&cell| !agrees(puzzle, cell)).partition(|&cell| puzzle.cells()[cell] != 0);
    let mut solve = |cells: &[usize]| {
        let position = with(puzzle, attempt, cells);
        if position.clash().is_some() {
            return Some(None);
        }
        // A search that needs no guess may never look at the clock, but this step does.
        Search::new(meter).step().then(|| exact::solve_near(&position, Some(attempt), meter))?
    };
    if solve(&open)?.is_some() {
        return Some((wrong, true));
    }
    let (mut possible, mut witnesses) = (Vec::new(), Vec::new());
    for cell in open {
        if !witnesses.iter().any(|solution| agrees(solution, cell)) {
            let Some(solution) = solve(&[cell])? else {
                wrong.push(cell);
                continue;
            };
            witnesses.push(solution);
        }
        possible.push(cell);
    }
    wrong.sort_unstable();
    Some((wrong, solve(&possible)?.is_some()))
}

/// The puzzle, with the attempt's entries in `cells`.
fn with(puzzle: &Grid, attempt: &Grid, cells: &[usize]) -> Grid {
    let mut position = puzzle.clone();
    cells.iter().for_each(|&cell| position.cells_mut()[cell] = attempt.cells()[cell]);
    position
}

/// Names the wrong entries, and gives a hint from the others. A blank over a clue is the clue.
pub(super) fn review(puzzle: &Grid, attempt: &Grid, explainer: &Explainer) -> Result<()> {
    let solutions = &explainer.solutions;
    if let Solutions::None = solutions {
        return say("So no attempt can be right: check the clues.");
    }
    let mut meter = explainer.meter(max_nodes(puzzle.shape()));
    let Some((wrong, fits)) = judge(puzzle, attempt, solutions, &mut meter) else {
        return say("The budget ended before the attempt was checked.");
    };
    let words = Words::new(puzzle.shape());
    let fault = |&cell: &usize| {
        let entry = format!("{} in {}", words.digit(attempt.cells()[cell]), words.cell(cell));
        match puzzle.cells()[cell] {
            0 => entry,
            clue => format!("{entry} (over the clue {})", words.digit(clue)),
        }
    };
    let faults = list(wrong.iter().map(fault), "and");
    say(&match wrong.len() {
        0 if fits => "The attempt has no wrong entry.".to_owned(),
        0 => "No entry of the attempt is wrong by itself.".to_owned(),
        1 => format!("The attempt has 1 wrong entry, in brackets: {faults}."),
        many => format!("The attempt has {many} wrong entries, in brackets: {faults}."),
    })?;
    let mut entries: Vec<usize> =
        (0..puzzle.shape().cells()).filter(|&cell| attempt.cells()[cell] != 0).collect();
    print::grid(&with(puzzle, attempt, &entries), &wrong)?;

    entries.retain(|cell| fits && wrong.binary_search(cell).is_err());
    let position = with(puzzle, attempt, &entries);
    let full = position.clues() == puzzle.shape().cells();
    match (fits, wrong.is_empty()) {
        (_, true) if full => return say("It solves the puzzle."),
        _ if full => return say("Put the clues back, and it solves the puzzle."),
        (true, true) => {}
        (true, false) => say("With the wrong entries rubbed out:")?,
        (false, _) => {
            say("Each entry not in brackets is in some solution, but no solution has them all. \
             From the clues alone:")?
        }
    }
    explainer.deduce(&position, true)
}
