//! A unique puzzle under the Gibbs move.
//!
//! The move drops one clue, and adds another that leaves exactly one solution, uniformly among
//! those that could. Both directions pass through the same puzzle and so choose from the same list,
//! which makes the move symmetric and the uniform law stationary. Giving up when that puzzle has
//! too many solutions is symmetric for the same reason.

use std::rc::Rc;

use super::patterned_walker::{PatternedMover, PatternedWalker};
use crate::sample::markov::{Markov, fingerprint};
use crate::sample::method::{Move, Stream, decided, first_accepted};
use crate::sample::pattern::Masks;
use crate::sample::{Draw, Pattern};
use crate::solve::Stop;
use crate::solve::exact::{self, CandidateCounts, Clue};
use crate::{Error, Grid, Result, Rng, Shape};

/// In place of a cap: the move never gives up.
pub(super) const NO_CAP: u64 = 0;

#[derive(Clone)]
pub(crate) struct Walker {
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
    counts: CandidateCounts,
    /// If they are wanted: a child for each move that dropped a spare clue.
    pub(super) children: Option<Vec<Child>>,
}

impl Mover {
    pub(super) fn new(shape: Shape, cap: u64) -> Self {
        let counts = match cap {
            NO_CAP => CandidateCounts::uncapped(shape),
            _ => CandidateCounts::new(shape, cap),
        };
        Self { counts, children: None }
    }
}

impl Child {
    pub(super) fn grow(&self) -> Walker {
        Walker::guided(self.puzzle.clone(), self.guide.clone())
    }
}

impl Walker {
    /// `solution` must be the only one of `puzzle`.
    pub(crate) fn new(puzzle: Grid, solution: Grid) -> Self {
        Self::guided(puzzle, Rc::new(solution))
    }

    /// `draw` must be unique, and have its solution.
    pub(crate) fn of(draw: &Draw) -> Self {
        Self::new(
            draw.puzzle.clone(),
            draw.solution.clone().expect("a unique puzzle comes with it"),
        )
    }

    /// Draws planted puzzles until one is unique.
    pub(crate) fn by_rejection(masks: &mut Masks, stream: &mut Stream) -> Result<Self> {
        first_accepted(stream.stop, || {
            let (puzzle, grid) = stream.planted(masks)?;
            let is_unique = decided(stream.stop, |m| exact::is_unique(&puzzle, Some(&grid), m))?;
            Ok(is_unique.then(|| Self::new(puzzle, grid)))
        })
    }

    fn guided(puzzle: Grid, guide: Rc<Grid>) -> Self {
        let (board, cells) = (puzzle.cells().len(), puzzle.filled().map(|(at, _)| at).collect());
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

    pub(crate) fn into_draw(mut self) -> Draw {
        self.solution();
        let solution = Some(Rc::unwrap_or_clone(self.guide));
        Draw { puzzle: self.puzzle, solution, known_unique: true }
    }

    fn is_spare(&mut self, slot: usize, stop: Stop<'_>) -> Result<bool> {
        let clue = Clue::of(&self.puzzle, self.cells[slot]);
        if self.is_stuck[clue.cell] {
            return Ok(false);
        }
        self.puzzle.cells_mut()[clue.cell] = 0;
        let is_forced = decided(stop, |m| exact::is_forced(&self.puzzle, clue, &self.guide, m));
        self.puzzle.cells_mut()[clue.cell] = clue.digit;
        is_forced
    }

    pub(crate) fn is_minimal(&mut self, stop: Stop<'_>) -> Result<bool> {
        for slot in (self.hint..self.cells.len()).chain(0..self.hint) {
            if self.is_spare(slot, stop)? {
                self.hint = slot;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The values of its [`observables`].
    fn observe(&mut self, stop: Stop<'_>) -> Result<Vec<f64>> {
        let spare = (0..self.clues()).map(|slot| self.is_spare(slot, stop).map(f64::from));
        let spare = spare.sum::<Result<f64>>()?;
        let count = if self.shape().is_classic() { Grid::rectangles } else { Grid::intercalates };
        Ok(vec![spare, count(self.solution()) as f64, fingerprint(&self.puzzle)])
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
        Mover { counts, children }: &mut Mover,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<bool> {
        let old = Clue::of(&self.puzzle, self.cells[slot]);
        if self.is_stuck[old.cell] {
            return Ok(false);
        }
        self.puzzle.cells_mut()[old.cell] = 0;
        let solutions = counts.enumerate(&self.puzzle, &self.guide, stop)?;
        // Leaving out the dropped clue keeps the move symmetric, and wastes fewer of them.
        counts.exclude(old);
        let (is_spare, new) = (solutions == Some(1), solutions.and_then(|_| counts.choose(rng)));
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
        if counts.takes_guide() && self.guide.cells()[new.cell] != new.digit {
            let found = decided(stop, |m| exact::solve_near(&self.puzzle, Some(&self.guide), m))?;
            self.guide = Rc::new(found.expect("the new clue was seen in a solution"));
        }
        Ok(true)
    }
}

/// A step of the chain over the unique puzzles that have a pattern.
pub(crate) fn unique_move(shape: Shape, pattern: Pattern) -> Move {
    if pattern != Pattern::Uniform {
        let mover = PatternedMover::new(shape, pattern);
        return Box::new(move |draw, rng, stop| {
            let solution = draw.solution.clone().expect("a unique puzzle comes with it");
            let walker = PatternedWalker::new(&draw.puzzle, solution, Vec::new());
            Ok(mover.step(&walker, rng, stop)?.map(PatternedWalker::into_draw))
        });
    }
    // Hard puzzles have deep searches, at which a cap would give up.
    let mut mover = Mover::new(shape, if shape == Shape::NINE { NO_CAP } else { 64 });
    Box::new(move |draw, rng, stop| {
        let mut walker = Walker::of(draw);
        let has_moved = walker.replace(rng.below(walker.clues()), &mut mover, rng, stop)?;
        Ok(has_moved.then(|| walker.into_draw()))
    })
}

/// The names of what [`Gibbs`] observes.
pub(super) fn observables(shape: Shape) -> &'static [&'static str] {
    if shape.is_classic() {
        &["spare_clues", "rectangles", "fingerprint"]
    } else {
        &["spare_clues", "intercalates", "fingerprint"]
    }
}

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
        self.walker.observe(stop)
    }
}

/// The chain over the unique puzzles that have a pattern.
pub(super) struct PatternedGibbs {
    pub(super) draw: Draw,
    pub(super) step: Move,
}

impl Markov for PatternedGibbs {
    fn step(&mut self, rng: &mut Rng, stop: Stop<'_>) -> Result<bool> {
        let moved = (self.step)(&self.draw, rng, stop)?.filter(|it| it.puzzle != self.draw.puzzle);
        Ok(moved.map(|moved| self.draw = moved).is_some())
    }

    fn observe(&mut self, stop: Stop<'_>) -> Result<Vec<f64>> {
        Walker::of(&self.draw).observe(stop)
    }
}
