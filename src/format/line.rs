//! The puzzle line that every command prints.

use std::fmt;

use super::message::{quote, wrong_length};
use crate::{Error, Grid, Result, Shape};

/// The largest side whose digits are one character each.
pub(super) const MAX_PACKED_SIDE: usize = 25;

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = Vec::new();
        write_line(self, &mut line);
        f.write_str(str::from_utf8(&line).map_err(|_| fmt::Error)?)
    }
}

/// Adds the puzzle line to `text`, with no line end.
pub(crate) fn write_line(grid: &Grid, text: &mut Vec<u8>) {
    if grid.shape().side() <= MAX_PACKED_SIDE {
        let symbol = |&digit: &u8| match digit {
            0 => b'.',
            1..=9 => digit.wrapping_add(b'0'),
            _ => digit.wrapping_add(b'A' - 10),
        };
        return text.extend(grid.cells().iter().map(symbol));
    }
    for &digit in grid.cells() {
        text.extend(&[b'0' + digit / 10, b'0' + digit % 10, b' '][usize::from(digit < 10)..]);
    }
    text.pop();
}

/// The strict inverse of `Display`: any text that it would not print for this shape is refused.
pub(crate) fn parse_line(text: &str, shape: Shape) -> Result<Grid> {
    let packed = shape.side() <= MAX_PACKED_SIDE;
    let grid =
        if packed { from_packed(text.as_bytes(), b'.', shape) } else { from_numbers(text, shape) };
    grid.ok_or_else(|| {
        let count = if packed { text.chars().count() } else { text.split(' ').count() };
        Error::input(if count == shape.cells() {
            format!("{} is not a {shape} puzzle line", quote(text.as_bytes()))
        } else {
            wrong_length(count, shape)
        })
    })
}

/// The grid in `text`, if that is exactly its cells in `1-9`, `A-P` and this one blank.
#[inline]
pub(super) fn from_packed(text: &[u8], blank: u8, shape: Shape) -> Option<Grid> {
    if text.len() != shape.cells() || shape.side() > MAX_PACKED_SIDE {
        return None;
    }
    // Neither pass leaves early, so both compile to vector code.
    let digit = |&byte: &u8| {
        let (number, letter) = (byte.wrapping_sub(b'1'), byte.wrapping_sub(b'A'));
        let other = if byte == blank { 0 } else { u8::MAX };
        let other = if letter < 16 { letter.wrapping_add(10) } else { other };
        if number < 9 { number.wrapping_add(1) } else { other }
    };
    let cells: Vec<u8> = text.iter().map(digit).collect();
    let largest = cells.iter().fold(0, |largest, &digit| digit.max(largest));
    (usize::from(largest) <= shape.side()).then(|| Grid::from_valid(shape, cells))
}

fn from_numbers(text: &str, shape: Shape) -> Option<Grid> {
    let mut cells = Vec::with_capacity(shape.cells());
    for word in text.as_bytes().split(|&byte| byte == b' ') {
        cells.push(match *word {
            [ones @ b'0'..=b'9'] => ones - b'0',
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => (tens - b'0') * 10 + (ones - b'0'),
            _ => return None,
        });
    }
    Grid::new(shape, cells).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_inverts_display_for_every_side() {
        for shape in Shape::defaults() {
            let cells = (0..shape.cells()).map(|cell| (cell % (shape.side() + 1)) as u8);
            let grid = Grid::new(shape, cells.collect()).unwrap();
            assert_eq!(parse_line(&grid.to_string(), shape).unwrap(), grid);
        }
    }

    #[test]
    fn parsing_refuses_what_display_never_prints() {
        let refusal = |text: &str, side| {
            parse_line(text, Shape::from_side(side).unwrap()).unwrap_err().to_string()
        };
        assert_eq!(refusal("1..............", 4), "15 cells, but a 4×4 puzzle has 16");
        for (side, symbols) in [(4, "05-é "), (16, "0aH"), (25, "Q:@")] {
            for symbol in symbols.chars() {
                let text = format!("{symbol}{}", ".".repeat(side * side - 1));
                assert!(refusal(&text, side).ends_with("puzzle line"), "{symbol}");
            }
        }
        for word in ["27", "01", "+1", ".", ""] {
            assert!(refusal(&format!("{word}{}", " 0".repeat(675)), 26).ends_with("puzzle line"));
        }
    }
}
