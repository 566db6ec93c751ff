//! The puzzle line that every command prints.

use std::fmt;

use crate::Grid;

/// A blank, then the digits of boards up to 25×25.
const SYMBOLS: &[u8; 26] = b".123456789ABCDEFGHIJKLMNOP";

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.shape().side() < SYMBOLS.len() {
            let symbol = |&digit: &u8| char::from(SYMBOLS[usize::from(digit)]);
            return f.write_str(&self.cells().iter().map(symbol).collect::<String>());
        }
        for (cell, digit) in self.cells().iter().enumerate() {
            write!(f, "{}{digit}", if cell == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}
