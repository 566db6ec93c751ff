//! The forms that a file can have, and which of them its first lines show.

use super::blocks::Blocks;
use super::frame::Frame;
use super::json::Json;
use super::lines::Lines;
use super::table::Table;
use super::xml::Xml;
use super::*;

/// A way of laying out puzzles, ready to read the next one.
pub(crate) enum Form {
    Lines(Lines),
    Blocks(Box<Blocks>),
    Table(Box<Table>),
    Json(Box<Json>),
    Xml(Xml),
}

impl Form {
    #[inline]
    pub(crate) fn next<'t>(&'t mut self, source: &'t mut Source, cx: &mut Context) -> Next<'t> {
        match self {
            Self::Lines(lines) => lines.next(source, cx),
            Self::Blocks(blocks) => blocks.next(source, cx),
            Self::Table(table) => table.next(source, cx),
            Self::Json(json) => json.next(source, cx),
            Self::Xml(xml) => xml.next(source, cx),
        }
    }

    /// The form of the file in `source`. What it chooses goes in `context.chosen`.
    pub(crate) fn detect(source: &mut Source, cx: &mut Context) -> Parsed<Self> {
        let (text, first) = preview(source)?;
        let lines = text.lines().zip(first..).map(|(text, number)| Line { number, text });
        // A few lines of the largest boards show as much as many of a small one.
        let (lines, mut held) = (lines.filter(|line| !line.is_filler()).take(PREVIEW_LINES), 0);
        let lines = lines.take_while(|line| {
            held += line.text.len();
            held - line.text.len() < 1 << 16
        });
        let texts = Vec::from_iter(lines.map(|line| (line.number, plain(line.text))));
        let lines = texts.iter().map(|(number, text)| Line { number: *number, text });
        let lines = Vec::from_iter(lines.filter(|line| !line.is_filler()));
        let (top, given) = (*lines.first().ok_or_else(|| no_puzzle(0))?, cx.options.format);
        let format = given.or_else(|| marked_format(&lines));
        let (format, form) = if format == Some(Format::Xml) {
            (Format::Xml, Self::Xml(Xml::default()))
        } else if format == Some(Format::Json) {
            (Format::Json, Self::Json(Box::default()))
        } else if let Some(line) = lines.iter().find(|line| line.text.len() > MAX_LINE) {
            return Err(line.fault(LONG_LINE));
        } else if text.contains(" rows x ") && text.contains(" ... ") {
            return Err(top.fault(CUT_SHORT));
        } else if let Some(table) = Table::detect(Line { number: first, text: &text }, source, cx)?
        {
            (Format::Csv, Self::Table(Box::new(table)))
        } else {
            let (mut frame, rows) = Frame::detect(&lines, cx)?;
            size::fit(&mut frame, &rows, &lines, cx)?;
            match frame.format() {
                Format::Line if !frame.is_labelled => {
                    let (lines, first) = Lines::new(&lines, frame, cx)?;
                    (Format::Line, source.skip_to(first).map(|()| Self::Lines(lines))?)
                }
                format => (format, Self::Blocks(Box::new(Blocks::new(frame)))),
            }
        };
        cx.chosen.format = Some(format);
        let may_be_paired = matches!(form, Self::Blocks(_) | Self::Json(_));
        cx.chosen.skip_solutions |= given.is_none() && may_be_paired;
        let column = cx.options.column.as_ref().map(|_| "--column");
        match column.or(cx.options.keep.first().map(|kept| kept.flag)) {
            Some(flag) if !matches!(format, Format::Csv | Format::Json) => {
                let cause = "needs CSV or JSON with named columns, and this file has none";
                Err(Error::input(format!("{flag} {cause}")).into())
            }
            _ => Ok(form),
        }
    }
}

/// The first lines that show anything, and the number of the first. They stay unread.
fn preview(source: &mut Source) -> Parsed<(String, u64)> {
    loop {
        let (number, text) = (source.line_number(), source.preview()?.to_owned());
        if text.chars().take(16).any(|c| c == '\0') {
            let cause = "this is a binary file, or UTF-16 with no byte-order mark; unpack it, \
                         save it as plain text, or give --encoding utf-16le";
            return Err(Fault::new(number, cause));
        } else if matches!(text.as_bytes(), [b's', b'e', b'p', b'=', _, b'\n', ..]) {
            // Excel may be told the delimiter, which the other lines show anyway.
            source.next_line()?;
        } else if !text.is_empty() && text.lines().all(|text| Line { number, text }.is_filler()) {
            source.skip_to(number + text.lines().count() as u64)?;
        } else {
            return Ok((text, number));
        }
    }
}

/// The form that a tag at the top gives away, or a bracket under any titles.
fn marked_format(lines: &[Line]) -> Option<Format> {
    let top = lines[0].text.trim();
    // A column's name may look like a tag.
    let is_tag = top.ends_with('>') || !top.contains(',') || top.starts_with("<?");
    if top.starts_with('<') && is_tag && !top.starts_with("<NA>") {
        return Some(Format::Xml);
    }
    let is_title = |text: &str| {
        let opens_field = text.matches('"').count() % 2 == 1;
        !opens_field && (wording(text) > Wording::Cells || is_drawn(text) || text.ends_with('='))
    };
    let mut opening = lines.iter().take(lines.iter().take_while(|l| is_title(l.text)).count() + 1);
    opening.any(|line| syntax::start(line.text).is_some()).then_some(Format::Json)
}
