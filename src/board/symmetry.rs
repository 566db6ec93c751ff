//! The moves that turn a grid into an equivalent one.

use super::Grid;
use crate::Rng;

/// Applies a uniformly random symmetry: bands, rows within bands, stacks, columns within stacks,
/// labels and, where boxes are square, transposition.
pub(crate) fn scramble(grid: &Grid, rng: &mut Rng) -> Grid {
    let shape = grid.shape();
    let side = shape.side();
    let rows = line_order(side, shape.box_rows(), rng);
    let columns = line_order(side, shape.box_columns(), rng);
    let mut labels: Vec<u8> = (0..=side as u8).collect();
    rng.shuffle(&mut labels[1..]);
    let transpose = shape.box_rows() == shape.box_columns() && rng.bits() & 1 == 1;
    let (down, across) = if transpose { (1, side) } else { (side, 1) };

    let mut cells = Vec::with_capacity(shape.cells());
    for row in rows {
        let digits = columns.iter().map(|column| grid.cells()[row * down + column * across]);
        cells.extend(digits.map(|digit| labels[usize::from(digit)]));
    }
    Grid::from_valid(shape, cells)
}

/// A uniform order of `side` lines among those that keep each run of `group` together.
fn line_order(side: usize, group: usize, rng: &mut Rng) -> Vec<usize> {
    let mut groups: Vec<usize> = (0..side / group).collect();
    rng.shuffle(&mut groups);
    let mut lines: Vec<usize> = groups.iter().flat_map(|g| g * group..(g + 1) * group).collect();
    lines.chunks_exact_mut(group).for_each(|run| rng.shuffle(run));
    lines
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::Shape;

    #[test]
    fn scrambling_reaches_exactly_the_orbit_of_a_4x4_grid() {
        let mut rng = Rng::new(1);
        for (text, orbit) in [("1234341221434321", 96), ("1234341223414123", 192)] {
            let cells = text.bytes().map(|symbol| symbol - b'0').collect();
            let grid = Grid::new(Shape::from_side(4).unwrap(), cells).unwrap();
            let seen: HashSet<Grid> = (0..5000).map(|_| scramble(&grid, &mut rng)).collect();
            assert_eq!(seen.len(), orbit);
            assert!(seen.iter().all(|g| g.solves(g) && g.rectangles() == grid.rectangles()));
        }
    }
}
