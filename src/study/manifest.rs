//! `study.toml`: the resolved spec, and the record of what ran it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::spec_file::{place, read_text};
use super::{Clues, Plan};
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
    pub(super) solvers: Vec<String>,
    samples: Option<u64>,
    pub(super) repeats: u64,
    pub(super) block: u64,
    max_steps: Option<u64>,
    pub(super) timeout: Option<f64>,
    input: Option<String>,
    clues: CluesByBox,
    pub(super) record: Record,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum CluesByBox {
    Same(String),
    Each(BTreeMap<String, String>),
}

/// What is not the user's choice, but decides the rows or is needed to draw them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The rows of a finished `trials.csv`.
    pub(super) trials: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
    pub(super) input: Option<InputRecord>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    ensembles: BTreeMap<String, Part>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    samplers: BTreeMap<String, Part>,
    pub(super) solvers: BTreeMap<String, Part>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct InputRecord {
    pub(super) name: String,
    /// Of [`INPUT_FILE`].
    hash: String,
}

/// One solver, sampler or ensemble.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Part {
    revision: u32,
    /// What a solver's steps are.
    pub(super) steps: Option<String>,
    /// By box: every parameter in force.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    settings: BTreeMap<String, String>,
    /// By box: a solver's budget.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    max_steps: BTreeMap<String, u64>,
}

/// The items in order of first appearance, each once.
pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

impl Record {
    fn new(plan: &Plan, input_text: Option<&str>) -> Self {
        let shapes = || plan.shapes.iter().map(|&shape| (shape.box_label(), shape));
        let settings = |of: &dyn Fn(Shape) -> String| -> BTreeMap<String, String> {
            shapes()
                .map(|(label, shape)| (label, of(shape)))
                .filter(|(_, text)| !text.is_empty())
                .collect()
        };
        let (mut ensembles, mut samplers, mut solvers) =
            <(BTreeMap<_, _>, BTreeMap<_, _>, BTreeMap<_, _>)>::default();
        for source in plan.sources() {
            let (ensemble, sampler) = (&source.ensemble, &source.sampler);
            ensembles.insert(
                ensemble.name().to_owned(),
                Part { revision: ensemble.revision(), ..Part::default() },
            );
            samplers.entry(sampler.name().to_owned()).or_insert_with(|| Part {
                revision: sampler.revision(),
                settings: settings(&|shape| sampler.settings(shape)),
                ..Part::default()
            });
        }
        for solver in &plan.solvers {
            let budget =
                |shape| plan.budget.max_steps.unwrap_or_else(|| solver.default_max_steps(shape));
            let part = Part {
                revision: solver.revision(),
                steps: Some(solver.steps().to_owned()),
                settings: settings(&|shape| solver.settings(shape)),
                max_steps: shapes().map(|(label, shape)| (label, budget(shape))).collect(),
            };
            solvers.insert(solver.name().to_owned(), part);
        }
        let input = plan.input.as_ref().zip(input_text).map(|(input, text)| {
            let hash = format!("{:032x}", xxh3_128(text.as_bytes()));
            // A repeat reads the folder's copy, and keeps the name of the original.
            let earlier = plan.earlier.as_ref().and_then(|record| record.input.clone());
            earlier
                .filter(|earlier| earlier.hash == hash)
                .unwrap_or(InputRecord { name: input.name.clone(), hash })
        });
        let warnings = distinct(plan.sources().filter_map(|source| source.warning()));
        Self { trials: plan.trials(), warnings, input, ensembles, samplers, solvers }
    }

    /// The first part that both records name and that has changed since `earlier`.
    pub(super) fn change_since(&self, earlier: &Self) -> Option<String> {
        let kinds = [
            ("ensemble", &self.ensembles, &earlier.ensembles),
            ("sampler", &self.samplers, &earlier.samplers),
            ("solver", &self.solvers, &earlier.solvers),
        ];
        kinds.into_iter().find_map(|(kind, now, then)| {
            now.iter().find_map(|(name, now)| {
                let (then, now) = (then.get(name)?.revision, now.revision);
                (then != now).then(|| {
                    format!("the {kind} `{name}` was revision {then} and is now {now}, so its seeded output differs")
                })
            })
        })
    }
}

impl Manifest {
    pub(super) fn new(plan: &Plan, seed: u64, input_text: Option<&str>) -> Self {
        let points = || plan.cells.iter().map(|cell| &cell.point);
        let clues_on = |shape: Shape| {
            let counts: BTreeSet<usize> =
                points().filter(|p| p.shape == shape).map(|p| p.clues).collect();
            (shape.box_label(), Clues::write(&Vec::from_iter(counts)))
        };
        let clues: BTreeMap<String, String> = plan.shapes.iter().copied().map(clues_on).collect();
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            seed,
            size: distinct(plan.shapes.iter().map(|shape| shape.side())),
            boxes: plan.shapes.iter().map(|shape| shape.box_label()).collect(),
            ensemble: distinct(points().map(|point| point.ensemble.clone())),
            sampler: distinct(points().map(|point| point.sampler.clone())),
            pattern: distinct(points().map(|point| point.pattern.clone())),
            solvers: plan.solvers.iter().map(|solver| solver.name().to_owned()).collect(),
            samples: plan.samples,
            repeats: plan.repeats,
            block: plan.block,
            max_steps: plan.budget.max_steps,
            timeout: plan.budget.timeout.map(|timeout| timeout.as_secs_f64()),
            input: input_text.map(|_| INPUT_FILE.to_owned()),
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

    pub(super) fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(|error| Error::failure(error.to_string()).at(STUDY_FILE))
    }

    fn clues_on(&self, label: &str) -> Result<Vec<usize>> {
        let text = match &self.clues {
            CluesByBox::Same(text) => text,
            CluesByBox::Each(by_box) => by_box.get(label).map_or("", String::as_str),
        };
        text.parse::<Clues>()?.on(Shape::from_box_label(label)?)
    }

    /// Why this study is not `stored` with more samples, clue counts or solvers; `None` if it is.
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
        let fixed = [
            differs("box", &stored.boxes, &self.boxes),
            differs("ensemble", &stored.ensemble, &self.ensemble),
            differs("sampler", &stored.sampler, &self.sampler),
            differs("pattern", &stored.pattern, &self.pattern),
            (hash(stored) != hash(self)).then(|| "its input had other puzzles".to_owned()),
            differs("seed", &[stored.seed], &[self.seed]),
            differs("repeats", &[stored.repeats], &[self.repeats]),
            differs("block", &[stored.block], &[self.block]),
            differs("max_steps", stored.max_steps.as_slice(), self.max_steps.as_slice()),
            differs("timeout", stored.timeout.as_slice(), self.timeout.as_slice()),
            self.record.change_since(&stored.record),
            (samples(self) < samples(stored))
                .then(|| format!("it has more samples than {}", samples(self))),
            (stored.solvers.iter().find(|solver| !self.solvers.contains(solver)))
                .map(|solver| format!("it also has the solver `{solver}`")),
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
