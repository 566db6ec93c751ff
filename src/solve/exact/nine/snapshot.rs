//! The kernel's state as plain words, for the code outside its loop.

use std::ops::ControlFlow;

use super::lanes::Lanes;
use super::rules::Candidates;
use crate::solve::exact::{Clue, End, Found, Sightings, general};
use crate::solve::{Meter, set_bits};
use crate::{Grid, Shape};

pub(super) struct Snapshot([[u32; 8]; 5]);

/// The candidate that a bit of a snapshot's word stands for; `None` in the words that are copies.
pub(in crate::solve::exact) fn clue_at(word: usize, bit: usize) -> Option<Clue> {
    let (digit, band) = (word / 4 + 1, word % 4);
    (digit <= 9 && band < 3).then_some(Clue { cell: 27 * band + bit, digit: digit as u8 })
}

/// The word and bit that [`clue_at`] takes to `clue`.
pub(in crate::solve::exact) fn bit_of(Clue { cell, digit }: Clue) -> (usize, usize) {
    (4 * usize::from(digit - 1) + cell / 27, cell % 27)
}

impl Snapshot {
    #[inline(always)]
    pub(super) fn of<L: Lanes>(&[a, b, c, d, e]: &Candidates<L>) -> Self {
        Self([a.to_words(), b.to_words(), c.to_words(), d.to_words(), e.to_words()])
    }

    fn for_each_candidate(&self, mut visit: impl FnMut(usize, u8)) {
        for (digit, bands) in (1..=9).zip(self.0.as_flattened().chunks_exact(4)) {
            for (band, &word) in bands[..3].iter().enumerate() {
                set_bits(word.into()).for_each(|bit| visit(27 * band + bit, digit));
            }
        }
    }

    /// Whether these candidates hold a solution, by clause learning; `None` if the meter ends first.
    #[cold]
    pub(super) fn is_solvable(&self, meter: &mut Meter<'_>) -> Option<bool> {
        let mut allowed = [0; 81];
        self.for_each_candidate(|cell, digit| allowed[cell] |= 1 << (digit - 1));
        let (blank, mut found) = (Grid::blank(Shape::NINE), false);
        let end = general::search(&blank, None, &|cell| allowed[cell], meter, &mut |_, _| {
            found = true;
            ControlFlow::Break(())
        });
        (end == End::Finished).then_some(found)
    }
}

impl Found for Snapshot {
    fn to_grid(&self) -> Grid {
        let mut cells = vec![0; 81];
        self.for_each_candidate(|cell, digit| cells[cell] = digit);
        Grid::from_valid(Shape::NINE, cells)
    }

    fn add_to(&self, sightings: &mut Sightings) {
        sightings.add_words(self.0.as_flattened());
    }
}
