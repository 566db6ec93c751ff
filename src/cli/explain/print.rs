//! Paragraphs and pictures on standard output.

use crate::cli::{Halt, console};

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Prints a picture, after a blank line.
pub(super) fn show(picture: &str) -> Result<(), Halt> {
    console::print(format!("\n{picture}"))
}

/// Prints a paragraph, after a blank line. It is one line, which a terminal wraps and `grep` finds.
pub(super) fn say(text: &str) -> Result<(), Halt> {
    console::print(format!("\n{text}\n"))
}
