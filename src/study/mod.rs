//! Sweeps: spec → trials → run folder → summary → report.
//!
//! ```
//! use montedoku::{Shape, study::Study};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let study = Study::new(Shape::NINE).clues([20, 30, 40]).solvers(["anneal"]).samples(30).seed(1);
//! let run = study.run(&folder, &())?;
//! assert_eq!(run.summary().rows().len(), 3);
//! # Ok::<(), montedoku::Error>(())
//! ```

mod audit;
mod builder;
mod census;
mod charts;
mod clock;
mod clues;
#[cfg(feature = "python")]
pub(crate) mod cluster;
mod compare;
mod curve;
mod destination;
mod diagnose;
mod execute;
mod extension;
mod folder;
mod grid;
mod ledger;
mod lock;
mod log;
mod manifest;
mod measure_mean;
mod measured;
mod merge;
pub(crate) mod outputs;
mod plan;
mod points;
mod readings;
mod record;
mod report;
mod roster;
mod row;
mod run;
mod schedule;
mod selection;
mod shard;
pub(crate) mod sheet;
mod sieve;
mod spec;
mod spec_file;
mod summary;
mod survey;
mod table;
mod task;
mod trials;

pub use self::builder::Study;
pub use self::census::{Census, CensusRow};
pub(crate) use self::clues::Clues;
pub use self::compare::{Comparison, Effort, Finding, Pair, Ranking, Standing, Terms, Tuning};
pub(crate) use self::destination::{
    check_overlay_folder, is_same_folder, new_folder, output_folder,
};
pub(crate) use self::diagnose::Checkup;
pub(crate) use self::ledger::Ledger;
pub(crate) use self::manifest::STUDY_FILE;
pub use self::measured::MeasureRow;
pub(crate) use self::plan::Plan;
pub use self::row::{Point, Row};
pub use self::run::Run;
pub(crate) use self::spec::{Spec, parse_count, parse_seconds, parse_seed, parse_size, shapes};
pub use self::summary::Summary;
pub(crate) use self::survey::Fieldwork;
pub use self::survey::Survey;

/// Hears how a study is going, and can stop it. `()` ignores everything.
pub trait Progress: Sync {
    /// The study has `total` trials, of which an earlier run has left `done`. Each measure of each
    /// puzzle counts as one.
    fn start(&self, _done: u64, _total: u64) {}

    /// This many more trials are in the run folder.
    fn advance(&self, _trials: u64) {}

    /// The trials have ended, whether or not all were run.
    fn finish(&self) {}

    /// Something that the user should know.
    fn note(&self, _message: &str) {}

    /// Asked often, from every thread. Once it is true it must stay true.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Progress for () {}

/// The items in order of first appearance, each once.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
