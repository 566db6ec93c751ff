//! The part of `study.toml` that is not the user's choice, but decides the rows or describes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Clues;
use super::part_record::{Part, Parts, is_zero};
use crate::board::MAX_SIDE;
use crate::sample::Supply;
use crate::solve::{Solver, is_reserved};
use crate::{Regions, Result, Rules, Shape, measure, sample};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The rows of the whole study's `trials.csv`, once finished.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) trials: u64,
    /// The puzzles times the measures.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) readings: u64,
    /// A shard's own trials and readings.
    pub(crate) shard_results: Option<[u64; 2]>,
    /// The most threads that have run trials at once.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) threads: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
    /// A [`map_hash`], to which a spec that has lost its lock is held.
    pub(super) regions: Option<String>,
    pub(crate) input: Option<InputRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) methods: Vec<MethodRecord>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) ensembles: Parts,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) samplers: Parts,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) solvers: Parts,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) measures: Parts,
}

pub(super) fn map_hash(map: Regions) -> String {
    format!("{:016x}", xxh3_64(map.numbers()))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InputRecord {
    pub(crate) name: String,
    /// Of the folder's copy.
    pub(crate) hash: String,
    /// Whether the puzzles of that copy differ in their rules.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_several_rules: bool,
}

/// How the puzzles of some points were drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MethodRecord {
    /// The board's label, which on a classic board is its box.
    #[serde(rename = "box")]
    pub(crate) board: String,
    pub(crate) ensemble: String,
    pub(crate) sampler: String,
    pub(crate) pattern: String,
    pub(crate) clues: String,
    pub(crate) method: String,
    pub(crate) guarantee: String,
    pub(crate) block: u64,
    /// How many puzzles meet the ensemble's conditions, in words, as a pilot run found.
    pub(crate) share: Option<String>,
}

impl MethodRecord {
    pub(crate) fn clue_counts(&self) -> Result<Vec<usize>> {
        // They are written as counts, and a Latin square has room for those of any board.
        self.clues.parse::<Clues>()?.on(Shape::with_rules(MAX_SIDE, Rules::LATIN)?)
    }

    /// Says so if `earlier` drew one of the same points by another method, or in other blocks.
    fn change_since(&self, earlier: &Self) -> Option<String> {
        let law =
            |of: &Self| [&of.board, &of.ensemble, &of.sampler, &of.pattern].map(String::clone);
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

impl Record {
    /// The trials and the readings that its folder holds when finished.
    pub(crate) fn share(&self) -> [u64; 2] {
        self.shard_results.unwrap_or([self.trials, self.readings])
    }

    /// Notes how trials are being timed, in a folder that has the record `stored` and `done`
    /// trials.
    pub(crate) fn note_timing(&mut self, stored: Option<&Self>, threads: usize, done: u64) {
        let stored = stored.filter(|_| done > 0);
        let threads = if done < self.share()[0] { threads as u64 } else { 0 };
        self.threads = threads.max(stored.map_or(0, |stored| stored.threads));
        for (name, part) in &mut self.solvers {
            part.joined =
                stored.and_then(|stored| stored.solvers.get(name)).map_or(done, |part| part.joined);
        }
        stored.inspect(|stored| self.keep_start_costs(stored));
    }

    /// Takes those of `stored` for each program that is unchanged: they were measured on the machine
    /// that made its rows.
    pub(crate) fn keep_start_costs(&mut self, stored: &Self) {
        for (name, part) in &mut self.solvers {
            if let Some(earlier) =
                stored.solvers.get(name).filter(|it| part.change_since(it).is_none())
            {
                part.start_seconds.clone_from(&earlier.start_seconds);
            }
        }
    }

    /// Those of every program on every board.
    pub(crate) fn start_costs(&self) -> impl Iterator<Item = f64> {
        self.solvers.values().flat_map(|part| part.start_seconds.values().copied())
    }

    /// The first part that both records name and that has changed since `earlier`.
    pub(crate) fn change_since(&self, earlier: &Self) -> Option<String> {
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

    /// Whether its rows were made by this revision of `solver`.
    pub(crate) fn has_solver(&self, solver: &dyn Solver) -> bool {
        self.solvers.get(solver.name()).is_some_and(|part| part.revision == solver.revision())
    }

    pub(crate) fn is_built_in(&self, solver: &str) -> bool {
        is_reserved(solver) || self.solvers.get(solver).is_some_and(|part| part.is_built_in)
    }

    /// Whether it has this solver, as code that its caller supplied.
    pub(super) fn has_own_solver(&self, name: &str) -> bool {
        self.solvers.contains_key(name) && !self.is_built_in(name) && !self.is_program(name)
    }

    pub(super) fn has_own_measure(&self, name: &str) -> bool {
        !measure::is_reserved(name) && self.measures.get(name).is_some_and(|part| !part.is_built_in)
    }

    pub(super) fn has_own_ensemble(&self, name: &str) -> bool {
        !sample::is_built_in(name) && self.ensembles.contains_key(name)
    }

    pub(crate) fn is_program(&self, solver: &str) -> bool {
        self.solvers.get(solver).is_some_and(|part| part.command.is_some())
    }

    pub(crate) fn has_program(&self) -> bool {
        self.solvers.values().any(|part| part.command.is_some())
    }

    /// The value that a parameter of `solver` had on this shape.
    pub(crate) fn setting(&self, solver: &str, shape: Shape, key: &str) -> Option<&str> {
        let settings = self.solvers.get(solver)?.settings.get(&shape.label())?;
        settings.split(':').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
    }

    /// Whether some of its puzzles were drawn just as `supply` draws them.
    pub(crate) fn has_supply(&self, Supply { source, method }: &Supply) -> bool {
        let has = |parts: &Parts, name, revision| {
            parts.get(name).is_some_and(|part: &Part| part.revision == revision)
        };
        has(&self.ensembles, source.ensemble.name(), source.ensemble.revision())
            && has(&self.samplers, source.sampler.name(), source.sampler.revision())
            && self.methods.iter().any(|record| record.method == method.name)
    }

    /// The steps that `solver` was allowed on this shape.
    pub(crate) fn budget(&self, solver: &str, shape: Shape) -> Option<u64> {
        self.solvers.get(solver)?.max_steps.get(&shape.label()).copied()
    }

    /// Those of every solver on every shape.
    pub(crate) fn budgets(&self) -> impl Iterator<Item = u64> {
        self.solvers.values().flat_map(|part| part.max_steps.values().copied())
    }
}
