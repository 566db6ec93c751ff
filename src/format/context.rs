//! What every form shares while one file is read.

use super::alphabet::Decoder;
use super::message::{Parsed, counted, quote};
use super::options::Options;
use super::source::Line;
use super::{prose, variant};

#[derive(Default)]
pub(super) struct Context {
    pub(super) options: Options,
    pub(super) decoder: Decoder,
    /// The line on which the latest record starts.
    pub(super) line: u64,
    /// That record's kept fields.
    pub(super) kept: Vec<String>,
    /// Whether that record has a numbered heading, so that it is no other's solution.
    pub(super) numbered: bool,
    /// Notes that the reader has yet to take.
    pub(super) notes: Vec<String>,
    /// The number of titles passed over, and the first as a message shows it.
    titles: (usize, String),
}

impl Context {
    /// Passes over a line of words, unless they announce other rules.
    pub(super) fn pass_title(&mut self, line: Line) -> Parsed<()> {
        let shown = quote(line.text.trim_ascii());
        if variant::is_named_in(line.text) {
            let cure = "if they are classic, start this line with `#`";
            return Err(line.fault(format!("{}; {cure}", variant::refusal(&shown))));
        }
        self.numbered |= prose::is_heading(line.text);
        if !prose::is_label(line.text) {
            if self.titles.0 == 0 {
                self.titles.1 = format!("line {}, {shown}", line.number);
            }
            self.titles.0 += 1;
        }
        Ok(())
    }

    /// What to say of the titles, once the file has ended.
    pub(super) fn titles_note(&self) -> Option<String> {
        match &self.titles {
            (0, _) => None,
            (1, first) => Some(format!("took {first}, to be a title")),
            (count, first) => {
                Some(format!("took {first}, and {} to be titles", counted(count - 1, "other")))
            }
        }
    }
}
