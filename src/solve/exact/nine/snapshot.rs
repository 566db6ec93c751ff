//! The kernel's state as plain words, for the code outside its loop.

use std::ops::ControlFlow;

use super::lanes::Lanes;
use super::rules::Candidates;
use crate::board::set_bits;
use crate::solve::Meter;
use crate::solve::exact::general;
use crate::solve::exact::kernel::{End, Found, Seen};
use crate::{Grid, Shape};

pub(super) struct Snapshot([[u32; 8]; 5]);

impl Snapshot {
    #[inline(always)]
    pub(super) fn of<L: Lanes>(&[a, b, c, d, e]: &Candidates<L>) -> Self {
        Self([a.to_words(), b.to_words(), c.to_words(), d.to_words(), e.to_words()])
    }

    fn for_each_candidate(&self, mut visit: impl FnMut(usize, u8)) {
        for (digit, bands) in (1..=9).zip(self.0.as_flattened().chunks_exact(4)) {
            for (band, &word) in bands[..3].iter().enumerate() {
                set_bits::<u64>(word.into()).for_each(|bit| visit(27 * band + bit, digit));
            }
        }
    }

    /// Each cell's candidates, as bits from 0.
    pub(super) fn by_cell(&self) -> [u16; 81] {
        let mut candidates = [0; 81];
        self.for_each_candidate(|cell, digit| candidates[cell] |= 1 << (digit - 1));
        candidates
    }

    /// Whether these candidates hold a solution, by clause learning; `None` if the meter ends first.
    #[cold]
    pub(super) fn is_solvable(&self, meter: &mut Meter<'_>) -> Option<bool> {
        let allowed = self.by_cell();
        let (blank, mut found) = (Grid::blank(Shape::NINE), false);
        let end = general::search(
            &blank,
            None,
            &|cell| allowed[cell].into(),
            meter,
            general::Goal::Visit(&mut |_, _| {
                found = true;
                ControlFlow::Break(())
            }),
        );
        (end == End::Finished).then_some(found)
    }
}

impl Found for Snapshot {
    fn to_grid(&self) -> Grid {
        let mut cells = vec![0; 81];
        self.for_each_candidate(|cell, digit| cells[cell] = digit);
        Grid::from_valid(Shape::NINE, cells)
    }

    fn add_to(&self, seen: &mut Seen) {
        let (pairs, _) = self.0.as_flattened()[..4 * 9].as_chunks();
        seen.add(0, pairs.iter().map(|&[low, high]| u64::from(low) | u64::from(high) << 32));
    }
}
