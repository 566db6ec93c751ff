//! The questions that splitting asks about a puzzle, each put to the quickest search for its shape.
//!
//! No search has a budget: giving up on hard puzzles would change the law. A `guide` is a full grid
//! that only speeds the search.

use super::small_board::SmallBoard;
use crate::sample::method::decided;
use crate::solve::exact::{self, Clue, Sightings};
use crate::solve::{Meter, Stop};
use crate::{Grid, Result, Rng, Shape};

/// Whether the search on this shape is helped by a guide.
pub(super) fn takes_guide(shape: Shape) -> bool {
    shape != Shape::NINE && SmallBoard::of(shape).is_none()
}

pub(in crate::sample) fn is_unique(puzzle: &Grid, guide: &Grid, stop: Stop<'_>) -> Result<bool> {
    match SmallBoard::of(puzzle.shape()) {
        Some(board) => Ok(board.count(puzzle, None, 2) == 1),
        None => decided(exact::is_unique(puzzle, Some(guide), &mut Meter::unlimited(stop))),
    }
}

/// Whether every solution of `puzzle` has `clue`, which is in a blank.
pub(super) fn is_forced(puzzle: &Grid, clue: Clue, guide: &Grid, stop: Stop<'_>) -> Result<bool> {
    match SmallBoard::of(puzzle.shape()) {
        Some(board) => Ok(board.count(puzzle, Some(clue), 1) == 0),
        None => decided(exact::is_forced(puzzle, clue, guide, &mut Meter::unlimited(stop))),
    }
}

/// Finds the clues that could stand in for one that was dropped.
pub(super) struct Replacements {
    /// The solutions past which it gives up.
    cap: u64,
    sightings: Sightings,
}

impl Replacements {
    pub(super) fn new(shape: Shape, cap: u64) -> Self {
        Self { cap, sightings: Sightings::new(shape) }
    }

    /// Whether `puzzle` is unique without `dropped`, and a uniform choice among the other clues
    /// that leave it one solution. There is none if it gives up.
    pub(super) fn draw(
        &mut self,
        puzzle: &Grid,
        dropped: Clue,
        guide: &Grid,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<(bool, Option<Clue>)> {
        let mut pick = |count: usize| (count > 0).then(|| rng.below(count));
        // Leaving out the dropped clue keeps the move symmetric, and wastes fewer of them.
        let found = if let Some(board) = SmallBoard::of(puzzle.shape()) {
            board.sole_clues(puzzle, self.cap).map(|(solutions, clues)| {
                let others = clues.without(dropped);
                (solutions == 1, pick(others.len()).and_then(|index| others.iter().nth(index)))
            })
        } else {
            let others = &mut self.sightings;
            others.take(puzzle, guide, self.cap, stop)?.map(|solutions| {
                others.strike(dropped);
                (
                    solutions == 1,
                    pick(others.sole_clues()).and_then(|index| others.sole_clue(index)),
                )
            })
        };
        Ok(found.unwrap_or((false, None)))
    }
}
