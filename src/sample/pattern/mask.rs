//! One fixed set of clue cells. Its label spells it out, so a run folder needs no other file.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::format::read_mask;
use crate::{Error, Result};

const FILE: &str = "mask:file=";
const CELLS: &str = "mask:cells=";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mask {
    /// [`CELLS`], then a hexadecimal figure for each four cells, row by row from its highest bit.
    pub(super) label: &'static str,
}

/// The figures that spell a board with this side.
pub(super) fn figures(side: usize) -> usize {
    (side * side).div_ceil(4)
}

/// `label`, with any file of a mask read and spelt out. Its path is relative to `folder`.
pub(crate) fn spelt_out(label: &str, folder: &Path) -> Result<String> {
    let Some(path) = label.trim().strip_prefix(FILE) else { return Ok(label.to_owned()) };
    let figure = |cells: &[bool]| {
        let bits = cells.iter().zip([8, 4, 2, 1]).map(|(&is_clue, bit)| u32::from(is_clue) * bit);
        char::from_digit(bits.sum(), 16).expect("four bits are one figure")
    };
    Ok(CELLS.chars().chain(read_mask(&folder.join(path))?.chunks(4).map(figure)).collect())
}

/// Whether it names a file, whose path may hold any signs.
pub(crate) fn names_file(label: &str) -> bool {
    label.trim().starts_with(FILE)
}

impl Mask {
    pub(super) fn named(label: &str) -> Result<Self> {
        static KNOWN: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let label = spelt_out(label, Path::new(""))?.trim().to_lowercase();
        let is_hex = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_hexdigit());
        Error::unless(label.strip_prefix(CELLS).is_some_and(is_hex), || {
            format!("a mask needs its cells: write {FILE}FILE")
        })?;
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let label = known.get(&*label).copied().unwrap_or_else(|| label.leak());
        known.insert(label);
        Ok(Self { label })
    }

    /// The number of its figures.
    pub(super) fn figures(self) -> usize {
        self.label.len() - CELLS.len()
    }

    pub(super) fn cells(self) -> Vec<usize> {
        let figures = self.label[CELLS.len()..].chars().filter_map(|figure| figure.to_digit(16));
        let bits = figures.flat_map(|figure| [8, 4, 2, 1].map(|bit| figure & bit != 0));
        bits.enumerate().filter_map(|(cell, is_clue)| is_clue.then_some(cell)).collect()
    }
}
