//! How a cell's row, column and box cross, worked out once for each shape from its units.
//!
//! The techniques are written for boards where every cell has just those three.

use std::ops::Range;

use crate::Shape;
use crate::board::{BOX, COLUMN, Geometry, PerShape, ROW, bit};

/// The kinds of unit in the order that a person looks at them.
pub(super) const KINDS: [usize; 3] = [BOX, ROW, COLUMN];

/// A cell's place in one of its units.
#[derive(Clone, Copy, Default)]
pub(super) struct Home {
    pub(super) unit: usize,
    pub(super) position: usize,
    /// By kind: the positions of this unit that also lie in the cell's unit of that kind.
    pub(super) shared: [u64; 3],
}

pub(super) struct Layout {
    pub(super) side: usize,
    /// By cell and kind.
    homes: Vec<[Home; 3]>,
    geometry: &'static Geometry,
}

impl Layout {
    pub(super) fn of(shape: Shape) -> &'static Self {
        static LAYOUTS: PerShape<Layout> = PerShape::new();
        LAYOUTS.get(shape, || Self::new(shape))
    }

    fn new(shape: Shape) -> Self {
        let (side, geometry) = (shape.side(), shape.geometry());
        let units_of = |cell| <[u8; 3]>::try_from(&**geometry.units_of(cell)).expect("three units");
        let mut homes = vec![[Home::default(); 3]; shape.cells()];
        for unit in geometry.units() {
            // By other unit: the positions of this one that lie in it.
            let mut crossings = [0; 256];
            for (position, cell) in geometry.cells(unit).enumerate() {
                units_of(cell).iter().for_each(|&other| crossings[other as usize] |= bit(position));
            }
            for (position, cell) in geometry.cells(unit).enumerate() {
                let shared = units_of(cell).map(|other| crossings[other as usize]);
                homes[cell][unit / side] = Home { unit, position, shared };
            }
        }
        Self { side, homes, geometry }
    }

    pub(super) fn cells(&self) -> Range<usize> {
        0..self.homes.len()
    }

    /// Every unit, in the order of [`KINDS`].
    pub(super) fn units(&self) -> impl Iterator<Item = usize> + use<> {
        (BOX * self.side..3 * self.side).chain(0..BOX * self.side)
    }

    pub(super) fn kind(&self, unit: usize) -> usize {
        usize::from(unit >= self.side) + usize::from(unit >= 2 * self.side)
    }

    pub(super) fn homes(&self, cell: usize) -> &[Home; 3] {
        &self.homes[cell]
    }

    pub(super) fn cell(&self, unit: usize, position: usize) -> usize {
        self.geometry.cell(unit, position)
    }

    /// Whether these are two cells of one unit.
    pub(super) fn sees(&self, cell: usize, other: usize) -> bool {
        let mut pairs = self.homes[cell].iter().zip(&self.homes[other]);
        cell != other && pairs.any(|(ours, theirs)| ours.unit == theirs.unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_positions_are_the_cells_of_both_units() {
        for (rows, columns) in [(2, 2), (2, 3), (3, 2), (3, 4), (32, 2), (2, 32)] {
            let layout = Layout::of(Shape::new(rows, columns).unwrap());
            for cell in layout.cells() {
                let homes = layout.homes(cell);
                for home in homes {
                    assert_eq!(layout.cell(home.unit, home.position), cell);
                    let expected: [u64; 3] = [ROW, COLUMN, BOX].map(|kind| {
                        let unit = |at| layout.homes(layout.cell(home.unit, at))[kind].unit;
                        (0..layout.side).filter(|&at| unit(at) == homes[kind].unit).map(bit).sum()
                    });
                    assert_eq!(home.shared, expected);
                }
            }
        }
    }
}
