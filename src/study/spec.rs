//! What a user asked for, from flags, a spec file or the builder, before any default is filled in.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Clues;
use super::record::Record;
use super::shard::Shard;
use crate::format::Options;
use crate::measure::Measure;
use crate::solve::{Budget, Solver};
use crate::{Error, Result, Shape};

/// The keys of a spec file. Each has a flag of the same name, with `-` for `_`.
pub(super) const KEYS: [&str; 16] = [
    "size",
    "box",
    "ensemble",
    "sampler",
    "pattern",
    "clues",
    "solvers",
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

pub(super) const SAMPLES: RangeInclusive<u64> = 1..=1_000_000_000;
pub(super) const REPEATS: RangeInclusive<u64> = 1..=1_000_000;
pub(super) const BLOCK: RangeInclusive<u64> = 1..=100_000;

/// An empty list or `None` leaves a choice to its default.
#[derive(Clone, Default)]
pub(crate) struct Spec {
    pub(super) sizes: Vec<Shape>,
    pub(super) boxes: Vec<Shape>,
    pub(super) ensembles: Vec<String>,
    pub(super) samplers: Vec<String>,
    pub(super) patterns: Vec<String>,
    pub(super) clues: Option<Clues>,
    /// Clue counts for single shapes, which go before `clues`.
    pub(super) clues_by_shape: HashMap<Shape, Clues>,
    pub(super) solvers: Vec<String>,
    pub(crate) own_solvers: Vec<Arc<dyn Solver>>,
    pub(super) measures: Vec<String>,
    pub(super) own_measures: Vec<Arc<dyn Measure>>,
    pub(super) samples: Option<u64>,
    pub(super) repeats: Option<u64>,
    pub(super) block: Option<u64>,
    pub(super) budget: Budget,
    pub(super) input: Option<PathBuf>,
    /// How `input` is read. The run folder keeps the puzzles, so it need not record this.
    pub(crate) reading: Options,
    pub(super) shard: Option<Shard>,
    pub(super) seed: Option<u64>,
    /// What the run that wrote this spec recorded, if one did.
    pub(super) record: Option<Record>,
    /// The text of its file, if it has one.
    pub(super) text: Option<String>,
    /// By key: the flag, or the file and line, that set it.
    pub(super) places: HashMap<&'static str, String>,
}

impl Spec {
    /// Sets one of [`KEYS`] from its text, an item for each element of a list.
    pub(crate) fn set(&mut self, key: &str, items: &[String], place: String) -> Result<()> {
        let Some(&key) = KEYS.iter().find(|known| **known == key) else {
            return Err(Error::unknown("key", key, &KEYS).at(place));
        };
        self.parse(key, items).map_err(|error| error.at(&place))?;
        self.places.insert(key, place);
        Ok(())
    }

    fn parse(&mut self, key: &str, items: &[String]) -> Result<()> {
        if items.is_empty() {
            return Err(Error::input("the list is empty; leave it out to get the default"));
        }
        let list =
            || items.iter().flat_map(|item| item.split(',')).map(|item| item.trim().to_owned());
        let one = || match items {
            [only] => Ok(only.as_str()),
            _ => Err(Error::input("it takes one value, not a list")),
        };
        match key {
            "size" => self.sizes = list().map(|size| parse_size(&size)).collect::<Result<_>>()?,
            "box" => {
                self.boxes =
                    list().map(|label| Shape::from_box_label(&label)).collect::<Result<_>>()?
            }
            "ensemble" => self.ensembles = list().collect(),
            "sampler" => self.samplers = list().collect(),
            "pattern" => self.patterns = list().collect(),
            "clues" => self.set_clues(items.join(",").parse()?),
            "solvers" => self.solvers = list().collect(),
            "measures" => self.measures = list().collect(),
            "samples" => self.samples = Some(parse_count(one()?, SAMPLES)?),
            "repeats" => self.repeats = Some(parse_count(one()?, REPEATS)?),
            "block" => self.block = Some(parse_count(one()?, BLOCK)?),
            "max_steps" => self.budget.max_steps = Some(parse_count(one()?, 1..=u64::MAX)?),
            "timeout" => self.budget.timeout = Some(parse_seconds(one()?)?),
            "shard" => self.shard = Some(one()?.parse()?),
            "input" => self.input = Some(one()?.into()),
            _ => self.seed = Some(parse_seed(one()?)?),
        }
        Ok(())
    }

    pub(super) fn set_clues(&mut self, clues: Clues) {
        self.clues = Some(clues);
        self.clues_by_shape.clear();
    }

    /// Forgets sizes and boxes: they are one choice, so flags replace both of a file's.
    pub(crate) fn clear_shapes(&mut self) {
        self.sizes.clear();
        self.boxes.clear();
    }

    /// Sweeps the puzzles of this file.
    pub(crate) fn set_input(&mut self, path: PathBuf) {
        self.input = Some(path);
    }

    /// Puts the place where `key` was set in front of an error.
    pub(super) fn at(&self, key: &str) -> impl Fn(Error) -> Error {
        let place = self.places.get(key).cloned().unwrap_or_else(|| key.to_owned());
        move |error| error.at(&place)
    }
}

pub(crate) fn parse_size(text: &str) -> Result<Shape> {
    let side = text.trim().parse().map_err(|_| {
        Error::input(format!("`{}` is not a size; write the side, as in 9", text.escape_debug()))
    })?;
    Shape::from_side(side)
}

/// The shapes that sizes and boxes ask for together: a box replaces its side's default.
pub(crate) fn shapes(sizes: &[Shape], boxes: &[Shape]) -> Result<Vec<Shape>> {
    let shares_side =
        |shape: &Shape, others: &[Shape]| others.iter().any(|o| o.side() == shape.side());
    if let Some(stray) = boxes.iter().find(|shape| !sizes.is_empty() && !shares_side(shape, sizes))
    {
        return Err(Error::input(format!(
            "{} boxes make a board of size {}, not {}; drop the size or the box",
            stray.box_label(),
            stray.side(),
            sizes[0].side()
        )));
    }
    let defaults = sizes.iter().filter(|shape| !shares_side(shape, boxes));
    let mut shapes: Vec<Shape> = boxes.iter().chain(defaults).copied().collect();
    shapes.sort();
    shapes.dedup();
    Ok(shapes)
}

/// A whole number, which may be written `1_000_000` or `1e6`.
pub(crate) fn parse_count(text: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let plain = text.trim().replace('_', "");
    let is_exact = |number: &f64| number.fract() == 0.0 && (0.0..1e19).contains(number);
    let count =
        plain.parse().ok().or_else(|| plain.parse().ok().filter(is_exact).map(|n| n as u64));
    count.filter(|count| range.contains(count)).ok_or_else(|| {
        let (low, high) = range.into_inner();
        let top = if high == u64::MAX { "up".to_owned() } else { format!("to {high}") };
        Error::input(format!("`{}` is not a whole number from {low} {top}", text.escape_debug()))
    })
}

pub(crate) fn parse_seed(text: &str) -> Result<u64> {
    text.trim().parse().map_err(|_| {
        let shown = text.escape_debug();
        Error::input(format!("`{shown}` is not a seed: a whole number from 0 to {}", u64::MAX))
    })
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds =
        text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or_else(|| {
        Error::input(format!(
            "`{}` is not a number of seconds above 0, such as 2.5",
            text.escape_debug()
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_whole_in_any_spelling() {
        for text in ["1000000", "1_000_000", "1e6", " 0.1e7 "] {
            assert_eq!(parse_count(text, 1..=u64::MAX).unwrap(), 1_000_000);
        }
        for text in ["0", "-1", "1.5", "1e30", "inf", "NaN", "", "1,000"] {
            assert!(parse_count(text, 1..=u64::MAX).is_err(), "{text}");
        }
    }

    #[test]
    fn a_box_replaces_the_default_of_its_side() {
        let [six, tall] = ["2x3", "3x2"].map(|label| Shape::from_box_label(label).unwrap());
        assert_eq!(shapes(&[Shape::NINE, six], &[tall]).unwrap(), [tall, Shape::NINE]);
        assert_eq!(shapes(&[], &[tall, six]).unwrap(), [six, tall]);
        assert!(shapes(&[Shape::NINE], &[tall]).is_err());
    }
}
