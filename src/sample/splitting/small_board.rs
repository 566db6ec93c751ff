//! A search for boards of up to 64 cells, which keeps each digit's candidates in one word.
//!
//! Splitting asks millions of easy questions. On these boards, setting up clause learning for one
//! takes ten times as long as answering it here. It has no budget and counts no steps.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use crate::solve::exact::Clue;
use crate::solve::set_bits;
use crate::{Grid, Shape};

const MOST_DIGITS: usize = 8;

/// Hidden singles cost more than they save once no more cells than this are undecided.
const FEW_CELLS: u32 = 24;

/// Sets of cells are words, with a bit for each cell.
pub(super) struct SmallBoard {
    /// By cell: the other cells of its row, column and box.
    peers: [u64; 64],
    units: Vec<u64>,
}

/// Is shown a solution, as the cells of each digit.
type Visit<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>;

#[derive(Clone, Copy)]
struct State<const SIDE: usize> {
    /// By digit: the cells that hold it or still may.
    candidates: [u64; SIDE],
    /// The cells whose digit has not yet been taken from their peers.
    undecided: u64,
}

impl SmallBoard {
    /// `None` if the shape is too large.
    pub(super) fn of(shape: Shape) -> Option<&'static Self> {
        static BOARDS: [[OnceLock<SmallBoard>; 3]; 3] =
            [const { [const { OnceLock::new() }; 3] }; 3];
        (shape.side() <= MOST_DIGITS).then(|| {
            BOARDS[shape.box_rows() - 2][shape.box_columns() - 2].get_or_init(|| Self::new(shape))
        })
    }

    fn new(shape: Shape) -> Self {
        let mut units = vec![0u64; 3 * shape.side()];
        for (cell, place) in shape.places().enumerate() {
            for (kind, unit) in place.units().into_iter().enumerate() {
                units[kind * shape.side() + unit] |= 1 << cell;
            }
        }
        let peers = std::array::from_fn(|cell| {
            let own = units.iter().filter(|&&unit| unit >> cell & 1 == 1);
            own.fold(0, |peers, unit| peers | unit) & !(1 << cell)
        });
        Self { peers, units }
    }

    /// The solutions of `puzzle` that do not have `ban`, or `limit` if there are more.
    pub(super) fn count(&self, puzzle: &Grid, ban: Option<Clue>, limit: u64) -> u64 {
        let mut found = 0;
        self.enumerate(puzzle, ban, &mut |_| {
            found += 1;
            if found < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        found
    }

    /// The number of solutions, and the clues for blanks that exactly one of them has; `None` if
    /// there are more than `cap`.
    pub(super) fn sole_clues(&self, puzzle: &Grid, cap: u64) -> Option<(u64, ClueSet)> {
        let (mut once, mut twice, mut found) = ([0; MOST_DIGITS], [0; MOST_DIGITS], 0);
        self.enumerate(puzzle, None, &mut |solution| {
            for ((once, twice), cells) in once.iter_mut().zip(&mut twice).zip(solution) {
                *twice |= *once & cells;
                *once |= cells;
            }
            found += 1;
            if found <= cap { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let blanks = cells_by_value(puzzle)[0];
        let sole = std::array::from_fn(|digit| once[digit] & !twice[digit] & blanks);
        (found <= cap).then_some((found, ClueSet(sole)))
    }

    fn enumerate(&self, puzzle: &Grid, ban: Option<Clue>, visit: Visit<'_>) {
        let _ = match puzzle.shape().side() {
            4 => self.search(self.load::<4>(puzzle, ban), visit),
            6 => self.search(self.load::<6>(puzzle, ban), visit),
            _ => self.search(self.load::<MOST_DIGITS>(puzzle, ban), visit),
        };
    }

    fn load<const SIDE: usize>(&self, puzzle: &Grid, ban: Option<Clue>) -> State<SIDE> {
        let cells = cells_by_value(puzzle);
        let mut candidates = std::array::from_fn(|digit| {
            (cells[0] | cells[digit + 1]) & !self.seen(cells[digit + 1])
        });
        if let Some(Clue { cell, digit }) = ban {
            candidates[usize::from(digit - 1)] &= !(1 << cell);
        }
        State { candidates, undecided: cells[0] }
    }

    /// The peers of any of `cells`.
    fn seen(&self, cells: u64) -> u64 {
        set_bits(cells).fold(0, |seen, cell| seen | self.peers[cell % 64])
    }

    /// Two of `cells` that clash are both left with no candidate.
    fn place<const SIDE: usize>(&self, state: &mut State<SIDE>, digit: usize, cells: u64) {
        let own = state.candidates[digit] & !self.seen(cells);
        state.candidates.iter_mut().for_each(|others| *others &= !cells);
        state.candidates[digit] = own;
        state.undecided &= !cells;
    }

    /// The cells that are a digit's only place in some unit; `None` if a unit has no place for it.
    fn only_places(&self, candidates: u64) -> Option<u64> {
        let (mut only, mut is_lost) = (0, false);
        for places in self.units.iter().map(|unit| unit & candidates) {
            is_lost |= places == 0;
            only |= if places & places.wrapping_sub(1) == 0 { places } else { 0 };
        }
        (!is_lost).then_some(only)
    }

    fn search<const SIDE: usize>(
        &self,
        mut state: State<SIDE>,
        visit: Visit<'_>,
    ) -> ControlFlow<()> {
        'deducing: loop {
            // The cells with at least one, two and three candidates.
            let (mut one, mut two, mut three) = (0, 0, 0);
            for cells in state.candidates {
                (one, two, three) = (one | cells, two | one & cells, three | two & cells);
            }
            if one != u64::MAX >> (64 - SIDE * SIDE) {
                return ControlFlow::Continue(());
            }
            if state.undecided == 0 {
                return visit(&state.candidates);
            }
            let (singles, pairs) = (state.undecided & !two, state.undecided & !three);
            if singles != 0 {
                state.undecided &= !singles;
                state
                    .candidates
                    .iter_mut()
                    .for_each(|cells| *cells &= !self.seen(*cells & singles));
                continue;
            }
            if pairs == 0 || state.undecided.count_ones() > FEW_CELLS {
                for digit in 0..SIDE {
                    let Some(only) = self.only_places(state.candidates[digit]) else {
                        return ControlFlow::Continue(());
                    };
                    let hidden = only & state.undecided;
                    if hidden != 0 {
                        self.place(&mut state, digit, hidden);
                        continue 'deducing;
                    }
                }
            }
            let cell = 1 << if pairs == 0 { state.undecided } else { pairs }.trailing_zeros();
            let digit = state.candidates.iter().position(|cells| cells & cell != 0);
            let (digit, mut guess) = (digit.expect("every cell has a candidate"), state);
            self.place(&mut guess, digit, cell);
            self.search(guess, visit)?;
            state.candidates[digit] &= !cell;
        }
    }
}

/// The blanks, and then the cells of each digit.
fn cells_by_value(puzzle: &Grid) -> [u64; MOST_DIGITS + 1] {
    let mut cells = [0; MOST_DIGITS + 1];
    for (cell, &value) in puzzle.cells().iter().enumerate() {
        cells[usize::from(value)] |= 1 << cell;
    }
    cells
}

/// Clues, as the cells of each digit.
#[derive(Clone, Copy)]
pub(super) struct ClueSet([u64; MOST_DIGITS]);

impl ClueSet {
    pub(super) fn without(mut self, Clue { cell, digit }: Clue) -> Self {
        self.0[usize::from(digit - 1)] &= !(1 << cell);
        self
    }

    pub(super) fn len(self) -> usize {
        self.0.iter().map(|cells| cells.count_ones() as usize).sum()
    }

    /// By cell and then by digit, which is the order of the search for larger boards.
    pub(super) fn iter(self) -> impl Iterator<Item = Clue> {
        set_bits(self.0.iter().fold(0, |all, cells| all | cells)).flat_map(move |cell| {
            let digits = (1..).zip(self.0).filter(move |(_, cells)| cells >> cell & 1 == 1);
            digits.map(move |(digit, _)| Clue { cell, digit })
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::solve::exact::{self, Sightings};
    use crate::solve::{Meter, NEVER};
    use crate::testing::{any_planted, damaged_puzzle, seeded};

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn it_agrees_with_clause_learning(
            puzzle in prop_oneof![
                any_planted(MOST_DIGITS, 0.15..0.7),
                damaged_puzzle(Shape::from_side(6).unwrap(), 6..=20),
            ],
        ) {
            let board = SmallBoard::of(puzzle.shape()).unwrap();
            prop_assert_eq!(board.count(&puzzle, None, 50), exact::count(&puzzle, 50));
            let Some(solution) = exact::solve(&puzzle) else { return Ok(()) };

            let mut sightings = Sightings::new(puzzle.shape());
            let expected = sightings.take(&puzzle, &solution, 40, NEVER).unwrap().map(|found| {
                let clues = Vec::from_iter((0..).map_while(|index| sightings.sole_clue(index)));
                (found, clues.len(), clues)
            });
            let found = board.sole_clues(&puzzle, 40);
            let found = found.map(|(found, clues)| (found, clues.len(), Vec::from_iter(clues.iter())));
            prop_assert_eq!(found, expected);

            for (cell, ..) in puzzle.blanks().take(4) {
                let (clue, meter) = (Clue::of(&solution, cell), &mut Meter::unlimited(NEVER));
                let is_forced = exact::is_forced(&puzzle, clue, &solution, meter);
                prop_assert_eq!(Some(board.count(&puzzle, Some(clue), 1) == 0), is_forced);
            }
        }
    }
}
