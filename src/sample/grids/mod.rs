//! The samplers of full grids.

mod chain;
mod exact;
mod naive;
mod transitions;

pub use self::exact::grid_count;
pub use self::transitions::{KnockOutChain, Refill};
use super::{Guarantee, Subject};
use crate::setting::{self, Entry};
use crate::solve::Stop;
use crate::{Error, Grid, Result, Rng, Shape};

/// Every sampler. A shape's default is the first that serves it.
pub(crate) const SAMPLERS: &[Entry<dyn Sampler>] = &[exact::ENTRY, chain::ENTRY, naive::ENTRY];

pub(crate) fn sampler(label: &str) -> Result<Box<dyn Sampler>> {
    setting::build("sampler", SAMPLERS, label)
}

pub(crate) fn default_sampler(shape: Shape) -> Box<dyn Sampler> {
    let mut all = SAMPLERS.iter().filter_map(|entry| sampler(entry.name).ok());
    all.find(|sampler| sampler.check(shape).is_ok()).expect("the chain serves every shape")
}

/// A way of drawing full grids.
pub(crate) trait Sampler: Send + Sync {
    /// The name and the parameters that the user set.
    fn name(&self) -> &str;
    /// Raised whenever the seeded output changes.
    fn revision(&self) -> u32;
    fn guarantee(&self) -> Guarantee;
    /// Roughly what a grid takes on one core.
    fn seconds(&self, shape: Shape) -> f64;
    /// Refuses a shape that it cannot serve.
    fn check(&self, shape: Shape) -> Result<()>;
    /// A stream of grids that shares nothing with any other.
    fn start(&self, shape: Shape) -> Box<dyn Grids>;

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

const BIASED: &str = "is biased: its grids are not uniform";

/// One stream of full grids.
pub(crate) trait Grids {
    /// Fails only if `stop` interrupts it.
    fn next(&mut self, rng: &mut Rng, stop: Stop<'_>) -> Result<Grid>;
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
