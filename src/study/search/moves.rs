//! The unique puzzles near a unique puzzle.
//!
//! The move {−a+b} removes a clues and adds b. One enumeration of the solutions gives every choice
//! of the last clue that leaves exactly one, so only the other changes are made blindly.

use crate::board::set_bits;
use crate::solve::exact::{self, CandidateCounts, Clue};
use crate::solve::{Meter, Stop};
use crate::{Grid, Result, Rng, Shape};

/// The most solutions that are enumerated, on 9×9 and smaller boards and on larger ones. Where there
/// are more, a single clue seldom leaves just one.
const MOST_SOLUTIONS: [u64; 2] = [2000, 100];
/// The enumerations of a visit that changes clues blindly, and the most of any visit.
const BLIND_TRIES: usize = 20;
const MOST_TRIES: usize = 32;

/// Whether a puzzle's neighbours are few and quick enough to try them all.
pub(super) fn is_small(shape: Shape) -> bool {
    shape.cells() <= Shape::NINE.cells()
}

/// The nodes within which a clue must be shown to be spare: about 10,000 on 9×9, and 160 on 25×25,
/// where a minimal puzzle would be too hard to work with.
fn spare_nodes(shape: Shape) -> u64 {
    (64_000_000 / shape.cells().pow(2) as u64).max(4)
}

/// Removes the clues of a unique puzzle that can be shown to be spare, in a random order.
pub(super) fn minimise(puzzle: &mut Grid, rng: &mut Rng, stop: Stop<'_>) {
    let meter = &mut Meter::unlimited(stop);
    let Some(solution) = exact::solve_near(puzzle, None, meter).flatten() else { return };
    let mut clues = Vec::from_iter(puzzle.filled());
    rng.shuffle(&mut clues);
    for (cell, digit) in clues.into_iter().take_while(|_| !stop()) {
        puzzle.cells_mut()[cell] = 0;
        let is_spare =
            |meter: &mut Meter| exact::is_forced(puzzle, Clue { cell, digit }, &solution, meter);
        if meter.within(spare_nodes(solution.shape()), is_spare) != Some(true) {
            puzzle.cells_mut()[cell] = digit;
        }
    }
}

/// At most `most` neighbours of a unique puzzle that has had so many `visits` before.
///
/// The first visit makes the moves {−1+1}, and the later ones mostly {−2+2} and {−1+2}. Where the
/// clues that were removed were spare, a neighbour may just lack them.
pub(super) fn neighbours(
    puzzle: &Grid,
    visits: u32,
    most: usize,
    rng: &mut Rng,
    stop: Stop<'_>,
) -> Result<Vec<Grid>> {
    let shape = puzzle.shape();
    let Some(Some(solution)) = exact::solve_near(puzzle, None, &mut Meter::unlimited(stop)) else {
        return Ok(Vec::new());
    };
    let mut clues = Vec::from_iter(puzzle.filled().map(|(cell, _)| cell));
    rng.shuffle(&mut clues);
    // A visit that had to leave some of the moves {−1+1} out is worth repeating.
    let may_repeat = most < usize::MAX || clues.len() > MOST_TRIES;
    let (removed, is_blind, tries) = match rng.below(4) {
        choice if visits == 0 || (may_repeat && choice == 0) => {
            (1, false, clues.len().min(MOST_TRIES))
        }
        1 => (1, true, BLIND_TRIES / 8),
        _ => (2, true, BLIND_TRIES),
    };
    let mut counts = CandidateCounts::new(shape, MOST_SOLUTIONS[usize::from(!is_small(shape))]);
    let mut found = Vec::new();
    if most < usize::MAX {
        // The move {+1}, for a measure that rises with the clues.
        let (mut fuller, cell) = (puzzle.clone(), rng.below(shape.cells()));
        fuller.cells_mut()[cell] = solution.cells()[cell];
        found.push(fuller);
    }
    for attempt in 0..tries {
        let mut base = puzzle.clone();
        let count = removed.min(clues.len());
        let gone = if is_blind { rng.choose(&mut clues, count) } else { &clues[attempt..=attempt] };
        gone.iter().for_each(|&cell| base.cells_mut()[cell] = 0);
        if is_blind {
            add_any_candidate(&mut base, rng);
        }
        let Some(solutions) = counts.enumerate(&base, &solution, stop)? else { continue };
        let mut last = counts.sorted();
        if solutions == 1 {
            found.push(base.clone());
            // Every blank could be filled, which would only give clues to remove again.
            last = Vec::from_iter(counts.choose(rng));
        }
        // The few that are wanted should not all come from one enumeration.
        let count = last.len().min(most.div_ceil(4));
        for &Clue { cell, digit } in rng.choose(&mut last, count) {
            found.push(base.clone());
            found.last_mut().expect("one was just added").cells_mut()[cell] = digit;
        }
        found.retain(|neighbour| neighbour != puzzle);
        if found.len() >= most {
            break;
        }
    }
    found.truncate(most);
    Ok(found)
}

/// Puts a digit that no clue rules out in a random blank, if it has one.
fn add_any_candidate(puzzle: &mut Grid, rng: &mut Rng) {
    let blanks = Vec::from_iter(puzzle.blanks());
    let cell = blanks[rng.below(blanks.len())];
    let digits = Vec::from_iter(set_bits(puzzle.missing_digits::<u128>().candidates(cell)));
    if !digits.is_empty() {
        puzzle.cells_mut()[cell] = digits[rng.below(digits.len())] as u8 + 1;
    }
}
