//! Writing files so that a reader never sees half of one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

/// Writes `bytes` aside and renames them over `path`.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    swap_in(path, false, |file| file.write_all(bytes).map_err(|error| cannot_write(path, &error)))
}

/// [`replace`], for a file that could not be made again if the power failed.
pub(crate) fn replace_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| file.write_all(bytes).map_err(|error| cannot_write(path, &error)))
}

/// [`replace_durably`], with whatever `write` writes.
pub(crate) fn replace_with(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    swap_in(path, true, write)
}

fn swap_in(
    path: &Path,
    is_durable: bool,
    write: impl FnOnce(&mut File) -> Result<()>,
) -> Result<()> {
    // Always the same name, so that the next attempt takes over what a killed one left.
    let mut name = OsString::from(".montedoku-partial-");
    name.push(path.file_name().unwrap_or_default());
    let aside = path.with_file_name(name);
    let failed = |error: io::Error| cannot_write(path, &error);
    let written = File::create(&aside).map_err(failed).and_then(|mut file| {
        write(&mut file)?;
        if is_durable { file.sync_all().map_err(failed) } else { Ok(()) }
    });
    written.and_then(|()| fs::rename(&aside, path).map_err(failed)).inspect_err(|_| {
        // It may not exist, and the first error is the one to report.
        let _ = fs::remove_file(&aside);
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
    let probe = dir.join(".montedoku-probe");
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
