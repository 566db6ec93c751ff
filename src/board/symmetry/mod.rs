//! The moves that turn a grid into an equivalent one, and canonical forms under them.
//!
//! The group permutes bands, rows within a band, stacks, columns within a stack and labels and,
//! where boxes are square, transposes.
//!
//! ```
//! use montedoku::symmetry::{Symmetry, canonical};
//! use montedoku::{Grid, Rng};
//!
//! let puzzle: Grid = "1.....2..3.....4".parse()?;
//! let symmetry = Symmetry::random(puzzle.shape(), &mut Rng::new(1));
//! let twin = symmetry.apply(&puzzle)?;
//! assert_eq!(symmetry.inverse().apply(&twin)?, puzzle);
//! assert_eq!(canonical(&twin)?.grid, canonical(&puzzle)?.grid);
//! # Ok::<(), montedoku::Error>(())
//! ```

mod canon;
mod full;
mod group;
mod least;
mod moves;
mod subgroup;

pub(crate) use self::canon::check_shape;
pub use self::canon::{Canonical, canonical};
pub use self::group::{Symmetry, order};
pub use self::moves::Move;
pub use self::subgroup::Subgroup;
use super::Grid;
use crate::Rng;

/// Applies a uniformly random symmetry.
pub(crate) fn scramble(grid: &Grid, rng: &mut Rng) -> Grid {
    Symmetry::random(grid.shape(), rng).image(grid)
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
