//! A table's header: where it is, and which column holds what.

use super::border::is_drawn;
use super::context::Context;
use super::encoding::plain;
use super::list::{SHORTEST_LINE, ends_field};
use super::message::{Parsed, no_column, quote, unknown_form};
use super::options::{Format, Options};
use super::record::{DELIMITERS, Record};
use super::source::Line;
use super::variant::Field;
use super::{cell, locate, prose};

/// The names of the puzzle column. The first outranks the others.
const PUZZLE_NAMES: [&str; 5] = ["puzzle", "puzzles", "quiz", "quizzes", "sudoku"];

pub(super) struct Header {
    /// The place in the preview of the first line below it.
    pub(super) body: usize,
    pub(super) delimiter: u8,
    /// Up to the last that is not empty; all empty without a header.
    pub(super) names: Vec<Vec<u8>>,
    pub(super) puzzle: usize,
    pub(super) boxes: Option<usize>,
    pub(super) kept: Vec<usize>,
    pub(super) rules: Vec<(usize, Field)>,
}

fn fields(line: Line, delimiter: u8) -> Vec<Vec<u8>> {
    let mut record = Record::new(delimiter);
    let count = if record.parse_alone(line.text) { record.width() } else { 0 };
    (0..count).map(|column| plain(record.field(column)).trim_ascii().to_vec()).collect()
}

fn columns_named(fields: &[Vec<u8>], names: &[impl AsRef<str>]) -> Vec<usize> {
    let is_named = |&column: &usize| {
        let is = |name: &str| fields[column].eq_ignore_ascii_case(&plain(name.trim().as_bytes()));
        names.iter().any(|name| is(name.as_ref()))
    };
    (0..fields.len()).filter(is_named).collect()
}

impl Header {
    /// The header of the table that starts with `lines`, if that is one.
    pub(super) fn detect(lines: &[Line], context: &mut Context) -> Parsed<Option<Self>> {
        let options = &context.options;
        let is_asked = options.format == Some(Format::Csv)
            || options.column.is_some()
            || !options.keep.is_empty();
        let first = lines.iter().position(|line| locate::start(&plain(line.text), None).is_some());
        let above = || {
            let places = (0..first.unwrap_or(lines.len().min(1))).rev();
            places.flat_map(|at| DELIMITERS.map(|d| (Some(at), d, fields(lines[at], d))))
        };
        let known = match &options.column {
            Some(column) => vec![column.as_str()],
            None => PUZZLE_NAMES.to_vec(),
        };
        // One word above a grid, or above lines with several fields, is a title.
        let is_title = |at: usize| {
            let is_row = |next: &Line| next.text.len() < SHORTEST_LINE && next.text[0] != b'"';
            let words = cell::words(lines[at].text, ends_field).map(|word| word.text.to_vec());
            let is_usual =
                !columns_named(&Vec::from_iter(words), &["puzzle", "quizzes"]).is_empty();
            !is_asked && (!is_usual || lines.get(at + 1).is_some_and(is_row))
        };
        let named = above().find(|(at, _, names)| {
            !columns_named(names, &known).is_empty()
                && (names.len() > 1 || !at.is_some_and(is_title))
        });
        let is_named = named.is_some();
        let record = |delimiter| first.map_or_else(Vec::new, |at| fields(lines[at], delimiter));
        let unnamed = || {
            let mut fitting = above().take(DELIMITERS.len());
            fitting.find(|(_, d, names)| {
                let is_name = |name: &Vec<u8>| name.iter().any(u8::is_ascii_alphabetic);
                let is_worded = names.iter().all(|name| name.is_empty() || is_name(name));
                is_worded && names.len() > 1 && names.len() == record(*d).len()
            })
        };
        let bare = || {
            let widest = DELIMITERS.into_iter().rev().max_by_key(|&d| record(d).len())?;
            let names = vec![Vec::new(); record(widest).len()];
            (is_asked && !names.is_empty()).then_some((None, widest, names))
        };
        let Some((line, delimiter, names)) = named.or_else(unnamed).or_else(bare) else {
            return Ok(None);
        };
        let at = lines[line.or(first).unwrap_or(0)];
        let only = |wanted: &[&str]| match columns_named(&names, wanted)[..] {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            [first, second, ..] => Err(at.fault(format!(
                "columns {} and {} could both be the {} column; rename one, or give its number",
                first + 1,
                second + 1,
                quote(wanted[0].as_bytes())
            ))),
        };
        let find = |wanted: &[String], flag| {
            for name in wanted {
                let number = name.parse().ok().filter(|number| (1..=names.len()).contains(number));
                if let Some(column) = only(&[name])?.or(number.map(|number: usize| number - 1)) {
                    return Ok(column);
                }
            }
            Err(at.fault(no_column(wanted, flag, &names)))
        };
        let Options { column, keep, .. } = options;
        let kept = keep.iter().map(|kept| find(&kept.names, kept.flag)).collect::<Parsed<_>>()?;
        let puzzle = match column {
            Some(name) => find(std::slice::from_ref(name), "--column")?,
            None => match only(&PUZZLE_NAMES[..1])? {
                Some(column) => column,
                None => match only(&PUZZLE_NAMES)? {
                    Some(column) => column,
                    None => {
                        let column = by_content(&record(delimiter))
                            .ok_or_else(|| at.fault(no_column(&["puzzle"], "--column", &names)))?;
                        context.notes.push(format!(
                            "took the puzzles from column {}; --column chooses another",
                            column + 1
                        ));
                        column
                    }
                },
            },
        };
        let rule = |(column, name): (usize, &Vec<u8>)| Some((column, Field::named(name)?));
        let rules = names.iter().enumerate().filter_map(rule).collect();
        let boxes = only(&["box"])?;
        for title in &lines[..line.or(first).unwrap_or(0)] {
            let end = title.text.iter().rposition(|&byte| byte != delimiter).map_or(0, |at| at + 1);
            let text = &title.text[..end];
            if !is_named && !prose::is_title(text) && !is_drawn(text) {
                return Err(title.fault(unknown_form(text)));
            } else if !is_drawn(text) {
                context.pass_title(Line { text, ..*title })?;
            }
        }
        Ok(Some(Self {
            body: line.map_or(first.unwrap_or(0), |at| at + 1),
            delimiter,
            names,
            puzzle,
            boxes,
            kept,
            rules,
        }))
    }
}

/// The one column of `record` that holds a puzzle, where any others hold full grids.
fn by_content(record: &[Vec<u8>]) -> Option<usize> {
    let holds = |&column: &usize| locate::start(&record[column], None).is_some();
    let mut columns: Vec<usize> = (0..record.len()).filter(holds).collect();
    if columns.len() > 1 {
        columns.retain(|&column| !locate::is_full(&record[column]));
    }
    (columns.len() == 1).then(|| columns[0])
}
