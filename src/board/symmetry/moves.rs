//! The simple moves that generate the group.

use super::Symmetry;
use crate::{Error, Result, Shape};

/// A swap or the transposition. Rows, bands, columns and stacks count from 0, and digits from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Swaps two rows of one band.
    Rows(usize, usize),
    /// Swaps two bands.
    Bands(usize, usize),
    /// Swaps two columns of one stack.
    Columns(usize, usize),
    /// Swaps two stacks.
    Stacks(usize, usize),
    /// Swaps two labels.
    Digits(u8, u8),
    /// Turns rows into columns, where boxes are square.
    Transpose,
}

impl Move {
    /// Every move of `shape` that changes something, once each. Together they generate its group.
    pub fn all(shape: Shape) -> Vec<Self> {
        let pairs = (0..shape.side()).flat_map(|a| (a + 1..shape.side()).map(move |b| (a, b)));
        let digits = |a, b| Self::Digits(a as u8 + 1, b as u8 + 1);
        let kinds: [fn(usize, usize) -> Self; 5] =
            [Self::Rows, Self::Bands, Self::Columns, Self::Stacks, digits];
        let swaps = kinds.into_iter().flat_map(|kind| pairs.clone().map(move |(a, b)| kind(a, b)));
        swaps.chain([Self::Transpose]).filter(|step| step.on(shape).is_ok()).collect()
    }

    /// This move as a symmetry of `shape`.
    ///
    /// # Errors
    /// If it is not one: it names something off the board, swaps lines of different bands or
    /// stacks, or transposes boxes that are not square.
    pub fn on(self, shape: Shape) -> Result<Symmetry> {
        let (side, height, width) = (shape.side(), shape.box_rows(), shape.box_columns());
        let require = |holds: bool, rule: &str| {
            Error::unless(holds, || format!("{self:?} is no symmetry of {shape}: {rule}"))
        };
        // Swaps two runs of `length` lines, which must lie in one run of `within` such runs.
        let swap = |lines: &mut [u8], [a, b]: [usize; 2], length: usize, within: usize| {
            require(a.max(b) < side / length, "it is off the board, counting from 0")?;
            require(a / within == b / within, "a line must stay in its band or stack")?;
            (0..length).for_each(|line| lines.swap(a * length + line, b * length + line));
            Ok(())
        };
        let mut symmetry = Symmetry::identity(shape);
        match self {
            Self::Rows(a, b) => swap(&mut symmetry.rows, [a, b], 1, height)?,
            Self::Bands(a, b) => swap(&mut symmetry.rows, [a, b], height, side)?,
            Self::Columns(a, b) => swap(&mut symmetry.columns, [a, b], 1, width)?,
            Self::Stacks(a, b) => swap(&mut symmetry.columns, [a, b], width, side)?,
            Self::Digits(a, b) => {
                let are_digits = a.min(b) >= 1 && usize::from(a.max(b)) <= side;
                require(are_digits, "digits run from 1 to the side")?;
                symmetry.labels.swap(a.into(), b.into());
            }
            Self::Transpose => {
                require(height == width, "its boxes are not square")?;
                symmetry.transposes = true;
            }
        }
        Ok(symmetry)
    }
}
