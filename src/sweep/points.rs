//! The points of a study, and where each one's puzzles come from.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::parts::refuse_twins;
use super::{INPUT, InputSource, Point, Spec, grid};
use crate::format::Reader;
use crate::job::{Progress, Shard};
use crate::lists::ranges;
use crate::sample::{self, ENSEMBLES, Ensemble, Pattern, Source, Supply};
use crate::setting::AUTO;
use crate::{Error, Grid, Result, Shape};

pub(crate) struct PointPlan {
    pub(crate) point: Point,
    pub(crate) puzzles: Puzzles,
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

pub(crate) enum Puzzles {
    Drawn(Arc<Supply>),
    /// Positions in [`Input::puzzles`].
    Given(Vec<usize>),
}

pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) puzzles: Vec<Grid>,
}

fn build_all<T>(
    labels: &[String],
    default: &str,
    build: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    if labels.is_empty() {
        Ok(vec![build(default)?])
    } else {
        grid::expand(labels)?.iter().map(|label| build(label)).collect()
    }
}

fn chosen_clues(spec: &Spec, shape: Shape) -> Result<Option<Vec<usize>>> {
    let clues = spec.clues_by_shape.get(&shape).or(spec.clues.as_ref());
    clues.map(|clues| clues.on(shape)).transpose().map_err(spec.at("clues"))
}

/// Every ensemble, sampler and pattern of `spec` on one shape, with no clue count yet.
fn sources(spec: &Spec, shape: Shape) -> Result<Vec<Source>> {
    let ensembles: Vec<Arc<dyn Ensemble>> =
        build_all(&spec.ensembles, ENSEMBLES[0].name, |label| Ok(sample::ensemble(label)?.into()))
            .map_err(spec.at("ensemble"))?;
    let bases = build_all(&spec.samplers, AUTO, |label| Source::new(shape).sampler(label))
        .map_err(spec.at("sampler"))?;
    let patterns = build_all(&spec.patterns, Pattern::default().name(), Pattern::named)
        .map_err(spec.at("pattern"))?;
    refuse_twins(ensembles.iter().map(|each| each.name())).map_err(spec.at("ensemble"))?;
    refuse_twins(bases.iter().map(|each| each.sampler.name())).map_err(spec.at("sampler"))?;
    refuse_twins(patterns.iter().map(|each| each.name())).map_err(spec.at("pattern"))?;

    let mut sources = Vec::new();
    for ensemble in &ensembles {
        for base in &bases {
            sources.extend(patterns.iter().map(|&pattern| Source {
                ensemble: ensemble.clone(),
                pattern,
                ..base.clone()
            }));
        }
    }
    sources.iter().try_for_each(Source::check_pattern).map_err(spec.at("pattern"))?;
    Ok(sources)
}

/// The counts that every source covers by default.
fn default_clues(sources: &[Source]) -> Result<Vec<usize>> {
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
pub(crate) fn drawn(spec: &Spec, shapes: &[Shape], samples: u64) -> Result<Vec<PointPlan>> {
    let mut wanted = Vec::new();
    for &shape in shapes {
        let sources = sources(spec, shape)?;
        let counts = chosen_clues(spec, shape)?.map_or_else(|| default_clues(&sources), Ok)?;
        wanted.extend(
            sources.iter().flat_map(|source| {
                counts.iter().map(|&clues| (source.clone().clues(clues), clues))
            }),
        );
    }
    let planned = |(source, clues): (Source, usize)| {
        let supply = source.prepare()?;
        let point = Point::new(
            source.shape,
            [source.ensemble.name(), source.sampler.name(), source.pattern.name()],
            clues,
        );
        let block = spec.block.unwrap_or(supply.method.block as u64);
        Ok(PointPlan { point, puzzles: Puzzles::Drawn(supply.into()), samples, block })
    };
    // Collected first, so that the error reported is the first in order.
    let points: Vec<Result<PointPlan>> = wanted.into_par_iter().map(planned).collect();
    points.into_iter().collect::<Result<_>>().map_err(spec.at("clues"))
}

/// What draws the puzzles of a point.
pub(crate) fn supply(point: &Point) -> Result<Supply> {
    let source = Source::new(point.shape).ensemble(&point.ensemble)?.sampler(&point.sampler)?;
    source.pattern(&point.pattern)?.clues(point.clues).prepare()
}

/// The points of a study of a user's own puzzles. With no `shapes`, the puzzles decide them.
pub(crate) fn given(
    spec: &Spec,
    shapes: &[Shape],
    source: &InputSource,
    progress: &dyn Progress,
) -> Result<(Vec<PointPlan>, Input)> {
    let drawn_only = [
        ("ensemble", spec.ensembles.iter().any(|label| label != INPUT.0)),
        ("sampler", spec.samplers.iter().any(|label| label != INPUT.1)),
        ("pattern", spec.patterns.iter().any(|label| label != INPUT.1)),
        ("block", spec.block.is_some()),
    ];
    if let Some((key, _)) = drawn_only.iter().find(|(_, is_set)| *is_set) {
        let cause =
            "it is for drawn puzzles, but the input file supplies them; drop one of the two";
        return Err(spec.at(key)(Error::input(cause)));
    }
    let input = read(spec, shapes, source, progress)?;

    let mut groups: BTreeMap<Shape, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
    for (index, puzzle) in input.puzzles.iter().enumerate() {
        groups.entry(puzzle.shape()).or_default().entry(puzzle.clues()).or_default().push(index);
    }
    let mut points = Vec::new();
    for (shape, mut by_clues) in groups {
        if !shapes.is_empty() && !shapes.contains(&shape) {
            let cause =
                format!("the input has {shape} puzzles, which is not among the sizes given");
            return Err(spec.at("size")(Error::input(cause)));
        }
        let present = ranges(&Vec::from_iter(by_clues.keys().copied()));
        if let Some(wanted) = chosen_clues(spec, shape)? {
            by_clues.retain(|clues, _| wanted.contains(clues));
        }
        if by_clues.is_empty() {
            let cause =
                format!("no {shape} puzzle of the input has such a count; they have {present}");
            return Err(spec.at("clues")(Error::input(cause)));
        }
        for (clues, members) in by_clues {
            let samples = spec.samples.unwrap_or(u64::MAX).min(members.len() as u64);
            let point = Point::new(shape, [INPUT.0, INPUT.1, INPUT.1], clues);
            points.push(PointPlan { point, puzzles: Puzzles::Given(members), samples, block: 1 });
        }
    }
    Ok((points, input))
}

fn read(
    spec: &Spec,
    shapes: &[Shape],
    source: &InputSource,
    progress: &dyn Progress,
) -> Result<Input> {
    let path = match source {
        InputSource::File(path) => path,
        InputSource::Memory(_, puzzles) if puzzles.is_empty() => {
            return Err(spec.at("input")(Error::input("there are no puzzles; give at least one")));
        }
        InputSource::Memory(name, puzzles) => {
            return Ok(Input { name: (*name).to_owned(), puzzles: puzzles.clone() });
        }
    };
    let mut reader = Reader::open(path)?.options(spec.reading.clone());
    if let [shape] = *shapes {
        reader = reader.shape(shape);
    }
    let puzzles: Result<Vec<Grid>> = reader.by_ref().collect();
    reader.notes().iter().for_each(|note| progress.note(note));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = if name == "-" { "stdin".to_owned() } else { name.into_owned() };
    Ok(Input { name, puzzles: puzzles? })
}
