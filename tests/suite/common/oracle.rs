//! A solver too simple to be wrong, which shares nothing with the product's.

use montedoku::{Grid, Shape};

pub fn allows(shape: Shape, cells: &[u8], cell: usize, digit: u8) -> bool {
    let side = shape.side();
    let place = |cell: usize| {
        (
            cell / side,
            cell % side,
            (cell / side / shape.box_rows(), cell % side / shape.box_columns()),
        )
    };
    let (row, column, its_box) = place(cell);
    let mut rivals =
        (0..cells.len()).filter(|&other| other != cell && cells[other] == digit).map(place);
    rivals.all(|(r, c, b)| r != row && c != column && b != its_box)
}

/// Every solution, in lexicographic order.
pub fn solutions(puzzle: &Grid) -> Vec<Vec<u8>> {
    fn extend(shape: Shape, cells: &mut Vec<u8>, found: &mut Vec<Vec<u8>>) {
        let Some(blank) = cells.iter().position(|&digit| digit == 0) else {
            return found.push(cells.clone());
        };
        for digit in 1..=shape.side() as u8 {
            if allows(shape, cells, blank, digit) {
                cells[blank] = digit;
                extend(shape, cells, found);
                cells[blank] = 0;
            }
        }
    }
    let (shape, mut cells, mut found) = (puzzle.shape(), puzzle.cells().to_vec(), Vec::new());
    if (0..cells.len()).all(|cell| cells[cell] == 0 || allows(shape, &cells, cell, cells[cell])) {
        extend(shape, &mut cells, &mut found);
    }
    found
}

/// The 288 full 4×4 grids.
pub fn all_4x4() -> Vec<Vec<u8>> {
    solutions(&Grid::blank(Shape::from_side(4).unwrap()))
}
