//! A simulated player, after Pelánek's model of human solving.
//!
//! The player places a random single. Where there is none, it fills the cell whose wrong
//! candidates take the fewest placements to refute.

use super::Reading;
use super::board::{Board, Candidate, Geometry, Single};
use super::builtin::{NO_BLANKS, Reason, Work};
use crate::setting::{Parameter, Setting};
use crate::solve::Meter;
use crate::stats::Measured;
use crate::{Grid, Result, Rng};

pub(super) const PLAYS: Parameter =
    Parameter { name: "plays", default: "30", about: "The random plays that are averaged." };

/// What the player sees before a move.
pub(super) struct Turn<'a> {
    pub(super) board: &'a Board<'a>,
    /// The placements that refuted the cell's wrong candidates; 0 if there is a single.
    pub(super) refutation: u64,
}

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

    /// For each play of a unique puzzle, what `tally` has made of its turns.
    pub(super) fn play<T: Default>(
        &self,
        puzzle: &Grid,
        work: &mut Work<'_, '_>,
        rng: &mut Rng,
        tally: impl Fn(&mut T, &Turn<'_>),
    ) -> Result<Vec<T>, Reason> {
        let (solution, geometry) = (work.only_solution(puzzle)?, Geometry::new(puzzle.shape()));
        let start = Board::new(&geometry, puzzle);
        if start.blanks == 0 {
            return Err(NO_BLANKS);
        }
        let mut play = |meter: &mut Meter<'_>| {
            let (mut board, mut total) = (start.clone(), T::default());
            for _ in 0..self.moves.min(start.blanks) {
                let (candidate, refutation) = match self.choose(&board.singles, rng) {
                    Some(single) => (single.candidate(), 0),
                    None => cheapest_refutation(&board, &solution, meter, rng)?,
                };
                tally(&mut total, &Turn { board: &board, refutation });
                board.place(candidate, meter)?;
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

/// The right digit of the blank that is cheapest to settle, and the cost; `None` if the meter ends.
fn cheapest_refutation(
    board: &Board<'_>,
    solution: &Grid,
    meter: &mut Meter<'_>,
    rng: &mut Rng,
) -> Option<(Candidate, u64)> {
    // Each blank has a seed, and so one cost however often it is tried under a rising cap.
    let blanks = (0..board.cells().len()).filter(|&cell| board.cells()[cell] != 0);
    let mut blanks = Vec::from_iter(blanks.map(|cell| (cell, rng.bits())));
    rng.shuffle(&mut blanks);
    let (mut cap, mut best) = (4, None);
    while best.is_none() {
        cap *= 2;
        for &(cell, seed) in &blanks {
            let right = (cell, usize::from(solution.cells()[cell] - 1));
            let (before, mut rng) = (meter.steps(), Rng::new(seed));
            let wrong = &mut board.members(cell).filter(|&candidate| candidate != right);
            if meter.within(cap, |meter| refute(board, wrong, meter, &mut rng)).is_some() {
                let cost = meter.steps() - before;
                (cap, best) = (cost - 1, Some((right, cost)));
            } else if meter.is_spent() {
                return None;
            }
        }
    }
    best
}

/// Follows each of the `wrong` candidates through random singles to a contradiction. Where singles
/// run out first, every case of a tightest constraint is refuted in turn. `None` if the meter ends.
fn refute(
    board: &Board<'_>,
    wrong: &mut dyn Iterator<Item = Candidate>,
    meter: &mut Meter<'_>,
    rng: &mut Rng,
) -> Option<()> {
    for candidate in wrong {
        let mut trial = board.clone();
        trial.place(candidate, meter)?;
        while !trial.is_broken && !trial.singles.is_empty() {
            trial.place(trial.singles[rng.below(trial.singles.len())].candidate(), meter)?;
        }
        if !trial.is_broken {
            // The puzzle is unique, so a wrong candidate never fills the board.
            let tightest = Vec::from_iter(trial.tightest());
            refute(&trial, &mut trial.members(tightest[rng.below(tightest.len())]), meter, rng)?;
        }
    }
    Some(())
}
