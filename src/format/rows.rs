//! The form with one row of a grid a line, alone or under a benchmark's two-line heading.

use std::mem;

use super::border::{Axis, Cuts, Rules};
use super::cell::{Cell, Symbol, Word, before, words};
use super::context::Context;
use super::encoding::plain;
use super::message::{Fault, Parsed, counted, is_prose, quote, unknown_form, wrong_row};
use super::source::{Line, Source};
use super::{marks, prose};
use crate::{Grid, Shape};

/// The most rules in a row: a frame's bottom, a divider and the next frame's top. More could be a
/// blank grid, which must not vanish.
const MAX_RULES: usize = 3;

pub(super) struct Rows {
    shape: Shape,
    rules: Rules,
    /// Whether each grid comes after its box side and a flag.
    headed: bool,
    /// Whether the cells list candidates.
    has_marks: bool,
    /// Whether a saved game's other sections have been met.
    has_sections: bool,
    begun: bool,
}

impl Rows {
    pub(super) fn plain(shape: Shape, rules: Rules) -> Self {
        Self { shape, rules, headed: false, has_marks: false, has_sections: false, begun: false }
    }

    pub(super) fn benchmark(shape: Shape) -> Self {
        Self { headed: true, ..Self::plain(shape, Rules::default()) }
    }

    pub(super) fn of_marks(shape: Shape) -> Self {
        Self { has_marks: true, ..Self::plain(shape, Rules::default()) }
    }

    pub(super) fn next(
        &mut self,
        source: &mut Source,
        context: &mut Context,
    ) -> Parsed<Option<Grid>> {
        let (shape, side) = (self.shape, self.shape.side());
        let set_apart = !mem::replace(&mut self.begun, true) || self.at_break(source)?;
        if self.headed && !self.skip_heading(source)? {
            return Ok(None);
        }
        let mut cells = Vec::with_capacity(shape.cells());
        let (mut gaps, mut borders, mut rules) = (Cuts::default(), Cuts::default(), 0);
        // A bad row is reported once its grid has ended, so that the grid can be skipped.
        let mut fault = None;
        while cells.len() < shape.cells() {
            let rows = cells.len() / side;
            let Some(line) = source.next_line()? else {
                let last = cells.last().map_or(source.line_number(), |cell: &Cell| cell.line);
                let cause = format!("{}, but a {shape} grid has {side}", counted(rows, "row"));
                let ended = rows == 0 && !self.headed;
                let fault = fault.unwrap_or_else(|| Fault::new(last, cause));
                return if ended { Ok(None) } else { Err(fault.skippable()) };
            };
            let line = Line { text: &plain(line.text), ..line };
            if line.is_filler() {
                gaps.add(rows);
            } else if rows == 0 && prose::is_section(line.text) {
                if !mem::replace(&mut self.has_sections, true) {
                    let note = "this is a saved game: read its `[Puzzle]`, and skipped the rest";
                    context.notes.push(note.into());
                }
                while !source.peek(|line| prose::is_heading(line.text))? {
                    source.next_line()?;
                }
            } else if prose::is_title(line.text) {
                if rows > 0 {
                    let (rows, text) = (counted(rows, "row"), quote(line.text.trim_ascii()));
                    let cause = format!("{text} comes after {rows}, but a {shape} grid has {side}");
                    return Err(fault.unwrap_or_else(|| line.fault(cause)));
                }
                context.pass_title(line)?;
                rules = 0;
            } else if self.rules.is_rule(line.text, side) {
                borders.add(rows);
                rules += 1;
                if rules > MAX_RULES {
                    return Err(line.fault("too many borders in a row; write blank cells as `.`"));
                }
            } else {
                if let Err(bad) = self.read_row(line, &mut cells) {
                    if !context.options.skip_invalid {
                        return Err(bad);
                    }
                    fault.get_or_insert(bad);
                    let blank = Cell { symbol: Symbol::Blank(b'.'), line: line.number, column: 1 };
                    cells.resize((rows + 1) * side, blank);
                }
                rules = 0;
            }
        }
        context.line = cells[0].line;
        let at_top = |cause| Fault::new(cells[0].line, cause);
        // Otherwise a grid that lacks a row would borrow one from its neighbour.
        let is_whole = gaps.is_empty() || self.headed || (set_apart && self.at_break(source)?);
        if !is_whole {
            return Err(at_top(format!(
                "the blank lines from here on do not part grids of {side} rows; a row is missing \
                 or extra"
            )));
        }
        borders.check_borders(Axis::Rows, shape).map_err(at_top)?;
        gaps.check_gaps(Axis::Rows, shape).map_err(at_top)?;
        let grid = fault.map_or_else(|| context.decoder.decode(&cells, shape), Err);
        grid.map(Some).map_err(Fault::skippable)
    }

    /// Whether anything but another row comes next.
    fn at_break(&self, source: &mut Source) -> Parsed<bool> {
        source.peek(|line| {
            let text = &plain(line.text);
            line.is_filler() || self.rules.is_rule(text, self.shape.side()) || prose::is_title(text)
        })
    }

    /// Checks the box side and flag above a grid. Gives `false` at the end of the file.
    fn skip_heading(&self, source: &mut Source) -> Parsed<bool> {
        let Some(line) = source.next_content()? else { return Ok(false) };
        let (shape, found) = (self.shape, quote(line.text.trim_ascii()));
        if heading_shape(line.text) != Some(shape) {
            return Err(line.fault(format!("{found} is not the box side of a {shape} grid")));
        }
        match source.next_content()? {
            Some(line) if !is_flag(line.text) => {
                Err(line.fault("the line after the box side must hold one number, the flag"))
            }
            _ => Ok(true),
        }
    }

    fn read_row(&self, line: Line, cells: &mut Vec<Cell>) -> Parsed<()> {
        let (shape, side, start) = (self.shape, self.shape.side(), cells.len());
        let outcome = match self.has_marks {
            true => marks::split(line, cells).map(|()| Partition::default()),
            false => split(line, cells),
        };
        let count = cells.len() - start;
        match outcome {
            Ok(Partition { borders, gaps }) if count == side => borders
                .check_borders(Axis::Columns, shape)
                .and_then(|()| gaps.check_gaps(Axis::Columns, shape))
                .map_err(|cause| line.fault(cause)),
            _ if is_prose(line.text) => Err(line.fault(unknown_form(line.text))),
            Ok(_) => Err(line.fault(wrong_row(count, side, shape))),
            Err(fault) => Err(fault),
        }
    }
}

/// The shape that the first line of a benchmark file gives.
pub(super) fn heading_shape(text: &[u8]) -> Option<Shape> {
    let &[digit @ b'0'..=b'9'] = text.trim_ascii() else { return None };
    let box_side = usize::from(digit - b'0');
    Shape::new(box_side, box_side).ok()
}

/// Whether `text` can be the second line of a benchmark file, and cannot be a row.
pub(super) fn is_flag(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    text.len() < 4 && str::from_utf8(text).is_ok_and(|text| text.parse::<i16>().is_ok())
}

/// How a row's cells are set into groups.
#[derive(Default)]
pub(super) struct Partition {
    /// Bars, or the spaces in a row whose cells otherwise touch.
    borders: Cuts,
    /// Wider spaces in a row whose cells all stand apart.
    gaps: Cuts,
}

/// Adds the cells of the row on `line` to `cells`.
pub(super) fn split(line: Line, cells: &mut Vec<Cell>) -> Parsed<Partition> {
    let text = before(line.text, b"#");
    let words: Vec<Word> = words(text, |byte| byte.is_ascii_whitespace() || byte == b'|').collect();
    // Otherwise each word is a box's worth of cells: never just one, and never ten such words.
    let spaced = words.len() >= 10
        || words.iter().any(|word| word.text.len() == 1)
        || words.iter().all(|word| word.text == b"-1");
    // Numbers of two widths are padded to line up, so their gaps say nothing.
    let unpadded = words.iter().all(|word| word.text.len() == 1);
    let (start, mut end_of_last) = (cells.len(), 0);
    let mut partition = Partition::default();
    let barred = text.contains(&b'|');
    for word in words {
        let between = &text[end_of_last..word.offset];
        if between.contains(&b'|') || !(spaced || barred) {
            partition.borders.add(cells.len() - start);
        } else if unpadded && !barred && between.len() > 1 {
            partition.gaps.add(cells.len() - start);
        }
        if spaced {
            cells.push(word.cell(line)?);
        } else {
            word.unpack(line, cells)?;
        }
        end_of_last = word.offset + word.text.len();
    }
    Ok(partition)
}
