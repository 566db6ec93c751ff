//! Minimal puzzles where they are rare among unique ones, by splitting on the number of spare clues.

use super::scored::{Score, ScoredPopulation};
use super::walker::unique_move;
use crate::sample::Draw;
use crate::sample::forecast::{Forecast, solve_seconds};
use crate::sample::method::{Request, Stream, decided};
use crate::solve::{Stop, exact};
use crate::{Grid, Result};

/// The sweeps among minimal puzzles, to part close relatives.
const FINAL_SWEEPS: usize = 4;

const MINIMAL: Score = Score::at(0.0);

/// The spare clues of a unique puzzle, or the first count that is outside `level`.
fn spare_clues(puzzle: &Grid, level: Score, stop: Stop<'_>) -> Result<Score> {
    let solution = decided(stop, |meter| exact::solve_near(puzzle, None, meter))?;
    let (solution, mut without) = (solution.expect("it is unique"), puzzle.clone());
    let mut spare = MINIMAL;
    for (cell, digit) in puzzle.filled() {
        without.cells_mut()[cell] = 0;
        let clue = exact::Clue { cell, digit };
        spare.distance +=
            f64::from(decided(stop, |m| exact::is_forced(&without, clue, &solution, m))?);
        without.cells_mut()[cell] = digit;
        if !spare.is_within(level) {
            break;
        }
    }
    Ok(spare)
}

/// Roughly what [`minimal_among`] takes for each walker.
pub(super) fn seconds(Request { shape, clues, .. }: Request) -> f64 {
    let sweeps = 2.0 * Forecast::of(shape).spare_clues(clues) + FINAL_SWEEPS as f64;
    sweeps * (clues * clues) as f64 * solve_seconds(shape) / 2.0
}

/// `count` minimal puzzles from a population of `unique` ones, unless it starves.
pub(super) fn minimal_among(
    unique: Vec<Draw>,
    count: usize,
    Request { shape, pattern, .. }: Request,
    Stream { rng, stop, .. }: &mut Stream,
) -> Result<Option<Vec<Draw>>> {
    let scorer = |puzzle: &Grid, level| spare_clues(puzzle, level, *stop);
    let mut population =
        ScoredPopulation::new(unique, Some(unique_move(shape, pattern)), &scorer, *stop)?;
    while !population.has_reached(MINIMAL) {
        let (_, Some(next)) = population.explore(MINIMAL, rng)? else { return Ok(None) };
        population.descend(next, rng);
    }
    population.sweep(FINAL_SWEEPS, rng)?;
    Ok(Some(population.pick(count, rng)))
}
