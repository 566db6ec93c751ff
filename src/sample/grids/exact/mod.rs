//! `exact`: independent, exactly uniform grids.
//!
//! 4×4 and 6×6 grids are drawn from a list of all those with one first row, and 9×9 grids from
//! tables that count them band by band. A random symmetry then supplies what those leave out.

mod bands;
mod nine;
mod partitions;

use std::ops::ControlFlow;

use super::{Grids, Sampler};
use crate::board::{PerShape, scramble};
use crate::sample::Guarantee;
use crate::setting::Entry;
use crate::solve::exact;
use crate::{Error, Grid, Result, Shape};

pub(super) const ENTRY: Entry<dyn Sampler> = Entry {
    name: "exact",
    about: "Exact: independent uniform grids, from counting tables. The default on 4×4, 6×6 and \
            9×9, which are all that it serves.",
    parameters: &[],
    build: |_| Ok(Box::new(Exact)),
};

/// The published number of 8×8 grids, which is too large to list.
const EIGHT_BY_EIGHT: u128 = 29_136_487_207_403_520;

/// The number of full grids of a shape, where it is known: on sides 4, 6, 8 and 9.
pub fn grid_count(shape: Shape) -> Option<u128> {
    match shape.side() {
        4 | 6 => Some(listed(shape).len() as u128 * (1..=shape.side() as u128).product::<u128>()),
        8 => Some(EIGHT_BY_EIGHT),
        9 => Some(nine::tables().grid_count()),
        _ => None,
    }
}

/// Every grid of a shape of side 4 or 6 whose first row is in order.
pub(super) fn listed(shape: Shape) -> &'static [Grid] {
    static LISTS: PerShape<Vec<Grid>> = PerShape::new();
    LISTS.get(shape, || {
        let first_row = Grid::shifted_rows(shape).keeping(&Vec::from_iter(0..shape.side()));
        let mut grids = Vec::new();
        exact::enumerate(&first_row, |grid| {
            grids.push(grid);
            ControlFlow::Continue(())
        });
        // So that seeded draws do not depend on the order of the search.
        grids.sort_unstable_by(|a, b| a.cells().cmp(b.cells()));
        grids
    })
}

struct Exact;

impl Sampler for Exact {
    fn name(&self) -> &str {
        ENTRY.name
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Exact
    }

    fn seconds(&self, _: Shape) -> f64 {
        1e-6
    }

    fn check(&self, shape: Shape) -> Result<()> {
        Error::unless(matches!(shape.side(), 4 | 6 | 9), || {
            format!("the `exact` sampler serves 4×4, 6×6 and 9×9, not {shape}; `chain` serves all")
        })
    }

    fn start(&self, shape: Shape) -> Grids {
        Box::new(move |rng, _| match shape {
            Shape::NINE => Ok(nine::tables().draw(rng)),
            _ => Ok(scramble(&listed(shape)[rng.below(listed(shape).len())], rng)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_add_up_to_the_known_numbers_of_grids() {
        for (label, count) in [
            ("2x2", 288),
            ("2x3", 28_200_960),
            ("3x2", 28_200_960),
            ("3x3", 6_670_903_752_021_072_936_960),
        ] {
            assert_eq!(grid_count(Shape::from_box_label(label).unwrap()), Some(count));
        }
    }
}
