//! What a sampler must do.

use crate::sample::{Guarantee, Subject};
use crate::solve::Stop;
use crate::{Error, Grid, Result, Rng, Shape};

/// A way of drawing full grids.
pub(crate) trait Sampler: Send + Sync {
    /// The name and the parameters that the user set.
    fn name(&self) -> &str;
    fn guarantee(&self) -> Guarantee;
    /// Roughly what a grid takes on one core.
    fn seconds(&self, shape: Shape) -> f64;
    /// Refuses a shape that it cannot serve.
    fn check(&self, shape: Shape) -> Result<()>;
    /// A stream of grids that shares nothing with any other.
    fn start(&self, shape: Shape) -> Grids;

    /// Raised whenever the seeded output changes.
    fn revision(&self) -> u32 {
        1
    }

    /// Every parameter in force on this shape.
    fn settings(&self, _shape: Shape) -> String {
        String::new()
    }

    /// Why its grids must not be taken as uniform and independent, if so.
    fn warning(&self, _shape: Shape) -> Option<&'static str> {
        (self.guarantee() == Guarantee::Biased).then_some(BIASED)
    }

    /// Its Markov chain, if it has one.
    fn chain(&self, _shape: Shape) -> Option<Subject> {
        None
    }
}

pub(super) const BIASED: &str = "is biased: its grids are not uniform";

/// One stream of full grids. It fails only if it is interrupted.
pub(crate) type Grids = Box<dyn FnMut(&mut Rng, Stop<'_>) -> Result<Grid>>;

/// Refuses a sampler's `keep` parameter if it leaves nothing to knock out.
pub(super) fn check_keep(sampler: &str, keep: usize, shape: Shape) -> Result<()> {
    Error::unless(keep < shape.cells(), || {
        format!(
            "{sampler}: keeping {keep} cells of a {shape} board knocks out none; the most is {}",
            shape.cells() - 1
        )
    })
}
