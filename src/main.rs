//! The `montedoku` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(montedoku::cli::main(std::env::args_os()))
}
