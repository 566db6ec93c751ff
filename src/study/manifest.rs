//! `study.toml`: the resolved spec, and the record of what ran it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::record::Record;
use super::roster::NONE;
use super::shard::Shard;
use super::spec_file::{place, read_text};
use super::{Clues, Plan, distinct};
use crate::{Error, Result, Shape};

pub(crate) const STUDY_FILE: &str = "study.toml";
/// The folder's copy of a user's own puzzles.
pub(super) const INPUT_FILE: &str = "input.csv";
/// The version of the run folder's layout.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u32,
    pub(super) version: String,
    pub(super) seed: u64,
    size: Vec<usize>,
    #[serde(rename = "box")]
    boxes: Vec<String>,
    ensemble: Vec<String>,
    sampler: Vec<String>,
    pattern: Vec<String>,
    /// [`NONE`] alone if there are none.
    pub(super) solvers: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    measures: Vec<String>,
    samples: Option<u64>,
    pub(super) repeats: u64,
    block: Option<u64>,
    max_steps: Option<u64>,
    pub(super) timeout: Option<f64>,
    input: Option<String>,
    pub(super) shard: Option<Shard>,
    clues: CluesByBox,
    pub(super) record: Record,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum CluesByBox {
    Same(String),
    Each(BTreeMap<String, String>),
}

impl Manifest {
    pub(super) fn new(plan: &Plan, seed: u64, input_text: Option<&str>) -> Self {
        let points = || plan.cells.iter().map(|cell| &cell.point);
        let clues_on = |shape: Shape| {
            let counts: BTreeSet<usize> =
                points().filter(|p| p.shape == shape).map(|p| p.clues).collect();
            (shape.box_label(), Clues::write(&Vec::from_iter(counts)))
        };
        let clues: BTreeMap<String, String> = plan.shapes().into_iter().map(clues_on).collect();
        let mut sampler = distinct(points().map(|point| point.sampler.clone()));
        // Shapes with different defaults do not each take all of them.
        if sampler.len()
            > distinct(
                points().filter(|p| p.shape == plan.cells[0].point.shape).map(|p| &p.sampler),
            )
            .len()
        {
            sampler = plan.sampler_labels.clone();
        }
        let solvers = Vec::from_iter(plan.solvers.iter().map(|solver| solver.name().to_owned()));
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            seed,
            size: distinct(plan.shapes().iter().map(|shape| shape.side())),
            boxes: plan.shapes().iter().map(|shape| shape.box_label()).collect(),
            ensemble: distinct(points().map(|point| point.ensemble.clone())),
            sampler,
            pattern: distinct(points().map(|point| point.pattern.clone())),
            solvers: if solvers.is_empty() { vec![NONE.to_owned()] } else { solvers },
            measures: plan.measure_names().into_iter().map(str::to_owned).collect(),
            samples: plan.samples,
            repeats: plan.repeats,
            block: plan.block,
            max_steps: plan.budget.max_steps,
            timeout: plan.budget.timeout.map(|timeout| timeout.as_secs_f64()),
            input: input_text.map(|_| INPUT_FILE.to_owned()),
            shard: plan.shard,
            clues: match &distinct(clues.values())[..] {
                [same] => CluesByBox::Same((*same).clone()),
                _ => CluesByBox::Each(clues),
            },
            record: Record::new(plan, input_text),
        }
    }

    /// The manifest of the run folder `dir`, and its text.
    pub(super) fn read(dir: &Path) -> Result<(Self, String)> {
        let path = dir.join(STUDY_FILE);
        if !path.exists() {
            let cause = format!(
                "it is not a run folder, for it has no {STUDY_FILE}; `montedoku sweep` makes one"
            );
            return Err(Error::input(cause).at(dir.display()));
        }
        let text = read_text(&path)?;
        Ok((parse_versioned(&path, &text)?, text))
    }

    /// The record in a spec that has a `format`.
    pub(super) fn record_in(path: &Path, text: &str) -> Result<Option<Record>> {
        #[derive(Deserialize)]
        struct Recorded {
            record: Option<Record>,
        }
        parse_versioned(path, text).map(|recorded: Recorded| recorded.record)
    }

    /// The study that it is a shard of, or itself.
    pub(super) fn unsharded(&self) -> Self {
        let mut whole = Self { shard: None, ..self.clone() };
        whole.record.shard_results = None;
        whole
    }

    pub(super) fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(|error| Error::failure(error.to_string()).at(STUDY_FILE))
    }

    pub(super) fn measure_names(&self) -> Vec<&str> {
        self.measures.iter().map(String::as_str).collect()
    }

    fn clues_on(&self, label: &str) -> Result<Vec<usize>> {
        let text = match &self.clues {
            CluesByBox::Same(text) => text,
            CluesByBox::Each(by_box) => by_box.get(label).map_or("", String::as_str),
        };
        text.parse::<Clues>()?.on(Shape::from_box_label(label)?)
    }

    /// Why this study is not `stored` with more samples, clue counts, solvers or measures, if it is
    /// not.
    pub(super) fn conflict_with(&self, stored: &Self) -> Result<Option<String>> {
        fn differs<T: PartialEq + Debug>(key: &str, then: &[T], now: &[T]) -> Option<String> {
            let show = |values: &[T]| match values {
                [] => "not set".to_owned(),
                _ => values.iter().map(|value| format!("{value:?}")).collect::<Vec<_>>().join(", "),
            };
            let is_same = then.len() == now.len() && then.iter().all(|value| now.contains(value));
            (!is_same)
                .then(|| format!("its {key} is {}, and this one's is {}", show(then), show(now)))
        }
        let hash = |manifest: &Self| manifest.record.input.as_ref().map(|input| input.hash.clone());
        let samples = |manifest: &Self| manifest.samples.unwrap_or(u64::MAX);
        let shard = |manifest: &Self| manifest.shard.map(String::from);
        let fixed = [
            differs("box", &stored.boxes, &self.boxes),
            differs("ensemble", &stored.ensemble, &self.ensemble),
            differs("sampler", &stored.sampler, &self.sampler),
            differs("pattern", &stored.pattern, &self.pattern),
            (hash(stored) != hash(self)).then(|| "its input had other puzzles".to_owned()),
            differs("seed", &[stored.seed], &[self.seed]),
            differs("repeats", &[stored.repeats], &[self.repeats]),
            differs("block", stored.block.as_slice(), self.block.as_slice()),
            differs("max_steps", stored.max_steps.as_slice(), self.max_steps.as_slice()),
            differs("timeout", stored.timeout.as_slice(), self.timeout.as_slice()),
            differs("shard", shard(stored).as_slice(), shard(self).as_slice()),
            self.record.change_since(&stored.record),
            (samples(self) < samples(stored))
                .then(|| format!("it has more samples than {}", samples(self))),
            (stored
                .solvers
                .iter()
                .find(|solver| *solver != NONE && !self.solvers.contains(solver)))
            .map(|solver| format!("it also has the solver `{solver}`")),
            (stored.measures.iter().find(|measure| !self.measures.contains(measure)))
                .map(|measure| format!("it also has the measure `{measure}`")),
        ];
        if let Some(conflict) = fixed.into_iter().flatten().next() {
            return Ok(Some(conflict));
        }
        for label in &stored.boxes {
            let (mut missing, now) = (stored.clues_on(label)?, self.clues_on(label)?);
            missing.retain(|clues| !now.contains(clues));
            if !missing.is_empty() {
                return Ok(Some(format!("it also has the clue counts {}", Clues::write(&missing))));
            }
        }
        Ok(None)
    }
}

/// Parses a file of a known `format`.
fn parse_versioned<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<u32>,
    }
    let refuse = |error: toml::de::Error| {
        Error::input(error.message()).at(place(
            path,
            text,
            error.span().map_or(0, |span| span.start),
        ))
    };
    let cause = match toml::from_str::<Versioned>(text).map_err(refuse)?.format {
        Some(FORMAT) => return toml::from_str(text).map_err(refuse),
        Some(other) => {
            format!("its format is {other}, and this release reads {FORMAT}; upgrade montedoku")
        }
        None => {
            "it has no `format`, so no sweep wrote it; give runs a folder of their own".to_owned()
        }
    };
    Err(Error::input(cause).at(path.display()))
}
