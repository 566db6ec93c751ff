//! The CSV form: a puzzle in one column of each record.

use super::border::is_drawn;
use super::context::Context;
use super::encoding::{plain, text_of};
use super::header::Header;
use super::message::{Fault, Parsed, counted, not_a_box, quote};
use super::record::Record;
use super::source::{Line, Source};
use super::survey::usual_line_shape;
use super::{list, locate, variant};
use crate::{Grid, Shape};

const SPREADSHEET_ERRORS: [&[u8]; 5] = [b"#N/A", b"#NAME?", b"#NUM!", b"#REF!", b"#VALUE!"];

pub(super) struct Table {
    header: Header,
    record: Record,
    /// The shape of every puzzle, where no column gives each its own. If the preview showed no
    /// puzzle, the first record decides.
    shape: Option<Shape>,
}

impl Table {
    /// The table under `header`, whose first lines are `body`.
    pub(super) fn new(header: Header, body: &[Line], wanted: Option<Shape>) -> Self {
        let mut record = Record::new(header.delimiter);
        let mut fields = Vec::new();
        for line in body {
            if record.parse_alone(line.text) {
                fields.push(plain(unguarded(record.field(header.puzzle))).into_owned());
            }
        }
        Self { header, record, shape: wanted.or_else(|| usual_line_shape(&fields)) }
    }

    /// The next puzzle. The header must have been read.
    pub(super) fn next(
        &mut self,
        source: &mut Source,
        context: &mut Context,
    ) -> Parsed<Option<Grid>> {
        let Some(number) = self.next_record(source)? else { return Ok(None) };
        context.line = number;
        context.kept.clear();
        let field = |&column: &usize| text_of(self.record.whole_field(column)).into_owned();
        context.kept.extend(self.header.kept.iter().map(field));
        self.read(context).map(Some).map_err(Fault::skippable)
    }

    fn read(&mut self, context: &mut Context) -> Parsed<Grid> {
        let (header, record) = (&self.header, &self.record);
        let text = plain(unguarded(record.field(header.puzzle)));
        let line = Line { number: context.line, text: text.trim_ascii() };
        // A field too few or too many could put a solution in the puzzle's column.
        let (count, width) = (record.len(), header.names.len());
        let has_shifted =
            header.puzzle > 0 || !header.kept.is_empty() || locate::is_full(line.text);
        if (count < width && has_shifted) || record.width() > width {
            let fields = counted(count, "field");
            let model = if header.names.iter().any(|name| !name.is_empty()) {
                "the header"
            } else {
                "the first row"
            };
            return Err(line.fault(format!("{fields}, but {model} has {width}")));
        }
        if line.is_filler() {
            return Err(
                line.fault("the puzzle field holds no puzzle; fill it in or remove the row")
            );
        }
        if line.text.len() < 24 && line.text.windows(2).any(|pair| pair.eq_ignore_ascii_case(b"e+"))
        {
            return Err(line.fault(format!(
                "a spreadsheet has rounded the puzzle to {}; import the original with this \
                 column as text",
                quote(line.text)
            )));
        }
        let mut rules = header.rules.iter();
        if let Some(&(column, _)) = rules.find(|(at, rule)| rule.shows_variant(record.field(*at))) {
            let sign = format!("the {} column", quote(&header.names[column]));
            let cure = "rename it if it means something else";
            return Err(line.fault(format!("{}; {cure}", variant::refusal(&sign))));
        }
        let shape = match header.boxes {
            Some(column) => {
                let label = record.field(column);
                Shape::from_box_label(&text_of(label)).map_err(|_| line.fault(not_a_box(label)))?
            }
            None => *self.shape.get_or_insert_with(|| {
                usual_line_shape(&[line.text.to_vec()]).unwrap_or(Shape::NINE)
            }),
        };
        match context.decoder.decode_plain(line.text, shape) {
            Some(grid) => Ok(grid),
            None => list::read(line, shape, &mut context.decoder),
        }
    }

    /// Parses the next record that holds anything, and gives the number of its first line.
    fn next_record(&mut self, source: &mut Source) -> Parsed<Option<u64>> {
        while let Some(line) = source.next_line()? {
            let number = line.number;
            // A Markdown table has a rule under its header.
            let is_rule =
                line.text.starts_with(b"|") && line.text.contains(&b'-') && is_drawn(line.text);
            if is_rule || (line.is_filler() && !self.is_record(line.text)) {
                continue;
            }
            self.record.start(line.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line.text));
            self.record.finish(source, number)?;
            // Files that were joined end to end repeat their header.
            let mut names = self.header.names.iter().enumerate();
            let is_header = names.all(|(column, name)| self.record.field(column) == name);
            if self.record.width() > 0 && !is_header {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// Whether a line that starts like a comment is a record: one with an id such as `#12`, or
    /// whose puzzle a spreadsheet has turned into an error code.
    fn is_record(&mut self, text: &[u8]) -> bool {
        let whole = self.record.parse_alone(text);
        if self.header.puzzle == 0 {
            return whole && SPREADSHEET_ERRORS.contains(&self.record.field(0));
        }
        !whole || self.record.len() > self.header.puzzle
    }
}

/// `field` without the marks that keep a spreadsheet from taking it for a number.
fn unguarded(field: &[u8]) -> &[u8] {
    match field {
        [b'=', b'"', inner @ .., b'"'] | [b'"', inner @ .., b'"'] | [b'\'', inner @ ..] => inner,
        _ => field,
    }
}
