//! Bytes to numbered lines, whatever the line ends, in bounded memory.

mod start;

use std::io::{self, BufRead, Read};
use std::ops::Range;

use super::message::{Fault, Parsed};
use crate::Error;

/// The longest line or CSV record, in bytes. A 64×64 puzzle line takes about 12,000.
pub(super) const MAX_LINE: usize = 1 << 20;

/// The deepest nesting of JSON or XML.
pub(super) const MAX_DEPTH: usize = 64;

/// The most lines in a preview: two of the tallest grids, borders included.
pub(super) const PREVIEW_LINES: usize = 200;

/// The least room offered to one read.
const CHUNK: usize = 1 << 16;

/// One line, without its end.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub(super) number: u64,
    pub(super) text: &'t [u8],
}

impl Line<'_> {
    /// Whether the line is blank, a comment, a Markdown fence or the end-of-file mark of DOS.
    #[inline]
    pub(super) fn is_filler(self) -> bool {
        matches!(
            self.text.trim_ascii_start(),
            [] | [b'#', ..]
                | [b'/', b'/', ..]
                | [b'`', b'`', b'`', ..]
                | [b'~', b'~', b'~', ..]
                | [0x1A]
        )
    }

    pub(super) fn fault(self, message: impl Into<String>) -> Fault {
        Fault::new(self.number, message)
    }
}

/// A place between two lines.
#[derive(Clone, Copy, Default)]
struct Cursor {
    offset: usize,
    lines_before: u64,
    /// An LF that comes next belongs to the line before.
    after_cr: bool,
}

pub(super) struct Source<'a> {
    input: Box<dyn Read + Send + 'a>,
    buffer: Vec<u8>,
    filled: usize,
    exhausted: bool,
    cursor: Cursor,
    /// A place to come back to. The buffer keeps every byte after it.
    mark: Option<Cursor>,
}

impl<'a> Source<'a> {
    pub(super) fn new(input: impl Read + Send + 'a) -> Self {
        Self {
            input: Box::new(input),
            buffer: Vec::new(),
            filled: 0,
            exhausted: false,
            cursor: Cursor::default(),
            mark: None,
        }
    }

    /// The number of the line last returned.
    pub(super) fn line_number(&self) -> u64 {
        self.cursor.lines_before
    }

    #[inline]
    pub(super) fn next_line(&mut self) -> Parsed<Option<Line<'_>>> {
        Ok(self.advance()?.map(|range| self.line(range)))
    }

    /// The next line that is not blank or a comment.
    #[inline]
    pub(super) fn next_content(&mut self) -> Parsed<Option<Line<'_>>> {
        while let Some(range) = self.advance()? {
            if !self.line(range.clone()).is_filler() {
                return Ok(Some(self.line(range)));
            }
        }
        Ok(None)
    }

    /// Passes every line up to and including this one.
    pub(super) fn skip_through(&mut self, number: u64) -> Parsed<()> {
        while self.line_number() < number && self.advance()?.is_some() {}
        Ok(())
    }

    /// Whether the next line is missing or passes `test`. It stays unread.
    pub(super) fn peek(&mut self, test: impl FnOnce(Line) -> bool) -> Parsed<bool> {
        self.mark = Some(self.cursor);
        let passed = self.next_line()?.is_none_or(test);
        self.rewind();
        Ok(passed)
    }

    /// The next bytes, for a form that is not made of lines; none at the end of the file.
    pub(super) fn unread(&mut self) -> Parsed<&[u8]> {
        while self.cursor.offset == self.filled && !self.exhausted {
            self.fill()?;
        }
        Ok(&self.buffer[self.cursor.offset..self.filled])
    }

    fn rewind(&mut self) {
        self.cursor = self.mark.take().unwrap_or(self.cursor);
    }

    fn line(&self, range: Range<usize>) -> Line<'_> {
        Line { number: self.cursor.lines_before, text: &self.buffer[range] }
    }

    /// Moves past one line, and gives its place in the buffer.
    #[inline]
    fn advance(&mut self) -> Parsed<Option<Range<usize>>> {
        let mut length = 0;
        loop {
            if self.cursor.after_cr && self.cursor.offset < self.filled {
                self.cursor.offset += usize::from(self.buffer[self.cursor.offset] == b'\n');
                self.cursor.after_cr = false;
            }
            let start = self.cursor.offset;
            let unread = &self.buffer[start..self.filled];
            length += line_length(&unread[length..]);
            let number = self.cursor.lines_before + 1;
            if length > MAX_LINE {
                return Err(Fault::new(number, "the line is over 1 MiB; write one puzzle a line"));
            }
            let end = unread.get(length);
            if end.is_some() || (self.exhausted && length > 0) {
                self.cursor = Cursor {
                    offset: start + length + usize::from(end.is_some()),
                    lines_before: number,
                    after_cr: end == Some(&b'\r'),
                };
                return Ok(Some(start..start + length));
            }
            if self.exhausted {
                return Ok(None);
            }
            self.fill()?;
        }
    }

    #[cold]
    fn fill(&mut self) -> Parsed<()> {
        let spent = self.mark.unwrap_or(self.cursor).offset;
        if spent > 0 {
            self.buffer.copy_within(spent..self.filled, 0);
            self.filled -= spent;
            self.cursor.offset -= spent;
            if let Some(mark) = &mut self.mark {
                mark.offset = 0;
            }
        }
        self.buffer.resize(self.buffer.len().max(self.filled + CHUNK), 0);
        match self.input.read(&mut self.buffer[self.filled..]) {
            Ok(0) => self.exhausted = true,
            Ok(count) => self.filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => {
                let message = format!("cannot read: {error}");
                return Err(Fault::of_file(match error.kind() {
                    io::ErrorKind::IsADirectory | io::ErrorKind::InvalidData => {
                        Error::input(message)
                    }
                    _ => Error::failure(message),
                }));
            }
        }
        Ok(())
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Source<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.unread().map_err(|fault| io::Error::other(fault.in_file("input")))
    }

    fn consume(&mut self, count: usize) {
        let cursor = &mut self.cursor;
        for &byte in &self.buffer[cursor.offset..][..count] {
            cursor.lines_before += u64::from(byte == b'\r' || (byte == b'\n' && !cursor.after_cr));
            cursor.after_cr = byte == b'\r';
        }
        cursor.offset += count;
    }
}

/// The number of bytes before the first CR or LF, or all of them.
fn line_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Eight bytes at a time: the lowest bit that this sets is in the word's first byte to match.
    let find = |word: u64, byte: u8| {
        let difference = word ^ ONES.wrapping_mul(byte.into());
        difference.wrapping_sub(ONES) & !difference & (ONES << 7)
    };
    let (words, tail) = bytes.as_chunks();
    for (index, &word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        let ends = find(word, b'\n') | find(word, b'\r');
        if ends != 0 {
            return 8 * index + ends.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + tail.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()
}
