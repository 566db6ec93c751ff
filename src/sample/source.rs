//! One point of a study: a shape, an ensemble, a sampler, a pattern and a clue count.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Draw, ENSEMBLES, Ensemble, PATTERNS, SAMPLERS, Sampler};
use crate::rng::derive_seed;
use crate::setting::base_name;
use crate::solve::{NEVER, Stop};
use crate::{Error, Grid, Result, Rng, Shape};

/// A law over puzzles, ready to draw from. It starts as full grids from the default sampler.
#[derive(Clone)]
pub struct Source {
    pub(crate) shape: Shape,
    pub(crate) ensemble: Arc<dyn Ensemble>,
    pub(crate) sampler: Arc<dyn Sampler>,
    pub(crate) pattern: &'static str,
    pub(crate) clues: usize,
}

impl Source {
    /// How many puzzles [`Self::draw`] takes from one chain, to spread the cost of its burn-in.
    pub(crate) const BATCH: usize = 16;

    /// Full grids of this shape.
    pub fn new(shape: Shape) -> Self {
        let valid = "the defaults take no parameters";
        Self {
            shape,
            ensemble: super::ensemble(ENSEMBLES[0].name).expect(valid).into(),
            sampler: super::sampler(SAMPLERS[0].name).expect(valid).into(),
            pattern: PATTERNS[0].0,
            clues: shape.cells(),
        }
    }

    /// Sets the ensemble by name.
    ///
    /// # Errors
    /// If `montedoku list` does not show it.
    pub fn ensemble(self, label: &str) -> Result<Self> {
        Ok(Self { ensemble: super::ensemble(label)?.into(), ..self })
    }

    /// Sets the sampler by name and parameters, such as `chain:thin=100`.
    ///
    /// # Errors
    /// If `montedoku list` does not show it.
    pub fn sampler(self, label: &str) -> Result<Self> {
        Ok(Self { sampler: super::sampler(label)?.into(), ..self })
    }

    /// Sets the number of clues.
    #[must_use]
    pub fn clues(self, clues: usize) -> Self {
        Self { clues, ..self }
    }

    /// Draws `count` puzzles, the same as `montedoku sample` prints for this seed.
    /// A larger count gives the same puzzles and then more, on any number of threads.
    ///
    /// # Errors
    /// If the clue count is impossible or out of reach, or the sampler cannot serve the shape.
    pub fn draw(&self, count: usize, seed: u64) -> Result<Vec<Grid>> {
        self.check()?;
        let batch = |number| self.batch(number, count, seed, NEVER);
        let batches = (0..count.div_ceil(Self::BATCH)).into_par_iter().map(batch);
        Ok(batches.collect::<Result<Vec<_>>>()?.concat())
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (shape, clues) = (self.shape, self.clues);
        if clues > shape.cells() {
            return Err(Error::input(format!(
                "{clues} clues do not fit a {shape} board; the most is {}",
                shape.cells()
            )));
        }
        self.sampler.check(shape)?;
        self.ensemble.check(shape, clues)
    }

    /// Part `number` of [`Self::draw`], without its check.
    pub(crate) fn batch(
        &self,
        number: usize,
        count: usize,
        seed: u64,
        stop: Stop<'_>,
    ) -> Result<Vec<Grid>> {
        let size = Self::BATCH.min(count - number * Self::BATCH);
        self.block(seed, number as u64, stop).take(size).map(|draw| Ok(draw?.puzzle)).collect()
    }

    /// Why the puzzles must not be taken as the ensemble's, if so.
    pub(crate) fn warning(&self) -> Option<String> {
        let warning = self.sampler.warning(self.shape)?;
        Some(format!("the sampler `{}` {warning}", self.sampler.name()))
    }

    /// The endless stream that block `number` takes its puzzles from.
    pub(crate) fn block<'a>(
        &'a self,
        seed: u64,
        number: u64,
        stop: Stop<'a>,
    ) -> impl Iterator<Item = Result<Draw>> + 'a {
        // Parameters stay out, so that their order and spelling cannot matter.
        let (ensemble, sampler) = (base_name(self.ensemble.name()), base_name(self.sampler.name()));
        let (shape, pattern, clues) = (self.shape.box_label(), self.pattern, self.clues);
        let identity = format!("block/{shape}/{ensemble}/{sampler}/{pattern}/{clues}/{number}");
        let mut rng = Rng::new(derive_seed(seed, &identity));
        let mut grids = self.sampler.start(self.shape);
        std::iter::repeat_with(move || self.ensemble.draw(&mut *grids, clues, &mut rng, stop))
    }
}
