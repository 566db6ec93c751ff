//! Counting the solutions of a small remainder of a puzzle, with a word for each set of candidates.
//!
//! Late in a search, the open cells often fall into parts that share no constraint. The counts of
//! the parts are multiplied, so a million solutions may cost no more than forty.

use crate::board::{Cover, set_bits};

/// The most open candidates that a remainder has.
pub(super) const MAX_CANDIDATES: usize = u128::BITS as usize;

/// Scratch space, kept between remainders. The open candidates are numbered from 0.
pub(super) struct Remainder {
    /// By constraint of the whole cover: its open candidates. All are 0 between counts.
    members: Vec<u128>,
    /// By open candidate: those that share a constraint with it, and itself.
    rivals: [u128; MAX_CANDIDATES],
    /// The candidates of each open constraint.
    constraints: Vec<u128>,
}

impl Remainder {
    pub(super) fn new(cover: &Cover) -> Self {
        let members = vec![0; cover.constraints().len()];
        Self { members, rivals: [0; MAX_CANDIDATES], constraints: Vec::new() }
    }

    /// The solutions among the `open` candidates, which are all that the open constraints have.
    pub(super) fn count(&mut self, cover: &Cover, open: &[u32]) -> u64 {
        let constraints = |&candidate: &u32| &cover.candidates[candidate as usize].constraints;
        for (number, own) in open.iter().map(constraints).enumerate() {
            own.each(|each| self.members[usize::from(each)] |= 1 << number);
        }
        for (own, rivals) in open.iter().map(constraints).zip(&mut self.rivals) {
            *rivals = own.iter().fold(0, |all, &each| all | self.members[usize::from(each)]);
        }
        self.constraints.clear();
        for &each in open.iter().flat_map(|candidate| constraints(candidate).iter()) {
            let members = std::mem::take(&mut self.members[usize::from(each)]);
            self.constraints.extend((members != 0).then_some(members));
        }
        self.product(0, self.constraints.iter().fold(0, |all, members| all | members))
    }

    /// The count for the constraints from `start` on, none of which has fewer than two candidates.
    fn product(&mut self, start: usize, mut open: u128) -> u64 {
        let (end, mut product) = (self.constraints.len(), 1u64);
        while open != 0 && product != 0 {
            let part = self.part(open);
            open &= !part;
            let own = self.constraints[start..end].iter().map(|members| members & part);
            let tightest = own.filter(|&members| members != 0).min_by_key(|it| it.count_ones());
            let mut sum = 0;
            for candidate in set_bits(tightest.expect("a candidate has a constraint")) {
                if let Some(left) = self.place(start..end, part, candidate) {
                    sum += self.product(end, left);
                }
                self.constraints.truncate(end);
            }
            product *= sum;
        }
        product
    }

    /// The candidates that are linked to the first of `open`.
    fn part(&self, open: u128) -> u128 {
        let (mut part, mut new) = (0, open & open.wrapping_neg());
        while new != 0 {
            part |= new;
            new = set_bits(new).fold(0, |all, each| all | self.rivals[each]) & open & !part;
        }
        part
    }

    /// Places `candidate` and the singles that follow, and appends the constraints of `part` that
    /// are still open. Gives the candidates left, or `None` at a contradiction.
    fn place(
        &mut self,
        from: std::ops::Range<usize>,
        part: u128,
        candidate: usize,
    ) -> Option<u128> {
        let start = self.constraints.len();
        self.constraints.extend_from_within(from);
        let (mut placed, mut open) = (1u128 << candidate, part & !self.rivals[candidate]);
        loop {
            let (before, mut kept) = (placed, start);
            for at in start..self.constraints.len() {
                let members = self.constraints[at];
                let left = members & open;
                if members & placed != 0 || members & part == 0 {
                    continue;
                } else if left & left.checked_sub(1)? == 0 {
                    placed |= left;
                    open &= !self.rivals[left.trailing_zeros() as usize];
                } else {
                    self.constraints[kept] = left;
                    kept += 1;
                }
            }
            self.constraints.truncate(kept);
            if placed == before {
                return Some(open);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::*;

    use crate::solve::exact;
    use crate::testing::{any_planted, planted_under, seeded};

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn a_count_in_bulk_is_the_number_of_solutions_visited(puzzle in prop_oneof![
            any_planted(16, 0.4..0.55),
            planted_under("latin", &[5, 8, 12], 0.3..0.55),
            planted_under("diagonal", &[6, 8], 0.05..0.3),
        ]) {
            let mut visited = 0;
            exact::enumerate(&puzzle, |_| {
                visited += 1;
                if visited < 2000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            prop_assert_eq!(exact::count(&puzzle, 2000), visited);
        }
    }
}
