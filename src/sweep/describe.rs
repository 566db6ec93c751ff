//! The manifest that records a plan.

use std::collections::{BTreeMap, BTreeSet};

use super::input::has_several_rules;
use super::manifest::{CluesByBoard, INPUT_FILE, NONE, StoredMap};
use super::part_record::{Part, Parts};
use super::points::PointPlan;
use super::programs::Prepared;
use super::record::{InputRecord, map_hash};
use super::{BoardLists, MethodRecord, Plan, Record, StudyManifest, grid};
use crate::job::FORMAT;
use crate::lists::{distinct, ranges};
use crate::sample::Supply;
use crate::setting::AUTO;
use crate::solve::is_reserved;
use crate::{Result, Shape};

pub(super) fn manifest(plan: &Plan<'_>, seed: u64) -> Result<StudyManifest> {
    let points = || plan.points.iter().map(|planned| &planned.point);
    let clues_on = |shape: Shape| {
        let counts: BTreeSet<usize> =
            points().filter(|p| p.shape == shape).map(|p| p.clues).collect();
        (shape.label(), ranges(&Vec::from_iter(counts)))
    };
    let clues: BTreeMap<String, String> = plan.shapes().into_iter().map(clues_on).collect();
    let mut sampler = distinct(points().map(|point| point.sampler.clone()));
    // Shapes with different defaults do not each take all of them.
    let first = points().filter(|point| point.shape == plan.points[0].point.shape);
    if sampler.len() > distinct(first.map(|point| &point.sampler)).len() {
        sampler = grid::expand_or(&plan.spec.samplers, AUTO)?;
    }
    let solvers = Vec::from_iter(plan.solvers.iter().map(|solver| solver.name().to_owned()));
    let BoardLists { sizes, boxes, rules, regions, boards } = BoardLists::of(&plan.shapes());
    Ok(StudyManifest {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        seed,
        size: sizes,
        boxes: boxes.iter().map(|shape| shape.box_label()).collect(),
        rules: rules.iter().map(ToString::to_string).collect(),
        boards: boards.iter().map(|shape| shape.label()).collect(),
        regions: regions.map(StoredMap),
        ensemble: distinct(points().map(|point| point.ensemble.clone())),
        sampler,
        pattern: distinct(points().map(|point| point.pattern.clone())),
        solvers: if solvers.is_empty() { vec![NONE.to_owned()] } else { solvers },
        program: plan
            .programs
            .iter()
            .map(|(name, it)| (name.clone(), it.command.clone()))
            .collect(),
        measures: plan.measure_names().into_iter().map(str::to_owned).collect(),
        samples: plan.samples,
        repeats: plan.repeats,
        block: plan.spec.block,
        max_steps: plan.spec.budget.max_steps,
        timeout: plan.spec.budget.timeout.map(|timeout| timeout.as_secs_f64()),
        input: plan.input.as_ref().map(|_| INPUT_FILE.to_owned()),
        shard: plan.shard,
        clues: match &distinct(clues.values())[..] {
            [same] => CluesByBoard::Same((*same).clone()),
            _ => CluesByBoard::Each(clues),
        },
        record: record(plan),
    })
}

fn record(plan: &Plan<'_>) -> Record {
    let [mut ensembles, mut samplers, mut solvers, mut measures] = [(); 4].map(|()| Parts::new());
    let part = |revision| Part { revision, ..Part::default() };
    for Supply { source, .. } in plan.supplies() {
        let (ensemble, sampler) = (&source.ensemble, &source.sampler);
        let fingerprint = ensemble.fingerprint();
        ensembles
            .insert(ensemble.name().to_owned(), Part { fingerprint, ..part(ensemble.revision()) });
        let entry = samplers.entry(sampler.name().to_owned()).or_insert(part(sampler.revision()));
        set_settings(entry, source.shape, sampler.settings(source.shape));
    }
    for solver in &plan.solvers {
        let (steps, fingerprint) =
            (Some(solver.steps().to_owned()), solver.fingerprint().map(str::to_owned));
        let mut part = Part { steps, fingerprint, ..part(solver.revision()) };
        part.is_built_in = plan.is_built_in(&**solver) && !is_reserved(solver.name());
        if let Some(found) = solver.program().and_then(|it| plan.programs.get(it.base_name())) {
            let Prepared { command, files, start_seconds } = found.clone();
            part = Part { command: Some(command), files, start_seconds, ..part };
        }
        for shape in plan.shapes() {
            set_settings(&mut part, shape, solver.settings(shape));
            let budget = plan.spec.budget.steps_or(solver.default_max_steps(shape));
            part.max_steps.insert(shape.label(), budget);
        }
        solvers.insert(solver.name().to_owned(), part);
    }
    for measure in &plan.measures {
        let budget = |shape: Shape| (shape.label(), measure.max_steps(shape));
        let max_steps = plan.shapes().into_iter().map(budget).collect();
        let (axis, is_share) = (Some(measure.axis().to_owned()), measure.is_share());
        let fingerprint = measure.fingerprint().map(str::to_owned);
        let is_own = plan.spec.own_measures.iter().any(|own| own.name() == measure.name());
        let is_built_in = !is_own && !crate::measure::is_reserved(measure.name());
        let part = Part {
            fingerprint,
            is_built_in,
            axis,
            is_share,
            max_steps,
            ..part(measure.revision())
        };
        measures.insert(measure.name().to_owned(), part);
    }
    let input = plan.input.as_ref().map(|input| {
        let (hash, has_several_rules) = (input.hash.clone(), has_several_rules(&input.puzzles));
        // A repeat reads the folder's copy, and keeps the name of the original.
        let earlier = plan.spec.record.as_ref().and_then(|record| record.input.clone());
        let same = earlier.filter(|earlier| earlier.hash == hash);
        same.unwrap_or(InputRecord { name: input.name.clone(), hash, has_several_rules })
    });
    let warnings = distinct(plan.supplies().flat_map(Supply::warnings));
    let [trials, readings] = plan.results(None);
    Record {
        trials,
        readings,
        shard_results: plan.shard.map(|shard| plan.results(Some(shard))),
        threads: 0,
        warnings,
        regions: plan.shapes().iter().find_map(|shape| shape.rules().regions()).map(map_hash),
        input,
        methods: methods(&plan.points),
        ensembles,
        samplers,
        solvers,
        measures,
    }
}

fn set_settings(part: &mut Part, shape: Shape, settings: String) {
    if !settings.is_empty() {
        part.settings.insert(shape.label(), settings);
    }
}

/// A record for each run of points that are drawn alike.
fn methods(points: &[PointPlan]) -> Vec<MethodRecord> {
    let describe = |planned: &PointPlan| {
        let (supply, point) = (planned.supply.as_ref()?, &planned.point);
        Some(MethodRecord {
            board: point.shape.label(),
            ensemble: point.ensemble.clone(),
            sampler: point.sampler.clone(),
            pattern: point.pattern.clone(),
            clues: String::new(),
            method: supply.method.name.clone(),
            guarantee: supply.guarantee().to_string(),
            block: planned.block,
            share: supply.method.share.as_ref().map(|share| share.of_pilot.clone()),
        })
    };
    let record = |alike: &[PointPlan]| {
        // First, since a user's own puzzles have no method, and are alike across boards.
        let method = describe(&alike[0])?;
        let clues = ranges(&Vec::from_iter(alike.iter().map(|planned| planned.point.clues)));
        Some(MethodRecord { clues, ..method })
    };
    points.chunk_by(|a, b| describe(a) == describe(b)).filter_map(record).collect()
}
