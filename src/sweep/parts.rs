//! The solvers, measures and ensembles of a study, built and checked.

use std::collections::HashSet;
use std::sync::Arc;

use super::manifest::NONE;
use super::own::refuse_missing;
use super::{INPUT, Record, Spec, grid, readings};
use crate::measure::{self, Measure};
use crate::sample::{self, ENSEMBLES, Ensemble, Level, split_label};
use crate::setting::base_name;
use crate::solve::{self, Program, Solver};
use crate::{Error, Result};

const DEFAULT_SOLVERS: [&str; 3] = ["anneal", "genetic", "backtrack"];

pub(crate) fn refuse_twins<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(twin) => Err(Error::input(format!("`{twin}` is listed twice; list it once"))),
        None => Ok(()),
    }
}

/// The labels that ask for something built in. A stored spec names a program's `own` parts too, and
/// the program supplies them again.
fn built_in<'a>(
    what: &str,
    is_reserved: impl Fn(&str) -> bool,
    labels: &'a [String],
    own: &[&str],
) -> Result<Vec<&'a str>> {
    for name in own {
        // So that it is one cell of a row, one item of a list, and text in a spreadsheet.
        let is_plain = name.starts_with(char::is_alphabetic)
            && name.trim() == *name
            && !name.contains(|c: char| c == ',' || c.is_control());
        if !is_plain || *name == NONE || is_reserved(name) {
            return Err(Error::input(format!(
                "`{}` cannot name {what}: start with a letter, leave out commas and control \
                 characters, and differ from the built-in names",
                name.escape_debug()
            )));
        }
    }
    if labels.len() > 1 && labels.iter().any(|label| label == NONE) {
        return Err(Error::input(format!("`{NONE}` cannot be listed with {what}; drop one")));
    }
    Ok(labels.iter().map(String::as_str).filter(|l| *l != NONE && !own.contains(l)).collect())
}

/// The solver of this name, among the caller's `own`, the outside `programs` or those built in.
pub(super) fn solver(
    name: &str,
    own: &[Arc<dyn Solver>],
    programs: &[Program],
) -> Result<Arc<dyn Solver>> {
    let own = own.iter().find(|own| own.name() == name).cloned();
    own.map_or_else(|| solve::resolve(name, programs), Ok)
}

pub(crate) fn solvers(spec: &Spec) -> Result<Vec<Arc<dyn Solver>>> {
    let own = Vec::from_iter(spec.own_solvers.iter().map(|solver| solver.name()));
    let mut labels = built_in("a solver", solve::is_reserved, &spec.solvers, &own)?;
    refuse_missing(spec, "solvers", &labels, |record, name| {
        let is_program = spec.programs.iter().any(|it| it.base_name() == base_name(name));
        !is_program && record.has_own_solver(name)
    })?;
    if spec.solvers.is_empty() {
        labels.extend(spec.programs.iter().map(Program::base_name));
    }
    if spec.solvers.is_empty() && own.is_empty() && labels.is_empty() {
        labels.extend(DEFAULT_SOLVERS);
    }
    let labels = grid::expand(labels)?;
    let mut solvers = labels
        .iter()
        .map(|label| solver(label, &[], &spec.programs))
        .collect::<Result<Vec<_>>>()?;
    solvers.extend_from_slice(&spec.own_solvers);
    refuse_twins(solvers.iter().map(|solver| solver.name()))?;
    // Settings of one name are tuned against each other, so they must be of one solver.
    if let Some(name) = labels
        .iter()
        .map(|label| base_name(label))
        .find(|name| own.iter().any(|own| base_name(own) == *name))
    {
        return Err(Error::input(format!(
            "two different solvers are called `{name}`; rename yours"
        )));
    }
    Ok(solvers)
}

pub(crate) fn measures(spec: &Spec) -> Result<Vec<Arc<dyn Measure>>> {
    let own = Vec::from_iter(spec.own_measures.iter().map(|measure| measure.name()));
    let labels = built_in("a measure", measure::is_reserved, &spec.measures, &own)?;
    refuse_missing(spec, "measures", &labels, Record::has_own_measure)?;
    let mut measures: Vec<Arc<dyn Measure>> =
        labels.into_iter().map(|label| Ok(measure::named(label)?.into())).collect::<Result<_>>()?;
    measures.extend_from_slice(&spec.own_measures);
    measures.iter().try_for_each(|measure| readings::check_name(measure.name()))?;
    refuse_twins(measures.iter().map(|measure| measure.name()))?;
    Ok(measures)
}

/// The ensembles that `spec` names, before its levels and conditions.
fn named_ensembles(spec: &Spec) -> Result<Vec<Ensemble>> {
    let own = Vec::from_iter(spec.own_ensembles.iter().map(|ensemble| ensemble.name()));
    // The name of a built-in ensemble is a claim about the law of its puzzles.
    let is_reserved = |name: &str| name == INPUT.0 || sample::is_built_in(split_label(name).0);
    let mut labels = built_in("an ensemble", is_reserved, &spec.ensembles, &own)?;
    let is_unknown = |label: &&str| !own.contains(&split_label(label).0) && !is_reserved(label);
    let unknown = Vec::from_iter(labels.iter().copied().filter(is_unknown));
    refuse_missing(spec, "ensemble", &unknown, Record::has_own_ensemble)?;
    if labels.is_empty() && own.is_empty() {
        let default = if spec.levels.is_empty() { ENSEMBLES[0].name } else { Level::ENSEMBLE };
        labels.push(spec.ensembles.first().map_or(default, String::as_str));
    }
    let mut all = Vec::new();
    for (base, conditions) in labels.iter().map(|label| split_label(label)) {
        let bases = if own.contains(&base) { vec![base.to_owned()] } else { grid::expand([base])? };
        all.extend(bases.into_iter().map(|base| base + conditions));
    }
    // One that a stored spec has only under conditions is not drawn without them.
    let is_wanted = |name: &&&str| {
        spec.ensembles.iter().any(|label| label == **name)
            || labels.iter().all(|label| split_label(label).0 != **name)
    };
    all.extend(own.iter().filter(is_wanted).map(|&name| name.to_owned()));
    all.iter()
        .map(|label| sample::ensemble(label, &spec.own_ensembles, &spec.own_measures))
        .collect()
}

/// Each ensemble at each level, under the conditions.
pub(super) fn ensembles(spec: &Spec) -> Result<Vec<Arc<Ensemble>>> {
    let named = named_ensembles(spec).map_err(spec.at("ensemble"))?;
    let levels =
        spec.levels.iter().copied().map(Some).chain(spec.levels.is_empty().then_some(None));
    let (method, at) = (spec.where_method.as_deref(), |key: &str, error| spec.at(key)(error));
    let given = |(ensemble, level): (&Ensemble, _)| {
        ensemble.given(level, &spec.conditions, method, &spec.own_measures, &at).map(Arc::new)
    };
    let all: Vec<_> = itertools::iproduct!(&named, levels).map(given).collect::<Result<_>>()?;
    refuse_twins(all.iter().map(|ensemble| ensemble.name())).map_err(spec.at("ensemble"))?;
    Ok(all)
}
