//! Counting and drawing the ways to fill a band whose columns' digit sets are given.
//!
//! A filling puts each digit of each box in a row, so that a column's digits take different rows and
//! so do a digit's three copies. Up to relabelling and the order of boxes there are 44 kinds of
//! band, so each kind's fillings are listed once and carried over to the rest.

use itertools::iproduct;

use super::partitions::{
    ByDigit, Columns, PARTITIONS, Partitions, Relabelling, by_digit, one_box, remainder,
};
use crate::Rng;

/// Each digit's row in each box.
type Filling = ByDigit;

/// How a band maps onto the first of its class.
#[derive(Clone, Copy)]
struct Link {
    class: u8,
    digits: Relabelling,
    boxes: [u8; 3],
}

/// A [`Link`]'s digits and then its boxes, in four bits each.
#[derive(Clone, Copy)]
struct PackedLink(u64);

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
    links: Vec<PackedLink>,
    /// The class, indexed likewise. It is apart from the links so that it stays in the cache.
    class_numbers: Vec<u8>,
    /// By class: the number of fillings.
    counts: [u16; 256],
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

impl PackedLink {
    fn of(link: &Link) -> Self {
        let parts = link.digits.iter().chain(&link.boxes);
        Self(parts.rfold(0, |packed, &part| packed << 4 | u64::from(part)))
    }

    #[inline]
    fn part(self, index: usize) -> usize {
        (self.0 >> (4 * index)) as usize % 16
    }

    /// Carries a filling of the class's first band over to a band that `standardising` turns into
    /// this link's.
    #[inline]
    fn carry(self, theirs: Filling, standardising: &Relabelling) -> Filling {
        let mut relabelled = 0;
        for (digit, &standard) in standardising.iter().enumerate() {
            relabelled |= (theirs >> (6 * self.part(standard.into())) & 0o77) << (6 * digit);
        }
        (0..3).map(|ours| one_box(relabelled, self.part(9 + ours)) << (2 * ours)).sum()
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
        let class_numbers = links.iter().map(|link| link.class).collect();
        let links = links.iter().map(PackedLink::of).collect();
        let counts = std::array::from_fn(|class| classes.get(class).map_or(0, Class::count) as u16);
        let standardising = (0..PARTITIONS as u16).map(|p| partitions.standardising(p)).collect();
        Self { partitions, classes, links, class_numbers, counts, standardising }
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
        let classes = &self.class_numbers[index([seen[usize::from(second)], 0])..][..PARTITIONS];
        move |third| self.counts[usize::from(classes[usize::from(seen[usize::from(third)])])].into()
    }

    /// A uniform filling of each of the bands with these partitions.
    ///
    /// It goes stage by stage, not band by band, so that the waits for the large tables overlap.
    #[inline]
    pub(super) fn fill(&self, bands: [[u16; 3]; 3], rng: &mut Rng) -> [Filling; 3] {
        let positions = [self.position(bands[0]), self.position(bands[1]), self.position(bands[2])];
        let links = [self.links[positions[0]], self.links[positions[1]], self.links[positions[2]]];
        let mut fillings = [0; 3];
        for (filling, position) in fillings.iter_mut().zip(positions) {
            let all = &self.classes[usize::from(self.class_numbers[position])].fillings;
            *filling = all[rng.below(all.len())];
        }
        for ((filling, link), [first, ..]) in fillings.iter_mut().zip(links).zip(bands) {
            *filling = link.carry(*filling, &self.standardising[usize::from(first)]);
        }
        fillings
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
                fillings.push(by_digit([*a, *b, c]));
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
                (0..7 * count).flat_map(|_| bands.fill([numbers; 3], &mut rng)).collect();
            assert_eq!(seen, HashSet::from_iter(fillings(band)));
        }
    }
}
