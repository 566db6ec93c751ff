//! Where a spreadsheet's grid stands among its margins, header and row labels.

use super::cell::Symbol;
use super::encoding::plain;
use super::list::{SHORTEST_LINE, shape_with_cells};
use super::message::{Fault, Parsed};
use super::record::{DELIMITERS, Record};
use super::source::{Line, PREVIEW_LINES};
use crate::Shape;
use crate::board::MAX_SIDE;

/// What a line of a sheet holds.
pub(super) enum Row {
    Empty,
    /// A title, or the names of columns.
    Words,
    Cells(Vec<Vec<u8>>),
}

impl Row {
    pub(super) fn of(text: &[u8], record: &mut Record) -> Self {
        if !record.parse_alone(&plain(text)) {
            return Self::Words;
        }
        // A column of numbers with gaps may be saved as decimals.
        let field = |column| {
            let field = record.field(column);
            let whole = field.strip_suffix(b".0").or_else(|| field.strip_suffix(b",0"));
            whole.filter(|whole| !whole.is_empty()).unwrap_or(field).to_vec()
        };
        let fields: Vec<Vec<u8>> = (0..record.len()).map(field).collect();
        let filled = || fields.iter().filter(|field| !field.is_empty());
        let others = || filled().filter(|field| Symbol::from_word(field).is_none());
        let is_word = |field: &Vec<u8>| field.iter().any(|b| b.is_ascii_alphabetic() || *b > 127);
        match (filled().count(), others().count()) {
            (0, _) => Self::Empty,
            (all, bad) if 2 * bad >= all && others().any(is_word) => Self::Words,
            _ => Self::Cells(fields),
        }
    }
}

type Rows = Vec<(u64, Vec<Vec<u8>>)>;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) delimiter: u8,
    pub(super) shape: Shape,
    /// The line that numbers or letters the columns.
    pub(super) header: Option<u64>,
    /// The fields before the first cell, and whether they hold row labels.
    pub(super) left: usize,
    pub(super) labelled: bool,
    /// The cells of a line: a row's, or a whole puzzle's.
    pub(super) width: usize,
    /// Whether an empty field is the usual blank. Otherwise it is a lost cell.
    pub(super) has_empty_cells: bool,
    /// Whether rows end at their last filled cell.
    pub(super) is_ragged: bool,
    /// What an empty field stands for.
    pub(super) blank: Symbol,
}

impl Frame {
    /// The frame of the sheet that starts with `lines`, if it is one or is `forced` to be.
    pub(super) fn detect(
        lines: &[Line],
        wanted: Option<Shape>,
        forced: bool,
    ) -> Parsed<Option<Self>> {
        let is_row = |fields: &[Vec<u8>]| {
            let bad = fields.iter().filter(|f| !f.is_empty() && Symbol::from_word(f).is_none());
            fields.len() >= 2
                && fields.iter().all(|field| field.len() < SHORTEST_LINE / 2)
                && bad.count() <= 1
        };
        let read = |delimiter| {
            let (mut record, mut rows, mut others) = (Record::new(delimiter), Rows::new(), 0);
            for line in lines {
                match Row::of(line.text, &mut record) {
                    Row::Cells(fields) if is_row(&fields) => rows.push((line.number, fields)),
                    Row::Cells(_) => others += 1,
                    _ => {}
                }
            }
            let is_wide = rows.iter().any(|(_, fields)| fields.len() >= 4);
            (is_wide && (forced || rows.len() > others)).then_some((delimiter, rows))
        };
        // Bars between cells are a grid's borders.
        let is_used = |d: &u8| *d != b'|' && lines.iter().any(|line| line.text.contains(d));
        let present = DELIMITERS.into_iter().filter(is_used);
        let Some((delimiter, mut rows)) = present.filter_map(read).max_by_key(|(_, r)| r.len())
        else {
            return Ok(None);
        };
        let header = take_header(&mut rows, lines);
        let has_gap = |(_, fields): &(u64, Vec<Vec<u8>>)| {
            fields.windows(2).any(|pair| pair[0].is_empty() && !pair[1].is_empty())
        };
        // Cells that tabs merely part are a plain grid or puzzle line.
        let mut record = Record::new(delimiter);
        let is_named =
            matches!(Row::of(lines[0].text, &mut record), Row::Words) && record.len() >= 4;
        let is_plain = !is_named && header.is_none() && !rows.iter().any(has_gap);
        if delimiter == b'\t' && !forced && is_plain {
            return Ok(None);
        }
        Self::around(&rows, delimiter, header, wanted).map(Some)
    }

    fn around(
        rows: &Rows,
        delimiter: u8,
        header: Option<u64>,
        wanted: Option<Shape>,
    ) -> Parsed<Self> {
        let rows_of = || rows.iter().map(|(_, fields)| fields);
        let is_ragged = rows_of().all(|row| row.last().is_some_and(|last| !last.is_empty()))
            && rows_of().flatten().any(Vec::is_empty);
        // The usual length, so that a row with a field too many is blamed and sets no size.
        let votes = |&length: &usize| rows_of().filter(|row| row.len() == length).count();
        let fields =
            rows_of().map(Vec::len).max_by_key(|n| (if is_ragged { 0 } else { votes(n) }, *n));
        let fields = fields.unwrap_or(0);
        let first_column = rows_of().take(fields - 1).map(|row| &row[0]);
        let is_bare =
            wanted.map_or(Shape::from_side(fields).is_ok(), |shape| shape.side() == fields);
        let labelled = rows.len() >= 4
            && counts_up(first_column)
            && (!is_bare || (wanted.is_none() && fields == 10 && !rows.len().is_multiple_of(10)));
        let skip = usize::from(labelled);
        let cells = || rows_of().flat_map(|row| row.iter().enumerate().take(fields).skip(skip));
        let filled = || cells().filter(|(_, field)| !field.is_empty());
        let low = filled().map(|(column, _)| column).min().unwrap_or(skip);
        let high = filled().map(|(column, _)| column + 1).max().unwrap_or(fields);
        let symbols = || filled().filter_map(|(_, field)| Symbol::from_word(field));
        let number = |symbol| if let Symbol::Number(n) = symbol { usize::from(n) } else { 0 };
        let (room, largest) = (fields - skip, symbols().map(number).max().unwrap_or(0));

        let whole = |count| shape_with_cells(count).filter(|_| count > MAX_SIDE);
        let (shape, width) = match (wanted, whole(room).or(whole(high - low))) {
            (Some(shape), _) if room >= shape.cells() => (shape, shape.cells()),
            (Some(shape), _) => (shape, shape.side()),
            (None, Some(shape)) => (shape, shape.cells()),
            (None, None) => {
                let is_snug = [4, 6, 9, 16, 25].contains(&largest)
                    && (largest - 1..=largest).contains(&(high - low));
                let side = if room != 9 && is_snug { largest } else { room };
                let fits = |shape: &Shape| shape.side() >= (high - low).min(MAX_SIDE);
                let shape = Shape::from_side(side).ok().or_else(|| Shape::defaults().find(fits));
                shape.map_or((Shape::NINE, 9), |shape| (shape, shape.side()))
            }
        };
        let left = high.saturating_sub(width).clamp(skip, low.max(skip));
        if left < low.min(fields.saturating_sub(width)) && !labelled {
            return Err(Fault::new(
                rows[0].0,
                format!(
                    "the empty columns leave it unclear where the {shape} grid starts; write `.` \
                     in its first cell"
                ),
            ));
        }
        let is_inside = |column: usize| (left..left + width).contains(&column);
        let zeros = symbols().filter(|&symbol| symbol == Symbol::Number(0)).count();
        let empties = cells().filter(|(column, field)| is_inside(*column) && field.is_empty());
        let is_blank =
            |symbol: &Symbol| matches!(symbol, Symbol::Blank(_) | Symbol::Letter(Symbol::X));
        // On a large board a few zeros may be digits.
        let blank_zeros = if shape.side() <= 9 || zeros > rows.len() { zeros } else { 0 };
        let has_empty_cells = empties.count() > symbols().filter(is_blank).count() + blank_zeros;
        // A puzzle with two kinds of blank would put its zeros in doubt.
        let blank = if blank_zeros > 0 { Symbol::Number(0) } else { Symbol::Blank(b'.') };
        Ok(Self {
            delimiter,
            shape,
            header,
            left,
            labelled,
            width,
            has_empty_cells,
            is_ragged: is_ragged && has_empty_cells,
            blank,
        })
    }
}

/// Whether `fields` go 1, 2, 3 or 0, 1, 2 or A, B, C.
fn counts_up<'f>(fields: impl Iterator<Item = &'f Vec<u8>> + Clone) -> bool {
    let runs = |symbol: fn(u8) -> Symbol| {
        let mut pairs = fields.clone().zip(0..99);
        pairs.all(|(field, step)| Symbol::from_word(field) == Some(symbol(step)))
    };
    runs(Symbol::Number) || runs(|step| Symbol::Number(step + 1)) || runs(Symbol::Letter)
}

/// Removes a first row that only numbers or letters the columns, and gives its line.
fn take_header(rows: &mut Rows, lines: &[Line]) -> Option<u64> {
    let [(line, first), rest @ ..] = &rows[..] else { return None };
    let names = first.iter().filter(|field| !field.is_empty());
    let side = names.clone().count();
    if side < 4 || rest.is_empty() || !counts_up(names.clone()) {
        return None;
    }
    let is_past = |field: &Vec<u8>| matches!(Symbol::from_word(field), Some(Symbol::Number(n)) if usize::from(n) > side);
    if first.len() > side && rest.iter().flat_map(|(_, row)| row.iter().skip(1)).any(is_past) {
        return None;
    }
    let has_letter = |row: &[Vec<u8>]| {
        row.iter().flatten().any(|byte| byte.is_ascii_alphabetic() && !b"xX".contains(byte))
    };
    let is_foreign = has_letter(first) && !rest.iter().any(|(_, row)| has_letter(row));
    // A grid's first row may count up too, but then no row is left over and no digit is repeated.
    let repeats = |(_, row): &(u64, Vec<Vec<u8>>)| {
        row.iter().zip(first).any(|(field, name)| !name.is_empty() && field == name)
    };
    let is_spare = if lines.len() < PREVIEW_LINES && side <= MAX_SIDE {
        !rows.len().is_multiple_of(side)
    } else {
        side > MAX_SIDE || rest.iter().take(side - 1).any(repeats)
    };
    let header = (is_foreign || is_spare).then_some(*line)?;
    rows.remove(0);
    Some(header)
}
