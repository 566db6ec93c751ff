//! Parallel work that is kept in memory.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::Progress;
use crate::{Error, Result};

pub(crate) const THREADS: RangeInclusive<u64> = 1..=1024;

/// A pool of its own, so that a host program's threads are left alone. By default it has one
/// thread for each core.
pub(crate) fn thread_pool(threads: Option<u64>) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0) as usize);
    builder.build().map_err(|error| Error::failure(format!("cannot start threads: {error}")))
}

/// What `work` makes of each item and its position, in order, on rayon's threads.
pub(crate) fn map<T: Send, U: Send>(
    items: Vec<T>,
    progress: &dyn Progress,
    work: impl Fn(usize, T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    progress.start(0, items.len() as u64);
    // In runs, so that quick items do not queue for the progress counter.
    let length = (items.len() / 1024).max(1);
    let one = |(index, item)| match progress.should_stop() {
        true => Err(Error::interrupted()),
        false => work(index, item),
    };
    let run = |run: Vec<(usize, T)>| {
        let results: Result<Vec<U>> = run.into_iter().map(one).collect();
        results.inspect(|results| progress.advance(results.len() as u64))
    };
    let runs: Result<Vec<_>> =
        items.into_par_iter().enumerate().chunks(length).with_max_len(1).map(run).collect();
    progress.finish();
    Ok(runs?.into_iter().flatten().collect())
}
