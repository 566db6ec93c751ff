//! The ways to deal nine digits into the three columns of a box.

use crate::board::set_bits;

/// The digit sets of a box's three columns, in order. Digits count from 0.
pub(super) type Columns = [u16; 3];

/// Digit `d` becomes `relabelling[d]`.
pub(super) type Relabelling = [u8; 9];

/// The row or column, 0 to 2, of each digit in each of three boxes. A digit has six bits, and each
/// box has two of them.
pub(super) type ByDigit = u64;

/// The number of [`Columns`] when their order is ignored.
pub(super) const PARTITIONS: usize = 280;

const ALL: u16 = 0o777;

/// The partitions by number. Number 0 is the *standard* one: 012, 345, 678.
pub(super) struct Partitions {
    pub(super) list: Vec<Columns>,
    /// By the least set and the middle one.
    numbers: Vec<u16>,
    /// `[p][q]`: what `q` becomes under [`Self::standardising`] `p`.
    pub(super) seen_from: Vec<[u16; PARTITIONS]>,
}

/// Every ordered partition.
fn ordered() -> impl Iterator<Item = Columns> {
    let triples =
        |within: u16| (0..=ALL).filter(move |set| set.count_ones() == 3 && set & !within == 0);
    triples(ALL).flat_map(move |a| triples(ALL ^ a).map(move |b| [a, b, ALL ^ a ^ b]))
}

/// The 56 ways to fill a box's columns below a box with the columns `above`.
pub(super) fn below(above: Columns) -> Vec<Columns> {
    let is_apart = |ours: &Columns| ours.iter().zip(above).all(|(ours, theirs)| ours & theirs == 0);
    ordered().filter(is_apart).collect()
}

/// The columns that are left for the third box of a stack, or the rows for that of a band.
pub(super) fn remainder(first: Columns, second: Columns) -> Columns {
    [0, 1, 2].map(|column| ALL ^ first[column] ^ second[column])
}

/// Which of each box's three sets holds each digit.
pub(super) fn by_digit(boxes: [[u16; 3]; 3]) -> ByDigit {
    let spread = |set: u16| set_bits::<u64>(set.into()).map(|digit| 1 << (6 * digit)).sum::<u64>();
    let lines = boxes.map(|[_, second, third]| spread(second) + 2 * spread(third));
    lines[0] | lines[1] << 2 | lines[2] << 4
}

/// One of the three boxes, in the place of the first.
#[inline]
pub(super) fn one_box(boxes: ByDigit, index: usize) -> ByDigit {
    boxes >> (2 * index) & 0o03_03_03_03_03_03_03_03_03
}

impl Partitions {
    pub(super) fn new() -> Self {
        let list: Vec<Columns> = ordered().filter(|columns| columns.is_sorted()).collect();
        let mut numbers = vec![0; 1 << 18];
        (0..).zip(&list).for_each(|(number, &[a, b, _])| {
            numbers[usize::from(a) << 9 | usize::from(b)] = number
        });
        let mut partitions = Self { list, numbers, seen_from: Vec::new() };
        let seen_from = |p| partitions.images(partitions.standardising(p));
        partitions.seen_from = (0..PARTITIONS as u16).map(seen_from).collect();
        partitions
    }

    pub(super) fn number(&self, mut columns: Columns) -> u16 {
        columns.sort_unstable();
        self.numbers[usize::from(columns[0]) << 9 | usize::from(columns[1])]
    }

    /// A relabelling that turns this partition into the standard one.
    pub(super) fn standardising(&self, partition: u16) -> Relabelling {
        let digits = self.list[usize::from(partition)]
            .into_iter()
            .flat_map(|set| set_bits::<u64>(set.into()));
        let mut relabelling = [0; 9];
        (0..).zip(digits).for_each(|(label, digit)| relabelling[digit] = label);
        relabelling
    }

    /// What each partition becomes.
    pub(super) fn images(&self, relabelling: Relabelling) -> [u16; PARTITIONS] {
        let image =
            |set: u16| set_bits::<u64>(set.into()).map(|digit| 1 << relabelling[digit]).sum();
        std::array::from_fn(|partition| self.number(self.list[partition].map(image)))
    }
}
