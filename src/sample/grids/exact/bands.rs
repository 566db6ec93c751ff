//! Counting and drawing the ways to fill a band whose columns' digit sets are given.
//!
//! A filling puts each digit of each box in a row, so that a column's digits take different rows and
//! so do a digit's three copies. Up to relabelling and the order of boxes there are 44 kinds of
//! band, so each kind's fillings are listed once and carried over to the rest.

use itertools::iproduct;

use super::partitions::{Columns, PARTITIONS, Partitions, Relabelling, by_digit, remainder};
use crate::Rng;

/// By box and digit: the row.
type Filling = [[u8; 9]; 3];

/// How a band maps onto the first of its class.
#[derive(Clone, Copy)]
struct Link {
    class: u8,
    digits: Relabelling,
    boxes: [u8; 3],
}

pub(super) struct Class {
    /// The second and third partitions of its first band; the first is the standard one.
    pub(super) first: [u16; 2],
    /// How many such pairs it has.
    pub(super) size: u64,
    fillings: Vec<Filling>,
}

pub(super) struct Bands {
    pub(super) partitions: Partitions,
    pub(super) classes: Vec<Class>,
    /// By a band's second and third partitions, where its first is the standard one.
    links: Vec<Link>,
    /// The number of fillings, indexed likewise.
    counts: Vec<u16>,
    /// By partition.
    standardising: Vec<Relabelling>,
}

const IDENTITY: Relabelling = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/// These generate every relabelling that keeps the standard partition.
const KEEPERS: [Relabelling; 4] = [
    [1, 0, 2, 3, 4, 5, 6, 7, 8],
    [1, 2, 0, 3, 4, 5, 6, 7, 8],
    [3, 4, 5, 0, 1, 2, 6, 7, 8],
    [3, 4, 5, 6, 7, 8, 0, 1, 2],
];

fn index([second, third]: [u16; 2]) -> usize {
    usize::from(second) * PARTITIONS + usize::from(third)
}

impl Link {
    /// The link of the band that relabelling this one and reordering its boxes gives.
    /// The new band's box `b` is this one's `order[b]`.
    fn moved(self, relabelling: Relabelling, order: [usize; 3]) -> Self {
        let mut digits = [0; 9];
        (0..9).for_each(|old| digits[usize::from(relabelling[old])] = self.digits[old]);
        Self { class: self.class, digits, boxes: order.map(|old| self.boxes[old]) }
    }
}

impl Class {
    pub(super) fn count(&self) -> u64 {
        self.fillings.len() as u64
    }
}

impl Bands {
    pub(super) fn new() -> Self {
        let partitions = Partitions::new();
        let keepers = KEEPERS.map(|relabelling| (relabelling, partitions.images(relabelling)));
        let mut links: Vec<Option<Link>> = vec![None; PARTITIONS * PARTITIONS];
        let mut classes = Vec::new();
        for first in iproduct!(0..PARTITIONS as u16, 0..PARTITIONS as u16).map(<[u16; 2]>::from) {
            let own = Link { class: classes.len() as u8, digits: IDENTITY, boxes: [0, 1, 2] };
            let (mut waiting, mut size) = (vec![(first, own)], 0);
            while let Some((band @ [a, b], link)) = waiting.pop() {
                if links[index(band)].is_some() {
                    continue;
                }
                links[index(band)] = Some(link);
                size += 1;
                for (relabelling, images) in &keepers {
                    let relabelled = band.map(|p| images[usize::from(p)]);
                    waiting.push((relabelled, link.moved(*relabelling, [0, 1, 2])));
                }
                waiting.push(([b, a], link.moved(IDENTITY, [0, 2, 1])));
                let from_second =
                    [0, b].map(|p| partitions.seen_from[usize::from(a)][usize::from(p)]);
                waiting.push((from_second, link.moved(partitions.standardising(a), [1, 0, 2])));
            }
            if size > 0 {
                let band = [0, first[0], first[1]].map(|p| partitions.list[usize::from(p)]);
                classes.push(Class { first, size, fillings: fillings(band) });
            }
        }
        let links: Vec<Link> = links.into_iter().flatten().collect();
        let counts =
            links.iter().map(|link| classes[usize::from(link.class)].count() as u16).collect();
        let standardising = (0..PARTITIONS as u16).map(|p| partitions.standardising(p)).collect();
        Self { partitions, classes, links, counts, standardising }
    }

    #[inline]
    fn position(&self, [first, second, third]: [u16; 3]) -> usize {
        let seen = &self.partitions.seen_from[usize::from(first)];
        index([seen[usize::from(second)], seen[usize::from(third)]])
    }

    /// The number of fillings of a band with these two partitions, as a function of its third.
    #[inline]
    pub(super) fn counts_with(&self, first: u16, second: u16) -> impl Fn(u16) -> u64 + use<'_> {
        let seen = &self.partitions.seen_from[usize::from(first)];
        let counts = &self.counts[index([seen[usize::from(second)], 0])..][..PARTITIONS];
        move |third| counts[usize::from(seen[usize::from(third)])].into()
    }

    /// A uniform filling of the band with these partitions.
    #[inline]
    pub(super) fn fill(&self, band: [u16; 3], rng: &mut Rng) -> Filling {
        let link = self.links[self.position(band)];
        let fillings = &self.classes[usize::from(link.class)].fillings;
        let filling = &fillings[rng.below(fillings.len())];
        let ([a, b, c], mut ours) = (link.boxes.map(usize::from), [[0; 9]; 3]);
        for (digit, &standard) in self.standardising[usize::from(band[0])].iter().enumerate() {
            let theirs = usize::from(link.digits[usize::from(standard)]);
            (ours[0][digit], ours[1][digit], ours[2][digit]) =
                (filling[a][theirs], filling[b][theirs], filling[c][theirs]);
        }
        ours
    }
}

/// Every way to give a box's digits rows, as the digit set of each row.
fn arrangements(columns: Columns) -> Vec<[u16; 3]> {
    let crosses = |row: &u16| columns.iter().all(|column| (row & column).count_ones() == 1);
    let rows: Vec<u16> = (0..0o1000).filter(crosses).collect();
    let pairs = rows.iter().flat_map(|&a| rows.iter().map(move |&b| (a, b)));
    pairs.filter(|(a, b)| a & b == 0).map(|(a, b)| [a, b, 0o777 ^ a ^ b]).collect()
}

fn fillings(band: [Columns; 3]) -> Vec<Filling> {
    let [first, second, third] = band.map(arrangements);
    let mut fillings = Vec::new();
    for a in &first {
        for b in second.iter().filter(|b| (0..3).all(|row| a[row] & b[row] == 0)) {
            let c = remainder(*a, *b);
            // The list is in order of its first two rows.
            if third.binary_search(&c).is_ok() {
                fillings.push([*a, *b, c].map(by_digit));
            }
        }
    }
    fillings
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn there_are_44_classes_and_the_known_number_of_bands() {
        let bands = Bands::new();
        assert_eq!(bands.classes.len(), 44);
        let with_standard_box: u64 =
            bands.classes.iter().map(|class| class.size * class.count()).sum();
        assert_eq!(with_standard_box * 1680 * 36, 948_109_639_680);
    }

    #[test]
    fn a_band_far_from_its_class_first_gets_each_of_its_own_fillings() {
        let (bands, mut rng) = (Bands::new(), Rng::new(1));
        for _ in 0..10 {
            let numbers = [(); 3].map(|()| rng.below(PARTITIONS) as u16);
            let band = numbers.map(|number| bands.partitions.list[usize::from(number)]);
            let count = bands.counts_with(numbers[0], numbers[1])(numbers[2]);
            let seen: HashSet<Filling> =
                (0..20 * count).map(|_| bands.fill(numbers, &mut rng)).collect();
            assert_eq!(seen, HashSet::from_iter(fillings(band)));
        }
    }
}
