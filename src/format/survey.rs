//! The size and layout of a file of bare cells, judged from its first lines together, so that one
//! damaged line is blamed and does not set the size.

use super::alphabet::Decoder;
use super::border::{Rules, is_drawn};
use super::cell::{Cell, Symbol, words};
use super::line::MAX_PACKED_SIDE;
use super::list::{self, SHORTEST_LINE, Style, ends_field, shape_with_cells};
use super::options::Format;
use super::rows;
use super::source::Line;
use crate::Shape;
use crate::board::MAX_SIDE;

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Lines(Shape),
    Rows(Shape),
}

/// What one line could be.
struct Reading {
    count: usize,
    as_puzzle: bool,
    as_row: bool,
    /// The first cells: all that a row can have.
    cells: Vec<Cell>,
}

impl Reading {
    fn of(line: Line, rules: &mut Rules) -> Option<Self> {
        let (mut cells, mut row) = (Vec::new(), Vec::new());
        let style = list::split(line, &mut cells).ok().filter(|_| cells.len() >= SHORTEST_LINE);
        let is_row = style != Some(Style::Packed)
            && cells.len() <= MAX_SIDE
            && rows::split(line, &mut row).is_ok();
        // Bars part the boxes of a row, as well as a puzzle from its later fields.
        let (as_puzzle, as_row) = match style {
            Some(Style::Packed) => (true, cells.len() <= MAX_PACKED_SIDE),
            Some(_) if !is_row || row.len() == cells.len() || !is_side(row.len()) => (true, is_row),
            _ if is_row => {
                cells = row;
                (false, true)
            }
            _ => return None,
        };
        rules.learn(&cells);
        let whole = match style {
            Some(Style::Packed) => whole_packed_length(line.text, cells.len()),
            Some(Style::Spaced) if as_puzzle => whole_spaced_length(line.text),
            _ => None,
        };
        Some(Self {
            count: whole.unwrap_or(cells.len()),
            as_puzzle,
            as_row,
            cells: cells[..cells.len().min(MAX_SIDE)].to_vec(),
        })
    }

    fn is_valid(&self) -> bool {
        (self.as_puzzle && shape_with_cells(self.count).is_some())
            || (self.as_row && is_side(self.count))
    }

    /// Whether a symbol is past the `side`th digit and, if `letters` count, the `side`th letter.
    fn exceeds(&self, side: usize, letters: bool) -> bool {
        self.cells.iter().any(|cell| match cell.symbol {
            Symbol::Number(number) => usize::from(number) > side,
            Symbol::Letter(Symbol::X) => false,
            Symbol::Letter(letter) => !letters || usize::from(letter) >= side,
            Symbol::Blank(_) => false,
        })
    }
}

fn is_side(count: usize) -> bool {
    Shape::defaults().any(|shape| shape.side() == count)
}

/// The cells of a larger puzzle on a line whose `first` field could pass for a small one: a 9×9
/// puzzle after an id or broken in two, or a puzzle whose rows are fields.
fn whole_packed_length(text: &[u8], first: usize) -> Option<usize> {
    let is_plain = |field: &[u8]| field.iter().all(|byte| matches!(byte, b'.' | b'0'..=b'9'));
    let fields: Vec<&[u8]> = words(text, ends_field).take(MAX_SIDE).map(|word| word.text).collect();
    let nine = Shape::NINE.cells();
    let holds_nine = match fields[..] {
        _ if first >= nine => false,
        [_, next, ..] if next.len() == nine => is_plain(next),
        [_, rest] => is_plain(rest) && (nine - 1..=nine).contains(&(first + rest.len())),
        _ => false,
    };
    let holds_rows = fields.len() >= first && fields[..first].iter().all(|row| row.len() == first);
    if holds_rows { Some(first * first) } else { holds_nine.then_some(nine) }
}

/// The cells of a puzzle that takes every word of its line, with one bad word or separator that
/// could pass for the end of a smaller one.
fn whole_spaced_length(text: &[u8]) -> Option<usize> {
    let count = words(text, ends_field).count();
    let bad = words(text, ends_field).filter(|word| Symbol::from_word(word.text).is_none());
    (bad.count() <= 1 && shape_with_cells(count).is_some()).then_some(count)
}

pub(super) struct Survey {
    /// The lines with the usual number of cells.
    usual: Vec<Reading>,
    pub(super) rules: Rules,
}

impl Survey {
    pub(super) fn of(lines: &[Line]) -> Self {
        let only_strokes = lines.iter().all(|line| is_drawn(line.text));
        let mut rules = if only_strokes { Rules::NONE } else { Rules::default() };
        let lines = lines.iter().filter(|line| only_strokes || !is_drawn(line.text));
        let mut usual: Vec<Reading> = lines.filter_map(|&l| Reading::of(l, &mut rules)).collect();
        // A tie goes to a possible size, and then to the longer line: lines get cut.
        let rank = |reading: &Reading| {
            let votes = usual.iter().filter(|other| other.count == reading.count).count();
            (votes, reading.is_valid(), reading.count)
        };
        let count = usual.iter().map(rank).max().map(|(_, _, count)| count);
        usual.retain(|reading| Some(reading.count) == count);
        Self { usual, rules }
    }

    /// The layout that fits, or else the nearest, whose reader will name the line at fault. With
    /// it comes a note, if another would have fitted too.
    pub(super) fn layout(
        &self,
        wanted: Option<Shape>,
        format: Option<Format>,
    ) -> Option<(Layout, Option<String>)> {
        let count = self.usual.first()?.count;
        let chosen = |measure| wanted.unwrap_or_else(|| nearest(count, measure));
        match format {
            Some(Format::Line) => return Some((Layout::Lines(chosen(Shape::cells)), None)),
            Some(Format::Grid) => return Some((Layout::Rows(chosen(Shape::side)), None)),
            _ => {}
        }
        let as_puzzles = self.usual.iter().all(|reading| reading.as_puzzle);
        let as_rows = self.usual.iter().any(|reading| reading.as_row) && count <= MAX_SIDE;
        if let Some(shape) = wanted {
            let is_row = count.abs_diff(shape.side()) <= 2 || (as_rows && !as_puzzles);
            return Some((if is_row { Layout::Rows(shape) } else { Layout::Lines(shape) }, None));
        }
        let small = nearest(count, Shape::cells);
        let large = nearest(count, Shape::side);
        // Too few lines for half a grid are damaged puzzles, unless they are far too short.
        let fills_grid = 2 * self.usual.len() > count || count + 3 < SHORTEST_LINE;
        let layout = if small.cells() == count && as_puzzles {
            if as_rows {
                return Some(self.lines_or_rows(small, large));
            }
            Layout::Lines(small)
        } else if as_rows && fills_grid {
            Layout::Rows(large)
        } else if as_puzzles || self.usual.len() == 1 {
            Layout::Lines(small)
        } else {
            as_rows.then_some(Layout::Rows(large))?
        };
        Some((layout, None))
    }

    /// Decides whether lines of 16, 36 or 64 cells are `small` puzzles or rows of `large` ones.
    fn lines_or_rows(&self, small: Shape, large: Shape) -> (Layout, Option<String>) {
        let exceeding =
            |letters| self.usual.iter().filter(|line| line.exceeds(small.side(), letters)).count();
        if exceeding(true) > self.usual.len().div_ceil(2) {
            return (Layout::Rows(large), None);
        }
        // A few large symbols may be slips in small puzzles, which would clash as one grid.
        let rows = self.usual.iter().take(large.side());
        let cells: Vec<Cell> = rows.flat_map(|row| row.cells.iter().copied()).collect();
        let is_grid = cells.len() == large.cells()
            && Decoder::default().decode(&cells, large).is_ok_and(|grid| grid.clash().is_none());
        let (lines, rows) = (format!("a {small} puzzle"), format!("a row of a {large} grid"));
        let note = |taken, other, shape: Shape| {
            Some(format!("took each line to be {taken}; for {other}, give --size {}", shape.side()))
        };
        match (is_grid, exceeding(false)) {
            (false, _) => (Layout::Lines(small), None),
            (true, 0) => (Layout::Lines(small), note(lines, rows, large)),
            (true, _) => (Layout::Rows(large), note(rows, lines, small)),
        }
    }
}

/// The shape that most of these puzzle lines have, or come nearest to.
pub(super) fn usual_line_shape(texts: &[Vec<u8>]) -> Option<Shape> {
    let lines: Vec<Line> = texts.iter().map(|text| Line { number: 0, text }).collect();
    let survey = Survey::of(&lines);
    survey.usual.first().map(|line| nearest(line.count, Shape::cells))
}

/// The default shape whose `measure` is nearest to `count`.
fn nearest(count: usize, measure: fn(Shape) -> usize) -> Shape {
    Shape::defaults().min_by_key(|&shape| measure(shape).abs_diff(count)).unwrap_or(Shape::NINE)
}
