//! The part of `study.toml` that is not the user's choice, but decides the rows or describes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::points::{Cell, Puzzles};
use super::{Clues, Plan, distinct};
use crate::Shape;
use crate::sample::Supply;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The rows of a finished `trials.csv`.
    pub(super) trials: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
    pub(super) input: Option<InputRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) methods: Vec<MethodRecord>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    ensembles: Parts,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    samplers: Parts,
    pub(super) solvers: Parts,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct InputRecord {
    pub(super) name: String,
    /// Of the folder's copy.
    pub(super) hash: String,
}

/// How the puzzles of some points were drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MethodRecord {
    #[serde(rename = "box")]
    pub(super) box_label: String,
    pub(super) ensemble: String,
    pub(super) sampler: String,
    pub(super) pattern: String,
    pub(super) clues: String,
    pub(super) method: String,
    pub(super) guarantee: String,
    pub(super) block: u64,
}

type Parts = BTreeMap<String, Part>;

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

impl Part {
    fn with_settings(&mut self, shape: Shape, settings: String) {
        if !settings.is_empty() {
            self.settings.insert(shape.box_label(), settings);
        }
    }
}

/// A record for each run of cells that are drawn alike.
fn methods(cells: &[Cell]) -> Vec<MethodRecord> {
    let describe = |cell: &Cell| {
        let (Puzzles::Drawn(supply), point) = (&cell.puzzles, &cell.point) else { return None };
        Some(MethodRecord {
            box_label: point.shape.box_label(),
            ensemble: point.ensemble.clone(),
            sampler: point.sampler.clone(),
            pattern: point.pattern.clone(),
            clues: String::new(),
            method: supply.method.name.clone(),
            guarantee: supply.guarantee().to_string(),
            block: cell.block,
        })
    };
    let record = |alike: &[Cell]| {
        let clues = Clues::write(&Vec::from_iter(alike.iter().map(|cell| cell.point.clues)));
        Some(MethodRecord { clues, ..describe(&alike[0])? })
    };
    cells.chunk_by(|a, b| describe(a) == describe(b)).filter_map(record).collect()
}

impl Record {
    pub(super) fn new(plan: &Plan, input_text: Option<&str>) -> Self {
        let [mut ensembles, mut samplers, mut solvers] = [(); 3].map(|()| Parts::new());
        let part = |revision| Part { revision, ..Part::default() };
        for Supply { source, .. } in plan.supplies() {
            let (ensemble, sampler) = (&source.ensemble, &source.sampler);
            ensembles.insert(ensemble.name().to_owned(), part(ensemble.revision()));
            let entry =
                samplers.entry(sampler.name().to_owned()).or_insert(part(sampler.revision()));
            entry.with_settings(source.shape, sampler.settings(source.shape));
        }
        for solver in &plan.solvers {
            let mut part =
                Part { steps: Some(solver.steps().to_owned()), ..part(solver.revision()) };
            for shape in plan.shapes() {
                part.with_settings(shape, solver.settings(shape));
                let budget =
                    plan.budget.max_steps.unwrap_or_else(|| solver.default_max_steps(shape));
                part.max_steps.insert(shape.box_label(), budget);
            }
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
        let warnings = distinct(plan.supplies().flat_map(Supply::warnings));
        Self {
            trials: plan.trials(),
            warnings,
            input,
            methods: methods(&plan.cells),
            ensembles,
            samplers,
            solvers,
        }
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
                (then != now).then(|| format!("the {kind} `{name}` was revision {then} and is now {now}, so its seeded output differs"))
            })
        })
    }
}
