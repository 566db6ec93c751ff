//! `study.toml`: the resolved spec, and the record of what ran it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lock::{self, LOCK_FILE};
use super::record::{MethodRecord, Record};
use super::roster::NONE;
use super::shard::Shard;
use super::spec_file::{place, read_text};
use super::{Clues, Plan, distinct};
use crate::setting::AUTO;
use crate::{Error, Result, Shape, files};

pub(crate) const STUDY_FILE: &str = "study.toml";
/// The folder's copy of a user's own puzzles.
pub(super) const INPUT_FILE: &str = "input.csv";
/// The version of the run folder's layout. Format 1 has no `study.lock` and no `cpu_seconds`.
pub(crate) const FORMAT: u32 = 2;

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
    pub(super) samples: Option<u64>,
    pub(super) repeats: u64,
    pub(super) block: Option<u64>,
    max_steps: Option<u64>,
    pub(super) timeout: Option<f64>,
    input: Option<String>,
    pub(super) shard: Option<Shard>,
    clues: CluesByBox,
    pub(super) record: Record,
    /// Whether it was read from `study.lock`, and so cannot have been edited.
    #[serde(skip)]
    pub(super) is_locked: bool,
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
            is_locked: false,
        }
    }

    /// Whether `dir` is a run folder.
    pub(super) fn is_in(dir: &Path) -> bool {
        [LOCK_FILE, STUDY_FILE].iter().any(|file| dir.join(file).exists())
    }

    /// The manifest of the run folder `dir` as it was last run, and its text.
    pub(super) fn read(dir: &Path) -> Result<(Self, String)> {
        if let Some(text) = lock::read(dir)? {
            let manifest = parse_versioned(&dir.join(LOCK_FILE), &text)?;
            return Ok((Self { is_locked: true, ..manifest }, text));
        }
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
        let mut whole = Self { format: FORMAT, shard: None, ..self.clone() };
        whole.record.shard_results = None;
        whole
    }

    /// Whether [`Self::write`] would write this.
    pub(super) fn has_text(&self, text: &str) -> bool {
        toml::to_string(self).is_ok_and(|own| own == text)
    }

    /// Makes it the `study.toml` and the `study.lock` of `dir`.
    pub(super) fn write(&self, dir: &Path) -> Result<()> {
        let text = toml::to_string(self);
        let text = text.map_err(|error| Error::failure(error.to_string()).at(STUDY_FILE))?;
        // In this order a kill leaves a spec that extends the lock, as after an edit.
        files::replace_durably(&dir.join(STUDY_FILE), text.as_bytes())?;
        lock::write(dir, &text)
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

    /// How its choices contradict its own record, as they do after an edit that is no extension.
    pub(super) fn conflict_with_record(&self) -> Result<Option<String>> {
        let Record { methods, solvers, measures, .. } = &self.record;
        let differs = |key: &str, chosen: &[String], of: fn(&MethodRecord) -> &String| {
            let drawn = BTreeSet::from_iter(methods.iter().map(of));
            // Each shape has its own default sampler.
            let is_open = methods.is_empty() || chosen.iter().any(|label| label == AUTO);
            (!is_open && drawn != chosen.iter().collect()).then(|| {
                let drawn = Vec::from_iter(drawn.into_iter().cloned()).join(", ");
                format!("their {key} is {drawn}")
            })
        };
        let limit = self.max_steps.or(self.timeout.map(|_| i64::MAX as u64));
        let conflicts = [
            differs("box", &self.boxes, |method| &method.box_label),
            differs("ensemble", &self.ensemble, |method| &method.ensemble),
            differs("sampler", &self.sampler, |method| &method.sampler),
            differs("pattern", &self.pattern, |method| &method.pattern),
            (methods.iter().find(|method| self.block.is_some_and(|block| block != method.block)))
                .map(|method| format!("their block is {}", method.block)),
            (self.record.budgets().find(|&budget| limit.is_some_and(|limit| limit != budget)))
                .map(|budget| format!("their max_steps is {budget}")),
            (self.shard.is_some() != self.record.shard_results.is_some())
                .then(|| "their shard is another".to_owned()),
            (solvers.keys().find(|solver| !self.solvers.contains(solver)))
                .map(|solver| format!("they also have the solver `{solver}`")),
            (measures.keys().find(|measure| !self.measures.contains(measure)))
                .map(|measure| format!("they also have the measure `{measure}`")),
        ];
        if let Some(conflict) = conflicts.into_iter().flatten().next() {
            return Ok(Some(conflict));
        }
        for method in methods {
            let (mut missing, now) = (method.clue_counts()?, self.clues_on(&method.box_label)?);
            missing.retain(|clues| !now.contains(clues));
            if !missing.is_empty() {
                return Ok(Some(format!(
                    "they also have the clue counts {}",
                    Clues::write(&missing)
                )));
            }
        }
        Ok(None)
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
        Some(1..=FORMAT) => return toml::from_str(text).map_err(refuse),
        Some(other) => {
            format!(
                "its format is {other}, and this release reads 1 to {FORMAT}; upgrade montedoku"
            )
        }
        None => {
            "it has no `format`, so no sweep wrote it; give runs a folder of their own".to_owned()
        }
    };
    Err(Error::input(cause).at(path.display()))
}
