//! `run`.

use std::path::PathBuf;

use super::job::Destination;
use crate::Result;
use crate::study::registry;

/// Run or resume a spec file of any kind: a sweep, a tuning, a search, an estimate, a count of grids or a diagnosis
#[derive(clap::Args)]
#[command(after_help = "Example: montedoku run rarity/estimate.toml --out rarity")]
pub(super) struct Args {
    /// A TOML file. Its `kind` names the command whose flags are its keys [default kind: sweep]
    #[arg(value_name = "SPEC.toml")]
    spec: PathBuf,
    #[command(flatten)]
    to: Destination,
}

pub(super) fn run(Args { spec, to }: &Args) -> Result<()> {
    let (kind, text) = registry::kind_of(spec)?;
    to.run(kind.steps, |runner| (kind.run)(spec, text, to.shard, runner))
}
