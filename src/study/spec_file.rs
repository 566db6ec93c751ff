//! Reading a TOML spec. Values become the text that a flag would hold, and take the same path.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::manifest::Manifest;
use super::{Spec, grid};
use crate::files::cannot_read;
use crate::{Error, Result, Shape};

const MAX_BYTES: u64 = 1 << 24;

/// The text of a TOML file, without any byte order mark.
pub(super) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| cannot_read(path, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::input("it is over 16 MiB, too large for a spec").at(path.display()));
    }
    let text = String::from_utf8(bytes)
        .map_err(|_| Error::input("it is not UTF-8 text; save it as UTF-8").at(path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn line_number(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// `file:line` for a byte of `text`.
pub(super) fn place(path: &Path, text: &str, offset: usize) -> String {
    format!("{}:{}", path.display(), line_number(text, offset))
}

impl Spec {
    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let table = DeTable::parse(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(line_number(&text, offset) - 1).unwrap_or_default();
            let hint = if line.contains(['\u{a0}', '“', '”', '‘', '’']) {
                "; the line has a no-break space or a curly quote, so retype it with plain ones"
            } else if line.starts_with("```") {
                "; delete the ``` lines around the spec"
            } else if path.extension().is_some_and(|extension| extension == "toml") {
                ""
            } else {
                "; a spec is TOML, and a file of puzzles goes after --input"
            };
            Error::input(format!("{}{hint}", error.message())).at(place(path, &text, offset))
        })?;

        let mut spec = Self { text: Some(text.clone()), ..Self::default() };
        let entries = in_order(table.get_ref());
        let is_written = entries.iter().any(|(key, _)| *key == "format");
        if is_written {
            spec.record = Manifest::record_in(path, &text)?;
        }
        if entries.iter().all(|(key, _)| ["format", "version"].contains(key)) {
            let cause = "the spec sets nothing; add keys such as clues = \"20..40\", or leave the \
                         file out to run the default sweep";
            return Err(Error::input(cause).at(path.display()));
        }
        for (key, value) in entries {
            let place =
                format!("{}: {}", place(path, &text, value.span().start), key.escape_debug());
            match (key, value.get_ref()) {
                ("format" | "version" | "record", _) if is_written => {}
                ("clues", DeValue::Table(by_box)) => {
                    spec.set_clues_by_box(by_box).map_err(|error| error.at(&place))?;
                    spec.places.insert("clues", place);
                }
                (_, value) => {
                    let takes_tables =
                        matches!(key, "solvers" | "measures" | "sampler" | "ensemble");
                    let items = if takes_tables { labels(value) } else { scalars(value) };
                    // An unknown key is the better error, whatever its value.
                    match items {
                        Err(error) if super::spec::KEYS.contains(&key) => {
                            return Err(error.at(place));
                        }
                        items => spec.set(key, &items.unwrap_or_default(), place)?,
                    }
                }
            }
        }
        if let Some(input) = spec.input.as_mut().filter(|input| *input != Path::new("-")) {
            *input = path.parent().unwrap_or(Path::new("")).join(&input);
        }
        Ok(spec)
    }

    fn set_clues_by_box(&mut self, table: &DeTable<'_>) -> Result<()> {
        for (label, value) in in_order(table) {
            let clues = scalars(value.get_ref())?.join(",").parse()?;
            self.clues_by_shape.insert(Shape::from_box_label(label)?, clues);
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
            let entries = in_order(table);
            if let Some((_, name)) = entries.iter().find(|(key, _)| *key == "name") {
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
            entries.into_iter().map(named).collect()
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
