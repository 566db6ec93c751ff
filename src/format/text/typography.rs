//! The signs that editors and forums put in place of plain ones.

use std::borrow::Cow;

/// `text` with typographic signs and box-drawing characters in ASCII, and without `[code]` tags.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains("code]") {
        return Cow::Borrowed(text);
    }
    let ascii = |character| match character {
        '\u{feff}' | '\u{200b}' => None,
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '·' | '•' | '□' => Some('.'),
        '–' | '−' | '‑' => Some('-'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '│' | '┃' | '║' | '┆' | '┊' => Some('|'),
        '─' | '━' | '═' => Some('='),
        '\u{2500}'..='\u{257f}' => Some('+'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0),
        other => Some(other),
    };
    let longer = [("…", "..."), ("—", "--"), ("[code]", ""), ("[/code]", "")];
    let text = longer.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    text.chars().filter_map(ascii).collect()
}
