//! Text to symbols: the cells of a puzzle as written, before an alphabet gives them values.

use std::fmt;

use super::message::{Parsed, not_a_cell, quote};
use super::source::Line;

/// The characters other than `0` that stand for a blank.
const BLANKS: &[u8] = b".-_*";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Symbol {
    /// 0 to 99. Whether 0 is a blank is for the alphabet to say.
    Number(u8),
    /// A letter of either case, with `A` as 0.
    Letter(u8),
    /// One of [`BLANKS`].
    Blank(u8),
}

/// Whether `byte` can be a cell of a 9×9 puzzle line.
pub(super) fn is_digit_or_blank(byte: u8) -> bool {
    byte.is_ascii_digit() || BLANKS.contains(&byte) || byte.eq_ignore_ascii_case(&b'x')
}

impl Symbol {
    /// The letter that may also stand for a blank.
    pub(super) const X: u8 = b'X' - b'A';

    /// The symbol that this word is, if it is exactly one.
    pub(super) fn from_word(word: &[u8]) -> Option<Self> {
        Some(match *word {
            [ones @ b'0'..=b'9'] => Self::Number(ones - b'0'),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                Self::Number((tens - b'0') * 10 + (ones - b'0'))
            }
            [letter] if letter.is_ascii_alphabetic() => {
                Self::Letter(letter.to_ascii_uppercase() - b'A')
            }
            [blank] if BLANKS.contains(&blank) => Self::Blank(blank),
            [b'-', b'1'] => Self::Blank(b'.'),
            [blank, again] if blank == again && BLANKS.contains(&blank) => Self::Blank(blank),
            _ => return None,
        })
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Letter(letter) => write!(f, "{}", char::from(b'A' + letter)),
            Self::Blank(blank) => write!(f, "{}", char::from(blank)),
        }
    }
}

/// A symbol and where it stands, with lines and columns counted from 1.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) symbol: Symbol,
    pub(super) line: u64,
    pub(super) column: usize,
}

/// A run of characters between separators.
#[derive(Clone, Copy)]
pub(super) struct Word<'t> {
    pub(super) text: &'t [u8],
    /// The number of bytes before it on its line.
    pub(super) offset: usize,
}

impl Word<'_> {
    /// The whole word as one cell.
    pub(super) fn cell(self, line: Line) -> Parsed<Cell> {
        let column = self.offset + 1;
        let symbol = Symbol::from_word(self.text);
        let symbol = symbol.ok_or_else(|| line.fault(not_a_cell(self.text, column)))?;
        Ok(Cell { symbol, line: line.number, column })
    }

    /// Adds each character to `cells` as a cell.
    pub(super) fn unpack(self, line: Line, cells: &mut Vec<Cell>) -> Parsed<()> {
        for (index, &byte) in self.text.iter().enumerate() {
            let column = self.offset + index + 1;
            let symbol = Symbol::from_word(&[byte]).ok_or_else(|| {
                let rest = self.text[index..].utf8_chunks().next().map(|chunk| chunk.valid());
                let width = rest.and_then(|rest| rest.chars().next()).map_or(1, char::len_utf8);
                line.fault(format!(
                    "{} in column {column} is not a digit, a letter or a blank (`.` or `0`)",
                    quote(&self.text[index..index + width])
                ))
            })?;
            cells.push(Cell { symbol, line: line.number, column });
        }
        Ok(())
    }
}

/// The words of `text`, none of them empty.
pub(super) fn words(text: &[u8], separates: fn(u8) -> bool) -> impl Iterator<Item = Word<'_>> {
    let mut next = 0;
    text.split(move |&byte| separates(byte)).filter_map(move |text| {
        let offset = next;
        next += text.len() + 1;
        (!text.is_empty()).then_some(Word { text, offset })
    })
}

/// The part of `text` before the first of `stops`.
pub(super) fn before<'t>(text: &'t [u8], stops: &[u8]) -> &'t [u8] {
    text.split(|byte| stops.contains(byte)).next().unwrap_or(text)
}
