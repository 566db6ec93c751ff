//! What every program here does around its work: Ctrl-C, errors and the exit status.

use super::console::{self, Halt};
use crate::{ErrorKind, Result};

/// Runs `job` on parsed arguments, reports what went wrong, and returns the exit status.
pub(super) fn launch<A>(
    parsed: Result<A, clap::Error>,
    job: impl FnOnce(A) -> Result<(), Halt>,
) -> u8 {
    // Without the handler a signal still ends the process, and finished trials are already on disk.
    let _ = ctrlc::set_handler(|| {
        if !console::interrupt() {
            std::process::exit(130);
        }
    });
    let args = match parsed {
        Ok(args) => args,
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    match crate::cpu::allowed().map_err(Halt::from).and_then(|_| job(args)) {
        Ok(()) | Err(Halt::ReaderLeft) => 0,
        Err(Halt::Error(error)) => {
            let (status, prefix) = match error.kind() {
                ErrorKind::Input => (2, "error: "),
                ErrorKind::Failure => (1, "error: "),
                ErrorKind::Interrupted => (130, ""),
            };
            console::say(&format!("{prefix}{}", error.with_flag()));
            status
        }
    }
}
