//! A search among the other kinds of run.

use super::request::{Choices, NAME, Request};
use super::run::{UNSHARED, run};
use crate::job::{Manifest, Outcome, Runner};
use crate::study::kind::Kind;
use crate::{Error, Result};

pub(crate) const KIND: Kind = Kind {
    name: NAME,
    steps: "percent of the budget",
    is_in: Choices::is_in,
    run: |path, text, shard, runner| {
        Error::unless(shard.is_none(), || format!("{UNSHARED}; use --threads"))
            .map_err(Error::at_option("shard"))?;
        run_in_folder(&Request::from_text(path, text)?, runner)
    },
    merge: |_, _, _| {
        Err(Error::input(format!("{UNSHARED}; to join results, search from them with --input")))
    },
    fulfil: |_, _, _| Err(Error::input(UNSHARED)),
};

pub(crate) fn run_in_folder(request: &Request, runner: Runner<'_>) -> Result<Outcome> {
    let found = run(request, Some(runner), runner.progress)?;
    let (text, dir) = (Some(found.to_string()), found.folder.unwrap_or_default());
    Ok(Outcome {
        kind: NAME,
        spec: Choices::spec_in(&dir),
        is_complete: true,
        text,
        notes: Vec::new(),
    })
}
