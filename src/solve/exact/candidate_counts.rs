//! Which clues would each leave a puzzle exactly one solution.

use std::ops::ControlFlow;

use super::dispatch::Kernel;
use super::kernel::{Clue, End, Query, Seen};
use crate::board::{bit, set_bits};
use crate::solve::{Meter, Stop};
use crate::{Error, Grid, Result, Rng, Shape};

/// Past this many solutions, it is quicker to test the candidates than to visit them all.
const FEW: u64 = 64;

/// How many solutions have each candidate: none, one or more. With one, it is a *sole clue*.
pub(crate) struct CandidateCounts {
    kernel: Kernel,
    shape: Shape,
    /// The solutions past which it gives up.
    cap: u64,
    /// Whether it then goes on, by [`Self::eliminate`].
    persists: bool,
    seen: Seen,
    /// By word: the bits that stand for candidates.
    used: Vec<u64>,
    /// By bit.
    clues: Vec<Clue>,
}

impl CandidateCounts {
    pub(crate) fn new(shape: Shape, cap: u64) -> Self {
        Self::on(Kernel::quickest(shape), shape, cap)
    }

    /// One that never gives up.
    pub(crate) fn uncapped(shape: Shape) -> Self {
        Self { persists: true, ..Self::new(shape, FEW) }
    }

    pub(super) fn on(kernel: Kernel, shape: Shape, cap: u64) -> Self {
        let last = Clue { cell: shape.cells() - 1, digit: shape.side() as u8 };
        let words = kernel.bit_of(shape, last) / 64 + 1;
        let (mut used, mut clues) = (vec![0; words], vec![last; 64 * words]);
        for cell in 0..=last.cell {
            for clue in (1..=last.digit).map(|digit| Clue { cell, digit }) {
                let at = kernel.bit_of(shape, clue);
                (used[at / 64], clues[at]) = (used[at / 64] | bit(at % 64), clue);
            }
        }
        let seen = Seen { once: used.clone(), twice: used.clone() };
        Self { kernel, shape, cap, persists: false, seen, used, clues }
    }

    /// Whether a guide helps its search.
    pub(crate) fn takes_guide(&self) -> bool {
        matches!(self.kernel, Kernel::General)
    }

    /// Visits every solution of `puzzle` and counts them, as [`Kernel::visit_few`] does. Where one
    /// that is [uncapped](Self::uncapped) would give up, it says 2 for any number.
    pub(crate) fn enumerate(
        &mut self,
        puzzle: &Grid,
        guide: &Grid,
        stop: Stop<'_>,
    ) -> Result<Option<u64>> {
        let Self { kernel, cap, ref mut seen, .. } = *self;
        seen.once.fill(0);
        seen.twice.fill(0);
        let found =
            kernel.visit_few((puzzle, guide), cap, stop, |solution| solution.add_to(seen))?;
        if found == Some(1) {
            puzzle.filled().for_each(|(cell, digit)| self.exclude(Clue { cell, digit }));
        }
        if found.is_none() && self.persists {
            return self.eliminate(puzzle, guide, stop).map(|()| Some(2));
        }
        Ok(found)
    }

    /// Finds the sole clues of a puzzle with any number of solutions, by seeking two with each
    /// candidate. Those two mostly agree, and all that they share is then no sole clue either, so few
    /// candidates need a search of their own.
    fn eliminate(&mut self, puzzle: &Grid, guide: &Grid, stop: Stop<'_>) -> Result<()> {
        let (missing, mut fuller) = (puzzle.missing_digits::<u128>(), puzzle.clone());
        let mut sole = vec![0; self.used.len()];
        for cell in puzzle.blanks() {
            for digit in set_bits(missing.candidates(cell)).map(|digit| digit as u8 + 1) {
                let at = self.kernel.bit_of(self.shape, Clue { cell, digit });
                if self.seen.twice[at / 64] & bit(at % 64) == 0 {
                    // A solution may have been seen before, so each search counts afresh.
                    self.seen.once.fill(0);
                    fuller.cells_mut()[cell] = digit;
                    let (query, mut found) = (Query::new(&fuller, Some(guide)), 0);
                    let end =
                        self.kernel.search(query, &mut Meter::unlimited(stop), &mut |it, _| {
                            it.add_to(&mut self.seen);
                            found += 1;
                            if found < 2 {
                                ControlFlow::Continue(())
                            } else {
                                ControlFlow::Break(())
                            }
                        });
                    if end == End::Exhausted {
                        return Err(Error::interrupted());
                    }
                    sole[at / 64] |= u64::from(found == 1) << (at % 64);
                }
            }
            fuller.cells_mut()[cell] = 0;
        }
        self.seen.once = sole;
        Ok(())
    }

    /// Leaves `clue` out of the sole clues.
    pub(crate) fn exclude(&mut self, clue: Clue) {
        let at = self.kernel.bit_of(self.shape, clue);
        self.seen.twice[at / 64] |= bit(at % 64);
    }

    fn sole_words(&self) -> impl Iterator<Item = u64> {
        let words = self.seen.once.iter().zip(&self.seen.twice).zip(&self.used);
        words.map(|((once, twice), used)| once & !twice & used)
    }

    fn sole_clues(&self) -> impl Iterator<Item = Clue> {
        let words = self.sole_words().zip(self.clues.chunks(64));
        words.flat_map(|(bits, clues)| set_bits(bits).map(|at| clues[at]))
    }

    /// The sole clues by cell and then by digit.
    pub(crate) fn sorted(&self) -> Vec<Clue> {
        let mut clues = Vec::from_iter(self.sole_clues());
        clues.sort_unstable();
        clues
    }

    /// A uniform choice among the sole clues, if there are any.
    pub(crate) fn choose(&self, rng: &mut Rng) -> Option<Clue> {
        let count = self.sole_words().map(|bits| bits.count_ones() as usize).sum();
        let index = (count > 0).then(|| rng.below(count))?;
        match self.kernel {
            // The general kernel's order, so that the two make the same choice.
            Kernel::Small(_) => Some(self.sorted()[index]),
            _ => self.sole_clues().nth(index),
        }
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
        let mut counts = CandidateCounts::new(puzzle.shape(), cap);
        let found = counts.enumerate(puzzle, solution, NEVER).unwrap()?;
        assert_eq!(found, count(puzzle, u64::MAX));
        Some(counts.sorted())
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

    #[test]
    fn digits_past_64_have_bits_of_their_own() {
        let full = Grid::shifted_rows(Shape::with_rules(70, crate::Rules::LATIN).unwrap());
        // An intercalate of 35 and 70, whose two fillings are the only solutions.
        let (mut puzzle, corners) = (full.clone(), [34, 69, 35 * 70 + 34, 35 * 70 + 69]);
        corners.into_iter().for_each(|cell| puzzle.cells_mut()[cell] = 0);
        let expected = corners.map(|cell| [35, 70].map(|digit| Clue { cell, digit }));
        assert_eq!(sole_clues(&puzzle, &full, 10), Some(expected.concat()));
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
            let mut uncapped = CandidateCounts { cap: 1, ..CandidateCounts::uncapped(puzzle.shape()) };
            uncapped.enumerate(&puzzle, &solution, NEVER).unwrap();
            prop_assert_eq!(&uncapped.sorted(), &expected);
            let capped = sole_clues(&puzzle, &solution, total);
            prop_assert!(capped.is_none_or(|clues| clues == expected));
            prop_assert_eq!(sole_clues(&puzzle, &solution, total - 1), None);
        }
    }
}
