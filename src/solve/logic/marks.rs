//! Pencil marks, seen by cell and by unit, with a trail to take changes back.
//!
//! Digits count from 0 here. A filled cell has no marks, and a digit has none in a unit that holds it.

use super::layout::{ExtraHome, Layout};
use crate::Grid;
use crate::board::{BOX, COLUMN, ROW, bit, has_several, lowest, set_bits};

/// A digit that a cell may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub(super) cell: usize,
    pub(super) digit: usize,
}

/// Marks of which exactly one is true. Each mark is in four, and one more for each extra unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Constraint {
    Cell(usize),
    Digit { unit: usize, digit: usize },
}

/// The set of changed digits follows the three sets of units.
pub(super) const DIGITS: usize = 3;

/// Sets of rows, columns, boxes and digits. An extra unit counts as changed when any digit has.
pub(super) type Changes = [u64; 4];

#[derive(Clone, Copy)]
enum Edit {
    Removed(Mark),
    Filled(usize),
}

#[derive(Clone)]
pub(super) struct Marks {
    pub(super) layout: &'static Layout,
    pub(super) grid: Grid,
    /// By cell.
    digits: Vec<u64>,
    /// By unit and digit.
    spots: Vec<u64>,
    /// By unit.
    blanks: Vec<u8>,
    trail: Vec<Edit>,
    /// What has changed since the queue last took it.
    pub(super) changes: Changes,
    /// A constraint that nothing can meet any more.
    pub(super) broken: Option<Constraint>,
}

impl Marks {
    /// Every digit that no clue rules out.
    pub(super) fn new(puzzle: &Grid) -> Self {
        let shape = puzzle.shape();
        let (layout, side) = (Layout::of(shape), shape.side());
        let mut marks = Self {
            layout,
            grid: puzzle.clone(),
            digits: vec![0; shape.cells()],
            spots: vec![0; layout.extra_units().end * side],
            blanks: vec![0; layout.extra_units().end],
            trail: Vec::with_capacity(4 * shape.cells()),
            changes: [shape.all_digits(); 4],
            broken: None,
        };
        let missing = puzzle.missing_digits::<u64>();
        for cell in puzzle.blanks() {
            set_bits(missing.candidates(cell)).for_each(|digit| marks.flip(Mark { cell, digit }));
            layout.each_home(cell, |unit, _| marks.blanks[unit] += 1);
            if marks.digits[cell] == 0 {
                marks.broken.get_or_insert(Constraint::Cell(cell));
            }
        }
        for unit in layout.units() {
            let mut digits = set_bits(missing.by_unit()[layout.origin(unit)]);
            if let Some(digit) = digits.find(|&digit| marks.spots(unit, digit) == 0) {
                marks.broken.get_or_insert(Constraint::Digit { unit, digit });
            }
        }
        marks
    }

    pub(super) fn digits(&self, cell: usize) -> u64 {
        self.digits[cell]
    }

    /// The positions in `unit` where `digit` may go.
    pub(super) fn spots(&self, unit: usize, digit: usize) -> u64 {
        self.spots[unit * self.layout.side + digit]
    }

    pub(super) fn blanks(&self, unit: usize) -> usize {
        self.blanks[unit].into()
    }

    pub(super) fn is_full(&self) -> bool {
        self.blanks[..self.layout.side].iter().all(|&blanks| blanks == 0)
    }

    pub(super) fn has(&self, mark: Mark) -> bool {
        self.digits[mark.cell] & bit(mark.digit) != 0
    }

    /// The digits of a cell, or the positions of a digit.
    pub(super) fn options(&self, constraint: Constraint) -> u64 {
        match constraint {
            Constraint::Cell(cell) => self.digits(cell),
            Constraint::Digit { unit, digit } => self.spots(unit, digit),
        }
    }

    /// The marks that a set of a constraint's options stands for.
    pub(super) fn members(&self, of: Constraint, set: u64) -> impl Iterator<Item = Mark> + use<> {
        let layout = self.layout;
        set_bits(set).map(move |option| of.member(layout, option))
    }

    /// The marks of `cell` that have one of `digits`.
    pub(super) fn in_cell(&self, cell: usize, digits: u64) -> impl Iterator<Item = Mark> + use<> {
        self.members(Constraint::Cell(cell), self.digits(cell) & digits)
    }

    /// The marks that are left in `constraint`.
    pub(super) fn left(&self, constraint: Constraint) -> impl Iterator<Item = Mark> + use<> {
        self.members(constraint, self.options(constraint))
    }

    /// The first of a constraint's marks; it must have one.
    pub(super) fn first(&self, constraint: Constraint) -> Mark {
        constraint.member(self.layout, lowest(self.options(constraint)))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Mark> {
        self.layout.cells().flat_map(|cell| self.left(Constraint::Cell(cell)))
    }

    /// The constraints that still have marks, cells first.
    pub(super) fn open_constraints(&self) -> impl Iterator<Item = Constraint> {
        let side = self.layout.side;
        let digits = move |unit| (0..side).map(move |digit| Constraint::Digit { unit, digit });
        let cells = self.layout.cells().map(Constraint::Cell);
        cells.chain(self.layout.units().flat_map(digits)).filter(|&open| self.options(open) != 0)
    }

    /// The first open constraint with the fewest marks, where two are as few as any.
    pub(super) fn tightest(&self) -> Constraint {
        let (mut tightest, mut fewest) = (Constraint::Cell(0), u32::MAX);
        for constraint in self.open_constraints() {
            let options = self.options(constraint);
            if options.count_ones() < fewest {
                (tightest, fewest) = (constraint, options.count_ones());
            }
            if !has_several(options & (options - 1)) {
                break;
            }
        }
        tightest
    }

    /// The four main constraints of `mark`, its cell first, each with the options that `mark` excludes.
    /// A line leaves out those that are in the box, so no rival comes twice.
    #[inline(always)]
    pub(super) fn around(&self, Mark { cell, digit }: Mark) -> [(Constraint, u64); 4] {
        let in_unit = |kind: usize| {
            let home = &self.layout.homes(cell)[kind];
            let skipped = if kind == BOX { bit(home.position) } else { home.shared[BOX] };
            (Constraint::Digit { unit: home.unit, digit }, self.spots(home.unit, digit) & !skipped)
        };
        let in_cell = (Constraint::Cell(cell), self.digits[cell] & !bit(digit));
        [in_cell, in_unit(BOX), in_unit(ROW), in_unit(COLUMN)]
    }

    /// The rest of [`Self::around`]: its constraints in extra units. Hot loops take these apart
    /// from the four, so that those stay unrolled.
    #[inline(always)]
    pub(super) fn beyond(&self, mark: Mark) -> impl Iterator<Item = (Constraint, u64)> {
        self.layout.extra_homes(mark.cell).iter().map(move |home| self.in_extra(home, mark.digit))
    }

    fn in_extra(&self, home: &ExtraHome, digit: usize) -> (Constraint, u64) {
        (Constraint::Digit { unit: home.unit, digit }, self.spots(home.unit, digit) & home.fresh)
    }

    /// The marks of the same digit in the cells that see this one.
    pub(super) fn rivals(&self, mark: Mark) -> impl Iterator<Item = Mark> {
        let [_, in_units @ ..] = self.around(mark);
        let in_units = in_units.into_iter().chain(self.beyond(mark));
        in_units.flat_map(|(constraint, options)| self.members(constraint, options))
    }

    /// The marks of `digit` in the cells that see all of `cells`, of which there is at least one.
    pub(super) fn seeing(&self, cells: &[usize], digit: usize) -> Vec<Mark> {
        let mut seeing = Vec::new();
        self.rivals(Mark { cell: cells[0], digit }).for_each(|mark| {
            if cells[1..].iter().all(|&cell| self.layout.sees(cell, mark.cell)) {
                seeing.push(mark);
            }
        });
        seeing
    }

    fn flip(&mut self, Mark { cell, digit }: Mark) {
        self.digits[cell] ^= bit(digit);
        let layout = self.layout;
        layout.each_home(cell, |unit, at| self.spots[unit * layout.side + digit] ^= bit(at));
    }

    /// [`Self::remove`], without noticing what that breaks.
    pub(super) fn erase(&mut self, mark: Mark) {
        self.flip(mark);
        self.trail.push(Edit::Removed(mark));
        let layout = self.layout;
        for (kind, home) in layout.homes(mark.cell).iter().enumerate() {
            self.changes[kind] |= bit(home.unit - kind * layout.side);
        }
        self.changes[DIGITS] |= bit(mark.digit);
    }

    /// Removes a mark that is there.
    pub(super) fn remove(&mut self, mark: Mark) {
        debug_assert!(self.has(mark));
        self.erase(mark);
        for (constraint, _) in self.around(mark) {
            if self.options(constraint) == 0 {
                self.broken.get_or_insert(constraint);
            }
        }
        for home in self.layout.extra_homes(mark.cell) {
            if self.spots(home.unit, mark.digit) == 0 {
                self.broken.get_or_insert(self.in_extra(home, mark.digit).0);
            }
        }
    }

    /// Fills a cell with one of its marks.
    pub(super) fn place(&mut self, mark: Mark) {
        debug_assert!(self.has(mark));
        for (constraint, options) in self.around(mark) {
            self.members(constraint, options).for_each(|rival| self.remove(rival));
        }
        for home in self.layout.extra_homes(mark.cell) {
            let (constraint, options) = self.in_extra(home, mark.digit);
            self.members(constraint, options).for_each(|rival| self.remove(rival));
        }
        self.erase(mark);
        self.grid.cells_mut()[mark.cell] = mark.digit as u8 + 1;
        self.layout.each_home(mark.cell, |unit, _| self.blanks[unit] -= 1);
        self.trail.push(Edit::Filled(mark.cell));
    }

    /// The present, for [`Self::rewind`]. Nothing may be broken.
    pub(super) fn moment(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn rewind(&mut self, moment: usize) {
        for step in (moment..self.trail.len()).rev() {
            match self.trail[step] {
                Edit::Removed(mark) => self.flip(mark),
                Edit::Filled(cell) => {
                    self.grid.cells_mut()[cell] = 0;
                    self.layout.each_home(cell, |unit, _| self.blanks[unit] += 1);
                }
            }
        }
        self.trail.truncate(moment);
        (self.changes, self.broken) = (Changes::default(), None);
    }
}

impl Constraint {
    fn member(self, layout: &Layout, option: usize) -> Mark {
        match self {
            Self::Cell(cell) => Mark { cell, digit: option },
            Self::Digit { unit, digit } => Mark { cell: layout.cell(unit, option), digit },
        }
    }
}
