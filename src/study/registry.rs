//! The kinds of run, and the commands that serve them all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::kind::Kind;
use crate::job::{FORMAT, Outcome, Progress, cluster, parse_spec, read_spec};
use crate::sample::{ENSEMBLES, PILOT_REVISION, SAMPLERS, counting, tail};
use crate::setting::{self, Entry};
use crate::sweep::OwnParts;
use crate::{Error, Result, measure, solve};

/// A spec that names no kind is of the first.
const KINDS: &[Kind] = &[
    super::sweep::KIND,
    Kind::replicated::<super::estimate::Estimation>(),
    Kind::replicated::<super::diagnose::Chains>(),
    Kind::replicated::<super::grids::Counting>(),
    Kind::replicated::<super::tail::Tails>(),
    super::tune::KIND,
    super::search::KIND,
];

fn named(name: &str) -> Result<&'static Kind> {
    let unknown =
        || Error::unknown("kind", name, &Vec::from_iter(KINDS.iter().map(|kind| kind.name)));
    KINDS.iter().find(|kind| kind.name == name).ok_or_else(unknown)
}

/// The kind of run that the spec file at `path` describes, and its text: a pipe can be read only once.
pub(crate) fn kind_of(path: &Path) -> Result<(&'static Kind, String)> {
    #[derive(Deserialize)]
    struct Named {
        kind: Option<String>,
    }
    let text = read_spec(path)?;
    let kind = parse_spec::<Named>(path, &text)?.kind.map_or(Ok(&KINDS[0]), |name| named(&name));
    Ok((kind.map_err(|error| error.at(path.display()))?, text))
}

/// Merges the folders `parts`, which hold one run of any kind, into `out`.
pub(crate) fn merge(parts: &[PathBuf], out: &Path, progress: &dyn Progress) -> Result<Outcome> {
    let parts = Vec::from_iter(parts.iter().map(PathBuf::as_path));
    // A folder may hold runs of several kinds. One that holds none is refused by the merge itself.
    let runs = parts.iter().filter(|part| KINDS.iter().any(|kind| (kind.is_in)(part)));
    let Some(kind) = KINDS.iter().find(|kind| runs.clone().all(|run| (kind.is_in)(run))) else {
        let example = |kind: &Kind| {
            let part = parts.iter().find(|part| (kind.is_in)(part))?;
            Some(format!("{} is from `{}`", part.display(), kind.name))
        };
        let examples = Vec::from_iter(KINDS.iter().filter_map(example)).join(" and ");
        return Err(Error::input(format!("runs of different kinds cannot be merged: {examples}")));
    };
    (kind.merge)(&parts, out, progress)
}

/// A worker's delivery for an order of any kind.
pub(crate) fn fulfil(order: &str, own: &OwnParts, progress: &dyn Progress) -> Result<String> {
    (named(&cluster::kind_of(order)?)?.fulfil)(order, own, progress)
}

/// The revision of every built-in part, and of the rows' format. A worker's must be its client's.
pub(crate) fn revisions() -> Result<BTreeMap<String, u32>> {
    fn of<T: ?Sized>(
        kind: &str,
        registry: &[Entry<T>],
        revision: fn(&T) -> u32,
    ) -> Result<Vec<(String, u32)>> {
        let one = |entry: &Entry<T>| {
            let part = setting::build(kind, registry, entry.name)?;
            Ok((format!("the {kind} `{}`", entry.name), revision(&part)))
        };
        registry.iter().map(one).collect()
    }
    let parts = [
        of("solver", solve::SOLVERS, |part| part.revision())?,
        of("measure", measure::MEASURES, |part| part.revision())?,
        of("ensemble", ENSEMBLES, |part| part.revision())?,
        of("sampler", SAMPLERS, |part| part.revision())?,
    ];
    let others = [
        ("the run folder", FORMAT),
        ("splitting's pilot", PILOT_REVISION),
        ("the count of grids", counting::REVISION),
        ("the estimate of a tail", tail::REVISION),
    ];
    Ok(parts.into_iter().flatten().chain(others.map(|(name, n)| (name.to_owned(), n))).collect())
}
