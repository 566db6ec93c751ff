//! What a user asked for, from flags, a spec file, Python or the builder, before any default is filled in.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::board_name::labelled_board;
use super::manifest::NONE;
use super::{BoardLists, Clues, Record, parse_regions, parse_size};
use crate::format::Options;
use crate::job::Shard;
use crate::lists::distinct;
use crate::measure::Measure;
use crate::parse::{parse_count, parse_seconds, parse_seed};
use crate::sample::{Level, OwnEnsemble, names_file, spelt_out, split_label};
use crate::setting::base_name;
use crate::solve::{Budget, Program, Solver};
use crate::{Error, Grid, Result, Rules, Shape};

/// The keys of a spec file. Each but `boards` has a flag of the same name, with `-` for `_`.
pub(crate) const KEYS: [&str; 23] = [
    "size",
    "box",
    "rules",
    "regions",
    "boards",
    "ensemble",
    "sampler",
    "pattern",
    "level",
    "where",
    "where_method",
    "clues",
    "solvers",
    "program",
    "measures",
    "samples",
    "repeats",
    "block",
    "max_steps",
    "timeout",
    "input",
    "shard",
    "seed",
];

pub(crate) const SAMPLES: RangeInclusive<u64> = 1..=1_000_000_000;
pub(crate) const REPEATS: RangeInclusive<u64> = 1..=1_000_000;
pub(crate) const BLOCK: RangeInclusive<u64> = 1..=100_000;

/// A user's own puzzles.
#[derive(Clone)]
pub(crate) enum InputSource {
    File(PathBuf),
    /// With a name for captions.
    Memory(&'static str, Vec<Grid>),
}

/// An empty list or `None` leaves a choice to its default.
#[derive(Clone, Default)]
pub(crate) struct Spec {
    pub(crate) boards: BoardLists,
    pub(crate) ensembles: Vec<String>,
    pub(crate) own_ensembles: Vec<Arc<dyn OwnEnsemble>>,
    pub(crate) samplers: Vec<String>,
    pub(crate) patterns: Vec<String>,
    pub(crate) levels: Vec<Level>,
    pub(crate) conditions: Vec<String>,
    pub(crate) where_method: Option<String>,
    pub(crate) clues: Option<Clues>,
    /// Clue counts for single boards, by their labels. They go before `clues`.
    pub(crate) clues_by_board: HashMap<String, Clues>,
    pub(crate) solvers: Vec<String>,
    pub(crate) own_solvers: Vec<Arc<dyn Solver>>,
    pub(crate) programs: Vec<Program>,
    pub(crate) measures: Vec<String>,
    pub(crate) own_measures: Vec<Arc<dyn Measure>>,
    pub(crate) samples: Option<u64>,
    pub(crate) repeats: Option<u64>,
    pub(crate) block: Option<u64>,
    pub(crate) budget: Budget,
    pub(crate) input: Option<InputSource>,
    /// How `input` is read. The run folder keeps the puzzles, so it need not record this.
    pub(crate) reading: Options,
    pub(crate) shard: Option<Shard>,
    pub(crate) seed: Option<u64>,
    /// What the run that wrote this spec recorded, if one did.
    pub(crate) record: Option<Record>,
    /// The text of its file, if it has one.
    pub(crate) text: Option<String>,
    /// By key: the file and line that set it, if a file did.
    pub(crate) places: HashMap<&'static str, String>,
}

impl Spec {
    /// Sets one of [`KEYS`] from its text, an item for each element of a list. `place` is the file
    /// and line that it is from, if any.
    pub(crate) fn set(&mut self, key: &str, items: &[String], place: Option<String>) -> Result<()> {
        let Some(&key) = KEYS.iter().find(|known| **known == key) else {
            return Err(Error::unknown("key", key, &KEYS).at(place.unwrap_or_default()));
        };
        self.places.remove(key);
        self.places.extend(place.map(|place| (key, place)));
        self.parse(key, items).map_err(self.at(key))
    }

    fn parse(&mut self, key: &str, items: &[String]) -> Result<()> {
        if items.is_empty() {
            return Err(Error::input("the list is empty; leave it out to get the default"));
        }
        let list =
            || items.iter().flat_map(|item| item.split(',')).map(|item| item.trim().to_owned());
        let shapes = |of: &dyn Fn(&str) -> Result<Shape>| {
            list().map(|item| of(&item)).collect::<Result<Vec<_>>>()
        };
        let boards = &mut self.boards;
        let one = || match items {
            [only] => Ok(only.as_str()),
            _ => Err(Error::input("it takes one value, not a list")),
        };
        match key {
            "size" => boards.sizes = list().map(|it| parse_size(&it)).collect::<Result<_>>()?,
            "box" => boards.boxes = shapes(&Shape::from_box_label)?,
            "rules" => boards.rules = list().map(|it| it.parse()).collect::<Result<_>>()?,
            "regions" => boards.regions = Some(parse_regions(one()?, Path::new(""))?),
            "boards" => boards.boards = shapes(&|label| labelled_board(label, boards.regions))?,
            "ensemble" => self.ensembles = list().collect(),
            "sampler" => self.samplers = list().collect(),
            "pattern" => self.set_patterns(items, Path::new(""))?,
            "level" => self.levels = list().map(|it| Level::named(&it)).collect::<Result<_>>()?,
            "where" => self.conditions = items.to_vec(),
            "where_method" => self.where_method = Some(one()?.to_owned()),
            "clues" => self.set_clues(items.join(",").parse()?),
            "solvers" => self.solvers = list().collect(),
            "program" => Program::all(items)?.into_iter().for_each(|it| self.add_program(it)),
            "measures" => self.measures = list().collect(),
            "samples" => self.samples = Some(parse_count(one()?, SAMPLES)?),
            "repeats" => self.repeats = Some(parse_count(one()?, REPEATS)?),
            "block" => self.block = Some(parse_count(one()?, BLOCK)?),
            "max_steps" => self.budget.max_steps = Some(parse_count(one()?, 1..=u64::MAX)?),
            "timeout" => self.budget.timeout = Some(parse_seconds(one()?)?),
            "shard" => self.shard = Some(one()?.parse()?),
            "input" => self.input = Some(InputSource::File(one()?.into())),
            _ => self.seed = Some(parse_seed(one()?)?),
        }
        Ok(())
    }

    /// The file of a mask is relative to `folder`, and its name runs to the end of its item.
    pub(super) fn set_patterns(&mut self, items: &[String], folder: &Path) -> Result<()> {
        self.patterns.clear();
        for mut rest in items.iter().map(String::as_str) {
            while let Some((first, later)) = rest.split_once(',').filter(|_| !names_file(rest)) {
                self.patterns.push(first.trim().to_owned());
                rest = later;
            }
            self.patterns.push(spelt_out(rest.trim(), folder)?);
        }
        Ok(())
    }

    /// It replaces any other of its name.
    pub(crate) fn add_program(&mut self, program: Program) {
        self.programs.retain(|earlier| earlier.base_name() != program.base_name());
        self.programs.push(program);
    }

    pub(crate) fn set_clues(&mut self, clues: Clues) {
        self.clues = Some(clues);
        self.clues_by_board.clear();
    }

    /// Sets some keys over what a file has set.
    pub(crate) fn set_over(&mut self, choices: &[(&str, Vec<String>)]) -> Result<()> {
        let is_set = |wanted: &str| choices.iter().any(|(key, _)| *key == wanted);
        self.boards.make_way(&is_set);
        let defined = Vec::from_iter(self.programs.iter().map(|it| it.base_name().to_owned()));
        // A run's own spec has its levels and conditions in the labels of its ensembles.
        let (bases, given): (Vec<_>, Vec<_>) =
            self.ensembles.iter().map(|it| split_label(it)).unzip();
        let [bases, given] = [bases, given].map(|all| distinct(all.into_iter().map(str::to_owned)));
        choices.iter().try_for_each(|(key, items)| self.set(key, items, None))?;
        match (is_set("ensemble"), is_set("level") || is_set("where")) {
            (false, true) if given.iter().any(|it| !it.is_empty()) => self.ensembles = bases,
            (true, false)
                if !given.is_empty()
                    && self.ensembles.iter().all(|it| split_label(it).1.is_empty()) =>
            {
                let pairs = itertools::iproduct!(&self.ensembles, &given);
                self.ensembles = pairs.map(|(base, given)| format!("{base}{given}")).collect();
            }
            _ => {}
        }
        // A program that is added to a file's is meant to run beside its solvers.
        if !is_set("solvers") && !self.solvers.is_empty() {
            for name in self.programs.iter().map(Program::base_name) {
                if !defined.iter().chain(&self.solvers).any(|label| base_name(label) == name) {
                    self.solvers.retain(|label| label != NONE);
                    self.solvers.push(name.to_owned());
                }
            }
        }
        if is_set("rules") {
            self.boards.drop_unused(&is_set);
        }
        Ok(())
    }

    /// Its boards, or none if it leaves their size open.
    pub(super) fn shapes(&self) -> Result<Vec<Shape>> {
        self.boards.shapes(&|key, error| self.at(key)(error))
    }

    /// Its boards, of side 9 unless it says otherwise.
    pub(super) fn shapes_or_nine(&self) -> Result<Vec<Shape>> {
        let nine = BoardLists { sizes: vec![Shape::NINE.side()], ..self.boards.clone() };
        match self.shapes()? {
            shapes if shapes.is_empty() => nine.shapes(&|key, error| self.at(key)(error)),
            shapes => Ok(shapes),
        }
    }

    /// The clue counts that it names for `shape`. Those of a classic board serve its other rules too.
    pub(super) fn clues_on(&self, shape: Shape) -> Result<Option<Vec<usize>>> {
        let own = |shape: Shape| self.clues_by_board.get(&shape.label());
        let by_board = own(shape).or_else(|| own(shape.under(Rules::CLASSIC).ok()?));
        let clues = by_board.or(self.clues.as_ref());
        clues.map(|clues| clues.on(shape)).transpose().map_err(self.at("clues"))
    }

    /// Puts the place where `key` was set in front of an error.
    pub(crate) fn at(&self, key: &str) -> impl Fn(Error) -> Error {
        move |error| match self.places.get(key) {
            Some(place) => error.at(place),
            None => Error::at_option(key)(error),
        }
    }
}
