//! Aligned exclusion: N cells must be filled so as to leave a digit for each excluder, a cell of at
//! most N marks that sees them all. A mark that no such filling uses is false.

use super::aligned_screen::may_exclude;
use super::{Continue, Flow, Marks, Reason, Search, bit, has_one, has_several, set_bits};

/// The blanks that see at least two excluders, each with its set of them.
struct Table {
    excluders: Vec<usize>,
    cells: Vec<usize>,
    /// A row of `words` words for each of `cells`, with a bit for each of `excluders`.
    sets: Vec<u64>,
    words: usize,
}

impl Table {
    fn new(marks: &Marks, size: usize, search: &mut Search) -> Flow<Self> {
        let blanks = || marks.layout.cells().filter(|&cell| has_several(marks.digits(cell)));
        let excluders: Vec<usize> =
            blanks().filter(|&cell| marks.digits(cell).count_ones() as usize <= size).collect();
        let words = excluders.len().div_ceil(64);
        let mut by_unit = vec![0; marks.layout.extra_units().end * words];
        for (index, &cell) in excluders.iter().enumerate() {
            let add = |unit, _| by_unit[unit * words + index / 64] |= bit(index % 64);
            marks.layout.each_home(cell, add);
        }
        let (mut cells, mut sets) = (Vec::new(), Vec::new());
        for cell in blanks() {
            search.look(8 + words)?;
            let start = sets.len();
            let seen = |word| {
                let mut seen = 0;
                marks.layout.each_home(cell, |unit, _| seen |= by_unit[unit * words + word]);
                seen
            };
            sets.extend((0..words).map(seen));
            if let Ok(index) = excluders.binary_search(&cell) {
                sets[start + index / 64] &= !bit(index % 64);
            }
            if at_least_two(sets[start..].iter().copied()) {
                cells.push(cell);
            } else {
                sets.truncate(start);
            }
        }
        Continue(Self { excluders, cells, sets, words })
    }

    /// The set of excluders that see the cells of all these rows.
    fn common(&self, rows: &[usize]) -> impl Iterator<Item = u64> {
        let word = |word| rows.iter().fold(!0, |all, row| all & self.sets[row * self.words + word]);
        (0..self.words).map(word)
    }

    fn listed(&self, set: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
        let cells =
            move |(word, bits)| set_bits(bits).map(move |at| self.excluders[64 * word + at]);
        set.enumerate().flat_map(cells)
    }
}

fn at_least_two(words: impl Iterator<Item = u64>) -> bool {
    words.map(|word| u32::from(word != 0) + u32::from(has_several(word))).sum::<u32>() >= 2
}

pub(super) fn find<const N: usize>(marks: &Marks, search: &mut Search) -> Flow {
    if search.takes_shortcuts() && !may_exclude::<N>(marks, search) {
        return Continue(());
    }
    let table = Table::new(marks, N, search)?;
    let mut excluders = Vec::new();
    let mut examine = |rows: &[usize], search: &mut Search| {
        excluders.clear();
        table.listed(table.common(rows)).for_each(|cell| excluders.push(cell));
        let cells = std::array::from_fn(|index| table.cells[rows[index]]);
        Fillings::<N> { marks, cells, excluders: &excluders, digits: [0; N], used: [0; N] }
            .report(search)
    };
    for second in 0..table.cells.len() {
        for first in 0..second {
            search.look(table.words)?;
            if !at_least_two(table.common(&[first, second])) {
                continue;
            }
            if N == 2 {
                examine(&[first, second], search)?;
                continue;
            }
            // As in Sudoku Explainer, the third cell is an excluder of one of the first two.
            let word = |row: usize, word| table.sets[row * table.words + word];
            for cell in table.listed((0..table.words).map(|at| word(first, at) | word(second, at)))
            {
                search.look(4 + table.words)?;
                let Ok(third) = table.cells.binary_search(&cell) else { continue };
                let rows = [first, second, third];
                if third != first && third != second && at_least_two(table.common(&rows)) {
                    examine(&rows, search)?;
                }
            }
        }
    }
    Continue(())
}

struct Fillings<'a, const N: usize> {
    marks: &'a Marks,
    cells: [usize; N],
    excluders: &'a [usize],
    /// The filling so far, each digit as a set of one.
    digits: [u64; N],
    /// The digits of each cell that some whole filling uses.
    used: [u64; N],
}

impl<const N: usize> Fillings<'_, N> {
    /// Tries every way to fill the cells from `index` on, and says whether there is one.
    fn extend(&mut self, index: usize, taken: u64, looks: &mut usize) -> bool {
        *looks += N + self.excluders.len();
        let (marks, cell) = (self.marks, self.cells[index]);
        let mut open = marks.digits(cell);
        for earlier in (0..index).filter(|&earlier| marks.layout.sees(self.cells[earlier], cell)) {
            open &= !self.digits[earlier];
        }
        for left in self.excluders.iter().map(|&excluder| marks.digits(excluder) & !taken) {
            open &= if has_one(left) { !left } else { !0 };
        }
        if index + 1 < N {
            for digit in set_bits(open).map(bit) {
                self.digits[index] = digit;
                open &= if self.extend(index + 1, taken | digit, looks) { !0 } else { !digit };
            }
        }
        self.used[index] |= open;
        open != 0
    }

    fn report(mut self, search: &mut Search) -> Flow {
        let (marks, mut looks) = (self.marks, 0);
        self.extend(0, 0, &mut looks);
        search.look(looks)?;
        let mut victims = Vec::new();
        for (cell, used) in self.cells.into_iter().zip(self.used) {
            victims.extend(marks.in_cell(cell, !used));
        }
        search.eliminate(marks, victims, 0, || Reason::Aligned {
            cells: self.cells.to_vec(),
            excluders: self.excluders.to_vec(),
        })
    }
}
