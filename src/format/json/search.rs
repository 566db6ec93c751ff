//! Finding the puzzles in a JSON value, wherever its author put them.

use super::cells;
use super::value::Value;
use crate::format::context::Context;
use crate::format::message::{Fault, Parsed, no_column, not_a_box, quote};
use crate::format::options::Options;
use crate::format::source::Line;
use crate::format::survey::usual_line_shape;
use crate::format::variant::{self, Field};
use crate::format::{list, locate};
use crate::{Grid, Shape};

/// The keys of a puzzle, the likeliest first.
const KEYS: [&str; 12] = [
    "puzzle", "givens", "clues", "quiz", "quizzes", "question", "mission", "sudoku", "board",
    "grid", "value", "cells",
];

/// A puzzle that is yet to be decoded, or why a record has none.
pub(super) struct Found {
    /// The way to it from the value searched, as in `.grids[2]`.
    path: String,
    record: Result<Record, String>,
}

struct Record {
    line: Vec<u8>,
    shape: Option<Shape>,
    kept: Vec<String>,
}

impl Found {
    /// Puzzles that give no shape of their own all have the `usual` one.
    pub(super) fn read(self, usual: &mut Option<Shape>, context: &mut Context) -> Parsed<Grid> {
        let number = context.line;
        let grid = self.record.map_err(|cause| Fault::new(number, cause)).and_then(|record| {
            let own = || usual_line_shape(std::slice::from_ref(&record.line));
            let shape = record.shape.or(context.options.shape).or(*usual).or_else(own);
            let (shape, line) = (shape.unwrap_or(Shape::NINE), Line { number, text: &record.line });
            let grid = match context.decoder.decode_plain(line.text, shape) {
                Some(grid) => grid,
                None => list::read(line, shape, &mut context.decoder)?,
            };
            *usual = record.shape.map_or(Some(shape), |_| *usual);
            context.kept = record.kept;
            Ok(grid)
        });
        grid.map_err(|fault| if self.path.is_empty() { fault } else { fault.within(&self.path) })
    }
}

pub(super) struct Search<'o> {
    options: &'o Options,
    path: String,
    found: Vec<Found>,
}

impl<'o> Search<'o> {
    /// The puzzles in `value`, or else one complaint.
    pub(super) fn through(value: &Value, options: &'o Options) -> Vec<Found> {
        let mut search = Self { options, path: String::new(), found: Vec::new() };
        search.item(value);
        search.found
    }

    fn add(&mut self, record: Result<Record, String>) {
        let path = if self.path.is_empty() { String::new() } else { quote(self.path.as_bytes()) };
        self.found.push(Found { path, record });
    }

    fn inside(&mut self, step: &str, search: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        self.path.extend(step.chars().take(40));
        search(self);
        self.path.truncate(length);
    }

    /// Searches a value that must hold a puzzle.
    fn item(&mut self, value: &Value) {
        let before = self.found.len();
        if cells::is_puzzle(value, self.options.shape) {
            self.add(self.record(value, &Value::Null));
        } else {
            self.container(value);
        }
        if self.found.len() == before {
            let keys = Vec::from_iter(value.entries().iter().map(|(key, _)| key));
            let wanted = self.options.column.as_deref().unwrap_or(KEYS[0]);
            self.add(Err(match keys.is_empty() {
                true => {
                    "this is no puzzle; write a string, a list of cells or a list of rows".into()
                }
                false => no_column(&[wanted], "--column", &keys),
            }));
        }
    }

    /// Searches a value that may hold puzzles.
    fn container(&mut self, value: &Value) {
        // One puzzle in a list shows that every item should be one.
        if value.items().iter().any(|item| self.holds_puzzle(item, true)) {
            for (index, item) in value.items().iter().enumerate() {
                self.inside(&format!("[{index}]"), |search| search.item(item));
            }
        } else if !self.holds_puzzle(value, false) {
        } else if let Some(sign) = variant_sign(value) {
            self.add(Err(variant::refusal(&quote(sign.as_bytes()))));
        } else if let Some(puzzle) = self.puzzle_of(value) {
            self.add(self.record(puzzle, value));
        } else {
            for (key, inner) in value.entries().iter().filter(|(key, _)| !is_answer(key)) {
                self.inside(&format!(".{key}"), |search| search.container(inner));
            }
        }
    }

    /// Whether `value` has a puzzle within it or, being `listed`, is one.
    fn holds_puzzle(&self, value: &Value, listed: bool) -> bool {
        let is_puzzle = |value| {
            cells::is_puzzle(value, self.options.shape)
                && cells::line(value).is_ok_and(|line| locate::start(&line, None).is_some())
        };
        if cells::is_puzzle(value, self.options.shape) {
            return listed && is_puzzle(value);
        }
        let mut inner = value.entries().iter().filter(|(key, _)| !is_answer(key));
        self.puzzle_of(value).is_some()
            || value.items().iter().any(|item| self.holds_puzzle(item, true))
            || inner.any(|(_, inner)| self.holds_puzzle(inner, false))
    }

    fn puzzle_of<'v>(&self, object: &'v Value) -> Option<&'v Value> {
        let at = |key| object.get(key).filter(|value| cells::is_puzzle(value, self.options.shape));
        match &self.options.column {
            Some(key) => at(key),
            None => KEYS.into_iter().find_map(at),
        }
    }

    fn record(&self, puzzle: &Value, object: &Value) -> Result<Record, String> {
        let keys = Vec::from_iter(object.entries().iter().map(|(key, _)| key));
        let is_puzzle = |(_, value): &&(String, Value)| std::ptr::eq(value, puzzle);
        if let Some((key, _)) = object.entries().iter().find(is_puzzle)
            && keys.iter().filter(|other| **other == key).count() > 1
        {
            return Err(format!("the key {} is there twice; keep one", quote(key.as_bytes())));
        }
        let kept = self.options.keep.iter().map(|kept| {
            let value = kept.names.iter().find_map(|name| object.get(name)?.scalar());
            value.ok_or_else(|| no_column(&kept.names, kept.flag, &keys))
        });
        let kept = kept.collect::<Result<_, _>>()?;
        let rules = object.get("rules").map_or(&[][..], Value::items);
        let boxes = object.get("box").or_else(|| rules.iter().find_map(|rule| rule.get("box")));
        let shape = boxes.map(|boxes| {
            let sides = Vec::from_iter(boxes.items().iter().filter_map(Value::scalar));
            let label = boxes.scalar().unwrap_or_else(|| sides.join("x"));
            Shape::from_box_label(&label).map_err(|_| not_a_box(label.as_bytes()))
        });
        Ok(Record { line: cells::line(puzzle)?, shape: shape.transpose()?, kept })
    }
}

fn is_answer(key: &str) -> bool {
    ["solution", "answer", "solved"].iter().any(|word| key.to_ascii_lowercase().contains(word))
}

/// The key or rule that makes `object`'s puzzles variants, if any does.
fn variant_sign(object: &Value) -> Option<String> {
    object.entries().iter().find_map(|(key, value)| {
        let Some(field) = Field::named(key.as_bytes()) else { return variant_sign(value) };
        let rule_sign = |rule: &Value| {
            let name = rule.get("type").or(rule.get("name")).unwrap_or(rule).scalar();
            let name = name.unwrap_or_else(|| key.clone());
            Field::Rules.shows_variant(name.as_bytes()).then_some(name)
        };
        // In this format the boxes are a rule like any other, so without it they do not count.
        let lists_boxes =
            object.get("format").and_then(Value::scalar).as_deref() == Some("sudoku-puzzle");
        match (value.scalar(), field) {
            (Some(text), _) => field.shows_variant(text.as_bytes()).then(|| key.clone()),
            (None, Field::Extra | Field::Regions) => {
                (value.items().len() + value.entries().len() > 0).then(|| key.clone())
            }
            _ if key == "rules" && lists_boxes && value.items().is_empty() => Some(key.clone()),
            _ => value.items().iter().find_map(rule_sign).or_else(|| variant_sign(value)),
        }
    })
}
