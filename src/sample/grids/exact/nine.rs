//! Uniform 9×9 grids, from the digit sets of each band's columns.
//!
//! Given the first band's sets, each stack has 56 choices for the second's, and they fix the
//! third's. The bands are then filled independently, so the grids with those sets number B₁·B₂·B₃,
//! B being a band's fillings. Drawing the sets with that weight, in whole numbers, and then each
//! filling uniformly gives every grid the same chance.

use std::sync::OnceLock;

use super::bands::Bands;
use super::partitions::{below, by_digit, remainder};
use crate::{Grid, Rng, Shape};

const CHOICES: usize = 56;

/// The first bands that one class member stands for: 1,680 ordered partitions for its first box,
/// and 6 orders of the columns in each of the others.
const IMAGES: u128 = 1680 * 6 * 6;

/// The parts of [`Tables::totals`] that [`Tables::guide`] points into.
const GUIDES: u64 = 1 << 16;

/// One stack's columns in every band.
#[derive(Clone, Copy)]
struct Stack {
    /// By band: the partition's number.
    numbers: [u16; 3],
    /// By band and digit: its column.
    columns: [[u8; 9]; 3],
}

pub(super) struct Tables {
    bands: Bands,
    /// By class of the first band and stack: the choices.
    stacks: Vec<[Vec<Stack>; 3]>,
    /// The running total of grids, by class and choice in the first two stacks.
    totals: Vec<u64>,
    /// The first entry of `totals` above each multiple of `stride`.
    guide: Vec<u32>,
    stride: u64,
}

pub(super) fn tables() -> &'static Tables {
    static TABLES: OnceLock<Tables> = OnceLock::new();
    TABLES.get_or_init(Tables::new)
}

/// B₂·B₃, as a function of the third stack.
#[inline]
fn lower_fillings<'a>(bands: &'a Bands, a: &Stack, b: &Stack) -> impl Fn(&Stack) -> u64 + use<'a> {
    let [second, third] = [1, 2].map(|band| bands.counts_with(a.numbers[band], b.numbers[band]));
    move |c| second(c.numbers[1]) * third(c.numbers[2])
}

/// One of the six orders of three things, by the lowest figure of `luck` in base 6, which it uses up.
#[inline]
fn order(luck: &mut u64) -> [u8; 3] {
    let figure = std::mem::replace(luck, *luck / 6) % 6;
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]][figure as usize]
}

impl Tables {
    fn new() -> Self {
        let bands = Bands::new();
        let choices = |partition: u16| -> Vec<Stack> {
            let first = bands.partitions.list[usize::from(partition)];
            let stack = |second| {
                let sets = [first, second, remainder(first, second)];
                let numbers = sets.map(|sets| bands.partitions.number(sets));
                Stack { numbers, columns: sets.map(by_digit) }
            };
            below(first).into_iter().map(stack).collect()
        };
        let firsts = bands.classes.iter().map(|class| [0, class.first[0], class.first[1]]);
        let stacks = Vec::from_iter(firsts.map(|band| band.map(choices)));
        let (mut totals, mut total) = (Vec::new(), 0);
        for (class, [left, middle, right]) in bands.classes.iter().zip(&stacks) {
            for (a, b) in left.iter().flat_map(|a| middle.iter().map(move |b| (a, b))) {
                let lower: u64 = right.iter().map(lower_fillings(&bands, a, b)).sum();
                total += class.size * class.count() * lower;
                totals.push(total);
            }
        }
        let stride = total / GUIDES + 1;
        let first_above = |part| totals.partition_point(|&total| total <= part * stride) as u32;
        Self { bands, stacks, guide: (0..GUIDES).map(first_above).collect(), totals, stride }
    }

    fn total(&self) -> u64 {
        self.totals[self.totals.len() - 1]
    }

    pub(super) fn grid_count(&self) -> u128 {
        IMAGES * u128::from(self.total())
    }

    pub(super) fn draw(&self, rng: &mut Rng) -> Grid {
        let ticket = rng.below_wide(self.total());
        let mut entry = self.guide[(ticket / self.stride) as usize] as usize;
        while self.totals[entry] <= ticket {
            entry += 1;
        }
        let (class, choices) = (entry / (CHOICES * CHOICES), entry % (CHOICES * CHOICES));
        let [left, middle, right] = &self.stacks[class];
        let (a, b) = (&left[choices / CHOICES], &middle[choices % CHOICES]);

        // What is left of the ticket is uniform over the entry, and picks the third stack.
        let (before, class) =
            (entry.checked_sub(1).map_or(0, |e| self.totals[e]), &self.bands.classes[class]);
        let (ticket, mut passed) = ((ticket - before) / (class.size * class.count()), 0);
        let fillings = lower_fillings(&self.bands, a, b);
        let holds_ticket = |c: &&Stack| {
            passed += fillings(c);
            ticket < passed
        };
        let c = right.iter().find(holds_ticket).expect("an entry is the sum of these terms");

        // The labels, the order of the stacks and of their columns: all that tells a class's bands apart.
        let (mut luck, mut labels) =
            (rng.below_wide(362_880 * 6 * 6 * 6 * 6), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
        for last in 1..9 {
            labels.swap(last, (luck % (last as u64 + 1)) as usize);
            luck /= last as u64 + 1;
        }
        let places =
            order(&mut luck).map(|stack| order(&mut luck).map(|column| 3 * stack + column));

        let mut cells = vec![0; 81];
        for (band, cells) in cells.chunks_exact_mut(27).enumerate() {
            let rows = self.bands.fill([a, b, c].map(|stack| stack.numbers[band]), rng);
            for ((stack, places), rows) in [a, b, c].into_iter().zip(places).zip(rows) {
                for ((column, row), label) in stack.columns[band].into_iter().zip(rows).zip(labels)
                {
                    cells[usize::from(9 * row + places[usize::from(column)])] = label;
                }
            }
        }
        Grid::from_valid(Shape::NINE, cells)
    }
}
