//! The kinds of run, and the commands that serve them all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::kind::{Kind, OwnSolvers};
use crate::job::{FORMAT, Outcome, Progress, cluster, replicas};
use crate::sample::{ENSEMBLES, PILOT_REVISION, SAMPLERS};
use crate::setting::{self, Entry};
use crate::{Error, Result, measure, solve};

/// A spec that names no kind is of the first.
const KINDS: &[Kind] = &[
    super::sweep::KIND,
    Kind::replicated::<super::estimate::Estimation>(),
    Kind::replicated::<super::diagnose::Chains>(),
];

fn named(name: &str) -> Result<&'static Kind> {
    let unknown =
        || Error::unknown("kind", name, &Vec::from_iter(KINDS.iter().map(|kind| kind.name)));
    KINDS.iter().find(|kind| kind.name == name).ok_or_else(unknown)
}

/// The kind of run that the spec file at `path` describes.
pub(crate) fn kind_of(path: &Path) -> Result<&'static Kind> {
    let name = replicas::kind_in(path)?;
    name.map_or(Ok(&KINDS[0]), |name| named(&name).map_err(|error| error.at(path.display())))
}

/// Merges the folders `parts`, which hold one run of any kind, into `out`.
pub(crate) fn merge(parts: &[PathBuf], out: &Path, progress: &dyn Progress) -> Result<Outcome> {
    let parts = Vec::from_iter(parts.iter().map(PathBuf::as_path));
    let kind = parts.iter().find_map(|part| KINDS.iter().find(|kind| (kind.is_in)(part)));
    (kind.unwrap_or(&KINDS[0]).merge)(&parts, out, progress)
}

/// A worker's delivery for an order of any kind.
pub(crate) fn fulfil(order: &str, own: &OwnSolvers, progress: &dyn Progress) -> Result<String> {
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
        vec![
            ("the run folder".to_owned(), FORMAT),
            ("splitting's pilot".to_owned(), PILOT_REVISION),
        ],
    ];
    Ok(parts.into_iter().flatten().collect())
}
