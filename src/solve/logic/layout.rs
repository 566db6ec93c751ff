//! Which cells lie in which units, worked out once for each shape.

use std::ops::Range;
use std::sync::OnceLock;

use super::bit;
use crate::Shape;
use crate::board::MAX_SIDE;

/// The kinds of unit. Unit `kind * side + index` is that box, row or column.
pub(super) const BOX: usize = 0;
pub(super) const ROW: usize = 1;
pub(super) const COLUMN: usize = 2;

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
    /// By unit and position.
    members: Vec<u16>,
}

impl Layout {
    pub(super) fn of(shape: Shape) -> &'static Self {
        const SPAN: usize = MAX_SIDE / 2 + 1;
        static LAYOUTS: [OnceLock<Layout>; SPAN * SPAN] = [const { OnceLock::new() }; SPAN * SPAN];
        LAYOUTS[shape.box_rows() * SPAN + shape.box_columns()].get_or_init(|| Self::new(shape))
    }

    fn new(shape: Shape) -> Self {
        let (side, height, width) = (shape.side(), shape.box_rows(), shape.box_columns());
        let run = |length: usize, index: usize| (bit(length) - 1) << (index * length);
        let first_column: u64 = (0..height).map(|row| bit(row * width)).sum();
        let all = shape.all_digits();
        let homes: Vec<[Home; 3]> = (shape.places())
            .map(|place| {
                let [row, column, its_box] = place.units();
                let (down, across) = (row % height, column % width);
                [
                    (
                        its_box,
                        down * width + across,
                        [all, run(width, down), first_column << across],
                    ),
                    (side + row, column, [run(width, column / width), all, bit(column)]),
                    (2 * side + column, row, [run(height, row / height), bit(row), all]),
                ]
                .map(|(unit, position, shared)| Home { unit, position, shared })
            })
            .collect();
        let mut members = vec![0; 3 * shape.cells()];
        for (cell, homes) in homes.iter().enumerate() {
            for home in homes {
                members[home.unit * side + home.position] = cell as u16;
            }
        }
        Self { side, homes, members }
    }

    pub(super) fn cells(&self) -> Range<usize> {
        0..self.homes.len()
    }

    pub(super) fn units(&self) -> Range<usize> {
        0..3 * self.side
    }

    pub(super) fn kind(&self, unit: usize) -> usize {
        usize::from(unit >= self.side) + usize::from(unit >= 2 * self.side)
    }

    pub(super) fn homes(&self, cell: usize) -> &[Home; 3] {
        &self.homes[cell]
    }

    pub(super) fn cell(&self, unit: usize, position: usize) -> usize {
        self.members[unit * self.side + position].into()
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
                    let expected: [u64; 3] = [BOX, ROW, COLUMN].map(|kind| {
                        let unit = |at| layout.homes(layout.cell(home.unit, at))[kind].unit;
                        (0..layout.side).filter(|&at| unit(at) == homes[kind].unit).map(bit).sum()
                    });
                    assert_eq!(home.shared, expected);
                }
            }
        }
    }
}
