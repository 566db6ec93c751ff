//! `merge`.

use std::path::PathBuf;

use super::console::{self, Bar};
use super::{Halt, plot, sweep};
use crate::study::Run;

/// Gather the shards of a study into one run folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  montedoku sweep --seed 1 --shard 0/2 --out parts/0\n  \
                        montedoku sweep --seed 1 --shard 1/2 --out parts/1\n  \
                        montedoku merge parts/0 parts/1 --out whole")]
pub(super) struct Args {
    /// Run folders of one study
    #[arg(value_name = "DIR", required = true)]
    parts: Vec<PathBuf>,
    /// The new run folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let run = Run::merge(&args.parts, &args.out, &Bar::for_job("rows", None))?;
    if !run.summary().is_complete() {
        console::say(&format!(
            "note: the study is incomplete; finish it with: {}",
            sweep::resume_command(&args.out)
        ));
    }
    plot::show(run.summary(), &args.out)
}
