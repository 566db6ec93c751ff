//! What an ensemble is asked for, and the way that it offers to meet the request.

use std::sync::Arc;

use super::grids::Grids;
use super::pattern::Masks;
use super::share::ConditionShare;
use super::{Guarantee, Pattern};
use crate::solve::{Meter, Stop};
use crate::{Error, Grid, Result, Rng, Shape};

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(super) shape: Shape,
    pub(super) clues: usize,
    pub(super) pattern: Pattern,
    /// Roughly what the sampler takes for a grid.
    pub(super) grid_seconds: f64,
}

/// A puzzle, with what its maker knows about it.
#[derive(Clone)]
pub(crate) struct Draw {
    pub(crate) puzzle: Grid,
    pub(crate) solution: Option<Grid>,
    /// Whether it has been proved to have exactly one solution.
    pub(crate) known_unique: bool,
}

/// A puzzle of which nothing is known.
impl From<Grid> for Draw {
    fn from(puzzle: Grid) -> Self {
        Self { puzzle, solution: None, known_unique: false }
    }
}

/// The grids and the chance that a method makes its puzzles from.
pub(crate) struct Stream<'a> {
    pub(super) grids: &'a mut Grids,
    pub(super) rng: &'a mut Rng,
    pub(super) stop: Stop<'a>,
}

impl Stream<'_> {
    /// A new grid as `masks` shows it, and that grid.
    #[inline]
    pub(super) fn planted(&mut self, masks: &mut Masks) -> Result<(Grid, Grid)> {
        let grid = (self.grids)(self.rng, self.stop)?;
        Ok((masks(&grid, self.rng, self.stop)?, grid))
    }
}

/// Draws the next puzzle. It fails if it is interrupted, or gives up on puzzles that may not exist.
pub(super) type Puzzles = Box<dyn FnMut(&mut Stream<'_>) -> Result<Draw>>;

/// One step of a chain that is reversible under an ensemble's law, unless it stays where it is. So it
/// keeps that law given any condition, if the steps that break the condition are refused.
pub(crate) type Move = Box<dyn FnMut(&Draw, &mut Rng, Stop<'_>) -> Result<Option<Draw>>>;

/// Makes a [`Move`] for one population.
pub(crate) type Mover = Arc<dyn Fn() -> Move + Send + Sync>;

pub(crate) struct Method {
    /// With the parameters in force.
    pub(crate) name: String,
    /// Given exact grids.
    pub(super) guarantee: Guarantee,
    /// How many puzzles come from one population or chain, and so may be correlated.
    pub(crate) block: usize,
    /// Roughly what a puzzle takes on one core; `None` where it may be any time at all.
    pub(crate) seconds: Option<f64>,
    /// What a reader of the results must know.
    pub(super) warning: Option<String>,
    /// How rare the ensemble's conditions are, if it has any.
    pub(crate) share: Option<Arc<ConditionShare>>,
    pub(super) start: Box<dyn Fn() -> Puzzles + Send + Sync>,
}

impl Method {
    /// An exact method whose draws are independent.
    pub(super) fn new(
        name: &str,
        seconds: Option<f64>,
        start: impl Fn() -> Puzzles + Send + Sync + 'static,
    ) -> Self {
        let (name, start, guarantee) = (name.to_owned(), Box::new(start), Guarantee::Exact);
        Self { name, guarantee, block: 1, seconds, warning: None, share: None, start }
    }
}

/// The start of a method that makes a `block` of puzzles at a time.
pub(super) fn in_blocks(
    block: impl Fn(&mut Stream<'_>) -> Result<Vec<Draw>> + Send + Sync + 'static,
) -> impl Fn() -> Puzzles + Send + Sync {
    let block = Arc::new(block);
    move || {
        let (block, mut ready) = (block.clone(), Vec::new());
        Box::new(move |stream| {
            if ready.is_empty() {
                ready = block(stream)?;
            }
            Ok(ready.pop().expect("a block has puzzles"))
        })
    }
}

/// So many of a population whose relatives are neighbours: as far apart as they can be, and in a
/// random order.
pub(super) fn spread<T: Clone>(population: &[T], count: usize, rng: &mut Rng) -> Vec<T> {
    let mut picks =
        Vec::from_iter(rng.spread(population.len(), count).map(|it| population[it].clone()));
    rng.shuffle(&mut picks);
    picks
}

/// The answer of a search with no budget: giving up on hard puzzles would change the law.
pub(super) fn decided<T>(
    stop: Stop<'_>,
    search: impl FnOnce(&mut Meter) -> Option<T>,
) -> Result<T> {
    search(&mut Meter::unlimited(stop)).ok_or_else(Error::interrupted)
}

/// Rejection sampling: the first `attempt` that gives something.
pub(super) fn first_accepted<T>(
    stop: Stop<'_>,
    mut attempt: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    while !stop() {
        if let Some(accepted) = attempt()? {
            return Ok(accepted);
        }
    }
    Err(Error::interrupted())
}

/// Ends a search for `what` after `limit` tries in vain, unless the board is classic. On the others
/// it is not known which clue counts have such puzzles, so a search might never end.
pub(super) fn check_patience(
    shape: Shape,
    [tries, limit]: [usize; 2],
    what: impl FnOnce() -> String,
) -> Result<()> {
    Error::unless(tries < limit || shape.is_classic(), || {
        format!("{} on {shape}; there may be none, so ask for another clue count", what())
    })
}
