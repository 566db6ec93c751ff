//! Random grids, and random puzzles made from them.
//!
//! A *sampler* draws full grids. An *ensemble* is a law over the puzzles with a given number of
//! clues, and draws on a sampler. A [`Source`] is one of each on one shape.
//!
//! ```
//! use montedoku::{Shape, sample::Source};
//!
//! let source = Source::new(Shape::NINE).ensemble("unique")?.clues(40);
//! let puzzles = source.draw(3, 7)?;
//! assert!(puzzles.iter().all(|puzzle| montedoku::solve::exact::count(puzzle, 2) == 1));
//! # Ok::<(), montedoku::Error>(())
//! ```

mod chain;
mod naive;
mod planted;
mod source;
mod unique;

pub use source::Source;

use crate::setting::{self, Entry};
use crate::solve::Stop;
use crate::{Error, Grid, Result, Rng, Shape};

/// Every sampler. The first is the default.
pub(crate) const SAMPLERS: &[Entry<dyn Sampler>] = &[chain::ENTRY, naive::ENTRY];

/// Every ensemble. The first is the default.
pub(crate) const ENSEMBLES: &[Entry<dyn Ensemble>] = &[planted::ENTRY, unique::ENTRY];

/// Every clue pattern, with what it is. The first is the default.
pub(crate) const PATTERNS: &[(&str, &str)] =
    &[("uniform", "Every set of cells is equally likely.")];

pub(crate) fn sampler(label: &str) -> Result<Box<dyn Sampler>> {
    setting::build("sampler", SAMPLERS, label)
}

pub(crate) fn ensemble(label: &str) -> Result<Box<dyn Ensemble>> {
    setting::build("ensemble", ENSEMBLES, label)
}

pub(crate) fn pattern(label: &str) -> Result<&'static str> {
    let names: Vec<&str> = PATTERNS.iter().map(|(name, _)| *name).collect();
    let found = names.iter().copied().find(|name| *name == label.trim());
    found.ok_or_else(|| Error::unknown("pattern", label, &names))
}

/// A way of drawing full grids.
pub(crate) trait Sampler: Send + Sync {
    /// The name and the parameters that the user set.
    fn name(&self) -> &str;
    /// Raised whenever the seeded output changes.
    fn revision(&self) -> u32;
    /// Every parameter in force on this shape.
    fn settings(&self, shape: Shape) -> String;
    /// Why its grids must not be taken as uniform, if so.
    fn warning(&self, shape: Shape) -> Option<&'static str>;
    /// Refuses a shape that it cannot serve.
    fn check(&self, shape: Shape) -> Result<()>;
    /// A stream of grids that shares nothing with any other.
    fn start(&self, shape: Shape) -> Box<dyn Grids>;
}

/// One stream of full grids.
pub(crate) trait Grids {
    /// Fails only if `stop` interrupts it.
    fn next(&mut self, rng: &mut Rng, stop: Stop<'_>) -> Result<Grid>;
}

/// A law over puzzles with a given number of clues.
pub(crate) trait Ensemble: Send + Sync {
    fn name(&self) -> &str;
    /// Raised whenever the seeded output changes.
    fn revision(&self) -> u32;
    /// Refuses a clue count that is impossible or out of reach.
    fn check(&self, shape: Shape, clues: usize) -> Result<()>;
    /// The clue counts that a sweep covers unless told otherwise.
    fn default_clues(&self, shape: Shape) -> Vec<usize>;
    fn draw(
        &self,
        grids: &mut dyn Grids,
        clues: usize,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Draw>;
}

/// A puzzle, with what its maker knows about it.
pub(crate) struct Draw {
    pub(crate) puzzle: Grid,
    pub(crate) solution: Option<Grid>,
    /// Whether it has been proved to have exactly one solution.
    pub(crate) known_unique: bool,
}

/// Refuses a sampler's `keep` parameter if it leaves nothing to knock out.
fn check_keep(sampler: &str, keep: usize, shape: Shape) -> Result<()> {
    if keep < shape.cells() {
        return Ok(());
    }
    Err(Error::input(format!(
        "{sampler}: keeping {keep} cells of a {shape} board knocks out none; the most is {}",
        shape.cells() - 1
    )))
}
