//! Where the puzzle starts on a line that may have ids or ratings before it.

use super::cell::{Symbol, is_digit_or_blank, words};
use super::list::{SHORTEST_LINE, ends_field, shape_with_cells};

/// Whether `word` is written in the symbols of a puzzle line of its length, but for one slip.
fn is_cells(word: &[u8]) -> bool {
    let lettered = word.len() > 90;
    let is_cell = |byte: u8| is_digit_or_blank(byte) || (lettered && byte.is_ascii_alphabetic());
    word.len() >= SHORTEST_LINE && word.iter().filter(|&&byte| !is_cell(byte)).count() <= 1
}

pub(super) fn is_full(word: &[u8]) -> bool {
    word.iter().all(|byte| byte.is_ascii_alphanumeric() && !b"0xX".contains(byte))
}

/// The words of `text` that could be whole puzzles of the largest size that any has.
pub(super) fn puzzles(text: &[u8]) -> Vec<&[u8]> {
    let is_puzzle = |word: &&[u8]| is_cells(word) && shape_with_cells(word.len()).is_some();
    let mut found: Vec<_> = words(text, ends_field).map(|w| w.text).filter(is_puzzle).collect();
    let longest = found.iter().map(|word| word.len()).max();
    found.retain(|word| Some(word.len()) == longest);
    found
}

/// The offset of the first field that is a puzzle of `cells` cells or a damaged one, which must
/// not pass for an id and leave its place to a solution.
pub(super) fn start(text: &[u8], cells: Option<usize>) -> Option<usize> {
    let cells = cells.or_else(|| puzzles(text).first().map(|word| word.len()));
    let is_puzzle = |word: &[u8]| {
        let is_whole = cells.is_some_and(|cells| word.len().abs_diff(cells) <= cells / 27);
        let is_long = word.len() > 20 || word.iter().filter(|&&byte| byte == b'.').count() > 2;
        (is_whole && word.iter().any(|byte| !byte.is_ascii_alphabetic()) && cells > Some(64))
            || (is_cells(word) && (is_whole || is_long))
            || (word.len() >= SHORTEST_LINE / 2 && word.windows(2).any(|pair| pair == b".."))
    };
    let packed = words(text, ends_field).find(|word| is_puzzle(word.text));
    let is_spaced = |field: &[u8]| {
        let cells = words(field, |byte| byte.is_ascii_whitespace());
        cells.take_while(|word| Symbol::from_word(word.text).is_some()).count() >= SHORTEST_LINE
    };
    let spaced = words(text, |byte| b":,;\"".contains(&byte)).find(|field| is_spaced(field.text));
    packed.into_iter().chain(spaced).map(|word| word.offset).min()
}

/// `text` with spaces up to `start`, so that its columns keep their numbers.
pub(super) fn blanked(text: &[u8], start: usize) -> Vec<u8> {
    let mut text = text.to_vec();
    text[..start].fill(b' ');
    text
}
