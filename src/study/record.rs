//! The part of `study.toml` that is not the user's choice, but decides the rows or describes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::points::{Cell, Puzzles};
use super::{Clues, Plan, distinct};
use crate::sample::Supply;
use crate::solve::Solver;
use crate::{Result, Shape};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The rows of the whole study's `trials.csv`, once finished.
    pub(super) trials: u64,
    /// The puzzles times the measures.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) readings: u64,
    /// A shard's own trials and readings.
    pub(super) shard_results: Option<[u64; 2]>,
    /// The most threads that have run trials at once.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) threads: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
    pub(super) input: Option<InputRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) methods: Vec<MethodRecord>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    ensembles: Parts,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    samplers: Parts,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) solvers: Parts,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) measures: Parts,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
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

impl MethodRecord {
    pub(super) fn clue_counts(&self) -> Result<Vec<usize>> {
        self.clues.parse::<Clues>()?.on(Shape::from_box_label(&self.box_label)?)
    }

    /// Says so if `earlier` drew one of the same points by another method, or in other blocks.
    fn change_since(&self, earlier: &Self) -> Option<String> {
        let law =
            |of: &Self| [&of.box_label, &of.ensemble, &of.sampler, &of.pattern].map(String::clone);
        let Self { ensemble, method, block, .. } = self;
        if (method, *block) == (&earlier.method, earlier.block) || law(self) != law(earlier) {
            return None;
        }
        let (now, then) = (self.clue_counts().ok()?, earlier.clue_counts().ok()?);
        let clues = now.into_iter().find(|clues| then.contains(clues))?;
        Some(if *method == earlier.method {
            format!("its block is {}, and this one's is {block}", earlier.block)
        } else {
            format!(
                "`{ensemble}` at {clues} clues was drawn by `{}` and is now by `{method}`, so its \
                 seeded output differs",
                earlier.method
            )
        })
    }
}

type Parts = BTreeMap<String, Part>;

/// One solver, measure, sampler or ensemble.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Part {
    revision: u32,
    /// A hash of the code of a solver that has one.
    fingerprint: Option<String>,
    /// What a solver's steps are.
    pub(super) steps: Option<String>,
    /// What a measure's number is.
    pub(super) axis: Option<String>,
    /// Whether a measure's values lie from 0 to 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_share: bool,
    /// The trials that the folder held when a solver joined it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) joined: u64,
    /// By box: every parameter in force.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    settings: BTreeMap<String, String>,
    /// By box: a solver's or measure's budget.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    max_steps: BTreeMap<String, u64>,
}

impl Part {
    /// What has changed since `then`, as the rest of a sentence about the part.
    fn change_since(&self, then: &Self) -> Option<String> {
        fn differing<'a, T: PartialEq>(
            then: &'a BTreeMap<String, T>,
            now: &'a BTreeMap<String, T>,
        ) -> Option<(&'a T, &'a T)> {
            then.iter().filter_map(|(key, then)| Some((then, now.get(key)?))).find(|(a, b)| a != b)
        }
        let codes = then.fingerprint.as_ref().zip(self.fingerprint.as_ref());
        let changes = [
            (then.revision != self.revision).then(|| {
                let (then, now) = (then.revision, self.revision);
                format!("was revision {then} and is now {now}, so its seeded output differs")
            }),
            codes.filter(|(then, now)| then != now).map(|_| {
                "has changed since its rows were made, in its code or a value that it uses"
                    .to_owned()
            }),
            differing(&then.max_steps, &self.max_steps)
                .map(|(then, now)| format!("had a max_steps of {then}, and now has {now}")),
            differing(&then.settings, &self.settings)
                .map(|(then, now)| format!("had the settings {then}, and now has {now}")),
        ];
        changes.into_iter().flatten().next()
    }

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
        let [mut ensembles, mut samplers, mut solvers, mut measures] =
            [(); 4].map(|()| Parts::new());
        let part = |revision| Part { revision, ..Part::default() };
        for Supply { source, .. } in plan.supplies() {
            let (ensemble, sampler) = (&source.ensemble, &source.sampler);
            ensembles.insert(ensemble.name().to_owned(), part(ensemble.revision()));
            let entry =
                samplers.entry(sampler.name().to_owned()).or_insert(part(sampler.revision()));
            entry.with_settings(source.shape, sampler.settings(source.shape));
        }
        for solver in &plan.solvers {
            let (steps, fingerprint) =
                (Some(solver.steps().to_owned()), solver.fingerprint().map(str::to_owned));
            let mut part = Part { steps, fingerprint, ..part(solver.revision()) };
            for shape in plan.shapes() {
                part.with_settings(shape, solver.settings(shape));
                let budget = plan.budget.steps_or(solver.default_max_steps(shape));
                part.max_steps.insert(shape.box_label(), budget);
            }
            solvers.insert(solver.name().to_owned(), part);
        }
        for measure in &plan.measures {
            let budget = |shape: Shape| (shape.box_label(), measure.max_steps(shape));
            let (axis, max_steps) =
                (Some(measure.axis().to_owned()), plan.shapes().into_iter().map(budget).collect());
            measures.insert(
                measure.name().to_owned(),
                Part { axis, is_share: measure.is_share(), max_steps, ..part(measure.revision()) },
            );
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
        let [trials, readings] = plan.results(None);
        Self {
            trials,
            readings,
            shard_results: plan.shard.map(|shard| plan.results(Some(shard))),
            threads: 0,
            warnings,
            input,
            methods: methods(&plan.cells),
            ensembles,
            samplers,
            solvers,
            measures,
        }
    }

    /// The trials and the readings that its folder holds when finished.
    pub(super) fn share(&self) -> [u64; 2] {
        self.shard_results.unwrap_or([self.trials, self.readings])
    }

    /// Notes how trials are being timed, in a folder that has the record `stored` and `done`
    /// trials.
    pub(super) fn note_timing(&mut self, stored: Option<&Self>, threads: usize, done: u64) {
        let stored = stored.filter(|_| done > 0);
        let threads = if done < self.share()[0] { threads as u64 } else { 0 };
        self.threads = threads.max(stored.map_or(0, |stored| stored.threads));
        for (name, part) in &mut self.solvers {
            part.joined =
                stored.and_then(|stored| stored.solvers.get(name)).map_or(done, |part| part.joined);
        }
    }

    /// The first part that both records name and that has changed since `earlier`.
    pub(super) fn change_since(&self, earlier: &Self) -> Option<String> {
        let kinds = [
            ("ensemble", &self.ensembles, &earlier.ensembles),
            ("sampler", &self.samplers, &earlier.samplers),
            ("solver", &self.solvers, &earlier.solvers),
            ("measure", &self.measures, &earlier.measures),
        ];
        let revised = kinds.into_iter().find_map(|(kind, now, then)| {
            now.iter().find_map(|(name, now)| {
                Some(format!("the {kind} `{name}` {}", now.change_since(then.get(name)?)?))
            })
        });
        let redrawn =
            |now: &MethodRecord| earlier.methods.iter().find_map(|then| now.change_since(then));
        revised.or_else(|| self.methods.iter().find_map(redrawn))
    }

    /// Whether this very solver made its rows.
    pub(super) fn has_solver(&self, solver: &dyn Solver) -> bool {
        self.solvers.get(solver.name()).is_some_and(|part| part.revision == solver.revision())
    }

    /// Whether some of its puzzles were drawn just as `supply` draws them.
    pub(super) fn has_supply(&self, Supply { source, method }: &Supply) -> bool {
        let has = |parts: &Parts, name, revision| {
            parts.get(name).is_some_and(|part: &Part| part.revision == revision)
        };
        has(&self.ensembles, source.ensemble.name(), source.ensemble.revision())
            && has(&self.samplers, source.sampler.name(), source.sampler.revision())
            && self.methods.iter().any(|record| record.method == method.name)
    }

    /// The steps that `solver` was allowed on this shape.
    pub(super) fn budget(&self, solver: &str, shape: Shape) -> Option<u64> {
        self.solvers.get(solver)?.max_steps.get(&shape.box_label()).copied()
    }

    /// Those of every solver on every shape.
    pub(super) fn budgets(&self) -> impl Iterator<Item = u64> {
        self.solvers.values().flat_map(|part| part.max_steps.values().copied())
    }
}
