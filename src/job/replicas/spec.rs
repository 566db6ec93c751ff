//! The spec file of a job of replicas, as a user writes it and as its folder keeps it.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use toml::{Table, Value};

use super::Replicated;
use crate::job::{FORMAT, Manifest, Shard, has_format, parse_spec};
use crate::parse::{parse_count, parse_seed};
use crate::{Error, Result};

/// What a user asked of a job, with the `choices` of its kind.
#[derive(Clone, Debug)]
pub(crate) struct Request<C> {
    pub(crate) choices: C,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: Option<Shard>,
    /// The path and text of its file, if it has one, and any revision that is recorded there.
    pub(super) file: Option<(PathBuf, String, Option<String>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) revision: String,
    /// What the pilot chose, if there was one.
    pub(super) pilot: Option<String>,
}

/// A spec file of the kind `J`. One that montedoku wrote has every field but perhaps `shard`.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Spec<J> {
    format: Option<u32>,
    version: Option<String>,
    kind: String,
    #[serde(default, deserialize_with = "seed")]
    pub(super) seed: Option<u64>,
    pub(super) shard: Option<Shard>,
    #[serde(flatten)]
    pub(super) choices: Table,
    pub(super) record: Option<Record>,
    #[serde(skip)]
    job: PhantomData<J>,
}

/// As in a sweep's spec, it may be in quotes.
fn seed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    parse_seed(&text).map(Some).map_err(serde::de::Error::custom)
}

/// Typed choices. As in flags, a count may be written `"1_000"` or `1e3`.
pub(super) fn typed<J: Replicated>(table: &Table) -> Result<J::Choices> {
    let plain = |(key, value): (&String, &Value)| {
        let count = parse_count(&text_of(value), 0..=i64::MAX as u64).ok();
        // What stands for a file is text, even if it is all digits.
        let count = count.filter(|_| J::FILES.iter().all(|(name, _)| name != key));
        (key.clone(), count.map_or_else(|| value.clone(), |count| Value::Integer(count as i64)))
    };
    let choices = Table::from_iter(table.iter().map(plain)).try_into();
    choices.map_err(|error| Error::input(error.to_string().trim_end().replace('\n', " ")))
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl<C: DeserializeOwned> Request<C> {
    pub(crate) fn new(choices: C, seed: Option<u64>, shard: Option<Shard>) -> Self {
        Self { choices, seed, shard, file: None }
    }

    /// With choices by the names that they have in a spec file.
    pub(crate) fn from_table<J: Replicated<Choices = C>>(
        choices: &Table,
        seed: Option<u64>,
        shard: Option<Shard>,
    ) -> Result<Self> {
        Ok(Self::new(typed::<J>(choices)?, seed, shard))
    }

    pub(crate) fn from_text<J: Replicated<Choices = C>>(path: &Path, text: String) -> Result<Self> {
        has_format(path, &text)?;
        let Spec::<J> { seed, shard, mut choices, record, .. } = parse_spec(path, &text)?;
        for (key, inline) in J::FILES {
            if let Some(Value::String(value)) = choices.get_mut(*key) {
                let inlined = inline(value, path.parent().unwrap_or(Path::new("")));
                *value = inlined.map_err(|error| error.at(key).at(path.display()))?;
            }
        }
        let choices = typed::<J>(&choices).map_err(|error| error.at(path.display()))?;
        let file = Some((path.to_owned(), text, record.map(|record| record.revision)));
        Ok(Self { choices, seed, shard, file })
    }
}

impl<J: Replicated> Spec<J> {
    pub(super) fn new(choices: Table, seed: Option<u64>, record: Option<Record>) -> Self {
        let (format, version) = (Some(FORMAT), Some(env!("CARGO_PKG_VERSION").to_owned()));
        let kind = J::KIND.to_owned();
        Self { format, version, kind, seed, shard: None, choices, record, job: PhantomData }
    }

    /// The choice that counts the replicas.
    pub(super) fn count_key() -> String {
        format!("{}s", J::NUMBER)
    }

    /// The job that it describes, before any pilot, and its seed.
    pub(super) fn job(&self) -> Result<(J, u64)> {
        self.job_with(|_| ())
    }

    /// [`Self::job`], after a `change` to its choices.
    pub(super) fn job_with(&self, change: impl FnOnce(&mut J::Choices)) -> Result<(J, u64)> {
        let mut choices = typed::<J>(&self.choices)?;
        change(&mut choices);
        let seed =
            self.seed.ok_or_else(|| Error::input(format!("{}.toml has no seed", J::KIND)))?;
        Ok((J::new(&choices, seed)?, seed))
    }

    /// What its pilot chose, if it says.
    pub(super) fn pilot(&self) -> Option<&str> {
        self.record.as_ref()?.pilot.as_deref()
    }
}

pub(super) fn table(choices: &impl Serialize) -> Result<Table> {
    Table::try_from(choices).map_err(|error| Error::failure(error.to_string()))
}

impl<J: Replicated> Manifest for Spec<J> {
    const KIND: &str = J::KIND;
    const NAME: &str = J::KIND;
    const NOUN: &str = J::NOUN;
    const ROWS: &str = J::ROWS;

    fn conflict_with(&self, stored: &Self) -> Result<Option<String>> {
        let differs = |key: &str, of: &dyn Fn(&Self) -> Option<String>| {
            let [then, now] = [stored, self].map(|spec| of(spec).unwrap_or("not set".to_owned()));
            (then != now).then(|| match J::FILES.iter().any(|(name, _)| *name == key) {
                true => format!("its {key} and this one's differ"),
                false => format!("its {key} is {then}, and this one's is {now}"),
            })
        };
        // A choice that both have says more than one that follows from it.
        let shared = stored.choices.keys().filter(|key| self.choices.contains_key(*key));
        let keys = shared.chain(stored.choices.keys()).chain(self.choices.keys());
        let choice =
            |key: &String| differs(key, &|spec| spec.choices.get(key).map(Value::to_string));
        let conflicts = [
            keys.filter(|key| **key != Self::count_key()).find_map(choice),
            differs("seed", &|spec| spec.seed.map(|seed| seed.to_string())),
            differs("shard", &|spec| spec.shard.map(String::from)),
            differs("revision", &|spec| Some(spec.record.as_ref()?.revision.clone())),
            matches!((stored.pilot(), self.pilot()), (Some(then), Some(now)) if then != now)
                .then(|| "its pilot run chose otherwise".to_owned()),
        ];
        Ok(conflicts.into_iter().flatten().next())
    }
}
