//! A spec with every default filled in and every choice checked.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::manifest::Record;
use super::{Point, Progress, Spec, spec};
use crate::format::Reader;
use crate::sample::{self, ENSEMBLES, Ensemble, PATTERNS, SAMPLERS, Sampler, Source};
use crate::solve::{self, Budget, Solver};
use crate::{Error, Grid, Result, Shape};

const DEFAULT_SOLVERS: [&str; 3] = ["anneal", "genetic", "backtrack"];
const DEFAULT_SAMPLES: u64 = 400;

/// The ensemble of a user's own puzzles, and their sampler and pattern.
pub(super) const INPUT: (&str, &str) = ("input", "none");

pub(crate) struct Plan {
    pub(super) shapes: Vec<Shape>,
    pub(super) cells: Vec<Cell>,
    pub(super) solvers: Vec<Arc<dyn Solver>>,
    /// `None` takes all of a user's own puzzles.
    pub(super) samples: Option<u64>,
    pub(super) repeats: u64,
    pub(super) block: u64,
    pub(super) budget: Budget,
    pub(super) seed: Option<u64>,
    pub(super) input: Option<Input>,
    /// What the run that wrote the spec recorded, if one did.
    pub(super) earlier: Option<Record>,
}

/// A point, and where its puzzles come from.
pub(super) struct Cell {
    pub(super) point: Point,
    pub(super) supply: Supply,
    pub(super) samples: u64,
}

pub(super) enum Supply {
    Drawn(Source),
    /// Positions in [`Input::puzzles`].
    Given(Vec<usize>),
}

pub(super) struct Input {
    pub(super) name: String,
    pub(super) puzzles: Vec<Grid>,
}

impl Plan {
    pub(crate) fn new(spec: &Spec, progress: &dyn Progress) -> Result<Self> {
        let within = |key: &str, value: Option<u64>, range: RangeInclusive<u64>| {
            value
                .map(|value| spec::parse_count(&value.to_string(), range))
                .transpose()
                .map_err(spec.at(key))
        };
        within("max_steps", spec.budget.max_steps, 1..=u64::MAX)?;
        let mut plan = Self {
            shapes: spec::shapes(&spec.sizes, &spec.boxes).map_err(spec.at("box"))?,
            cells: Vec::new(),
            solvers: solvers(spec).map_err(spec.at("solvers"))?,
            samples: within("samples", spec.samples, spec::SAMPLES)?,
            repeats: within("repeats", spec.repeats, spec::REPEATS)?.unwrap_or(1),
            // A chain to each puzzle costs a burn-in each, and makes them truly independent.
            block: within("block", spec.block, spec::BLOCK)?.unwrap_or(1),
            budget: spec.budget,
            seed: spec.seed,
            input: None,
            earlier: spec.record.clone(),
        };
        match &spec.input {
            Some(path) => plan.group_input(spec, path, progress)?,
            None => plan.lay_out_points(spec)?,
        }
        Ok(plan)
    }

    pub(super) fn trials(&self) -> u64 {
        let puzzles: u64 = self.cells.iter().map(|cell| cell.samples).sum();
        puzzles.saturating_mul(self.repeats).saturating_mul(self.solvers.len() as u64)
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.cells.iter().filter_map(|cell| match &cell.supply {
            Supply::Drawn(source) => Some(source),
            Supply::Given(_) => None,
        })
    }

    fn lay_out_points(&mut self, spec: &Spec) -> Result<()> {
        let ensembles: Vec<Arc<dyn Ensemble>> =
            build_all(&spec.ensembles, ENSEMBLES[0].name, |label| {
                Ok(sample::ensemble(label)?.into())
            })
            .map_err(spec.at("ensemble"))?;
        let samplers: Vec<Arc<dyn Sampler>> =
            build_all(&spec.samplers, SAMPLERS[0].name, |label| Ok(sample::sampler(label)?.into()))
                .map_err(spec.at("sampler"))?;
        let patterns = build_all(&spec.patterns, PATTERNS[0].0, sample::pattern)
            .map_err(spec.at("pattern"))?;
        refuse_twins(ensembles.iter().map(|each| each.name())).map_err(spec.at("ensemble"))?;
        refuse_twins(samplers.iter().map(|each| each.name())).map_err(spec.at("sampler"))?;
        refuse_twins(patterns.iter().copied()).map_err(spec.at("pattern"))?;
        if self.shapes.is_empty() {
            self.shapes.push(Shape::NINE);
        }
        let samples = *self.samples.get_or_insert(DEFAULT_SAMPLES);

        for &shape in &self.shapes {
            samplers.iter().try_for_each(|each| each.check(shape)).map_err(spec.at("sampler"))?;
            let counts =
                chosen_clues(spec, shape)?.unwrap_or_else(|| default_clues(&ensembles, shape));
            for ensemble in &ensembles {
                for (sampler, &pattern) in
                    samplers.iter().flat_map(|s| patterns.iter().map(move |p| (s, p)))
                {
                    for &clues in &counts {
                        let (ensemble, sampler) = (ensemble.clone(), sampler.clone());
                        let point =
                            Point::new(shape, [ensemble.name(), sampler.name(), pattern], clues);
                        let source = Source { shape, ensemble, sampler, pattern, clues };
                        source.check().map_err(spec.at("clues"))?;
                        self.cells.push(Cell { point, supply: Supply::Drawn(source), samples });
                    }
                }
            }
        }
        Ok(())
    }

    fn group_input(&mut self, spec: &Spec, path: &Path, progress: &dyn Progress) -> Result<()> {
        let drawn_only = [
            ("ensemble", spec.ensembles.iter().any(|label| label != INPUT.0)),
            ("sampler", spec.samplers.iter().any(|label| label != INPUT.1)),
            ("pattern", spec.patterns.iter().any(|label| label != INPUT.1)),
            ("block", self.block != 1),
        ];
        if let Some((key, _)) = drawn_only.iter().find(|(_, is_set)| *is_set) {
            let cause =
                "it is for drawn puzzles, but the input file supplies them; drop one of the two";
            return Err(spec.at(key)(Error::input(cause)));
        }
        let mut reader = Reader::open(path)?;
        if let [shape] = self.shapes[..] {
            reader = reader.shape(shape);
        }
        let puzzles: Vec<Grid> = reader.by_ref().collect::<Result<_>>()?;
        reader.notes().iter().for_each(|note| progress.note(note));

        let mut groups: BTreeMap<Shape, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
        for (index, puzzle) in puzzles.iter().enumerate() {
            groups
                .entry(puzzle.shape())
                .or_default()
                .entry(puzzle.clues())
                .or_default()
                .push(index);
        }
        if let Some(stray) =
            groups.keys().find(|s| !self.shapes.is_empty() && !self.shapes.contains(s))
        {
            let cause =
                format!("the input has {stray} puzzles, which is not among the sizes given");
            return Err(spec.at("size")(Error::input(cause)));
        }
        self.shapes = groups.keys().copied().collect();
        for (shape, by_clues) in groups {
            let wanted = chosen_clues(spec, shape)?;
            let present: Vec<usize> = by_clues.keys().copied().collect();
            let before = self.cells.len();
            for (clues, members) in by_clues {
                if wanted.as_ref().is_none_or(|wanted| wanted.contains(&clues)) {
                    let samples = self.samples.unwrap_or(u64::MAX).min(members.len() as u64);
                    let point = Point::new(shape, [INPUT.0, INPUT.1, INPUT.1], clues);
                    self.cells.push(Cell { point, supply: Supply::Given(members), samples });
                }
            }
            if self.cells.len() == before {
                let have = super::Clues::write(&present);
                let cause =
                    format!("no {shape} puzzle of the input has such a count; they have {have}");
                return Err(spec.at("clues")(Error::input(cause)));
            }
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = if name == "-" { "stdin".to_owned() } else { name.into_owned() };
        self.input = Some(Input { name, puzzles });
        Ok(())
    }
}

fn build_all<T>(
    labels: &[String],
    default: &str,
    build: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    if labels.is_empty() {
        Ok(vec![build(default)?])
    } else {
        labels.iter().map(|label| build(label)).collect()
    }
}

fn refuse_twins<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(twin) => Err(Error::input(format!("`{twin}` is listed twice; list it once"))),
        None => Ok(()),
    }
}

fn solvers(spec: &Spec) -> Result<Vec<Arc<dyn Solver>>> {
    let mut labels: Vec<&str> = spec.solvers.iter().map(String::as_str).collect();
    if labels.is_empty() && spec.own_solvers.is_empty() {
        labels.extend(DEFAULT_SOLVERS);
    }
    // A stored spec names a program's own solvers too, and the program supplies them again.
    labels.retain(|label| spec.own_solvers.iter().all(|own| own.name() != *label));
    let mut solvers: Vec<Arc<dyn Solver>> =
        labels.into_iter().map(|label| Ok(solve::named(label)?.into())).collect::<Result<_>>()?;
    for own in &spec.own_solvers {
        // So that it is one cell of a row, one item of a list, and text in a spreadsheet.
        let name = own.name();
        let is_plain = name.starts_with(char::is_alphabetic)
            && name.trim() == name
            && !name.contains(|c: char| c == ',' || c.is_control());
        if !is_plain
            || solve::SOLVERS.iter().any(|entry| entry.name == crate::setting::base_name(name))
        {
            return Err(Error::input(format!(
                "`{}` cannot name a solver: start with a letter, leave out commas and control \
                 characters, and differ from the built-in names",
                name.escape_debug()
            )));
        }
        solvers.push(own.clone());
    }
    refuse_twins(solvers.iter().map(|solver| solver.name()))?;
    Ok(solvers)
}

fn chosen_clues(spec: &Spec, shape: Shape) -> Result<Option<Vec<usize>>> {
    let clues = spec.clues_by_shape.get(&shape).or(spec.clues.as_ref());
    clues.map(|clues| clues.on(shape)).transpose().map_err(spec.at("clues"))
}

/// The counts that every ensemble covers by default, or else the full grid.
fn default_clues(ensembles: &[Arc<dyn Ensemble>], shape: Shape) -> Vec<usize> {
    let lists: Vec<Vec<usize>> = ensembles.iter().map(|each| each.default_clues(shape)).collect();
    let mut common = lists[0].clone();
    common.retain(|clues| lists.iter().all(|list| list.contains(clues)));
    if common.is_empty() { vec![shape.cells()] } else { common }
}
