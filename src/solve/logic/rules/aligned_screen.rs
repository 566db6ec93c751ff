//! A quick test, on boards up to 9×9, that aligned exclusion will find nothing.
//!
//! A set of cells is one word, and so is a set of ways to fill two cells.

use super::{Marks, Search, bit, has_several, set_bits};
use crate::board::Bits;
use crate::solve::logic::search::MAX_SHORTCUT_SIDE as SIDE;

type Cells = u128;

/// A row for each digit of the first cell, with a bit for each digit of the second, and one to spare.
type Fillings = u128;
const ROW_BITS: usize = SIDE + 1;
const FIRST_ROW: Fillings = (1 << SIDE) - 1;
const FIRST_COLUMN: Fillings = ((1 << (SIDE * ROW_BITS)) - 1) / ((1 << ROW_BITS) - 1);
const SAME_DIGIT: Fillings = ((1 << (SIDE * (ROW_BITS + 1))) - 1) / ((1 << (ROW_BITS + 1)) - 1);

fn before(cell: usize) -> Cells {
    Cells::single(cell) - 1
}

/// The fillings in which either cell has `digit`.
fn using(digit: usize) -> Fillings {
    FIRST_ROW << (digit * ROW_BITS) | FIRST_COLUMN << digit
}

/// The fillings that take all of `digits`, of which there is at least one.
fn taking(digits: u64) -> Fillings {
    set_bits(digits).fold(!0, |all, digit| all & using(digit))
}

#[derive(Clone, Copy, Default)]
struct Blank {
    digits: u64,
    /// The first bit of the row of each of its digits.
    rows: Fillings,
    peers: Cells,
    /// Of an excluder: the fillings that leave it no digit; then the same, by the digit of a third cell.
    empties: Fillings,
    empties_with: [Fillings; SIDE],
}

struct Screen {
    /// By cell.
    blanks: Vec<Blank>,
    excluders: Cells,
    /// Cells that excluded nothing still do not, unless one of them or of their excluders is here.
    changed: Cells,
}

/// Whether any `N` cells may lose a mark, where `N` is 2 or 3.
pub(super) fn may_exclude<const N: usize>(marks: &Marks, search: &Search) -> bool {
    let cells = marks.layout.cells().filter(|&cell| has_several(marks.digits(cell)));
    let cells: Cells = cells.map(Cells::single).sum();
    let screen = Screen::new(marks, cells, N, search);
    set_bits(cells).any(|first| {
        let excluders = screen.blanks[first].peers & screen.excluders;
        let mut seconds = screen.seeing_two(excluders) & before(first);
        if N == 2 {
            seconds &= screen.news(Cells::single(first), excluders);
        }
        set_bits(seconds).any(|second| match N {
            2 => screen.pair_loses(first, second),
            _ => screen.any_triple_loses(first, second),
        })
    })
}

impl Screen {
    fn new(marks: &Marks, cells: Cells, size: usize, search: &Search) -> Self {
        let layout = marks.layout;
        let mut by_unit = vec![0; layout.extra_units().end];
        for cell in set_bits(cells) {
            layout.each_home(cell, |unit, _| by_unit[unit] |= Cells::single(cell));
        }
        let mut blanks = vec![Blank::default(); layout.cells().len()];
        let (mut excluders, mut changed) = (0, 0);
        for cell in set_bits(cells) {
            let (blank, digits) = (&mut blanks[cell], marks.digits(cell));
            blank.digits = digits;
            blank.rows = set_bits(digits).map(|digit| 1 << (digit * ROW_BITS)).sum();
            layout.each_home(cell, |unit, _| blank.peers |= by_unit[unit] & !Cells::single(cell));
            changed |= Cells::from(search.is_new_cell(marks, cell)) << cell;
            if digits.count() <= size {
                excluders |= Cells::single(cell);
                blank.empties = taking(digits);
                blank.empties_with = [blank.empties; SIDE];
                set_bits(digits)
                    .for_each(|digit| blank.empties_with[digit] = taking(digits & !bit(digit)));
            }
        }
        Self { blanks, excluders, changed }
    }

    fn seeing_two(&self, cells: Cells) -> Cells {
        let peers = set_bits(cells).map(|cell| self.blanks[cell].peers);
        peers.fold((0, 0), |(one, two), peers| (one | peers, two | one & peers)).1
    }

    /// The cells that are worth a new try with `chosen`, which all see `excluders`.
    fn news(&self, chosen: Cells, excluders: Cells) -> Cells {
        let peers = set_bits(excluders & self.changed).map(|cell| self.blanks[cell].peers);
        if chosen & self.changed != 0 {
            !0
        } else {
            peers.fold(self.changed, |all, more| all | more)
        }
    }

    fn pair_loses(&self, first: usize, second: usize) -> bool {
        let pair = Pair::new(self, first, second);
        let emptying =
            set_bits(pair.excluders).fold(0, |all, cell| all | self.blanks[cell].empties);
        pair.loses(pair.fillings & !emptying)
    }

    /// Tries the third cells that come before `second`.
    fn any_triple_loses(&self, first: usize, second: usize) -> bool {
        let (pair, chosen) =
            (Pair::new(self, first, second), Cells::single(first) | Cells::single(second));
        let mut thirds = self.news(chosen, pair.excluders) & before(second);
        // One of the three must be an excluder of another.
        let near = |cell: usize| {
            self.blanks[cell].peers & if self.excluders.has(cell) { !0 } else { self.excluders }
        };
        if !near(first).has(second) {
            thirds &= near(first) | near(second);
        }
        thirds != 0
            && set_bits(thirds & self.seeing_two(pair.excluders)).any(|third| {
                let Blank { digits, peers, .. } = self.blanks[third];
                let row = if peers.has(first) { FIRST_ROW } else { 0 };
                let column = if peers.has(second) { FIRST_COLUMN } else { 0 };
                let mut emptying = [0; SIDE];
                for cell in set_bits(pair.excluders & peers) {
                    emptying = std::array::from_fn(|digit| {
                        emptying[digit] | self.blanks[cell].empties_with[digit]
                    });
                }
                let mut used = 0;
                for digit in set_bits(digits) {
                    let left = pair.fillings
                        & !(emptying[digit] | row << (digit * ROW_BITS) | column << digit);
                    if left == 0 {
                        return true;
                    }
                    used |= left;
                }
                pair.loses(used)
            })
    }
}

/// The first two cells, and the excluders that see both.
struct Pair {
    rows: Fillings,
    columns: Fillings,
    /// Those that the two cells allow each other.
    fillings: Fillings,
    excluders: Cells,
}

impl Pair {
    fn new(screen: &Screen, first: usize, second: usize) -> Self {
        let [one, other] = [first, second].map(|cell| &screen.blanks[cell]);
        let (rows, columns) = (one.rows, other.digits.into());
        let clashes = if one.peers.has(second) { SAME_DIGIT } else { 0 };
        let excluders = one.peers & other.peers & screen.excluders;
        Self { rows, columns, fillings: (rows * columns) & !clashes, excluders }
    }

    /// Whether either cell has a digit that none of `used` gives it.
    fn loses(&self, used: Fillings) -> bool {
        // A row that is not empty carries into its spare bit.
        let rows = (used + FIRST_COLUMN * FIRST_ROW) >> SIDE & FIRST_COLUMN;
        let columns =
            [8, 4, 2, 1].into_iter().fold(used, |all, rows| all | all >> (rows * ROW_BITS));
        (rows, columns & FIRST_ROW) != (self.rows, self.columns)
    }
}
