//! Long work that survives being stopped. It knows no Sudoku.
//!
//! A job is a list of units of work, each of which gives rows that depend only on the job's spec
//! and the unit's identity. So the rows are the same on any threads or machines, whole or in
//! shards, straight through or resumed. A kind of job says what its units are and runs them
//! ([`Work`]), and what its folder records ([`Manifest`]). The [`Runner`] and [`merge`] do the rest.
//!
//! A job of independent replicas with one row each needs only the smaller trait [`Replicated`].

pub(crate) mod cluster;
mod destination;
mod folder;
mod log;
mod manifest;
mod merge;
pub(crate) mod outputs;
mod progress;
pub(crate) mod replicas;
mod runner;
mod shard;
#[cfg(test)]
mod tests;
mod threads;
mod union;
mod work;

pub(crate) use self::destination::{is_same_folder, new_folder, output_folder};
pub(crate) use self::folder::Folder;
pub(crate) use self::log::{RowFile, Rows, csv_lines, with_rows};
pub(crate) use self::manifest::{
    FORMAT, Manifest, Stored, has_format, parse_spec, place, read_spec, read_text,
};
pub(crate) use self::merge::{Mergeable, merge};
pub use self::progress::Progress;
pub(crate) use self::replicas::Replicated;
pub(crate) use self::runner::{Outcome, Runner, seed_or_fresh};
pub(crate) use self::shard::Shard;
pub(crate) use self::threads::{THREADS, map, thread_pool};
pub(crate) use self::union::RowUnion;
pub(crate) use self::work::{Sink, Work};
