//! Lines of words, and how they differ from damaged puzzles, which must never pass for titles.

use super::cell::{before, is_digit_or_blank, words};
use super::list::{SHORTEST_LINE, ends_field};

/// How qqwing starts the lines that it prints under a puzzle.
const STATISTICS: [&str; 5] =
    ["Time: ", "Number of ", "Difficulty: ", "The solution to the puzzle is", "There are "];

/// What a puzzle is called in a line above it.
const NOUNS: [&str; 6] = ["grid", "puzzle", "sudoku", "board", "game", "problem"];

pub(super) fn is_statistic(text: &[u8]) -> bool {
    let is_total = || str::from_utf8(text).is_ok_and(|text| text.contains(" generated in "));
    (STATISTICS.iter().any(|start| text.starts_with(start.as_bytes())) || is_total())
        && is_title(text)
}

/// Whether `text` is like Project Euler's `Grid 01`, or `[Puzzle]`.
pub(super) fn is_heading(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let text = text.strip_prefix(b"[").unwrap_or(text);
    let (noun, rest) = text.split_at(text.iter().take_while(|b| b.is_ascii_alphabetic()).count());
    let rest = rest.strip_suffix(b":").unwrap_or(rest);
    NOUNS.iter().any(|known| noun.eq_ignore_ascii_case(known.as_bytes()))
        && rest.len() <= 12
        && rest.iter().all(|byte| byte.is_ascii_digit() || b" #]".contains(byte))
}

/// Whether `text` is a known part of some form, which needs no note.
pub(super) fn is_label(text: &[u8]) -> bool {
    is_heading(text) || is_statistic(text)
}

/// Whether `text` is like `[State]`, which starts a part of a saved game that is not its puzzle.
pub(super) fn is_section(text: &[u8]) -> bool {
    let names = ["[state]", "[pencilmarks]", "[colours]", "[colors]", "[solution]"];
    names.iter().any(|name| text.trim_ascii().eq_ignore_ascii_case(name.as_bytes()))
}

/// Whether `text` has a word of some language, and nothing like a run of cells.
pub(super) fn is_title(text: &[u8]) -> bool {
    let text = before(text, b"#");
    if !text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) {
        return false;
    }
    let parts: Vec<&[u8]> = words(text, ends_field).map(|word| word.text).collect();
    let Some(&first) = parts.first() else { return false };
    let is_cells = |part: &[u8], least: usize| {
        part.len() >= least
            && 4 * part.iter().filter(|&&byte| is_digit_or_blank(byte)).count() >= 3 * part.len()
            && part.iter().any(|byte| matches!(byte, b'.' | b'0'..=b'9'))
    };
    let is_date = matches!(first, [_, _, _, _, b'-', _, _, b'-', _, _]);
    let short = parts.iter().filter(|part| part.len() <= 3 && is_cells(part, 1)).count();
    if (is_cells(first, 6) && !is_date)
        || short >= 8
        || parts.iter().any(|part| is_cells(part, SHORTEST_LINE) || part.len() > 200)
    {
        return false;
    }
    let runs = || text.split(|byte| !byte.is_ascii_alphabetic()).filter(|run| run.len() >= 3);
    let is_capitalised =
        |run: &[u8]| run[0].is_ascii_uppercase() && run[1..3].iter().all(u8::is_ascii_lowercase);
    // Only the largest boards use the late letters, and their rows are long or in even groups.
    let is_late = |byte: &u8| matches!(byte.to_ascii_lowercase(), b'q'..=b'w' | b'y' | b'z');
    let is_even = parts.len() >= 3 && parts.iter().all(|part| part.len() == first.len());
    let may_be_row = first.len() >= SHORTEST_LINE || is_even;
    let foreign = String::from_utf8_lossy(text);
    let foreign = foreign.chars().filter(|c| !c.is_ascii() && c.is_alphabetic());
    runs().any(is_capitalised)
        || (!may_be_row && runs().flatten().any(is_late))
        || foreign.count() >= 2
}
