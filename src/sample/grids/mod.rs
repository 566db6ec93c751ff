//! The samplers of full grids.

mod chain;
mod exact;
mod naive;
mod sampler;
mod transitions;

pub use self::exact::grid_count;
pub(crate) use self::sampler::{Grids, Sampler};
pub use self::transitions::{KnockOutChain, Refill};
use crate::setting::{self, Entry};
use crate::{Result, Shape};

/// Every sampler. A shape's default is the first that serves it.
pub(crate) const SAMPLERS: &[Entry<dyn Sampler>] = &[exact::ENTRY, chain::ENTRY, naive::ENTRY];

pub(crate) fn sampler(label: &str) -> Result<Box<dyn Sampler>> {
    setting::build("sampler", SAMPLERS, label)
}

pub(crate) fn default_sampler(shape: Shape) -> Box<dyn Sampler> {
    let mut all = SAMPLERS.iter().filter_map(|entry| sampler(entry.name).ok());
    all.find(|sampler| sampler.check(shape).is_ok()).expect("the chain serves every shape")
}
