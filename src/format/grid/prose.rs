//! Lines of words, and how they differ from damaged puzzles, which must never pass for titles.

use super::cell::{SHORTEST_LINE, Symbol, ends_field, is_digit_or_blank, uncommented, words};

/// How qqwing starts the lines that it prints under a puzzle.
const STATISTICS: [&str; 6] =
    ["Time: ", "Number of ", "Difficulty: ", "The solution to ", "There are ", "Puzzle has no "];

/// What a puzzle is called in a line above it.
const NOUNS: [&str; 6] = ["grid", "puzzle", "sudoku", "board", "game", "problem"];

/// How sure it is that a line is words, and not cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wording {
    Cells,
    /// It is short and holds numbers, as a count, a box side or a date does.
    Numbers,
    /// It has a word, such as `difficile`, whose letters are all digits of a large board.
    Likely,
    Sure,
}

pub(crate) fn is_statistic(text: &str) -> bool {
    (STATISTICS.iter().any(|start| text.starts_with(start)) || text.contains(" generated in "))
        && wording(text) == Wording::Sure
}

/// Whether `text` is like Project Euler's `Grid 01`, or `[Puzzle]`.
pub(crate) fn is_heading(text: &str) -> bool {
    let text = text.trim().trim_start_matches('[').trim_end_matches([':', ',', ';']);
    let noun = text.trim_end_matches(|c: char| c.is_ascii_digit() || " #]".contains(c));
    NOUNS.iter().any(|known| noun.eq_ignore_ascii_case(known)) && text.len() <= noun.len() + 12
}

/// Whether `text` is like `[State]`, which starts a part of a saved game that is not its puzzle.
pub(crate) fn is_section(text: &str) -> bool {
    let names = ["[state]", "[pencilmarks]", "[colours]", "[colors]", "[solution]"];
    names.iter().any(|name| text.trim().eq_ignore_ascii_case(name))
}

/// Whether `word` is at least `least` long, and mostly digits and blanks.
pub(crate) fn is_like_cells(word: &str, least: usize) -> bool {
    word.len() >= least
        && 4 * word.bytes().filter(|&b| is_digit_or_blank(b) || b == b'+').count() >= 3 * word.len()
        && word.contains(|c| matches!(c, '.' | '0'..='9'))
}

pub(crate) fn wording(text: &str) -> Wording {
    let text = uncommented(text);
    let most = if text.contains(char::is_alphabetic) { usize::MAX } else { SHORTEST_LINE };
    let parts = Vec::from_iter(words(text, ends_field).take(most).map(|word| word.text));
    let Some(&first) = parts.first() else { return Wording::Cells };
    let cells = parts.iter().filter(|part| Symbol::of(part).is_some()).count();
    let is_date = matches!(first.as_bytes(), [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _]);
    let is_count = first.len() <= 8 && first.bytes().all(|byte| byte.is_ascii_digit());
    if (is_like_cells(first, 6) && !is_date && !is_count)
        || (cells >= 8 && 2 * cells > parts.len())
        || (cells >= 4 && cells == parts.len())
        || parts.iter().any(|part| is_like_cells(part, SHORTEST_LINE) || part.len() > 200)
    {
        return Wording::Cells;
    }
    let runs = || text.split(|c: char| !c.is_ascii_alphabetic()).filter(|run| run.len() >= 3);
    let is_capitalised = |run: &str| {
        run.as_bytes()[0].is_ascii_uppercase() && run[1..3].bytes().all(|b| b.is_ascii_lowercase())
    };
    // Only the largest boards use the late letters, and their rows are long or in even groups.
    let is_late = |c: char| matches!(c.to_ascii_lowercase(), 'q'..='w' | 'y' | 'z');
    let is_even = parts.len() >= 3 && parts.iter().all(|part| part.len() == first.len());
    let may_be_row = first.len() >= SHORTEST_LINE || is_even;
    let is_word = |part: &&str| {
        let word = part.trim_end_matches(|c: char| c.is_ascii_digit() || ".!?".contains(c));
        (2..=24).contains(&word.len())
            && word.chars().all(|c| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER)
            && word.contains(|c: char| c.is_alphabetic() && !"xX".contains(c))
    };
    let is_row = text.contains(['|', '+']) || text.contains("..");
    if runs().any(is_capitalised)
        || (!may_be_row && runs().any(|run| run.contains(is_late)))
        || text.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).count() >= 2
        || is_date
    {
        Wording::Sure
    } else if parts.iter().any(is_word) {
        Wording::Likely
    } else if parts.len() <= 3 && text.contains(char::is_numeric) && !is_row {
        Wording::Numbers
    } else {
        Wording::Cells
    }
}

/// What tells the titles of a file from its cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Titles {
    /// The cells of a line.
    pub(crate) width: usize,
    pub(crate) has_letters: bool,
    /// Whether a short line of numbers is a title, and no damaged row.
    pub(crate) may_be_numbers: bool,
}

impl Titles {
    pub(crate) fn is_title(self, text: &str) -> bool {
        let length = || text.chars().filter(|&c| !ends_field(c)).count();
        let may_be_cells = || length().abs_diff(self.width) <= 1;
        match wording(text) {
            Wording::Cells => false,
            Wording::Numbers => self.may_be_numbers && length() <= 12 && !may_be_cells(),
            Wording::Likely => !(self.has_letters && may_be_cells()),
            Wording::Sure => true,
        }
    }
}
