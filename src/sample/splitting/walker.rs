//! A unique puzzle under the Gibbs move.
//!
//! The move drops one clue, and adds another that leaves exactly one solution, uniformly among
//! those that could. Both directions pass through the same puzzle and so choose from the same list,
//! which makes the move symmetric and the uniform law stationary. Giving up when that puzzle has
//! too many solutions is symmetric for the same reason.

use std::rc::Rc;

use super::search::{self, Replacements};
use crate::sample::Draw;
use crate::sample::markov::{Markov, fingerprint};
use crate::sample::method::decided;
use crate::solve::exact::{self, Clue};
use crate::solve::{Meter, Stop};
use crate::{Error, Grid, Result, Rng, Shape};

#[derive(Clone)]
pub(in crate::sample) struct Walker {
    puzzle: Grid,
    /// Its solution. Where the search takes no guide, it may be that of an earlier puzzle.
    guide: Rc<Grid>,
    /// The cells of the clues.
    cells: Vec<usize>,
    /// By cell: whether its clue is known to be neither spare nor movable in this very puzzle.
    is_stuck: Vec<bool>,
    /// The slot of `cells` in which a spare clue was last seen, which is where to look first.
    hint: usize,
}

/// A walker's puzzle without one of its spare clues.
pub(super) struct Child {
    puzzle: Grid,
    guide: Rc<Grid>,
}

/// What makes the moves of one level. A walker must keep to one cap.
pub(super) struct Mover {
    replacements: Replacements,
    /// If they are wanted: a child for each move that dropped a spare clue.
    pub(super) children: Option<Vec<Child>>,
}

impl Mover {
    pub(super) fn new(shape: Shape, cap: u64) -> Self {
        Self { replacements: Replacements::new(shape, cap), children: None }
    }
}

impl Child {
    pub(super) fn grow(&self) -> Walker {
        Walker::guided(self.puzzle.clone(), self.guide.clone())
    }
}

impl Walker {
    /// `solution` must be the only one of `puzzle`.
    pub(in crate::sample) fn new(puzzle: Grid, solution: Grid) -> Self {
        Self::guided(puzzle, Rc::new(solution))
    }

    fn guided(puzzle: Grid, guide: Rc<Grid>) -> Self {
        let board = puzzle.cells().len();
        let cells = (0..board).filter(|&cell| puzzle.cells()[cell] != 0).collect();
        Self { puzzle, guide, cells, is_stuck: vec![false; board], hint: 0 }
    }

    pub(super) fn shape(&self) -> Shape {
        self.puzzle.shape()
    }

    pub(super) fn clues(&self) -> usize {
        self.cells.len()
    }

    fn solution(&mut self) -> &Grid {
        if self.cells.iter().any(|&cell| self.guide.cells()[cell] != self.puzzle.cells()[cell]) {
            self.guide = Rc::new(exact::solve(&self.puzzle).expect("a walker has a solution"));
        }
        &self.guide
    }

    pub(in crate::sample) fn into_draw(mut self) -> Draw {
        self.solution();
        Draw::unique(self.puzzle, Rc::unwrap_or_clone(self.guide))
    }

    fn is_spare(&mut self, slot: usize, stop: Stop<'_>) -> Result<bool> {
        let clue = Clue::of(&self.puzzle, self.cells[slot]);
        if self.is_stuck[clue.cell] {
            return Ok(false);
        }
        self.puzzle.cells_mut()[clue.cell] = 0;
        let is_forced = search::is_forced(&self.puzzle, clue, &self.guide, stop);
        self.puzzle.cells_mut()[clue.cell] = clue.digit;
        is_forced
    }

    pub(in crate::sample) fn is_minimal(&mut self, stop: Stop<'_>) -> Result<bool> {
        for slot in (self.hint..self.cells.len()).chain(0..self.hint) {
            if self.is_spare(slot, stop)? {
                self.hint = slot;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Moves each clue once, in a random order. If `is_watched`, it returns the share of those
    /// moves that left the puzzle minimal.
    pub(super) fn sweep(
        &mut self,
        mover: &mut Mover,
        is_watched: bool,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<f64> {
        if stop() {
            return Err(Error::interrupted());
        }
        rng.shuffle(&mut self.cells);
        let (mut is_minimal, mut minimal) = (false, 0);
        for slot in 0..self.cells.len() {
            if (self.replace(slot, mover, rng, stop)? || slot == 0) && is_watched {
                is_minimal = self.is_minimal(stop)?;
            }
            minimal += u32::from(is_minimal);
        }
        Ok(f64::from(minimal) / self.cells.len() as f64)
    }

    /// The Gibbs move on one clue. Returns whether the puzzle changed.
    fn replace(
        &mut self,
        slot: usize,
        Mover { replacements, children }: &mut Mover,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<bool> {
        let old = Clue::of(&self.puzzle, self.cells[slot]);
        if self.is_stuck[old.cell] {
            return Ok(false);
        }
        self.puzzle.cells_mut()[old.cell] = 0;
        let (is_spare, new) = replacements.draw(&self.puzzle, old, &self.guide, rng, stop)?;
        if is_spare {
            self.hint = slot;
            if let Some(children) = children {
                children.push(Child { puzzle: self.puzzle.clone(), guide: self.guide.clone() });
            }
        }
        let Some(new) = new else {
            self.puzzle.cells_mut()[old.cell] = old.digit;
            self.is_stuck[old.cell] = !is_spare;
            return Ok(false);
        };
        self.puzzle.cells_mut()[new.cell] = new.digit;
        self.cells[slot] = new.cell;
        self.is_stuck.fill(false);
        if search::takes_guide(self.shape()) && self.guide.cells()[new.cell] != new.digit {
            let found =
                exact::solve_near(&self.puzzle, Some(&self.guide), &mut Meter::unlimited(stop));
            self.guide = Rc::new(decided(found)?.expect("the new clue was seen in a solution"));
        }
        Ok(true)
    }
}

pub(super) const OBSERVABLES: &[&str] = &["spare_clues", "rectangles", "fingerprint"];

/// A walker that moves one random clue at each step.
pub(super) struct Gibbs {
    pub(super) walker: Walker,
    pub(super) mover: Mover,
}

impl Markov for Gibbs {
    fn step(&mut self, rng: &mut Rng, stop: Stop<'_>) -> Result<bool> {
        self.walker.replace(rng.below(self.walker.clues()), &mut self.mover, rng, stop)
    }

    fn observe(&mut self, stop: Stop<'_>) -> Result<Vec<f64>> {
        let walker = &mut self.walker;
        let spare = (0..walker.clues()).map(|slot| walker.is_spare(slot, stop).map(f64::from));
        let spare = spare.sum::<Result<f64>>()?;
        Ok(vec![spare, walker.solution().rectangles() as f64, fingerprint(&walker.puzzle)])
    }
}
