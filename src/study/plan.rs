//! A spec with every default filled in and every choice checked.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::points::{self, Cell, Input, Puzzles};
use super::record::Record;
use super::shard::Shard;
use super::{Progress, Spec, distinct, grid, roster, spec, summary};
use crate::format::Options;
use crate::measure::Measure;
use crate::sample::{Supply, cost_note};
use crate::setting::AUTO;
use crate::solve::{Budget, Solver};
use crate::{Error, Result, Shape};

const DEFAULT_SAMPLES: u64 = 400;
/// The most trials and readings in a study. Its summary would need about 50 GB of memory.
const MAX_RESULTS: u64 = 1_000_000_000;

pub(crate) struct Plan {
    pub(super) cells: Vec<Cell>,
    pub(super) solvers: Vec<Arc<dyn Solver>>,
    pub(super) measures: Vec<Arc<dyn Measure>>,
    /// The samplers as they were asked for, with [`AUTO`] for each shape's default.
    pub(super) sampler_labels: Vec<String>,
    /// `None` takes all of a user's own puzzles.
    pub(super) samples: Option<u64>,
    pub(super) repeats: u64,
    /// `None` leaves it to each point's method.
    pub(super) block: Option<u64>,
    pub(super) budget: Budget,
    /// `None` for the whole study.
    pub(super) shard: Option<Shard>,
    pub(super) seed: Option<u64>,
    pub(super) input: Option<Input>,
    /// What the run that wrote the spec recorded, if one did.
    pub(super) earlier: Option<Record>,
    /// The text of the spec's file, if it has one.
    pub(super) spec_text: Option<String>,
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
        let mut samples = within("samples", spec.samples, spec::SAMPLES)?;
        let repeats = within("repeats", spec.repeats, spec::REPEATS)?.unwrap_or(1);
        let shard = spec.shard.map(|shard| shard.to_string().parse::<Shard>()).transpose();
        let shard = shard.map_err(spec.at("shard"))?.filter(|shard| shard.count > 1);
        if shard.is_some() && spec.seed.is_none() {
            return Err(spec.at("shard")(Error::input(
                "shards must share a seed; give one with --seed",
            )));
        }
        let solvers = roster::solvers(spec).map_err(spec.at("solvers"))?;
        let measures = roster::measures(spec).map_err(spec.at("measures"))?;
        if solvers.is_empty() && measures.is_empty() {
            let cause = "with no solver there is nothing to do; name some measures with --measures";
            return Err(spec.at("solvers")(Error::input(cause)));
        }
        let shapes = spec::shapes(&spec.sizes, &spec.boxes).map_err(spec.at("box"))?;
        let (cells, input) = match &spec.input {
            Some(path) => points::given(spec, &shapes, path, progress)
                .map(|(cells, input)| (cells, Some(input)))?,
            None if spec.reading != Options::default() => {
                let cause = "--format, --column and the other reading flags are for a file of puzzles; name it with --input";
                return Err(Error::input(cause));
            }
            None => {
                let shapes = if shapes.is_empty() { &[Shape::NINE] } else { &shapes[..] };
                (points::drawn(spec, shapes, *samples.get_or_insert(DEFAULT_SAMPLES))?, None)
            }
        };
        let sampler_labels = if spec.samplers.is_empty() {
            vec![AUTO.to_owned()]
        } else {
            grid::expand(&spec.samplers)?
        };
        let Spec { block, budget, seed, .. } = *spec;
        let plan = Self {
            cells,
            solvers,
            measures,
            sampler_labels,
            samples,
            repeats,
            block,
            budget,
            shard,
            seed,
            input,
            earlier: spec.record.clone(),
            spec_text: spec.text.clone(),
        };
        let results = plan.results(None).into_iter().fold(0, u64::saturating_add);
        if results > MAX_RESULTS {
            return Err(spec.at("samples")(Error::input(format!(
                "the study has {results} trials and readings, and the most is {MAX_RESULTS}; ask for fewer samples, repeats or points"
            ))));
        }
        Ok(plan)
    }

    pub(super) fn shapes(&self) -> Vec<Shape> {
        distinct(self.cells.iter().map(|cell| cell.point.shape))
    }

    /// The trials and the readings of one shard, or of the whole study.
    pub(super) fn results(&self, shard: Option<Shard>) -> [u64; 2] {
        let puzzles: u64 = self
            .cells
            .iter()
            .map(|cell| shard.map_or(cell.samples, |shard| shard.puzzles(cell)))
            .sum();
        [self.repeats * self.solvers.len() as u64, self.measures.len() as u64]
            .map(|each| puzzles.saturating_mul(each))
    }

    pub(super) fn measure_names(&self) -> Vec<&str> {
        self.measures.iter().map(|measure| measure.name()).collect()
    }

    /// The files that its summary may write.
    pub(super) fn output_files(&self) -> Vec<String> {
        let solvers = Vec::from_iter(self.solvers.iter().map(|solver| solver.name()));
        let kinds = self.cells.chunk_by(|a, b| a.point.is_akin(&b.point)).count();
        summary::output_files(&solvers, &self.measure_names(), kinds)
    }

    pub(super) fn supplies(&self) -> impl Iterator<Item = &Supply> {
        self.cells.iter().filter_map(|cell| match &cell.puzzles {
            Puzzles::Drawn(supply) => Some(supply),
            Puzzles::Given(_) => None,
        })
    }

    /// What to say before the work starts.
    pub(super) fn cautions(&self) -> Vec<String> {
        let seconds = self
            .supplies()
            .map(|supply| {
                supply
                    .seconds(self.samples.unwrap_or(0) / self.shard.map_or(1, |shard| shard.count))
            })
            .sum();
        let mut cautions = Vec::from_iter(cost_note(seconds));
        if self.budget.timeout.is_some() {
            cautions
                .push("with a time limit, the rows depend on the machine and its load".to_owned());
        }
        let may_be_unsolvable =
            self.supplies().any(|supply| supply.source.ensemble.may_be_unsolvable());
        if may_be_unsolvable
            && self.budget == Budget::default()
            && self.solvers.iter().any(|solver| solver.uses_chance())
        {
            cautions.push(
                "a stochastic solver spends its whole budget on a puzzle with no solution, so this may take \
                 hours; lower --max-steps, or use --solvers exact"
                    .to_owned(),
            );
        }
        cautions
    }
}
