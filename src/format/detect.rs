//! The forms that a file can have, and which of them its first lines show.

use super::alphabet::Decoder;
use super::border::is_drawn;
use super::cell::words;
use super::context::Context;
use super::encoding::plain;
use super::frame::Frame;
use super::header::Header;
use super::json::Json;
use super::list::{self, List, SHORTEST_LINE, ends_field};
use super::message::{Fault, Parsed, unknown_form};
use super::options::Format;
use super::rows::{Rows, heading_shape, is_flag};
use super::sheet::Sheet;
use super::source::{Line, Source};
use super::survey::{Layout, Survey};
use super::table::Table;
use super::xml::Xml;
use super::{locate, marks, prose, variant};
use crate::{Error, Grid, Shape};

/// A way of laying out puzzles, ready to read the next one.
pub(super) enum Form {
    List(List),
    Rows(Rows),
    Table(Box<Table>),
    Sheet(Box<Sheet>),
    Json(Json),
    Xml(Xml),
}

impl Form {
    /// The form of the file in `source`.
    pub(super) fn detect(source: &mut Source, context: &mut Context) -> Parsed<Self> {
        let (format, wanted) = (context.options.format, context.options.shape);
        let form = match format.or(marked_form(source.opening()?)) {
            Some(Format::Json) => return Ok(Self::Json(Json::default())),
            Some(Format::Xml) => Self::Xml(Xml::default()),
            _ => {
                // Excel may be told the delimiter on a line of its own, which the others show anyway.
                if matches!(source.opening()?, [b's', b'e', b'p', b'=', _, b'\r' | b'\n', ..]) {
                    source.next_line()?;
                }
                let preview = source.preview()?;
                let lines = numbered(&preview);
                if lines.is_empty() {
                    return Err(no_puzzle());
                }
                let is_json = |line: &Line| marked_form(line.text) == Some(Format::Json);
                let titles = lines.iter().take_while(|l| !is_json(l) && prose::is_title(l.text));
                let (titles, rest) = lines.split_at(titles.count());
                if let Some(first) = rest.first().filter(|line| format.is_none() && is_json(line)) {
                    titles.iter().try_for_each(|&title| context.pass_title(title))?;
                    source.skip_through(first.number - 1)?;
                    return Ok(Self::Json(Json::default()));
                }
                let may_be = |form| format.is_none_or(|format| format == form);
                let frame = match may_be(Format::Sheet) && context.options.column.is_none() {
                    true => Frame::detect(&lines, wanted, format.is_some())?,
                    false => None,
                };
                let is_benchmark = benchmark(&lines).is_some();
                if let Some(frame) = frame.filter(|_| !is_benchmark) {
                    Self::Sheet(Box::new(Sheet::new(frame)))
                } else if may_be(Format::Csv)
                    && let Some(header) = Header::detect(&lines, context)?
                {
                    let body = &lines[header.body..];
                    let above = header.body.checked_sub(1).map_or(0, |last| lines[last].number);
                    source.skip_through(above)?;
                    return Ok(Self::Table(Box::new(Table::new(header, body, wanted))));
                } else {
                    Self::of_cells(&lines, context)?
                }
            }
        };
        let options = &context.options;
        match options.column.as_ref().map(|_| "--column").or(options.keep.first().map(|k| k.flag)) {
            Some(flag) => Err(Fault::of_file(Error::input(format!(
                "{flag} needs CSV or JSON with named columns, and this file has none"
            )))),
            None => Ok(form),
        }
    }

    /// The form of a file of bare cells.
    fn of_cells(lines: &[Line], context: &mut Context) -> Parsed<Self> {
        let (format, wanted) = (context.options.format, context.options.shape);
        if let Some(shape) = benchmark(lines) {
            return Ok(Self::Rows(Rows::benchmark(wanted.unwrap_or(shape))));
        }
        let tidy = |line: &Line| (line.number, plain(line.text).into_owned());
        let mut texts = Vec::from_iter(lines.iter().map(tidy));
        texts.retain(|(number, text)| !Line { number: *number, text }.is_filler());
        texts.retain(|(_, text)| !prose::is_title(text));
        let Some(&first) =
            numbered(&texts).iter().find(|line| !is_drawn(line.text)).or(lines.first())
        else {
            return Err(no_puzzle());
        };
        if matches!(format, None | Some(Format::Sdx))
            && let Some(shape) = marks::shape(&numbered(&texts), format.is_some())
        {
            context.notes.push(marks::NOTE.into());
            return Ok(Self::Rows(Rows::of_marks(wanted.unwrap_or(shape))));
        }
        match format {
            Some(Format::Csv) => return Err(first.fault("no column holds a puzzle; drop --format")),
            Some(Format::Sheet | Format::Sdx) => {
                return Err(first.fault("this is no row of the form asked for; drop --format"));
            }
            _ => {}
        }
        let twins = check_fields(first, format)?;
        let strip = |(number, text): &(u64, Vec<u8>)| {
            let start = locate::start(text, wanted.map(Shape::cells));
            // Bars before a run of cells are a grid's borders.
            let start =
                start.filter(|&start| !is_drawn(&text[..start]) && format != Some(Format::Grid));
            (*number, locate::blanked(text, start.unwrap_or(0)))
        };
        let stripped = Vec::from_iter(texts.iter().map(strip));
        let survey = Survey::of(&numbered(&stripped));
        let (layout, note) =
            survey.layout(wanted, format).ok_or_else(|| unreadable(first, wanted))?;
        context.notes.extend(note);
        Ok(match layout {
            Layout::Lines(shape) => {
                let has_statistics = lines.iter().any(|line| prose::is_statistic(line.text));
                let (rules, first) = (survey.rules, first.number);
                let mut above = lines.iter().take_while(|line| line.number < first);
                let has_headings = above.any(|line| prose::is_heading(line.text));
                Self::List(List { shape, rules, first, twins, has_statistics, has_headings })
            }
            Layout::Rows(shape) => Self::Rows(Rows::plain(shape, survey.rules)),
        })
    }

    /// Whether a puzzle may be followed by its solution, as qqwing prints them.
    pub(super) fn may_hold_solutions(&self) -> bool {
        matches!(self, Self::Rows(_) | Self::List(List { has_statistics: true, .. }))
    }

    #[inline]
    pub(super) fn next(
        &mut self,
        source: &mut Source,
        context: &mut Context,
    ) -> Parsed<Option<Grid>> {
        match self {
            Self::List(list) => list.next(source, context),
            Self::Rows(rows) => rows.next(source, context),
            Self::Table(table) => table.next(source, context),
            Self::Sheet(sheet) => sheet.next(source, context),
            Self::Json(json) => json.next(source, context),
            Self::Xml(xml) => xml.next(source, context),
        }
    }
}

pub(super) fn no_puzzle() -> Fault {
    Fault::of_file(Error::input("no puzzle found"))
}

fn numbered(texts: &[(u64, Vec<u8>)]) -> Vec<Line<'_>> {
    texts.iter().map(|(number, text)| Line { number: *number, text }).collect()
}

/// The form that a file's first bytes give away.
fn marked_form(opening: &[u8]) -> Option<Format> {
    match opening.trim_ascii_start() {
        [b'{', ..] => Some(Format::Json),
        [b'[', rest @ ..] => {
            let is_json = |next: &u8| !next.is_ascii_alphabetic() || rest.starts_with(b"null");
            rest.trim_ascii_start().first().is_none_or(is_json).then_some(Format::Json)
        }
        [b'<', b'?' | b'!', ..] => Some(Format::Xml),
        [b'<', name, ..] if name.is_ascii_alphabetic() => {
            // A column's name may look like a tag.
            let line = super::cell::before(opening, b"\r\n").trim_ascii();
            (line.ends_with(b">") || !line.contains(&b',')).then_some(Format::Xml)
        }
        _ => None,
    }
}

fn benchmark(lines: &[Line]) -> Option<Shape> {
    let [first, second, ..] = lines else { return None };
    heading_shape(first.text).filter(|_| is_flag(second.text))
}

/// The number of puzzle-sized fields on the `first` line, unless they put the puzzle in doubt.
fn check_fields(first: Line, format: Option<Format>) -> Parsed<usize> {
    let fields = locate::puzzles(first.text);
    if let [puzzle, other, ..] = fields[..] {
        if variant::is_region_map(other) {
            return Err(first.fault(variant::refusal("a map of regions after the puzzle")));
        }
        if format.is_none() && locate::is_full(puzzle) && !locate::is_full(other) {
            let cure = "give the number of the puzzles' column with --column";
            return Err(first.fault(format!("a full grid comes before a puzzle; {cure}")));
        }
    }
    Ok(fields.len())
}

/// Why a file with no line of cells is refused.
fn unreadable(first: Line, wanted: Option<Shape>) -> Fault {
    // A long first word was meant as a puzzle, and has a bad symbol to point at.
    let is_long =
        words(first.text, ends_field).next().is_some_and(|word| word.text.len() >= SHORTEST_LINE);
    match list::read(first, wanted.unwrap_or(Shape::NINE), &mut Decoder::default()) {
        Err(fault) if is_long => fault,
        _ => first.fault(unknown_form(first.text)),
    }
}
