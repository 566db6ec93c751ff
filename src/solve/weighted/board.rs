//! A partial grid with no clash, as exact cover, with the tables that price a placement in O(1).

use crate::Rng;
use crate::board::Cover;
use crate::rng::pick;

/// The weight of a constraint with no token, and that of a token.
const BASE: i32 = 96;
const TOKEN: i32 = 64;
const NOBODY: u32 = u32::MAX;

/// A candidate as one of its constraints lists it.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its cell, row, column and box.
    pub(super) constraints: [u16; 4],
    pub(super) candidate: u32,
}

/// A classic board's [`Cover`], laid out for speed. Its boxes' constraints come last.
pub(super) struct Problem {
    /// By candidate.
    pub(super) candidates: Vec<[u16; 4]>,
    starts: Vec<u32>,
    members: Vec<Member>,
}

impl Problem {
    pub(super) fn new(cover: &Cover) -> Self {
        let four = |all: &[u16]| all.try_into().expect("a classic board's cell has three units");
        let candidates =
            Vec::from_iter(cover.candidates.iter().map(|each| four(&each.constraints)));
        let member = |&candidate| Member { constraints: candidates[candidate as usize], candidate };
        let members = cover.members.iter().map(member).collect();
        Self { candidates, starts: cover.starts.clone(), members }
    }

    /// Four for each blank.
    pub(super) fn constraints(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn members(&self, constraint: usize) -> &[Member] {
        &self.members[self.starts[constraint] as usize..self.starts[constraint + 1] as usize]
    }
}

#[derive(Clone, Copy)]
struct Constraint {
    weight: i32,
    /// Its weight, less the worth of its owner: what taking it over gains.
    gain: i32,
    /// The placed candidate that covers it.
    owner: u32,
    /// Where it is in the list of the uncovered, while it is there.
    position: u32,
}

/// A candidate's *worth* is its bias plus the weights of its constraints.
pub(super) struct Board<'a> {
    problem: &'a Problem,
    constraints: Vec<Constraint>,
    biases: Vec<i32>,
    uncovered: Vec<u16>,
    /// The constraint that holds each token.
    tokens: Vec<u16>,
}

impl<'a> Board<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let count = problem.constraints();
        let constraint =
            |position| Constraint { weight: BASE, gain: BASE, owner: NOBODY, position };
        Self {
            problem,
            constraints: (0..count as u32).map(constraint).collect(),
            biases: vec![0; problem.candidates.len()],
            uncovered: (0..count as u16).collect(),
            tokens: Vec::new(),
        }
    }

    /// The empty cells.
    #[inline]
    pub(super) fn gaps(&self) -> u64 {
        self.uncovered.len() as u64 / 4
    }

    pub(super) fn placed(&self) -> impl Iterator<Item = usize> {
        let cells = &self.constraints[..self.constraints.len() / 4];
        cells.iter().filter(|cell| cell.owner != NOBODY).map(|cell| cell.owner as usize)
    }

    /// Sets each candidate's bias, in weights of a plain constraint.
    pub(super) fn set_biases(&mut self, biases: impl Iterator<Item = f32>) {
        self.biases.clear();
        self.biases.extend(biases.map(|bias| (bias * BASE as f32) as i32));
        for candidate in Vec::from_iter(self.placed()) {
            self.price(candidate as u32);
        }
    }

    /// Makes `owner` the owner of its constraints, at its present worth.
    #[inline]
    fn price(&mut self, owner: u32) {
        let own = self.problem.candidates[owner as usize].map(usize::from);
        let worth = self.biases[owner as usize]
            + own.iter().map(|&each| self.constraints[each].weight).sum::<i32>();
        for each in own {
            let constraint = &mut self.constraints[each];
            (constraint.gain, constraint.owner) = (constraint.weight - worth, owner);
        }
    }

    /// What placing a candidate adds to the total worth of the board.
    #[inline]
    fn score(&self, member: Member) -> i32 {
        let [cell, row, column, its_box] =
            member.constraints.map(|each| &self.constraints[usize::from(each)]);
        // A rival in the same box and line is evicted only once.
        let is_shared = (its_box.owner == row.owner) | (its_box.owner == column.owner);
        let in_box = if is_shared { its_box.weight } else { its_box.gain };
        self.biases[member.candidate as usize] + cell.gain + row.gain + column.gain + in_box
    }

    /// Examines one uncovered constraint, with at most `limit` tokens out afterwards if it adds one.
    #[inline]
    pub(super) fn step(&mut self, limit: usize, rng: &mut Rng) {
        let mut luck = rng.bits();
        let chosen = self.uncovered[pick((luck >> 32) as u32, self.uncovered.len())];
        // The score, then chance to break ties, then the candidate.
        let mut best = i64::MIN;
        for &member in self.problem.members(chosen.into()) {
            luck = luck.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let tail = (luck >> 52 << 20) as i64 | i64::from(member.candidate);
            best = best.max(i64::from(self.score(member)) << 32 | tail);
        }
        if best >> 32 >= 0 {
            self.place(best as u32 & 0xf_ffff);
        }
        if best >> 32 <= 0 {
            self.add_weight(chosen, TOKEN);
            self.tokens.push(chosen);
            while self.tokens.len() > limit {
                let giver = self.tokens.swap_remove(pick(rng.bits() as u32, self.tokens.len()));
                self.add_weight(giver, -TOKEN);
            }
        }
    }

    #[inline]
    fn add_weight(&mut self, constraint: u16, change: i32) {
        let constraint = &mut self.constraints[usize::from(constraint)];
        constraint.weight += change;
        constraint.gain += change;
        if let Some(own) = self.problem.candidates.get(constraint.owner as usize) {
            own.iter().for_each(|&each| self.constraints[usize::from(each)].gain -= change);
        }
    }

    #[inline]
    fn place(&mut self, candidate: u32) {
        let own = self.problem.candidates[candidate as usize].map(usize::from);
        for each in own {
            let Some(rivals) = self.problem.candidates.get(self.constraints[each].owner as usize)
            else {
                continue;
            };
            for &freed in rivals {
                let (constraint, position) =
                    (&mut self.constraints[usize::from(freed)], self.uncovered.len() as u32);
                *constraint =
                    Constraint { gain: constraint.weight, owner: NOBODY, position, ..*constraint };
                self.uncovered.push(freed);
            }
        }
        for each in own {
            let (position, last) =
                (self.constraints[each].position, self.uncovered[self.uncovered.len() - 1]);
            self.constraints[usize::from(last)].position = position;
            self.uncovered.swap_remove(position as usize);
        }
        self.price(candidate);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rng;
    use crate::testing::{any_planted, seeded};

    fn total_worth(board: &Board<'_>) -> i32 {
        let covered = board.constraints.iter().filter(|each| each.owner != NOBODY);
        covered.map(|each| each.weight).sum::<i32>()
            + board.placed().map(|each| board.biases[each]).sum::<i32>()
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_score_is_the_change_in_worth_and_the_grid_never_clashes(
            puzzle in any_planted(25, 0.0..0.6),
            seed: u64,
        ) {
            let (cover, mut rng) = (Cover::new(&puzzle).unwrap(), Rng::new(seed));
            let problem = Problem::new(&cover);
            let mut board = Board::new(&problem);
            for round in 0..300 {
                if board.gaps() > 0 {
                    board.step(10, &mut rng);
                }
                if round % 50 == 0 {
                    board.set_biases(cover.candidates.iter().map(|_| rng.unit() as f32 - 0.5));
                }
                if let Some(&constraint) = board.uncovered.first() {
                    let members = problem.members(constraint.into());
                    let member = members[rng.below(members.len())];
                    let expected = total_worth(&board) + board.score(member);
                    board.place(member.candidate);
                    prop_assert_eq!(total_worth(&board), expected);
                }
            }
            let grid = cover.fill(&puzzle, board.placed());
            prop_assert!(grid.clash().is_none());
            prop_assert_eq!(board.gaps() as usize, grid.shape().cells() - grid.clues());
        }
    }
}
