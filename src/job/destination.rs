//! Choosing the folder that a command writes to.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::{self, cannot_write};
use crate::{Error, Result};

/// Makes `results/local/<kind>-001`, or the first such folder that is not there yet.
pub(crate) fn new_folder(kind: &str) -> Result<PathBuf> {
    let parent = Path::new("results").join("local");
    files::prepare_folder(&parent)?;
    let mut number = 1u64;
    loop {
        let dir = parent.join(format!("{kind}-{number:03}"));
        match fs::create_dir(&dir) {
            Ok(()) => return Ok(dir),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(cannot_write(&dir, &error)),
        }
    }
}

/// The folder that the user named, unless that would replace one of `files`, or else a new one.
pub(crate) fn output_folder(
    out: Option<&Path>,
    kind: &str,
    files: &[impl AsRef<Path>],
) -> Result<PathBuf> {
    let Some(out) = out else { return new_folder(kind) };
    let mut paths = files.iter().map(|name| out.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        let cause = "it would be replaced; delete it, or choose another folder with --out";
        return Err(Error::input(cause).at(taken.display()));
    }
    files::prepare_folder(out)?;
    Ok(out.to_owned())
}

pub(crate) fn is_same_folder(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
