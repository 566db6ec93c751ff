//! `completions`.

use clap_complete::Shell;

use super::{Halt, console};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example: source <(montedoku completions bash)")]
pub(super) struct Args {
    shell: Shell,
}

pub(super) fn run(args: &Args, mut command: clap::Command) -> Result<(), Halt> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "montedoku", &mut script);
    console::print(script)
}
