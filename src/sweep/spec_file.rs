//! Reading a TOML spec. Values become the text that a flag would hold, and take the same path.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::board_name::labelled_board;
use super::{InputSource, KEYS, Record, Spec, StudyManifest, grid, parse_regions};
use crate::job::{Manifest, has_format, parse_spec, place, read_spec};
use crate::{Error, Result};

/// What a spec that a sweep wrote has beside its keys.
#[derive(Deserialize)]
struct Recorded {
    record: Option<Record>,
}

impl Spec {
    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        Self::from_text(path, read_spec(path)?)
    }

    /// `text` is what [`read_spec`] gave for `path`.
    pub(crate) fn from_text(path: &Path, text: String) -> Result<Self> {
        Self::of_kind(path, text, StudyManifest::KIND, &[])
    }

    /// [`Self::from_text`], for a kind of run that has a sweep's keys and reads its `own` itself.
    pub(crate) fn of_kind(path: &Path, text: String, wanted: &str, own: &[&str]) -> Result<Self> {
        let table = DeTable::parse(&text).expect("reading it parsed it");
        let mut spec = Self { text: Some(text.clone()), ..Self::default() };
        let (mut entries, folder) =
            (in_order(table.get_ref()), path.parent().unwrap_or(Path::new("")));
        // A jigsaw's label stands for a board only once the map is known.
        entries.sort_by_key(|(key, _)| *key != "regions");
        let is_written = table.get_ref().contains_key("format") && has_format(path, &text)?;
        if is_written {
            spec.record = parse_spec::<Recorded>(path, &text)?.record;
        }
        let kind = table.get_ref().get("kind").and_then(|kind| kind.get_ref().as_str());
        if kind.is_some_and(|kind| kind != wanted) {
            let cause = format!("its `kind` is not a {wanted}; give it to `montedoku run`");
            return Err(Error::input(cause).at(path.display()));
        }
        if entries.iter().all(|(key, _)| ["format", "version", "kind"].contains(key)) {
            let cause = "the spec sets nothing; add keys such as clues = \"20..40\", or leave the \
                         file out to run the default sweep";
            return Err(Error::input(cause).at(path.display()));
        }
        for (key, value) in entries {
            let place =
                format!("{}: {}", place(path, &text, value.span().start), key.escape_debug());
            match (key, value.get_ref()) {
                ("format" | "version" | "record", _) if is_written => {}
                ("kind", _) if kind.is_some() => {}
                _ if own.contains(&key) => {}
                ("regions", value) => {
                    let regions = scalar(value).and_then(|text| parse_regions(&text, folder));
                    spec.boards.regions = Some(regions.map_err(|error| error.at(&place))?);
                    spec.places.insert("regions", place);
                }
                ("pattern", value) if scalars(value).is_ok_and(|items| !items.is_empty()) => {
                    spec.set_patterns(&scalars(value)?, folder)
                        .map_err(|error| error.at(&place))?;
                    spec.places.insert("pattern", place);
                }
                ("clues", DeValue::Table(by_board)) => {
                    spec.set_clues_by_board(by_board).map_err(|error| error.at(&place))?;
                    spec.places.insert("clues", place);
                }
                ("program", DeValue::Table(by_name)) => {
                    let item = |(name, command): (&str, &Spanned<DeValue<'_>>)| {
                        Ok(format!("{name}={}", scalar(command.get_ref())?))
                    };
                    let items: Result<Vec<_>> = in_order(by_name).into_iter().map(item).collect();
                    spec.set(key, &items.map_err(|error| error.at(&place))?, Some(place))?;
                }
                (_, value) => {
                    let takes_tables =
                        matches!(key, "solvers" | "measures" | "sampler" | "ensemble");
                    let items = if takes_tables { labels(value) } else { scalars(value) };
                    // An unknown key is the better error, whatever its value.
                    match items {
                        Err(error) if KEYS.contains(&key) => return Err(error.at(place)),
                        items => spec.set(key, &items.unwrap_or_default(), Some(place))?,
                    }
                }
            }
        }
        if let Some(InputSource::File(input)) = &mut spec.input
            && input != Path::new("-")
        {
            *input = folder.join(&input);
        }
        Ok(spec)
    }

    fn set_clues_by_board(&mut self, table: &DeTable<'_>) -> Result<()> {
        for (label, value) in in_order(table) {
            let clues = scalars(value.get_ref())?.join(",").parse()?;
            self.clues_by_board.insert(labelled_board(label, self.boards.regions)?.label(), clues);
        }
        Ok(())
    }
}

fn in_order<'a, 'i>(table: &'a DeTable<'i>) -> Vec<(&'a str, &'a Spanned<DeValue<'i>>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter().map(|(key, value)| (key.get_ref().as_ref(), value)).collect()
}

fn scalar(value: &DeValue<'_>) -> Result<String> {
    match value {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) => Ok(i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |number| number.to_string())),
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        other => {
            Err(Error::input(format!("expected text or a number, found {}", other.type_str())))
        }
    }
}

fn scalars(value: &DeValue<'_>) -> Result<Vec<String>> {
    match value {
        DeValue::Array(items) => items.iter().map(|item| scalar(item.get_ref())).collect(),
        other => Ok(vec![scalar(other)?]),
    }
}

/// `name:key=value` for each of: text, a table with a `name`, a table of tables by name, or a list.
fn labels(value: &DeValue<'_>) -> Result<Vec<String>> {
    match value {
        DeValue::Array(items) => {
            let lists = items.iter().map(|item| labels(item.get_ref()));
            Ok(lists.collect::<Result<Vec<_>>>()?.concat())
        }
        DeValue::Table(table) => {
            if let Some(name) = table.get("name") {
                return Ok(vec![label(&scalar(name.get_ref())?, table, Some("name"))?]);
            }
            let named =
                |(name, parameters): (&str, &Spanned<DeValue<'_>>)| match parameters.get_ref() {
                    DeValue::Table(parameters) => label(name, parameters, None),
                    _ => Err(Error::input(format!(
                        "the table that sets `{}` has no `name`; add one, as in name = \"anneal\"",
                        name.escape_debug()
                    ))),
                };
            in_order(table).into_iter().map(named).collect()
        }
        other => Ok(vec![scalar(other)?]),
    }
}

/// An array of values makes it a grid.
fn label(name: &str, parameters: &DeTable<'_>, skip: Option<&str>) -> Result<String> {
    let mut label = name.to_owned();
    for (key, value) in in_order(parameters).into_iter().filter(|(key, _)| Some(*key) != skip) {
        let values = scalars(value.get_ref()).map_err(|error| error.at(key.escape_debug()))?;
        label += &format!(":{key}={}", values.join(grid::OR));
    }
    Ok(label)
}
