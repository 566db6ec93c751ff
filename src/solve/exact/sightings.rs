//! Which clues would each leave a puzzle exactly one solution.

use std::ops::ControlFlow;

use super::{Clue, End, Options, Query, nine, search};
use crate::solve::{Meter, Stop, set_bits};
use crate::{Error, Grid, Result, Shape};

/// The candidates seen in a solution at least once, and at least twice.
///
/// On 9×9 the words are the kernel's. On other shapes each cell has two, a bit for each digit.
pub(crate) struct Sightings {
    is_nine: bool,
    once: Vec<u32>,
    twice: Vec<u32>,
}

impl Sightings {
    pub(crate) fn new(shape: Shape) -> Self {
        let is_nine = shape == Shape::NINE;
        let words = if is_nine { 40 } else { 2 * shape.cells() };
        Self { is_nine, once: vec![0; words], twice: vec![0; words] }
    }

    pub(super) fn add_words(&mut self, words: &[u32]) {
        for ((once, twice), word) in self.once.iter_mut().zip(&mut self.twice).zip(words) {
            *twice |= *once & word;
            *once |= word;
        }
    }

    pub(super) fn add_digit(&mut self, cell: usize, digit: u8) {
        let (word, bit) = self.bit_of(Clue { cell, digit });
        self.twice[word] |= self.once[word] & 1 << bit;
        self.once[word] |= 1 << bit;
    }

    fn bit_of(&self, clue: Clue) -> (usize, usize) {
        let index = usize::from(clue.digit - 1);
        if self.is_nine { nine::bit_of(clue) } else { (2 * clue.cell + index / 32, index % 32) }
    }

    fn clue_at(&self, word: usize, bit: usize) -> Option<Clue> {
        match self.is_nine {
            true => nine::clue_at(word, bit),
            false => Some(Clue { cell: word / 2, digit: (word % 2 * 32 + bit + 1) as u8 }),
        }
    }

    /// Sights every solution of `puzzle`, and counts them. It gives `None` if there are more than
    /// `cap`, or on 9×9 if there are several and the search goes so deep that there probably are.
    /// Either depends on `puzzle` alone: `guide` only speeds the search.
    pub(crate) fn take(
        &mut self,
        puzzle: &Grid,
        guide: &Grid,
        cap: u64,
        stop: Stop<'_>,
    ) -> Result<Option<u64>> {
        self.once.fill(0);
        self.twice.fill(0);
        let options = Options { max_depth: cap.max(4).ilog2() as usize - 1, ..Options::NONE };
        let (query, mut found) = (Query { puzzle, guide: Some(guide), options }, 0);
        let end = search(query, &mut Meter::unlimited(stop), &mut |solution, _| {
            solution.add_to(self);
            found += 1;
            if found > cap { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if end == End::Exhausted {
            return Err(Error::interrupted());
        }
        if found == 1 {
            let filled = (0..puzzle.cells().len()).filter(|&cell| puzzle.cells()[cell] != 0);
            filled.for_each(|cell| self.strike(Clue::of(puzzle, cell)));
        }
        Ok((found <= cap && end == End::Finished).then_some(found))
    }

    /// Leaves `clue` out of the sole clues.
    pub(crate) fn strike(&mut self, clue: Clue) {
        let (word, bit) = self.bit_of(clue);
        self.twice[word] |= 1 << bit;
    }

    /// The words that stand for candidates, with the bits of those seen exactly once.
    fn sole_words(&self) -> impl Iterator<Item = (usize, u32)> {
        let words = self.once.iter().zip(&self.twice).map(|(once, twice)| once & !twice);
        words.enumerate().filter(|&(word, bits)| bits != 0 && self.clue_at(word, 0).is_some())
    }

    /// The number of digits in blanks that exactly one solution has.
    pub(crate) fn sole_clues(&self) -> usize {
        self.sole_words().map(|(_, bits)| bits.count_ones() as usize).sum()
    }

    /// One of those, counted from 0.
    pub(crate) fn sole_clue(&self, mut index: usize) -> Option<Clue> {
        for (word, bits) in self.sole_words() {
            match index.checked_sub(bits.count_ones() as usize) {
                Some(later) => index = later,
                None => return self.clue_at(word, set_bits(bits.into()).nth(index)?),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{count, is_forced, solve};
    use super::*;
    use crate::solve::NEVER;
    use crate::testing::{any_planted, damaged_puzzle, seeded};

    fn sole_clues(puzzle: &Grid, solution: &Grid, cap: u64) -> Option<Vec<Clue>> {
        let mut sightings = Sightings::new(puzzle.shape());
        let found = sightings.take(puzzle, solution, cap, NEVER).unwrap()?;
        assert_eq!(found, count(puzzle, u64::MAX));
        let mut clues = Vec::from_iter((0..).map_while(|index| sightings.sole_clue(index)));
        assert_eq!(clues.len(), sightings.sole_clues());
        clues.sort_unstable();
        Some(clues)
    }

    #[test]
    fn a_unique_puzzle_is_never_given_up_however_deep_its_search() {
        let hard: Grid =
            "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3.."
                .parse()
                .unwrap();
        let clues = sole_clues(&hard, &solve(&hard).unwrap(), 1).unwrap();
        assert_eq!(clues.len(), 81 - hard.clues());
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn sole_and_forced_digits_match_counts_of_each_clue(
            puzzle in prop_oneof![any_planted(10, 0.45..0.7), damaged_puzzle(Shape::NINE, 28..=40)],
        ) {
            let Some(solution) = solve(&puzzle) else { return Ok(()) };
            let total = count(&puzzle, u64::MAX);
            let mut expected = Vec::new();
            for cell in (0..puzzle.cells().len()).filter(|&cell| puzzle.cells()[cell] == 0) {
                for digit in 1..=puzzle.shape().side() as u8 {
                    let (clue, mut fuller) = (Clue { cell, digit }, puzzle.clone());
                    fuller.cells_mut()[cell] = digit;
                    let with = count(&fuller, u64::MAX);
                    expected.extend((with == 1).then_some(clue));
                    if digit == solution.cells()[cell] {
                        let forced = is_forced(&puzzle, clue, &solution, &mut Meter::unlimited(NEVER));
                        prop_assert_eq!(forced, Some(with == total));
                    }
                }
            }
            prop_assert_eq!(sole_clues(&puzzle, &solution, u64::MAX), Some(expected.clone()));
            let capped = sole_clues(&puzzle, &solution, total);
            prop_assert!(capped.is_none_or(|clues| clues == expected));
            prop_assert_eq!(sole_clues(&puzzle, &solution, total - 1), None);
        }
    }
}
