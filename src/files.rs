//! Writing files so that a reader never sees half of one.

use std::fs;
use std::io;
use std::path::Path;

use crate::{Error, Result};

/// Writes `bytes` aside and renames them over `path`.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut aside = path.as_os_str().to_owned();
    aside.push(format!(".{}.tmp", std::process::id()));
    fs::write(&aside, bytes).and_then(|()| fs::rename(&aside, path)).map_err(|error| {
        // It may not exist, and the first error is the one to report.
        let _ = fs::remove_file(&aside);
        cannot_write(path, &error)
    })
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::failure(format!("cannot write {}: {error}", path.display()))
}

pub(crate) fn cannot_read(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot read {}: {error}", path.display()))
}

/// Makes the folder `dir` if need be, and refuses it unless a file can be written there.
pub(crate) fn prepare_folder(dir: &Path) -> Result<()> {
    let probe = dir.join(format!(".probe.{}.tmp", std::process::id()));
    let tried = fs::create_dir_all(dir).and_then(|()| fs::write(&probe, "probe"));
    // It exists only if the write began, and then the write's result is the one to report.
    let _ = fs::remove_file(&probe);
    tried.map_err(|error| {
        let cause = if dir.is_file() { "it is a file".to_owned() } else { error.to_string() };
        Error::input(format!(
            "cannot write to the folder {}: {cause}; choose another with --out",
            dir.display()
        ))
    })
}
