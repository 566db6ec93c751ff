//! `study.lock`: the text of `study.toml` as it was last run.
//!
//! Users edit `study.toml` to extend a run, so only this copy can say what made the rows.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::spec_file::read_text;
use crate::{Error, Result, files};

pub(super) const LOCK_FILE: &str = "study.lock";

fn first_line(text: &str) -> String {
    let checksum = xxh3_64(text.as_bytes());
    format!("# How this folder's rows were made. Edit study.toml instead. Checksum {checksum:016x}")
}

/// The text that `dir` has locked, if it has any.
pub(super) fn read(dir: &Path) -> Result<Option<String>> {
    let path = dir.join(LOCK_FILE);
    if !path.exists() {
        return Ok(None);
    }
    match read_text(&path)?.replace("\r\n", "\n").split_once('\n') {
        Some((line, text)) if line == first_line(text) => Ok(Some(text.to_owned())),
        _ => Err(Error::input(
            "it is not as a sweep wrote it, so it cannot say how the rows were made; restore it",
        )
        .at(path.display())),
    }
}

pub(super) fn write(dir: &Path, text: &str) -> Result<()> {
    let locked = format!("{}\n{text}", first_line(text));
    files::replace_durably(&dir.join(LOCK_FILE), locked.as_bytes())
}
