//! `merge`.

use std::path::PathBuf;

use super::console::Notes;
use super::job;
use crate::Result;
use crate::study::registry;

/// Gather the shards of a sweep, an estimate or a diagnosis into one folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  montedoku sweep --seed 1 --shard 0/2 --out parts/0\n  \
                        montedoku sweep --seed 1 --shard 1/2 --out parts/1\n  \
                        montedoku merge parts/0 parts/1 --out whole")]
pub(super) struct Args {
    /// Folders of one run
    #[arg(value_name = "DIR", required = true)]
    parts: Vec<PathBuf>,
    /// The new run folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn run(args: &Args) -> Result<()> {
    job::show(&registry::merge(&args.parts, &args.out, &Notes)?)
}
