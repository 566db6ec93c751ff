//! Jobs of independent replicas, each of which gives one row.

mod replicated;
mod run;
mod spec;

pub(crate) use self::replicated::{FileKeys, Numbers, Replicated, Report};
pub(crate) use self::run::{fulfil, is_in, merge, open, open_with, run, run_in_memory};
pub(crate) use self::spec::Request;
