//! One part of a job, for one machine to run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const MAX_SHARDS: u64 = 1_000_000;

/// Part `index` of `count`, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// Units of work are dealt in turn, so a shard keeps its own when the job grows.
    pub(crate) fn owns(self, unit: u64) -> bool {
        unit % self.count == self.index
    }

    /// The `shard` of a job that has this `seed`, or `None` if it is the whole job.
    pub(crate) fn checked(shard: Option<Self>, seed: Option<u64>) -> Result<Option<Self>> {
        let shard = shard.map(|shard| shard.to_string().parse::<Self>()).transpose()?;
        match shard.filter(|shard| shard.count > 1) {
            Some(_) if seed.is_none() => {
                Err(Error::input("shards must share a seed; give one with --seed"))
            }
            shard => Ok(shard),
        }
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
