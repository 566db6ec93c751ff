//! The first stage: bytes to text. It knows no Sudoku.

mod source;
mod typography;

pub(super) use source::{Line, MAX_LINE, PREVIEW_LINES, Source};
pub(super) use typography::plain;
