//! What a user asked of a search, in a flag, a keyword or a spec file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::objective::Objective;
use crate::format::{Options, Reader};
use crate::job::{Progress, has_format, parse_spec};
use crate::measure::Measure;
use crate::parse::{parse_count, parse_seconds, parse_seed};
use crate::solve::Budget;
use crate::sweep::{BoardChoice, BoardKeys, InputSource, parse_regions};
use crate::{Error, Grid, Result, Shape};

/// The `kind` in its spec files.
pub(super) const NAME: &str = "search";

const DEFAULT_COUNT: u64 = 10;
const MOST_PUZZLES: u64 = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// A number, which a spec file may also have in quotes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Typed(serde_json::Value);

impl<T: Into<serde_json::Value>> From<T> for Typed {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

impl Typed {
    fn text(&self) -> String {
        self.0.as_str().map_or_else(|| self.0.to_string(), str::to_owned)
    }
}

/// The keys of its spec file. One that montedoku wrote has `format`, `version` and `record` too.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Choices {
    pub(super) format: Option<u32>,
    pub(super) version: Option<String>,
    pub(super) kind: Option<String>,
    pub(super) maximize: Option<String>,
    pub(super) minimize: Option<String>,
    pub(super) count: Option<Typed>,
    pub(super) timeout: Option<Typed>,
    pub(super) evaluations: Option<Typed>,
    pub(super) seed: Option<Typed>,
    pub(super) size: Option<usize>,
    #[serde(rename = "box")]
    pub(super) box_label: Option<String>,
    pub(super) rules: Option<String>,
    pub(super) regions: Option<String>,
    pub(super) input: Option<PathBuf>,
    pub(super) record: Option<Record>,
}

/// What made a folder's scores.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// That of the search, and then that of the measure.
    pub(super) revision: String,
    /// Whether the measure is a function of the user's, and any hash of its code.
    pub(super) is_own: bool,
    pub(super) fingerprint: Option<String>,
    /// A hash of the user's puzzles.
    pub(super) input: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Request {
    /// Its keys for the board and the input are not read.
    pub(super) choices: Choices,
    pub(crate) board: BoardChoice,
    pub(crate) input: Option<InputSource>,
    /// How a file of puzzles is read, apart from its board.
    pub(crate) reading: Options,
    /// The measure that `maximize` or `minimize` names, if it is not built in.
    pub(crate) own: Option<Arc<dyn Measure>>,
    /// The path and text of its spec file, if it has one.
    pub(super) file: Option<(PathBuf, String)>,
}

/// How much a search does.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) count: usize,
    pub(super) timeout: Option<Duration>,
    pub(super) evaluations: Option<u64>,
}

impl Request {
    /// The keys that [`Self::set`] takes.
    pub(crate) const KEYS: [&str; 6] =
        ["maximize", "minimize", "count", "timeout", "evaluations", "seed"];

    pub(super) fn from_text(path: &Path, text: String) -> Result<Self> {
        has_format(path, &text)?;
        let (choices, folder): (Choices, _) =
            (parse_spec(path, &text)?, path.parent().unwrap_or(path));
        let board = || {
            let regions = choices.regions.as_ref().map(|text| parse_regions(text, folder));
            let regions = regions.transpose().map_err(Error::at_option("regions"))?;
            Ok(BoardChoice { regions, ..BoardKeys { regions: None, ..choices.board() }.choice()? })
        };
        let board = board().map_err(|error: Error| error.at(path.display()))?;
        let input = choices.input.as_ref().map(|name| InputSource::File(folder.join(name)));
        Ok(Self { choices, board, input, file: Some((path.to_owned(), text)), ..Self::default() })
    }

    /// Sets one of [`Self::KEYS`] from its text, which is checked when it runs.
    pub(crate) fn set(&mut self, key: &str, text: impl fmt::Display) {
        let (choices, text) = (&mut self.choices, text.to_string());
        match key {
            "maximize" => choices.maximize = Some(text),
            "minimize" => choices.minimize = Some(text),
            "count" => choices.count = Some(text.into()),
            "timeout" => choices.timeout = Some(text.into()),
            "evaluations" => choices.evaluations = Some(text.into()),
            _ => choices.seed = Some(text.into()),
        }
    }

    /// Puts the place of its spec file, if it has one, on an error.
    pub(super) fn blame(&self, error: Error) -> Error {
        match &self.file {
            Some((path, _)) => error.at(path.display()),
            None => error,
        }
    }

    /// The board, and the user's puzzles on it.
    pub(super) fn puzzles(&self, progress: &dyn Progress) -> Result<(Shape, Vec<Grid>)> {
        let puzzles = match &self.input {
            None => return Ok((self.board.shape_or_nine()?, Vec::new())),
            Some(InputSource::Memory(_, puzzles)) => puzzles.clone(),
            Some(InputSource::File(path)) => {
                let Options { shape, needs_box, rules, regions, .. } = self.board.reading()?;
                let options = Options { shape, needs_box, rules, regions, ..self.reading.clone() };
                let mut reader = Reader::open(path)?.options(options);
                let puzzles: Result<_> = reader.by_ref().collect();
                reader.notes().iter().for_each(|note| progress.note(note));
                puzzles?
            }
        };
        let refuse = |cause: String| Error::at_option("input")(Error::input(cause));
        let first = puzzles
            .first()
            .ok_or_else(|| refuse("there are no puzzles; give at least one".into()))?;
        let shape = self.board.shape().ok().flatten().unwrap_or(first.shape());
        match puzzles.iter().position(|puzzle| puzzle.shape() != shape) {
            Some(at) => Err(refuse(format!(
                "a search keeps to one board, {shape}, and puzzle {} is on {}",
                at + 1,
                puzzles[at].shape()
            ))),
            None => Ok((shape, puzzles)),
        }
    }

    pub(super) fn objective(&self, shape: Shape) -> Result<Objective> {
        let Choices { maximize, minimize, record, .. } = &self.choices;
        let refuse = |key, cause: &str| Err(Error::at_option(key)(Error::input(cause)));
        let goal = match (maximize.as_deref(), minimize.as_deref()) {
            (Some(_), Some(_)) => {
                return refuse(
                    "minimize",
                    "there is also a measure to maximize; drop one of the two",
                );
            }
            (maximize, minimize) => maximize.or(minimize).map(|label| (label, minimize.is_some())),
        };
        if self.own.is_none() && record.as_ref().is_some_and(|record| record.is_own) {
            return refuse(
                "record",
                "the measure is a function of your own; resume from the program that has it",
            );
        }
        Objective::new(goal, self.own.as_ref(), shape)
    }
}

fn parsed<T>(
    key: &str,
    value: &Option<Typed>,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    value.as_ref().map(|value| parse(&value.text())).transpose().map_err(Error::at_option(key))
}

impl Choices {
    pub(super) fn board(&self) -> BoardKeys {
        let Self { size, box_label, rules, regions, .. } = self.clone();
        BoardKeys { size, box_label, rules, regions }
    }

    pub(super) fn seed(&self) -> Result<Option<u64>> {
        parsed("seed", &self.seed, parse_seed)
    }

    pub(super) fn limits(&self) -> Result<Limits> {
        let count = parsed("count", &self.count, |text| parse_count(text, 1..=MOST_PUZZLES))?;
        let evaluations = parsed("evaluations", &self.evaluations, |text| {
            parse_count(text, 1..=Budget::UNLIMITED)
        })?;
        let timeout = parsed("timeout", &self.timeout, parse_seconds)?;
        let timeout = timeout.or(evaluations.is_none().then_some(DEFAULT_TIME));
        Ok(Limits { count: count.unwrap_or(DEFAULT_COUNT) as usize, timeout, evaluations })
    }
}
