//! The CSV form: a header, and a puzzle in one column of each record.

use super::alphabet::Decoder;
use super::cell::{Symbol, words};
use super::list::{self, SHORTEST_LINE};
use super::message::{Parsed, counted, quote};
use super::record::Record;
use super::source::{Line, Source};
use super::survey::usual_line_shape;
use crate::{Grid, Shape};

/// The names of the puzzle column. The first outranks the others.
const PUZZLE_NAMES: [&str; 5] = ["puzzle", "puzzles", "quiz", "quizzes", "sudoku"];

const SPREADSHEET_ERRORS: [&[u8]; 5] = [b"#N/A", b"#NAME?", b"#NUM!", b"#REF!", b"#VALUE!"];

/// Where the shape of a record's puzzle comes from.
enum Shapes {
    Fixed(Shape),
    Column(usize),
    /// The preview showed no puzzle, so the first record decides.
    FirstRecord,
}

pub(super) struct Table {
    record: Record,
    /// The number of fields, up to the last that the header names.
    width: usize,
    puzzle: usize,
    shapes: Shapes,
}

impl Table {
    /// The table whose header is the first line of `preview`, if that is a header.
    pub(super) fn detect(preview: &[Line], wanted: Option<Shape>) -> Parsed<Option<Self>> {
        let Some((&header, body)) = preview.split_first() else { return Ok(None) };
        if !may_be_header(header.text) {
            return Ok(None);
        }
        let mut splits = [b',', b';', b'\t'].into_iter().filter_map(|delimiter| {
            let mut record = Record::new(delimiter);
            let is_header =
                record.parse_alone(header.text) && !record.columns_named(&PUZZLE_NAMES).is_empty();
            is_header.then_some(record)
        });
        let Some(mut record) = splits.next() else { return Ok(None) };
        let only = |names: &[&str]| match record.columns_named(names)[..] {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            [first, second, ..] => Err(header.fault(format!(
                "columns {} and {} could both be the `{}` column; rename one",
                first + 1,
                second + 1,
                names[0]
            ))),
        };
        let puzzle = match only(&PUZZLE_NAMES[..1])? {
            Some(column) => column,
            None => only(&PUZZLE_NAMES)?.unwrap_or_default(),
        };
        let (boxes, width) = (only(&["box"])?, record.width());
        let shapes = match (boxes, wanted) {
            (Some(column), _) => Shapes::Column(column),
            (None, Some(shape)) => Shapes::Fixed(shape),
            (None, None) => {
                let mut fields = Vec::new();
                for line in body {
                    if record.parse_alone(line.text) {
                        fields.push(record.field(puzzle).to_vec());
                    }
                }
                usual_line_shape(&fields).map_or(Shapes::FirstRecord, Shapes::Fixed)
            }
        };
        Ok(Some(Self { record, width, puzzle, shapes }))
    }

    /// The next puzzle. The header must have been read.
    pub(super) fn next(
        &mut self,
        source: &mut Source,
        decoder: &mut Decoder,
    ) -> Parsed<Option<Grid>> {
        let Some(number) = self.next_record(source)? else { return Ok(None) };
        let line = Line { number, text: self.record.field(self.puzzle) };
        // A field too few or too many could put a solution in the puzzle's column.
        let count = self.record.len();
        if count < self.width || self.record.width() > self.width {
            let fields = counted(count, "field");
            return Err(line.fault(format!("{fields}, but the header has {}", self.width)));
        }
        if line.is_filler() {
            return Err(
                line.fault("the puzzle field holds no puzzle; fill it in or remove the row")
            );
        }
        let shape = match self.shapes {
            Shapes::Fixed(shape) => shape,
            Shapes::FirstRecord => {
                let shape = usual_line_shape(&[line.text.to_vec()]).unwrap_or(Shape::NINE);
                self.shapes = Shapes::Fixed(shape);
                shape
            }
            Shapes::Column(column) => {
                let label = self.record.field(column);
                let shape = str::from_utf8(label).ok().and_then(|l| Shape::from_box_label(l).ok());
                shape.ok_or_else(|| {
                    line.fault(format!(
                        "{} is not a box: write its rows and columns, as in 2x3, for a side of 4 \
                         to 64",
                        quote(label)
                    ))
                })?
            }
        };
        match decoder.decode_plain(line.text, shape) {
            Some(grid) => Ok(Some(grid)),
            None => list::read(line, shape, decoder).map(Some),
        }
    }

    /// Parses the next record that holds anything, and gives the number of its first line.
    fn next_record(&mut self, source: &mut Source) -> Parsed<Option<u64>> {
        while let Some(line) = source.next_line()? {
            let number = line.number;
            if line.is_filler() && !self.is_record(line.text) {
                continue;
            }
            self.record.start(line.text);
            self.record.finish(source, number)?;
            if self.record.width() > 0 {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// Whether a line that starts like a comment is a record: one with an id such as `#12`, or
    /// whose puzzle a spreadsheet has turned into an error code.
    fn is_record(&mut self, text: &[u8]) -> bool {
        let whole = self.record.parse_alone(text);
        if self.puzzle == 0 {
            return whole && SPREADSHEET_ERRORS.contains(&self.record.field(0));
        }
        !whole || self.record.len() > self.puzzle
    }
}

/// Whether `text` names a puzzle column somewhere, and does not itself start with a puzzle.
fn may_be_header(text: &[u8]) -> bool {
    let is_name =
        |word: &[u8]| PUZZLE_NAMES.iter().any(|n| word.eq_ignore_ascii_case(n.as_bytes()));
    let is_cell =
        |&byte: &u8| !matches!(Symbol::from_word(&[byte]), None | Some(Symbol::Letter(16..)));
    let start = text.iter().filter(|&&byte| byte != b' ').take_while(|byte| is_cell(byte));
    start.count() < SHORTEST_LINE
        && words(text, |byte| !byte.is_ascii_alphabetic()).any(|w| is_name(w.text))
}
