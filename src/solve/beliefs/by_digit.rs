//! Messages on a classic board, where a digit's places in a band are weighed all together.
//!
//! Within a band, a digit takes each row once and each box once. That is a matching of boxes to
//! rows, and its marginals are ratios of permanents. A stack is the same with columns. So one digit
//! at a time hears from the cells, solves its bands, then its stacks, and answers the cells. No
//! short loop between a box and a line is left to mislead it.

use super::lanes::Product;
use super::permanents::{MAX_ORDER, Permanents};
use super::{LANES, Lanes, Messages, are_within};
use crate::Shape;
use crate::board::{Candidate, Cover};

/// No message to a cell is above this.
const CEILING: Lanes = Lanes::all(1e6);

/// Where a candidate is: its blank, and its entries in its digit's bands and stacks.
#[derive(Clone, Copy)]
struct Place {
    blank: u16,
    entries: [u16; 2],
}

/// The part of the board that one digit still has to fill.
struct Digit {
    candidates: usize,
    /// For its bands, and for its stacks: the order of each matrix, and their entries in all.
    orders: [Vec<u8>; 2],
    entries: [usize; 2],
}

/// A puzzle's candidates as entries of matrices.
pub(crate) struct Bands {
    blanks: usize,
    places: Vec<Place>,
    digits: Vec<Digit>,
}

impl Bands {
    /// `None` unless the board is classic, with boxes small enough for exact permanents.
    /// The candidates must be [in order of digit](Cover::by_digit).
    pub(crate) fn new(cover: &Cover, shape: Shape) -> Option<Self> {
        let sides = [shape.box_rows(), shape.box_columns()];
        if !shape.is_classic() || sides.iter().any(|&side| side > MAX_ORDER) {
            return None;
        }
        let place = |each: &Candidate| Place { blank: each.constraints[0], entries: [0; 2] };
        let mut places = Vec::from_iter(cover.candidates.iter().map(place));
        let (mut digits, mut rest) = (Vec::new(), &mut places[..]);
        for own in cover.candidates.chunk_by(|a, b| a.digit == b.digit) {
            let places = rest.split_off_mut(..own.len())?;
            let mut digit =
                Digit { candidates: own.len(), orders: [vec![], vec![]], entries: [0; 2] };
            for way in 0..2 {
                // A band, then a box of it and a line of it.
                let locate = |candidate: &Candidate| {
                    let cell = usize::from(candidate.cell);
                    let at = [cell / shape.side(), cell % shape.side()];
                    (at[way] / sides[way], at[1 - way] / sides[1 - way], at[way] % sides[way])
                };
                let mut lacking = [(0u32, 0u32); MAX_ORDER];
                for (band, box_, line) in own.iter().map(locate) {
                    lacking[band] = (lacking[band].0 | 1 << box_, lacking[band].1 | 1 << line);
                }
                let mut starts = [0; MAX_ORDER];
                for ((_, lines), start) in lacking.iter().zip(&mut starts) {
                    let order = lines.count_ones();
                    *start = digit.entries[way] as u32;
                    digit.orders[way].extend((order > 0).then_some(order as u8));
                    digit.entries[way] += order.pow(2) as usize;
                }
                let rank = |set: u32, member: usize| (set & ((1 << member) - 1)).count_ones();
                for ((band, box_, line), place) in own.iter().map(locate).zip(&mut *places) {
                    let (boxes, lines) = lacking[band];
                    let entry = rank(boxes, box_) * lines.count_ones() + rank(lines, line);
                    place.entries[way] = (starts[band] + entry) as u16;
                }
            }
            digits.push(digit);
        }
        Some(Self { blanks: cover.blanks, places, digits })
    }

    /// The messages at the start: one from each candidate to its cell, and then one from each entry
    /// of each stack. To rule a candidate out, set its message to 0.
    pub(crate) fn even_messages(&self) -> Vec<Lanes> {
        let stacks: usize = self.digits.iter().map(|digit| digit.entries[1]).sum();
        vec![Lanes::ONE; self.places.len() + stacks]
    }
}

pub(crate) struct ByDigit<'a> {
    bands: &'a Bands,
    reaction: f32,
    /// The least share of its cell's messages that a candidate keeps.
    floor: f32,
    /// As in [`Bands::even_messages`].
    pub(crate) messages: Vec<Lanes>,
    /// By blank: the sum of the messages to it.
    totals: Vec<Lanes>,
    /// Scratch space for one digit. By candidate: its prior weight, and what its cell tells it.
    heard: Vec<(Lanes, Lanes)>,
    matrices: Vec<Lanes>,
    from_bands: Vec<Lanes>,
    permanents: Permanents,
}

impl<'a> ByDigit<'a> {
    pub(crate) fn new(bands: &'a Bands, reaction: f32, floor: f32) -> Self {
        let most = |size: fn(&Digit) -> usize| bands.digits.iter().map(size).max().unwrap_or(0);
        let entries = vec![Lanes::ZERO; most(|digit| digit.entries[0].max(digit.entries[1]))];
        Self {
            bands,
            reaction,
            floor,
            messages: bands.even_messages(),
            totals: vec![Lanes::ZERO; bands.blanks],
            heard: vec![(Lanes::ZERO, Lanes::ZERO); most(|digit| digit.candidates)],
            matrices: entries.clone(),
            from_bands: entries,
            permanents: Permanents::new(),
        }
    }

    /// A sweep with even weights, which also gives a rough natural logarithm of the number of
    /// solutions: the Bethe estimate, with the reaction allowed for. It is 0 for a full grid.
    #[inline(always)]
    pub(crate) fn sweep_for_entropy(&mut self, beliefs: &mut [Lanes]) -> Lanes {
        let [mut factors, links] = self.pass::<true>(beliefs, |_, _| Lanes::ONE);
        for &total in &self.totals {
            factors.times(total);
        }
        let (reaction, blanks) = (self.reaction, self.bands.blanks as f32);
        let when_full = blanks * (1.0 - reaction) * libm::logf(1.0 - reaction);
        factors.ln() - (links.ln() + Lanes::all(when_full)) / Lanes::all(reaction)
    }

    /// With `ENTROPY`, it returns the products of the permanents and of the terms for the links
    /// between candidates and cells.
    #[inline(always)]
    fn pass<const ENTROPY: bool>(
        &mut self,
        mut beliefs: &mut [Lanes],
        weight: impl Fn(usize, Lanes) -> Lanes,
    ) -> [Product; 2] {
        let (reaction, floor) = (Lanes::all(self.reaction), Lanes::all(self.floor));
        let (places, totals) = (&self.bands.places[..], &mut self.totals[..]);
        let (to_cells, mut from_stacks) = self.messages.split_at_mut(places.len());
        let (matrices, from_bands) = (&mut self.matrices[..], &mut self.from_bands[..]);
        // Summed afresh, so that rounding cannot build up.
        totals.fill(Lanes::ZERO);
        for (place, &message) in places.iter().zip(&*to_cells) {
            totals[usize::from(place.blank)] += message;
        }
        let ([mut factors, mut links], mut first) = ([Product::ONE; 2], 0);
        for digit in &self.bands.digits {
            let count = digit.candidates;
            let (places, to_cells) = (&places[first..][..count], &mut to_cells[first..][..count]);
            let beliefs = beliefs.split_off_mut(..count).expect("each candidate has a belief");
            let from_stacks = from_stacks.split_off_mut(..digit.entries[1]).expect("as made");
            let heard = &mut self.heard[..count];

            matrices[..digit.entries[0]].fill(Lanes::ZERO);
            for at in 0..count {
                let (Place { blank, entries: [band, stack] }, own) = (places[at], to_cells[at]);
                let rivals = totals[usize::from(blank)] - reaction * own;
                let prior = weight(first + at, beliefs[at]);
                let odds = (prior / rivals.at_least(Lanes::all(1e-10))).only_where(own);
                heard[at] = (prior, odds);
                matrices[usize::from(band)] += odds * from_stacks[usize::from(stack)];
            }
            let factors = ENTROPY.then_some(&mut factors);
            let factors =
                solve(&mut self.permanents, &digit.orders[0], matrices, from_bands, factors);

            matrices[..digit.entries[1]].fill(Lanes::ZERO);
            for (&Place { entries: [band, stack], .. }, &(_, odds)) in places.iter().zip(&*heard) {
                matrices[usize::from(stack)] += odds * from_bands[usize::from(band)];
            }
            solve(&mut self.permanents, &digit.orders[1], matrices, from_stacks, factors);

            for at in 0..count {
                let Place { blank, entries: [band, stack] } = places[at];
                let ((prior, odds), old) = (heard[at], to_cells[at]);
                let room = from_bands[usize::from(band)] * from_stacks[usize::from(stack)];
                let (belief, total) = (room * odds, &mut totals[usize::from(blank)]);
                let new = prior * room / (Lanes::ONE - reaction * belief);
                let new = new.at_least(floor * *total).at_most(CEILING).only_where(old);
                *total = (*total - old).at_least(Lanes::ZERO) + new;
                (to_cells[at], beliefs[at]) = (new, belief);
                if ENTROPY {
                    links.times(Lanes::ONE + reaction * new * odds);
                }
            }
            first += count;
        }
        [factors, links]
    }
}

/// Sets the `minors` of matrices that lie end to end, and multiplies `product` by their permanents.
#[inline(always)]
fn solve<'p>(
    permanents: &mut Permanents,
    orders: &[u8],
    matrices: &[Lanes],
    minors: &mut [Lanes],
    mut product: Option<&'p mut Product>,
) -> Option<&'p mut Product> {
    let mut start = 0;
    for order in orders.iter().map(|&order| usize::from(order)) {
        let permanent = permanents.of(order, &matrices[start..], &mut minors[start..]);
        if let Some(product) = &mut product {
            product.times(permanent);
        }
        start += order * order;
    }
    product
}

impl Messages for ByDigit<'_> {
    #[inline(always)]
    fn sweep(&mut self, beliefs: &mut [Lanes], weight: impl Fn(usize, Lanes) -> Lanes) {
        self.pass::<false>(beliefs, weight);
    }

    /// A box's messages from its stack can all be scaled, since those from its band make up for it.
    #[inline(always)]
    fn rescale(&mut self) -> [bool; LANES] {
        let mut rest = &mut self.messages[self.bands.places.len()..];
        for &order in self.bands.digits.iter().flat_map(|digit| &digit.orders[1]) {
            let order = usize::from(order);
            let matrix = rest.split_off_mut(..order * order).expect("as made");
            for of_box in matrix.chunks_exact_mut(order) {
                let scale = Lanes::ONE / Lanes::sum(of_box);
                for message in of_box {
                    *message = *message * scale;
                }
            }
        }
        are_within(1e5, self.totals.iter().copied())
    }

    fn reset(&mut self, lane: usize) {
        self.messages.iter_mut().for_each(|message| message.0[lane] = 1.0);
    }
}
