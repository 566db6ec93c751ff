//! Rows of candidates, as SudoCue saves a game (`.sdx`) and forums quote one.

use super::cell::{Cell, Symbol, Word, before, words};
use super::message::{Parsed, quote};
use super::source::Line;
use crate::Shape;

pub(super) const NOTE: &str = "this is a saved game: took each lone digit to be a clue, though it \
                               may be a last candidate, and left blank the cells with several \
                               candidates or with the player's entry (`u`)";

fn cells_of(text: &[u8]) -> impl Iterator<Item = Word<'_>> {
    words(before(text, b"#"), |byte| byte.is_ascii_whitespace() || byte == b'|')
}

/// Whether `word` is rising digits, or one that the player entered.
fn is_open(word: &[u8]) -> bool {
    let is_digit = |byte: &u8| matches!(byte, b'1'..=b'9');
    match word {
        [b'u' | b'U', digit] => is_digit(digit),
        _ => word.len() > 1 && word.iter().all(is_digit) && word.is_sorted_by(|a, b| a < b),
    }
}

/// The shape of the grid of candidates that starts with `lines`, if it is one or is `forced` to be.
pub(super) fn shape(lines: &[Line], forced: bool) -> Option<Shape> {
    let is_cell = |word: &[u8]| is_open(word) || matches!(word, [b'1'..=b'9']);
    let rows = lines.iter().map(|line| Vec::from_iter(cells_of(line.text).map(|word| word.text)));
    let rows = Vec::from_iter(rows.filter(|row| row.iter().all(|word| is_cell(word))));
    let side = rows.first()?.len();
    let open = rows.iter().flatten().filter(|word| is_open(word)).count();
    let is_likely = open >= 2 && rows.len() + 1 >= side && 3 * rows.len() > lines.len();
    Shape::from_side(side).ok().filter(|_| side <= 9 && (forced || is_likely))
}

/// Adds the cells of the row on `line` to `cells`.
pub(super) fn split(line: Line, cells: &mut Vec<Cell>) -> Parsed<()> {
    for word in cells_of(line.text) {
        let column = word.offset + 1;
        let symbol = match word.text {
            text if is_open(text) => Symbol::Blank(b'.'),
            &[digit @ b'1'..=b'9'] => Symbol::Number(digit - b'0'),
            text => {
                let cause = "is neither a digit nor candidates in rising order";
                return Err(line.fault(format!("{} in column {column} {cause}", quote(text))));
            }
        };
        cells.push(Cell { symbol, line: line.number, column });
    }
    Ok(())
}
