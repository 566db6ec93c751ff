//! Puzzle files in, puzzle text out.

mod line;
