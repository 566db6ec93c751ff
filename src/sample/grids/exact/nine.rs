//! Uniform 9×9 grids, from the digit sets of each band's columns.
//!
//! Given the first band's sets, each stack has 56 choices for the second's, and they fix the
//! third's. The bands are then filled independently, so the grids with those sets number B₁·B₂·B₃,
//! B being a band's fillings. Drawing the sets with that weight, in whole numbers, and then each
//! filling uniformly gives every grid the same chance.

use std::sync::OnceLock;

use super::bands::Bands;
use super::partitions::{Columns, below, remainder};
use crate::{Grid, Rng, Shape};

const CHOICES: usize = 56;

/// The first bands that one class member stands for: 1,680 ordered partitions for its first box,
/// and 6 orders of the columns in each of the others.
const IMAGES: u128 = 1680 * 6 * 6;

/// One stack's columns in every band, with the partition numbers of the lower two.
#[derive(Clone, Copy)]
struct Stack {
    columns: [Columns; 3],
    numbers: [u16; 2],
}

pub(super) struct Tables {
    bands: Bands,
    /// By class of the first band and stack: the choices.
    stacks: Vec<[Vec<Stack>; 3]>,
    /// The running total of grids, by class and choice in the first two stacks.
    totals: Vec<u64>,
}

pub(super) fn tables() -> &'static Tables {
    static TABLES: OnceLock<Tables> = OnceLock::new();
    TABLES.get_or_init(Tables::new)
}

/// B₂·B₃.
#[inline]
fn lower_fillings(bands: &Bands, stacks: [&Stack; 3]) -> u64 {
    let [a, b, c] = stacks.map(|stack| stack.numbers);
    bands.count([a[0], b[0], c[0]]) * bands.count([a[1], b[1], c[1]])
}

impl Tables {
    fn new() -> Self {
        let bands = Bands::new();
        let choices = |partition: u16| -> Vec<Stack> {
            let first = bands.partitions.list[usize::from(partition)];
            let stack = |second| {
                let third = remainder(first, second);
                Stack {
                    columns: [first, second, third],
                    numbers: [second, third].map(|c| bands.partitions.number(c)),
                }
            };
            below(first).into_iter().map(stack).collect()
        };
        let stacks: Vec<_> = bands
            .classes
            .iter()
            .map(|class| [0, class.first[0], class.first[1]].map(choices))
            .collect();
        let (mut totals, mut total) = (Vec::new(), 0);
        for (class, [left, middle, right]) in bands.classes.iter().zip(&stacks) {
            for (a, b) in left.iter().flat_map(|a| middle.iter().map(move |b| (a, b))) {
                let lower: u64 = right.iter().map(|c| lower_fillings(&bands, [a, b, c])).sum();
                total += class.size * class.count() * lower;
                totals.push(total);
            }
        }
        Self { bands, stacks, totals }
    }

    fn total(&self) -> u64 {
        self.totals[self.totals.len() - 1]
    }

    pub(super) fn grid_count(&self) -> u128 {
        IMAGES * u128::from(self.total())
    }

    /// A grid that a uniformly random symmetry makes uniform.
    pub(super) fn draw(&self, rng: &mut Rng) -> Grid {
        let ticket = rng.below_wide(self.total());
        let entry = self.totals.partition_point(|&total| total <= ticket);
        let (class, choices) = (entry / (CHOICES * CHOICES), entry % (CHOICES * CHOICES));
        let [left, middle, right] = &self.stacks[class];
        let (a, b) = (&left[choices / CHOICES], &middle[choices % CHOICES]);

        // What is left of the ticket is uniform over the entry, and picks the third stack.
        let (before, class) =
            (entry.checked_sub(1).map_or(0, |e| self.totals[e]), &self.bands.classes[class]);
        let (ticket, mut passed) = ((ticket - before) / (class.size * class.count()), 0);
        let holds_ticket = |c: &&Stack| {
            passed += lower_fillings(&self.bands, [a, b, c]);
            ticket < passed
        };
        let c = right.iter().find(holds_ticket).expect("an entry is the sum of these terms");

        let mut cells = vec![0; 81];
        for (band, cells) in cells.chunks_exact_mut(27).enumerate() {
            self.bands.fill([a, b, c].map(|stack| stack.columns[band]), cells, rng);
        }
        Grid::from_valid(Shape::NINE, cells)
    }
}
