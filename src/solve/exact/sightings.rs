//! Which clues would each leave a puzzle exactly one solution.

use std::ops::ControlFlow;

use super::{Clue, End, Options, Query, nine, search};
use crate::solve::{Meter, Stop, set_bits};
use crate::{Error, Grid, Result, Shape};

/// The candidates seen in a solution at least once, and at least twice.
///
/// On 9×9 the words are the kernel's. On other shapes each cell has two, a bit for each digit.
pub(super) struct Sightings {
    once: Vec<u32>,
    twice: Vec<u32>,
}

impl Sightings {
    pub(super) fn add_words(&mut self, words: &[u32]) {
        for ((once, twice), word) in self.once.iter_mut().zip(&mut self.twice).zip(words) {
            *twice |= *once & word;
            *once |= word;
        }
    }

    pub(super) fn add_digit(&mut self, cell: usize, digit: u8) {
        let (word, bit) = (2 * cell + usize::from(digit - 1) / 32, 1 << ((digit - 1) % 32));
        self.twice[word] |= self.once[word] & bit;
        self.once[word] |= bit;
    }
}

/// Every digit in a blank that exactly one solution of `puzzle` has, in order of cell and digit;
/// `None` if it has more than `cap` solutions, or on 9×9 if the search goes so deep that it probably
/// has. Either depends on `puzzle` alone: `solution`, one of its solutions, only speeds the search.
pub(crate) fn sole_clues(
    puzzle: &Grid,
    solution: &Grid,
    cap: u64,
    stop: Stop<'_>,
) -> Result<Option<Vec<Clue>>> {
    let is_nine = puzzle.shape() == Shape::NINE;
    let words = if is_nine { 40 } else { 2 * puzzle.shape().cells() };
    let (mut sightings, mut found) = (Sightings { once: vec![0; words], twice: vec![0; words] }, 0);
    let options = Options { max_depth: cap.max(4).ilog2() as usize - 1, ..Options::NONE };
    let query = Query { puzzle, guide: Some(solution), options };
    let end = search(query, &mut Meter::unlimited(stop), &mut |solution, _| {
        solution.add_to(&mut sightings);
        found += 1;
        if found > cap { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if end == End::Exhausted {
        return Err(Error::interrupted());
    }
    if found > cap || end == End::TooDeep {
        return Ok(None);
    }
    let clue_at = |word: usize, bit: usize| match is_nine {
        true => nine::clue_at(word, bit),
        false => Some(Clue { cell: word / 2, digit: (word % 2 * 32 + bit + 1) as u8 }),
    };
    let mut clues = Vec::new();
    for (word, (once, twice)) in sightings.once.iter().zip(&sightings.twice).enumerate() {
        let sole = set_bits((once & !twice).into()).filter_map(|bit| clue_at(word, bit));
        clues.extend(sole.filter(|clue| puzzle.cells()[clue.cell] == 0));
    }
    clues.sort_unstable();
    Ok(Some(clues))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{count, is_forced, solve};
    use super::*;
    use crate::solve::NEVER;
    use crate::testing::{any_planted, seeded};

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn sole_and_forced_digits_match_counts_of_each_clue(
            puzzle in prop_oneof![any_planted(10, 0.45..0.7), crate::testing::damaged_puzzle(Shape::NINE, 28..=40)],
        ) {
            let Some(solution) = solve(&puzzle) else { return Ok(()) };
            let total = count(&puzzle, u64::MAX);
            let mut expected = Vec::new();
            for cell in (0..puzzle.cells().len()).filter(|&cell| puzzle.cells()[cell] == 0) {
                for digit in 1..=puzzle.shape().side() as u8 {
                    let mut fuller = puzzle.clone();
                    fuller.cells_mut()[cell] = digit;
                    let with = count(&fuller, u64::MAX);
                    expected.extend((with == 1).then_some(Clue { cell, digit }));
                    if digit == solution.cells()[cell] {
                        let forced = is_forced(&puzzle, &solution, cell, &mut Meter::unlimited(NEVER));
                        prop_assert_eq!(forced, Some(with == total));
                    }
                }
            }
            prop_assert_eq!(sole_clues(&puzzle, &solution, u64::MAX, NEVER).unwrap(), Some(expected.clone()));
            let capped = sole_clues(&puzzle, &solution, total, NEVER).unwrap();
            prop_assert!(capped.is_none_or(|clues| clues == expected));
            prop_assert_eq!(sole_clues(&puzzle, &solution, total - 1, NEVER).unwrap(), None);
        }
    }
}
