//! A simulated player, after Pelánek's model of human solving.
//!
//! The player places a random single. Where there is none, it fills the cell whose wrong
//! candidates singles refute in the fewest placements. Where singles settle no cell, it searches
//! through the wrong cases of a constraint with the fewest candidates.

use super::Reading;
use super::builtin::{NO_BLANKS, OrReason, Work};
use crate::board::{Candidate, Cover, PartialGrid, Single};
use crate::setting::{Parameter, Setting};
use crate::solve::Meter;
use crate::stats::Measured;
use crate::{Grid, Result, Rng};

pub(super) const PLAYS: Parameter =
    Parameter { name: "plays", default: "30", about: "The random plays that are averaged." };

pub(super) struct Player {
    pub(super) plays: usize,
    /// The moves after which a play ends, even if blanks are left.
    pub(super) moves: usize,
    /// Whether naked singles wait until there is no hidden one.
    pub(super) prefers_hidden: bool,
}

impl Player {
    /// One who plays to the end and takes any single. It reads the parameter `plays`.
    pub(super) fn new(setting: &Setting<'_>) -> Result<Self> {
        let plays = setting.number(PLAYS.name, 2..=100_000)?;
        Ok(Self { plays, moves: usize::MAX, prefers_hidden: false })
    }

    /// For each play of a unique puzzle, what `tally` has made of its moves. It gets the board
    /// before each, and the placements that refuted the cell's wrong candidates: 0 for a single.
    pub(super) fn play<T: Default>(
        &self,
        puzzle: &Grid,
        work: &mut Work<'_, '_>,
        rng: &mut Rng,
        tally: impl Fn(&mut T, &PartialGrid, u64),
    ) -> OrReason<Vec<T>> {
        let solution = work.only_solution(puzzle)?;
        let cover = Cover::new(puzzle).expect("it has a solution");
        let start = PartialGrid::new(&cover);
        if start.blanks == 0 {
            return Err(NO_BLANKS);
        }
        let mut play = |meter: &mut Meter<'_>| {
            let (mut board, mut total) = (start.clone(), T::default());
            for _ in 0..self.moves.min(start.blanks) {
                let (candidate, refutation) = match self.choose(&board.singles, rng) {
                    Some(single) => (single.candidate, 0),
                    None => cheapest_refutation(&board, &solution, meter, rng)?,
                };
                tally(&mut total, &board, refutation);
                meter.step().then(|| board.place(candidate))?;
            }
            Some(total)
        };
        work.walk(|meter| (0..self.plays).map(|_| play(meter)).collect())
    }

    fn choose<'a>(&self, singles: &'a [Single], rng: &mut Rng) -> Option<&'a Single> {
        let mut hidden = singles.iter().filter(|single| self.prefers_hidden && single.is_hidden());
        match hidden.clone().count() {
            0 if singles.is_empty() => None,
            0 => singles.get(rng.below(singles.len())),
            count => hidden.nth(rng.below(count)),
        }
    }
}

/// The mean over plays, as an estimate.
pub(super) fn mean(plays: &[f64]) -> Reading {
    let value = plays.iter().sum::<f64>() / plays.len() as f64;
    Reading::Estimate { value, standard_error: Measured::mean(plays).standard_error }
}

/// The move on a board with no single, and the placements that refuting its rivals took.
/// `None` if the meter ends.
fn cheapest_refutation(
    board: &PartialGrid<'_>,
    solution: &Grid,
    meter: &mut Meter<'_>,
    rng: &mut Rng,
) -> Option<(u32, u64)> {
    let is_right = |&candidate: &u32| {
        let Candidate { cell, digit, .. } = board.cover.candidates[candidate as usize];
        solution.cells()[usize::from(cell)] == digit
    };
    let settle = |constraint, splits, meter: &mut Meter<'_>, rng: &mut Rng| {
        let before = meter.steps();
        let mut wrong = board.members(constraint).filter(|candidate| !is_right(candidate));
        wrong.try_for_each(|candidate| refute(board, candidate, splits, meter, rng))?;
        Some((board.members(constraint).find(is_right)?, meter.steps() - before))
    };
    let mut blanks = Vec::from_iter(board.open_cells());
    rng.shuffle(&mut blanks);
    let mut best = None;
    for cell in blanks {
        let cap = best.map_or(u64::MAX, |(_, cost)| cost - 1);
        best = meter.within(cap, |meter| settle(cell, false, meter, rng)).or(best);
    }
    if meter.is_spent() {
        return None;
    }
    best.or_else(|| settle(any_tightest(board, rng), true, meter, rng))
}

/// Follows a wrong candidate through random singles to a contradiction. Where they run out first,
/// it refutes every case of a tightest constraint if it `splits`, and otherwise gives `None`, as it
/// does if the meter ends.
fn refute(
    board: &PartialGrid<'_>,
    wrong: u32,
    splits: bool,
    meter: &mut Meter<'_>,
    rng: &mut Rng,
) -> Option<()> {
    let mut trial = board.clone();
    meter.step().then(|| trial.place(wrong))?;
    while !trial.is_broken && !trial.singles.is_empty() {
        let single = trial.singles[rng.below(trial.singles.len())];
        meter.step().then(|| trial.place(single.candidate))?;
    }
    if trial.is_broken || !splits {
        return trial.is_broken.then_some(());
    }
    // The puzzle is unique, so a wrong candidate never fills the board.
    let mut cases = trial.members(any_tightest(&trial, rng));
    cases.try_for_each(|case| refute(&trial, case, splits, meter, rng))
}

fn any_tightest(board: &PartialGrid<'_>, rng: &mut Rng) -> u16 {
    let tightest = Vec::from_iter(board.tightest());
    tightest[rng.below(tightest.len())]
}
