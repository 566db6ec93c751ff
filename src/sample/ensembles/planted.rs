//! `planted`: a uniform grid, seen through a uniform set of the cells that the pattern admits.
//!
//! Each solution of a puzzle is one way to draw it, so a puzzle's weight is its number of solutions.

use std::sync::Arc;

use super::Ensemble;
use crate::sample::Draw;
use crate::sample::method::{Method, Move, Request};
use crate::setting::Entry;
use crate::{Grid, Result};

pub(super) const ENTRY: Entry<Ensemble> = Entry {
    name: "planted",
    about: "Random cells of a random grid, so a puzzle's weight is its number of solutions. \
            Exact, at every clue count.",
    parameters: &[],
    build: |setting| {
        Ok(Box::new(Ensemble {
            takes_patterns: true,
            mover: |request| Some(Arc::new(move || step(request))),
            ..Ensemble::new(setting, direct)
        }))
    },
};

fn direct(Request { shape, clues, pattern, grid_seconds }: Request) -> Result<Method> {
    Ok(Method::new("direct", Some(grid_seconds + pattern.seconds(shape, clues)), move || {
        let mut masks = pattern.start(shape, clues);
        Box::new(move |stream| {
            let (puzzle, grid) = stream.planted(&mut masks)?;
            Ok(Draw { solution: Some(grid), ..puzzle.into() })
        })
    }))
}

/// Either exchanges an orbit of clues for one of blanks, or changes the grid. Each is its own reverse.
fn step(Request { shape, pattern, .. }: Request) -> Move {
    let orbits = pattern.orbits(shape).all();
    Box::new(move |draw, rng, _| {
        let mut grid = draw.solution.clone().expect("a planted puzzle comes with its grid");
        let mut is_clue = Vec::from_iter(draw.puzzle.cells().iter().map(|&digit| digit != 0));
        let (clues, blanks): (Vec<_>, Vec<_>) = orbits.iter().partition(|it| is_clue[it[0]]);
        if clues.is_empty() || blanks.is_empty() || rng.below(3) == 0 {
            swap_digits(&mut grid, rng.below(shape.cells()), 1 + rng.below(shape.side()) as u8);
        } else {
            let [old, new] = [clues, blanks].map(|all| all[rng.below(all.len())]);
            if old.len() != new.len() {
                return Ok(None);
            }
            old.iter().chain(new).for_each(|&cell| is_clue[cell] ^= true);
        }
        let puzzle = grid.keeping(&Vec::from_iter((0..shape.cells()).filter(|&at| is_clue[at])));
        let is_even = pattern.is_even(&grid, |cell| is_clue[cell]);
        Ok(is_even.then(|| Draw { solution: Some(grid), ..puzzle.into() }))
    })
}

/// Puts `digit` in `cell`, and exchanges it with the old digit in as few other cells as it must.
fn swap_digits(grid: &mut Grid, cell: usize, digit: u8) {
    let (geometry, both) = (grid.shape().geometry(), [digit, grid.cells()[cell]]);
    let (mut linked, mut done) = (vec![cell], 0);
    while let Some(&cell) = linked.get(done) {
        for peer in geometry.units_of(cell).iter().flat_map(|&unit| geometry.cells(unit.into())) {
            if both.contains(&grid.cells()[peer]) && !linked.contains(&peer) {
                linked.push(peer);
            }
        }
        done += 1;
    }
    linked.into_iter().for_each(|cell| grid.cells_mut()[cell] ^= both[0] ^ both[1]);
}
