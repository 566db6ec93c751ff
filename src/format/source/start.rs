//! The start of a file: its encoding, and the first lines, which show its form.

use std::io::{self, Read};

use super::{Line, MAX_LINE, PREVIEW_LINES, Source, line_length};
use crate::format::encoding::Utf16;
use crate::format::message::{Fault, Parsed};

impl Source<'_> {
    /// Decodes UTF-16 from here on, steps over a byte-order mark, and refuses what is not text.
    pub(in crate::format) fn settle_encoding(&mut self) -> Parsed<()> {
        let unit = match self.first_bytes()? {
            [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => {
                Some(u16::from_le_bytes as fn(_) -> _)
            }
            [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => {
                Some(u16::from_be_bytes as fn(_) -> _)
            }
            _ => None,
        };
        if let Some(unit) = unit {
            let start = io::Cursor::new(self.buffer[..self.filled].to_vec());
            let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
            let rest = rest.take(if self.exhausted { 0 } else { u64::MAX });
            *self = Self::new(Utf16::new(start.chain(rest), unit));
        }
        let start = self.first_bytes()?;
        if start.contains(&0) {
            let cure = "unpack it, or save it as plain text or CSV";
            return Err(Fault::new(1, format!("this is a binary file; {cure}")));
        }
        self.cursor.offset = if start.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        Ok(())
    }

    fn first_bytes(&mut self) -> Parsed<&[u8]> {
        const START: usize = 16;
        while self.filled < START && !self.exhausted {
            self.fill()?;
        }
        Ok(&self.buffer[..self.filled.min(START)])
    }

    /// Passes the blank lines and comments at the top, and gives the first bytes after them. They
    /// stay unread, and need not end in a line's end, for JSON may be one endless line.
    pub(in crate::format) fn opening(&mut self) -> Parsed<&[u8]> {
        const OPENING: usize = 256;
        loop {
            while self.filled - self.cursor.offset < OPENING && !self.exhausted {
                self.fill()?;
            }
            let unread = &self.buffer[self.cursor.offset..self.filled];
            let pending = usize::from(self.cursor.after_cr && unread.starts_with(b"\n"));
            let unread = &unread[pending..unread.len().min(OPENING)];
            let (start, end) =
                (self.cursor.offset + pending, self.cursor.offset + pending + unread.len());
            let text = &unread[..line_length(unread)];
            // Tabs may be a sheet's empty row, and spaces may only indent.
            let may_hold_cells = text.starts_with(b"\t\t\t")
                || (text.len() == unread.len() && text.trim_ascii().is_empty());
            if may_hold_cells || !(Line { number: 0, text }).is_filler() {
                return Ok(&self.buffer[start..end]);
            }
            self.advance()?;
        }
    }

    /// The first lines of content, with their numbers. They stay unread.
    pub(in crate::format) fn preview(&mut self) -> Parsed<Vec<(u64, Vec<u8>)>> {
        let (mut lines, mut held) = (Vec::new(), 0);
        self.mark = Some(self.cursor);
        while lines.len() < PREVIEW_LINES && held < MAX_LINE {
            let Some(line) = self.next_line()? else { break };
            held += line.text.len() + 1;
            if !line.is_filler() {
                lines.push((line.number, line.text.to_vec()));
            }
        }
        self.rewind();
        Ok(lines)
    }
}
