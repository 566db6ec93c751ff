//! A spec with every default filled in and every choice checked.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::points::{self, Input, PointPlan, Puzzles};
use super::{Record, Spec, grid, parts, shapes, spec};
use crate::format::Options;
use crate::job::{Progress, Shard};
use crate::lists::distinct;
use crate::measure::Measure;
use crate::parse::parse_count;
use crate::sample::{Supply, cost_note};
use crate::setting::AUTO;
use crate::solve::{Budget, Solver};
use crate::{Error, Result, Shape};

const DEFAULT_SAMPLES: u64 = 400;
/// The most trials and readings in a study. Its summary would need about 50 GB of memory.
const MAX_RESULTS: u64 = 1_000_000_000;

pub(crate) struct Plan {
    pub(crate) points: Vec<PointPlan>,
    pub(crate) solvers: Vec<Arc<dyn Solver>>,
    pub(crate) measures: Vec<Arc<dyn Measure>>,
    /// The samplers as they were asked for, with [`AUTO`] for each shape's default.
    pub(crate) sampler_labels: Vec<String>,
    /// `None` takes all of a user's own puzzles.
    pub(crate) samples: Option<u64>,
    pub(crate) repeats: u64,
    /// `None` leaves it to each point's method.
    pub(crate) block: Option<u64>,
    pub(crate) budget: Budget,
    /// `None` for the whole study.
    pub(crate) shard: Option<Shard>,
    pub(crate) seed: Option<u64>,
    pub(crate) input: Option<Input>,
    /// What the run that wrote the spec recorded, if one did.
    pub(crate) earlier: Option<Record>,
    /// The text of the spec's file, if it has one.
    pub(crate) spec_text: Option<String>,
}

impl Plan {
    pub(crate) fn new(spec: &Spec, progress: &dyn Progress) -> Result<Self> {
        let within = |key: &str, value: Option<u64>, range: RangeInclusive<u64>| {
            value
                .map(|value| parse_count(&value.to_string(), range))
                .transpose()
                .map_err(spec.at(key))
        };
        within("max_steps", spec.budget.max_steps, 1..=u64::MAX)?;
        let mut samples = within("samples", spec.samples, spec::SAMPLES)?;
        let repeats = within("repeats", spec.repeats, spec::REPEATS)?.unwrap_or(1);
        let shard = Shard::checked(spec.shard, spec.seed).map_err(spec.at("shard"))?;
        let solvers = parts::solvers(spec).map_err(spec.at("solvers"))?;
        let measures = parts::measures(spec).map_err(spec.at("measures"))?;
        if solvers.is_empty() && measures.is_empty() {
            let cause = "with no solver there is nothing to do; name some measures with --measures";
            return Err(spec.at("solvers")(Error::input(cause)));
        }
        let shapes = shapes(&spec.sizes, &spec.boxes).map_err(spec.at("box"))?;
        let (points, input) = match &spec.input {
            Some(source) => points::given(spec, &shapes, source, progress)
                .map(|(points, input)| (points, Some(input)))?,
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
            points,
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

    pub(crate) fn shapes(&self) -> Vec<Shape> {
        distinct(self.points.iter().map(|planned| planned.point.shape))
    }

    /// The trials and the readings of one shard, or of the whole study.
    pub(crate) fn results(&self, shard: Option<Shard>) -> [u64; 2] {
        let puzzles: u64 = self
            .points
            .iter()
            .map(|planned| shard.map_or(planned.samples, |shard| planned.puzzles_in(shard)))
            .sum();
        [self.repeats * self.solvers.len() as u64, self.measures.len() as u64]
            .map(|each| puzzles.saturating_mul(each))
    }

    pub(crate) fn measure_names(&self) -> Vec<&str> {
        self.measures.iter().map(|measure| measure.name()).collect()
    }

    pub(crate) fn solver_names(&self) -> Vec<&str> {
        self.solvers.iter().map(|solver| solver.name()).collect()
    }

    /// The number of kinds of puzzle, each of which may have several clue counts.
    pub(crate) fn kinds(&self) -> usize {
        self.points.chunk_by(|a, b| a.point.is_akin(&b.point)).count()
    }

    pub(crate) fn supplies(&self) -> impl Iterator<Item = &Supply> {
        self.points.iter().filter_map(|planned| match &planned.puzzles {
            Puzzles::Drawn(supply) => Some(&**supply),
            Puzzles::Given(_) => None,
        })
    }

    /// What to say before the work starts.
    pub(crate) fn cautions(&self) -> Vec<String> {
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
