//! OpenSudoku's XML: a puzzle in the `data` of each `game`.

use std::io::Read;

use quick_xml::events::{BytesStart, Event};

use super::context::Context;
use super::list::{self, shape_with_cells};
use super::message::{Fault, Parsed, quote, too_deep};
use super::source::{Line, MAX_DEPTH, MAX_LINE, Source};
use super::variant::{self, Field};
use crate::{Grid, Shape};

#[derive(Default)]
pub(super) struct Xml {
    /// The names of the elements that are open.
    open: Vec<Vec<u8>>,
    buffer: Vec<u8>,
}

impl Xml {
    pub(super) fn next(
        &mut self,
        source: &mut Source,
        context: &mut Context,
    ) -> Parsed<Option<Grid>> {
        loop {
            let mut line = source.line_number() + 1;
            // A parser for each tag, so that none can grow without bound.
            let mut parser = quick_xml::Reader::from_reader(source.by_ref().take(MAX_LINE as u64));
            parser.config_mut().check_end_names = false;
            parser.config_mut().allow_unmatched_ends = true;
            self.buffer.clear();
            let mut event = parser.read_event_into(&mut self.buffer);
            while matches!(event, Ok(Event::Text(_) | Event::GeneralRef(_))) {
                line = parser.get_ref().get_ref().line_number() + 1;
                self.buffer.clear();
                event = parser.read_event_into(&mut self.buffer);
            }
            let fault = |cause: String| Fault::new(line, cause);
            if parser.get_ref().limit() == 0 {
                return Err(fault("a tag or text is over 1 MiB; close it".into()));
            }
            let broken = |why: &str| fault(format!("the XML is broken: {why}; export it again"));
            let (tag, opens) = match event.map_err(|_| broken("a tag or entity is not closed"))? {
                Event::Start(tag) => (tag, true),
                Event::Empty(tag) => (tag, false),
                Event::End(tag) if self.open.pop().as_deref() != Some(bytes(&tag.name())) => {
                    return Err(broken(&format!(
                        "{} closes out of turn",
                        quote(bytes(&tag.name()))
                    )));
                }
                Event::Eof => match self.open.last() {
                    Some(name) => return Err(broken(&format!("it ends within {}", quote(name)))),
                    None => return Ok(None),
                },
                _ => continue,
            };
            let name = bytes(&tag.local_name()).to_ascii_lowercase();
            if self.open.is_empty() && name != b"opensudoku" {
                return Err(fault(format!(
                    "this XML starts with {}, but only OpenSudoku's is read; write the puzzles \
                     one a line",
                    quote(&name)
                )));
            }
            if Field::named(&name) == Some(Field::Extra) {
                return Err(fault(variant::refusal(&quote(&name))));
            }
            if opens {
                self.open.push(bytes(&tag.name()).to_vec());
            }
            if self.open.len() > MAX_DEPTH {
                return Err(fault(too_deep()));
            }
            if name == b"game" {
                context.line = line;
                return game(&tag, context).map(Some).map_err(Fault::skippable);
            }
        }
    }
}

fn bytes(name: &impl AsRef<str>) -> &[u8] {
    name.as_ref().as_bytes()
}

fn game(tag: &BytesStart, context: &mut Context) -> Parsed<Grid> {
    let number = context.line;
    let mut data = None;
    for attribute in tag.attributes() {
        let attribute = attribute
            .map_err(|_| Fault::new(number, "an attribute is repeated or lacks its quotes"))?;
        let (key, value) = (bytes(&attribute.key), bytes(&attribute.value));
        if Field::named(key).is_some_and(|field| field.shows_variant(value)) {
            return Err(Fault::new(number, variant::refusal(&quote(key))));
        }
        if key.eq_ignore_ascii_case(b"data") {
            data = Some(value.trim_ascii().to_vec());
        }
    }
    let text = data.ok_or_else(|| Fault::new(number, "the game has no `data`; remove it"))?;
    if text.starts_with(b"version") {
        let cause = "this is a game in progress; export its puzzles as plain lines (.sdm)";
        return Err(Fault::new(number, cause));
    }
    // OpenSudoku plays 9×9, so a line cut to 64 cells is no 8×8 puzzle.
    let other = shape_with_cells(text.len()).filter(|shape| shape.side() != 8);
    let shape = context.options.shape.or(other).unwrap_or(Shape::NINE);
    list::read(Line { number, text: &text }, shape, &mut context.decoder)
}
