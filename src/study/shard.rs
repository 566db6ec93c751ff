//! One part of a study, for one machine to run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Point;
use super::points::Cell;
use crate::{Error, Result};

const MAX_SHARDS: u64 = 1_000_000;

/// Part `index` of `count`, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    /// Blocks are dealt in turn, from a different start at each clue count. That depends on no
    /// other point, so a shard keeps its blocks when the study grows.
    pub(super) fn owns(self, point: &Point, block: u64) -> bool {
        (block + point.clues as u64) % self.count == self.index
    }

    /// Its puzzles at one point.
    pub(super) fn puzzles(self, cell: &Cell) -> u64 {
        let first = (self.index + self.count - cell.point.clues as u64 % self.count) % self.count;
        let (whole, rest) = (cell.samples / cell.block, cell.samples % cell.block);
        whole.saturating_sub(first).div_ceil(self.count) * cell.block
            + if self.owns(&cell.point, whole) { rest } else { 0 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse::<u64>().ok();
        let parts =
            text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
        let shard = parts.filter(|&(index, count)| index < count && count <= MAX_SHARDS);
        shard.map(|(index, count)| Self { index, count }).ok_or_else(|| {
            Error::input(format!(
                "`{}` is not a shard: write I/N with I from 0 to N - 1 and N up to {MAX_SHARDS}, as in 0/4",
                text.escape_debug()
            ))
        })
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
