//! Which board a grid is on.

use std::fmt;
use std::sync::OnceLock;

use super::Geometry;
use crate::{Error, Result};

/// The largest side: a set of digits must fit in a `u64`.
pub(crate) const MAX_SIDE: usize = 64;

/// The shape of a board, given by the height and width of its boxes.
///
/// Its `Display` is `9×9`, with the box added where it is not the default: `6×6 (3×2 boxes)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    // First, so that shapes sort by size.
    side: u8,
    box_rows: u8,
    box_columns: u8,
    /// Tells apart boards of one size whose units differ, and finds a board's tables.
    number: u16,
}

/// A classic shape's number is `box_rows * BOX_SIZES + box_columns`. Other boards' come after those.
const BOX_SIZES: u16 = MAX_SIDE as u16 / 2 + 1;
const NUMBERS: u16 = BOX_SIZES * BOX_SIZES + 64;

/// A table that is worked out once for each shape.
pub(crate) struct PerShape<T>([OnceLock<Box<T>>; NUMBERS as usize]);

impl<T> PerShape<T> {
    pub(crate) const fn new() -> Self {
        Self([const { OnceLock::new() }; NUMBERS as usize])
    }

    #[inline]
    pub(crate) fn get(&self, shape: Shape, make: impl FnOnce() -> T) -> &T {
        self.0[usize::from(shape.number)].get_or_init(|| Box::new(make()))
    }
}

static GEOMETRIES: PerShape<Geometry> = PerShape::new();

/// The row, column and box of a classic board's cell, from 0. Boxes are numbered row by row.
pub(crate) type Place = [usize; 3];

impl Shape {
    /// The classic board: 9×9 with 3×3 boxes.
    pub const NINE: Self = Self::classic(3, 3);

    const fn classic(box_rows: u8, box_columns: u8) -> Self {
        let number = box_rows as u16 * BOX_SIZES + box_columns as u16;
        Self { side: box_rows * box_columns, box_rows, box_columns, number }
    }

    /// The board whose boxes are `box_rows` tall and `box_columns` wide.
    ///
    /// # Errors
    /// Unless both are at least 2 and their product, the side, is at most 64.
    pub fn new(box_rows: usize, box_columns: usize) -> Result<Self> {
        let side = box_rows.saturating_mul(box_columns);
        if box_rows < 2 || box_columns < 2 || side > MAX_SIDE {
            return Err(Error::input(format!(
                "no board has {box_rows}x{box_columns} boxes: a box has at least 2 rows and \
                 2 columns, and at most {MAX_SIDE} cells"
            )));
        }
        Ok(Self::classic(box_rows as u8, box_columns as u8))
    }

    /// The board with this side and the squarest box, wider than tall: 6 gives 2×3 boxes.
    ///
    /// # Errors
    /// If the side is prime or outside 4 to 64.
    pub fn from_side(side: usize) -> Result<Self> {
        Self::squarest(side).ok_or_else(|| {
            let nearest = Self::defaults().map(Self::side).min_by_key(|valid| valid.abs_diff(side));
            Error::input(format!(
                "no board has side {side}: sides run from 4 to {MAX_SIDE} and are not prime; \
                 the nearest is {}",
                nearest.unwrap_or(MAX_SIDE)
            ))
        })
    }

    fn squarest(side: usize) -> Option<Self> {
        let rows =
            (2..=side.min(MAX_SIDE).isqrt()).rev().find(|&rows| side.is_multiple_of(rows))?;
        Self::new(rows, side / rows).ok()
    }

    /// The default shape of every valid side, smallest first.
    pub(crate) fn defaults() -> impl Iterator<Item = Self> {
        (4..=MAX_SIDE).filter_map(Self::squarest)
    }

    /// Reads a box as `--box` and the `box` column write it: rows, `x`, columns.
    pub(crate) fn from_box_label(label: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        let parts = label.split_once(['x', 'X', '×']);
        let Some((rows, columns)) = parts.and_then(|(a, b)| number(a).zip(number(b))) else {
            let cure = "write its rows and columns, as in 2x3";
            return Err(Error::input(format!("`{}` is not a box: {cure}", label.escape_debug())));
        };
        Self::new(rows, columns)
    }

    /// The inverse of [`Self::from_box_label`].
    pub(crate) fn box_label(self) -> String {
        format!("{}x{}", self.box_rows, self.box_columns)
    }

    /// The number of rows, of columns, of boxes and of digits.
    pub const fn side(self) -> usize {
        self.side as usize
    }

    /// The number of cells.
    pub const fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// The height of a box, and so of a band.
    pub const fn box_rows(self) -> usize {
        self.box_rows as usize
    }

    /// The width of a box, and so of a stack.
    pub const fn box_columns(self) -> usize {
        self.box_columns as usize
    }

    /// Refuses more clues than cells.
    pub(crate) fn check_clues(self, clues: usize) -> Result<()> {
        Error::unless(clues <= self.cells(), || {
            format!("{clues} clues do not fit a {self} board; the most is {}", self.cells())
        })
    }

    /// No puzzle with fewer clues than this has one solution.
    pub(crate) fn fewest_clues(self) -> usize {
        // Proved by search on these sides. On any, two absent digits could be swapped.
        match self.side() {
            4 => 4,
            6 => 8,
            8 => 14,
            9 => 17,
            side => side - 1,
        }
    }

    /// Refuses a clue count at which no puzzle has one solution.
    pub(crate) fn check_fewest(self, clues: usize) -> Result<()> {
        let fewest = self.fewest_clues();
        Error::unless(clues >= fewest, || {
            format!(
                "no {self} puzzle with {clues} clues has one solution: it takes at least {fewest}"
            )
        })
    }

    /// The set of all digits: digit `d` is bit `d - 1`.
    pub(crate) const fn all_digits(self) -> u64 {
        u64::MAX >> (MAX_SIDE - self.side())
    }

    /// Its units.
    #[inline]
    pub(crate) fn geometry(self) -> &'static Geometry {
        GEOMETRIES.get(self, || Geometry::new(self.side(), &self.boxes()))
    }

    /// The cells of each box.
    pub(crate) fn boxes(self) -> Vec<Vec<usize>> {
        let mut boxes = vec![Vec::new(); self.side()];
        self.places().zip(0..).for_each(|([.., its_box], cell)| boxes[its_box].push(cell));
        boxes
    }

    /// The board of this size whose units are its rows, its columns and `regions`.
    #[cfg(test)]
    pub(crate) fn with_regions(self, regions: &[Vec<usize>]) -> Self {
        let make = || Geometry::new(self.side(), regions);
        let mut shapes = (BOX_SIZES * BOX_SIZES..NUMBERS).map(|number| Self { number, ..self });
        let found = shapes.find(|&shape| GEOMETRIES.get(shape, make).members == make().members);
        found.expect("a number is free")
    }

    /// The place of every cell, row by row, for code that is written for boxes.
    pub(crate) fn places(self) -> impl Iterator<Item = Place> {
        let Self { side, box_rows, box_columns, .. } = self;
        (0..side).flat_map(move |row| {
            let first_box = row / box_rows * box_rows;
            (0..side)
                .map(move |column| [row, column, first_box + column / box_columns].map(usize::from))
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}×{0}", self.side)?;
        if Self::squarest(self.side()) != Some(*self) {
            write!(f, " ({}×{} boxes)", self.box_rows, self.box_columns)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_gets_the_squarest_box_wider_than_tall() {
        for (side, label) in [(4, "2x2"), (6, "2x3"), (12, "3x4"), (62, "2x31"), (64, "8x8")] {
            assert_eq!(Shape::from_side(side).unwrap().box_label(), label);
        }
    }

    #[test]
    fn impossible_sides_name_the_nearest() {
        for (side, nearest) in [(0, 4), (3, 4), (7, 6), (65, 64), (66, 64), (usize::MAX, 64)] {
            let message = Shape::from_side(side).unwrap_err().to_string();
            assert!(message.ends_with(&format!("nearest is {nearest}")), "{message}");
        }
    }

    #[test]
    fn box_labels_are_rows_by_columns() {
        let tall = Shape::from_box_label("3x2").unwrap();
        assert_eq!((tall.box_rows(), tall.box_columns()), (3, 2));
        assert_eq!(tall.to_string(), "6×6 (3×2 boxes)");
        for bad in ["3", "1x9", "9x9", "3x", "-2x2"] {
            assert!(Shape::from_box_label(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn boxes_are_numbered_row_by_row() {
        let boxes = |label| -> String {
            let places = Shape::from_box_label(label).unwrap().places();
            places.map(|[.., its_box]| its_box.to_string()).collect()
        };
        assert_eq!(boxes("2x3"), "000111000111222333222333444555444555");
        assert_eq!(boxes("3x2"), "001122001122001122334455334455334455");
    }
}
