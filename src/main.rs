//! The `montedoku` command.

use std::process::{ExitCode, exit};

fn main() -> ExitCode {
    // Without the handler a signal still ends the process, and finished trials are already on disk.
    let _ = ctrlc::set_handler(|| {
        if !montedoku::cli::interrupt() {
            exit(130);
        }
    });
    ExitCode::from(montedoku::cli::main(std::env::args_os()))
}
