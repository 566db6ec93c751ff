//! Text that is not plain ASCII: UTF-16, Windows-1252, and the signs that editors put in grids.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

/// UTF-16 as UTF-8.
pub(super) struct Utf16<R> {
    input: BufReader<R>,
    unit: fn([u8; 2]) -> u16,
    /// Bytes that are not yet a whole character.
    pending: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    pub(super) fn new(input: R, unit: fn([u8; 2]) -> u16) -> Self {
        let (pending, decoded) = Default::default();
        Self { input: BufReader::new(input), unit, pending, decoded }
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty() {
            let fresh = self.input.fill_buf()?;
            let count = fresh.len();
            self.pending.extend(fresh);
            self.input.consume(count);
            if count == 0 {
                if self.pending.is_empty() {
                    return Ok(0);
                }
                let cause = "the UTF-16 text ends within a character";
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
            let mut units =
                Vec::from_iter(self.pending.as_chunks().0.iter().copied().map(self.unit));
            units.pop_if(|unit| (0xD800..0xDC00).contains(unit));
            self.pending.drain(..2 * units.len());
            self.decoded = io::Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        }
        self.decoded.read(buffer)
    }
}

/// `bytes` as UTF-8, or else as Windows-1252, in which Excel saves CSV.
pub(super) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    const HIGH: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let character = |&byte: &u8| {
        let high = byte.checked_sub(0x80).and_then(|index| HIGH.chars().nth(index.into()));
        high.unwrap_or(byte.into())
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(character).collect(), Cow::Borrowed)
}

/// `text` with typographic spaces, dots, quotes and box-drawing characters as their ASCII kin.
pub(super) fn plain(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let kin = |character| match character {
        '\u{feff}' | '\u{200b}' => None,
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '·' | '•' | '□' => Some('.'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '│' | '┃' | '║' | '┆' | '┊' => Some('|'),
        '─' | '━' | '═' => Some('='),
        '\u{2500}'..='\u{257f}' => Some('+'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0),
        other => Some(other),
    };
    Cow::Owned(text_of(text).replace('…', "...").chars().filter_map(kin).collect::<String>().into())
}
