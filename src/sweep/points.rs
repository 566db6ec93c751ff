//! The points of a study, and where each one's puzzles come from.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;

use super::input::Input;
use super::parts::{self, refuse_twins};
use super::{INPUT, InputSource, Point, Spec, grid};
use crate::job::{Progress, Shard};
use crate::lists::ranges;
use crate::measure::Measure;
use crate::sample::{self, OwnEnsemble, Pattern, Source, Supply};
use crate::setting::AUTO;
use crate::solve::{FirstGrid, Stop, first_grid};
use crate::{Error, Result, Shape};

pub(crate) struct PointPlan {
    pub(crate) point: Point,
    /// What draws its puzzles, unless they are the user's own.
    pub(crate) supply: Option<Arc<Supply>>,
    /// The positions of the user's own in [`Input::puzzles`].
    pub(crate) given: Vec<usize>,
    pub(crate) samples: u64,
    /// The puzzles in each block.
    pub(crate) block: u64,
}

impl PointPlan {
    /// The puzzles that fall to `shard`.
    pub(super) fn puzzles_in(&self, shard: Shard) -> u64 {
        let first = (shard.index + shard.count - self.point.unit(0) % shard.count) % shard.count;
        let (whole, rest) = (self.samples / self.block, self.samples % self.block);
        whole.saturating_sub(first).div_ceil(shard.count) * self.block
            + if shard.owns(self.point.unit(whole)) { rest } else { 0 }
    }
}

/// What `labels` name, or else the `default`. Each may be listed once.
fn build_all<T>(
    labels: &[String],
    default: &str,
    build: impl Fn(&str) -> Result<T>,
    name: impl Fn(&T) -> &str,
) -> Result<Vec<T>> {
    let labels = grid::expand_or(labels, default)?;
    let all: Vec<T> = labels.iter().map(|label| build(label)).collect::<Result<_>>()?;
    refuse_twins(all.iter().map(name)).map(|()| all)
}

/// Every ensemble, sampler and pattern of `spec` on one shape, with no clue count yet.
fn sources(spec: &Spec, shape: Shape) -> Result<Vec<Source>> {
    let ensembles = parts::ensembles(spec)?;
    let sampler = |label: &str| Ok(Source::new(shape).sampler(label)?.sampler);
    let samplers =
        build_all(&spec.samplers, AUTO, sampler, |each| each.name()).map_err(spec.at("sampler"))?;
    let patterns =
        build_all(&spec.patterns, Pattern::default().name(), Pattern::named, |p| p.name())
            .map_err(spec.at("pattern"))?;
    patterns.iter().try_for_each(|it| it.check_board(shape)).map_err(spec.at("pattern"))?;
    let mut sources = Vec::new();
    for ensemble in &ensembles {
        for sampler in &samplers {
            for &pattern in &patterns {
                let (ensemble, sampler) = (ensemble.clone(), sampler.clone());
                sources.push(Source { shape, ensemble, sampler, pattern, clues: None });
            }
        }
    }
    sources.iter().try_for_each(Source::check_pattern).map_err(spec.at("pattern"))?;
    sources.iter().try_for_each(Source::check_sampler)?;
    Ok(sources)
}

/// The counts that every source covers by default.
fn default_clues(spec: &Spec, sources: &[Source]) -> Result<Vec<usize>> {
    // Every ensemble is swept at every count, so the levels' own serve only if they agree.
    let mut of_levels =
        itertools::iproduct!(&spec.levels, sources).map(|(&it, source)| source.clues_of(it));
    if let Ok(Some(count)) = of_levels.all_equal_value() {
        return Ok(vec![count]);
    }
    // At most counts no puzzle meets a condition, and it takes a search to know which.
    if sources.iter().any(|it| !it.ensemble.conditions().is_empty() && it.count().is_none()) {
        let cause =
            "a sweep with conditions or several levels needs its clue counts, such as 24..32:2";
        return Err(Error::at_option("clues")(Error::input(cause)));
    }
    // A user's function may never end at a count that it was not written for.
    if let Some(source) = sources.iter().find(|source| source.ensemble.is_own) {
        source.check_uncounted().map_err(Error::at_option("clues"))?;
    }
    let lists: Vec<Vec<usize>> = sources.iter().map(Source::default_clues).collect();
    let mut common = lists[0].clone();
    common.retain(|clues| lists.iter().all(|list| list.contains(clues)));
    if common.is_empty() {
        let cause = format!(
            "no clue count is quick to draw on {} for all that was asked; name the counts with --clues",
            sources[0].shape
        );
        return Err(Error::input(cause));
    }
    Ok(common)
}

/// The points of a study that draws its puzzles.
pub(crate) fn drawn(
    spec: &Spec,
    shapes: &[Shape],
    samples: u64,
    progress: &dyn Progress,
) -> Result<Vec<PointPlan>> {
    let mut wanted = Vec::new();
    for &shape in shapes {
        first_grid(shape)?;
        let sources = sources(spec, shape)?;
        let counts = spec.clues_on(shape)?.map_or_else(|| default_clues(spec, &sources), Ok)?;
        for source in sources {
            wanted.extend(counts.iter().map(|&clues| (source.clone().clues(clues), clues)));
        }
    }
    let planned = |(source, clues): (Source, usize)| {
        let supply = source.prepare_base().map_err(spec.at("clues"))?.restricted(progress)?;
        let names = [source.ensemble.name(), source.sampler.name(), source.pattern.name()];
        let point = Point::new(source.shape, names, clues);
        let block = spec.block.unwrap_or(supply.method.block as u64);
        Ok(PointPlan { point, supply: Some(supply.into()), given: Vec::new(), samples, block })
    };
    // Collected first, so that the error reported is the first in order.
    let points: Vec<Result<PointPlan>> = wanted.into_par_iter().map(planned).collect();
    points.into_iter().collect()
}

/// What draws the puzzles of a point, whose ensemble may be one of the user's `own`, or have conditions
/// on the study's `measures`. Choosing a built-in one's method takes pilot runs, so it is remembered.
pub(crate) fn supply(
    point: &Point,
    own: &[Arc<dyn OwnEnsemble>],
    measures: &[Arc<dyn Measure>],
    stop: Stop<'_>,
) -> Result<Arc<Supply>> {
    struct Silent<'a>(Stop<'a>);
    impl Progress for Silent<'_> {
        fn should_stop(&self) -> bool {
            self.0()
        }
    }
    static KNOWN: Mutex<BTreeMap<Point, Arc<Supply>>> = Mutex::new(BTreeMap::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let ensemble = sample::ensemble(&point.ensemble, own, measures)?;
    // A user's function lives no longer than the call that it came with.
    let is_built_in = sample::is_built_in(&point.ensemble) && ensemble.fingerprint().is_none();
    if let Some(supply) = known().get(point).filter(|_| is_built_in) {
        return Ok(supply.clone());
    }
    let source = Source { ensemble: ensemble.into(), ..Source::new(point.shape) };
    let source = source.sampler(&point.sampler)?.pattern(&point.pattern)?.clues(point.clues);
    let supply = Arc::new(source.prepare(&Silent(stop))?);
    known().extend(is_built_in.then(|| (point.clone(), supply.clone())));
    Ok(supply)
}

/// The points of a study of a user's own puzzles.
pub(crate) fn given(
    spec: &Spec,
    source: &InputSource,
    progress: &dyn Progress,
) -> Result<(Vec<PointPlan>, Input)> {
    let drawn_only = [
        ("ensemble", spec.ensembles.iter().any(|label| label != INPUT.0)),
        ("ensemble", !spec.own_ensembles.is_empty()),
        ("sampler", spec.samplers.iter().any(|label| label != INPUT.1)),
        ("pattern", spec.patterns.iter().any(|label| label != INPUT.1)),
        ("level", !spec.levels.is_empty()),
        ("where", !spec.conditions.is_empty()),
        ("where_method", spec.where_method.is_some()),
        ("block", spec.block.is_some()),
    ];
    if let Some((key, _)) = drawn_only.iter().find(|(_, is_set)| *is_set) {
        let cause =
            "it is for drawn puzzles, but the input file supplies them; drop one of the two";
        return Err(spec.at(key)(Error::input(cause)));
    }
    let (input, shapes) = Input::read(spec, source, progress)?;

    let mut groups: BTreeMap<Shape, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
    for (index, puzzle) in input.puzzles.iter().enumerate() {
        groups.entry(puzzle.shape()).or_default().entry(puzzle.clues()).or_default().push(index);
    }
    let mut points = Vec::new();
    for (shape, mut by_clues) in groups {
        if !shapes.is_empty() && !shapes.contains(&shape) {
            let cause =
                format!("the input has {shape} puzzles, which is not among the boards given");
            return Err(spec.at("size")(Error::input(cause)));
        }
        // A puzzle of the user's may have a solution where a blank board was too hard to fill.
        if matches!(FirstGrid::of(shape), FirstGrid::None) {
            first_grid(shape)?;
        }
        let present = ranges(&Vec::from_iter(by_clues.keys().copied()));
        if let Some(wanted) = spec.clues_on(shape)? {
            by_clues.retain(|clues, _| wanted.contains(clues));
        }
        if by_clues.is_empty() {
            let cause =
                format!("no {shape} puzzle of the input has such a count; they have {present}");
            return Err(spec.at("clues")(Error::input(cause)));
        }
        for (clues, given) in by_clues {
            let samples = spec.samples.unwrap_or(u64::MAX).min(given.len() as u64);
            let point = Point::new(shape, [INPUT.0, INPUT.1, INPUT.1], clues);
            points.push(PointPlan { point, supply: None, given, samples, block: 1 });
        }
    }
    Ok((points, input))
}
