//! What an ensemble is asked for, and the way that it offers to meet the request.

use std::fmt;

use super::Pattern;
use super::grids::Grids;
use crate::solve::Stop;
use crate::{Grid, Result, Rng, Shape};

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(super) shape: Shape,
    pub(super) clues: usize,
    pub(super) pattern: Pattern,
    /// Roughly what the sampler takes for a grid.
    pub(super) grid_seconds: f64,
}

/// How close draws are to the law that was asked for. The greater is the weaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Guarantee {
    /// Each draw has exactly that law, and draws are independent.
    Exact,
    /// The law is right in the limit of a long chain or a large population.
    Asymptotic,
    /// There is no such promise.
    Biased,
}

impl fmt::Display for Guarantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exact => "exact",
            Self::Asymptotic => "asymptotic",
            Self::Biased => "biased",
        })
    }
}

/// A puzzle, with what its maker knows about it.
pub(crate) struct Draw {
    pub(crate) puzzle: Grid,
    pub(crate) solution: Option<Grid>,
    /// Whether it has been proved to have exactly one solution.
    pub(crate) known_unique: bool,
}

impl Draw {
    pub(super) fn unique(puzzle: Grid, solution: Grid) -> Self {
        Self { puzzle, solution: Some(solution), known_unique: true }
    }
}

/// A puzzle of which nothing is known.
impl From<Grid> for Draw {
    fn from(puzzle: Grid) -> Self {
        Self { puzzle, solution: None, known_unique: false }
    }
}

/// One stream of puzzles, made from one stream of grids. It fails only if it is interrupted.
pub(super) type Puzzles = Box<dyn FnMut(&mut dyn Grids, &mut Rng, Stop<'_>) -> Result<Draw>>;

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
    pub(super) start: Box<dyn Fn() -> Puzzles + Send + Sync>,
}

impl Method {
    /// An exact method whose draws are independent.
    pub(super) fn new(
        name: &str,
        seconds: Option<f64>,
        start: impl Fn() -> Puzzles + Send + Sync + 'static,
    ) -> Self {
        let (name, start) = (name.to_owned(), Box::new(start));
        Self { name, guarantee: Guarantee::Exact, block: 1, seconds, warning: None, start }
    }
}

/// The answer of a search whose only limit is an interruption.
pub(super) fn decided<T>(answer: Option<T>) -> Result<T> {
    answer.ok_or_else(crate::Error::interrupted)
}
