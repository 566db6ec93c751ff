//! The form of a grid saved from a spreadsheet: one cell a field, and a blank perhaps as nothing.

use super::border::Cuts;
use super::cell::{Cell, Symbol};
use super::context::Context;
use super::frame::{Frame, Row};
use super::message::{Fault, Parsed, counted, not_a_cell, wrong_row};
use super::record::Record;
use super::source::{Line, Source};
use crate::Grid;

pub(super) struct Sheet {
    frame: Frame,
    record: Record,
    /// Whether something other than a row comes before the next grid.
    is_parted: bool,
}

/// The rows from a grid's first filled one on.
#[derive(Default)]
struct Block {
    cells: Vec<Cell>,
    /// The numbers of empty rows before the first filled one, and after the last.
    above: usize,
    below: usize,
    gaps: Cuts,
    fault: Option<Fault>,
}

impl Sheet {
    pub(super) fn new(frame: Frame) -> Self {
        Self { record: Record::new(frame.delimiter), frame, is_parted: true }
    }

    pub(super) fn next(
        &mut self,
        source: &mut Source,
        context: &mut Context,
    ) -> Parsed<Option<Grid>> {
        let (shape, side) = (self.frame.shape, self.frame.shape.side());
        let Block { mut cells, above, below, gaps, fault } = self.block(source, context)?;
        let Some(&first) = cells.first() else { return Ok(None) };
        context.line = first.line;
        let (rows, at_top) = (cells.len() / side, |cause: String| Fault::new(first.line, cause));
        let missing = side - rows;
        if missing > above {
            let cause = format!("{}, but a {shape} grid has {side}", counted(rows + above, "row"));
            return Err(at_top(cause).skippable());
        }
        let is_parted = source.peek(|line| !matches!(self.row(line), Some(Row::Cells(_))))?;
        // Otherwise a grid that lacks a row would borrow one from its neighbour.
        if gaps.is_within(rows) && !(missing == 0 && is_parted && self.is_parted) {
            let cause =
                format!("a blank line falls within these {side} rows; remove it or add a row");
            return Err(at_top(cause));
        }
        self.is_parted = is_parted;
        // Where the grid could sit a row higher, it would be another puzzle.
        if above > missing && (below > 0 || (missing == 0 && !is_parted)) {
            return Err(at_top(
                "the empty row above may be this grid's first row or a gap; write `.` in the \
                 first cell of each empty row that belongs to a grid"
                    .into(),
            ));
        }
        cells.splice(..0, vec![Cell { symbol: self.frame.blank, ..first }; missing * side]);
        let grid = fault.map_or_else(|| context.decoder.decode(&cells, shape), Err);
        grid.map(Some).map_err(Fault::skippable)
    }

    /// What `line` holds, unless it is blank or a comment.
    fn row(&mut self, line: Line) -> Option<Row> {
        let is_comment = line.is_filler() && !line.text.trim_ascii().is_empty();
        let is_blank = line.is_filler() && !line.text.contains(&self.frame.delimiter);
        (!is_comment && !is_blank).then(|| Row::of(line.text, &mut self.record))
    }

    fn block(&mut self, source: &mut Source, context: &mut Context) -> Parsed<Block> {
        let (shape, mut block) = (self.frame.shape, Block::default());
        while block.cells.len() < shape.cells() {
            let begun = !block.cells.is_empty();
            if begun && source.peek(|line| matches!(self.row(line), Some(Row::Words)))? {
                break;
            }
            let Some(line) = source.next_line()? else { break };
            match self.row(line) {
                _ if self.frame.header == Some(line.number) => block.above = 0,
                None => block.gaps.add(block.cells.len() / shape.side()),
                Some(Row::Words) => {
                    let end = line.text.iter().rposition(|&byte| byte != self.frame.delimiter);
                    context.pass_title(Line { text: &line.text[..=end.unwrap_or(0)], ..line })?;
                    block.above = 0;
                }
                Some(Row::Empty) if !self.frame.has_empty_cells => {
                    block.gaps.add(block.cells.len() / shape.side());
                }
                Some(Row::Empty) if !begun => block.above += 1,
                Some(Row::Empty) => {
                    block.below += 1;
                    self.take(line, &[], &mut block);
                }
                Some(Row::Cells(fields)) => {
                    block.below = 0;
                    block.fault = block.fault.take().or(self.check(line, &fields).err());
                    self.take(line, &fields, &mut block);
                }
            }
        }
        Ok(block)
    }

    /// Refuses a row with a field too few or too many, or one that is no cell.
    fn check(&self, line: Line, fields: &[Vec<u8>]) -> Parsed<()> {
        let Frame { shape, left, labelled, width, is_ragged, .. } = self.frame;
        let filled = |field: &Vec<u8>| !field.is_empty();
        let end = fields.iter().rposition(filled).map_or(0, |last| last + 1);
        let has_margin = labelled || !fields.iter().take(left).any(filled);
        let is_short = fields.len() < left + width && !is_ragged;
        if !has_margin || end > left + width || is_short {
            let count = fields.len().saturating_sub(if has_margin { left } else { 0 });
            return Err(line.fault(wrong_row(count, width, shape)));
        }
        let empty = (left..left + width).find(|&at| fields.get(at).is_some_and(Vec::is_empty));
        if let Some(column) = empty.filter(|_| !self.frame.has_empty_cells) {
            let cure = "write it as the other blanks are written";
            return Err(line.fault(format!("column {} is empty; {cure}", column + 1)));
        }
        let is_bad = |field: &Vec<u8>| filled(field) && Symbol::from_word(field).is_none();
        match (left..end).find(|&column| is_bad(&fields[column])) {
            Some(column) => Err(line.fault(not_a_cell(&fields[column], column + 1))),
            None => Ok(()),
        }
    }

    fn take(&self, line: Line, fields: &[Vec<u8>], block: &mut Block) {
        let Frame { left, width, blank, .. } = self.frame;
        block.cells.extend((left..left + width).map(|column| {
            let symbol = fields.get(column).and_then(|field| Symbol::from_word(field));
            Cell { symbol: symbol.unwrap_or(blank), line: line.number, column: column + 1 }
        }));
    }
}
