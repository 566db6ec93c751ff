//! What a technique reports to: it gathers deductions, and holds long searches to the meter.

use std::ops::ControlFlow::{self, Break, Continue};

use super::deduction::{Deduction, Reason};
use super::marks::{Changes, DIGITS, Mark, Marks};
use super::technique::Technique;
use crate::Shape;
use crate::board::Bits;
use crate::solve::Meter;

/// Breaks when the search has the deduction it wanted, or is out of budget.
pub(super) type Flow<T = ()> = ControlFlow<(), T>;

/// Where a technique looks, and so which changes can give it something new to find.
#[derive(Clone, Copy)]
pub(super) enum Finder {
    Units(fn(&Marks, usize, &mut Search) -> Flow),
    /// The units that are not rows or columns.
    Regions(fn(&Marks, usize, &mut Search) -> Flow),
    /// Units that have each cell once between them.
    Cells(fn(&Marks, usize, &mut Search) -> Flow),
    Lines(fn(&Marks, usize, &mut Search) -> Flow),
    Digits(fn(&Marks, usize, &mut Search) -> Flow),
    Board(fn(&Marks, &mut Search) -> Flow),
}

pub(super) struct Rule {
    pub(super) technique: Technique,
    pub(super) name: &'static str,
    /// Its least rating on Sudoku Explainer's scale, in tenths.
    pub(super) tenths: u8,
    pub(super) finder: Finder,
}

pub(super) const fn rule(
    technique: Technique,
    name: &'static str,
    tenths: u8,
    finder: Finder,
) -> Rule {
    Rule { technique, name, tenths, finder }
}

/// The looks that come with a step: enough to try every technique on a 9×9 board. A look is a few
/// nanoseconds' work, such as one mark, link or combination examined.
const FREE_LOOKS: usize = 20_000_000;
/// Past those, a search pays a step for this many, so that a budget in steps bounds its time.
const LOOKS_PER_STEP: usize = 4_000_000;

/// Shortcuts keep sets of cells in one word and tables of all pairs of claims, so they need a small board.
pub(super) const MAX_SHORTCUT_SIDE: usize = 9;

pub(crate) struct Search<'m, 'stop> {
    meter: &'m mut Meter<'stop>,
    looks: usize,
    /// The technique at work, and its least rating.
    pub(super) at_work: (Technique, u8),
    wants_all: bool,
    found: Vec<Deduction>,
    shortcuts: bool,
    /// What has changed since the technique at work last searched the whole board in vain.
    pub(super) changes: Changes,
}

impl<'m, 'stop> Search<'m, 'stop> {
    pub(crate) fn new(meter: &'m mut Meter<'stop>) -> Self {
        let at_work = (Technique::LastCell, 0);
        let (wants_all, found, shortcuts, changes) = Default::default();
        Self { meter, looks: 0, at_work, wants_all, found, shortcuts, changes }
    }

    /// A search that finds the same deductions, but on a small board skips what cannot give one. That
    /// leaves it with fewer looks, so it is not for a solver whose steps are reported.
    pub(crate) fn with_shortcuts(meter: &'m mut Meter<'stop>, shape: Shape) -> Self {
        Self { shortcuts: shape.side() <= MAX_SHORTCUT_SIDE, ..Self::new(meter) }
    }

    pub(super) fn takes_shortcuts(&self) -> bool {
        self.shortcuts
    }

    /// Whether the technique at work must look again at the marks of `digit`.
    pub(super) fn is_new_digit(&self, digit: usize) -> bool {
        !self.shortcuts || self.changes[DIGITS].has(digit)
    }

    /// The same for the marks of `cell`.
    pub(super) fn is_new_cell(&self, marks: &Marks, cell: usize) -> bool {
        let mut homes = marks.layout.homes(cell).iter().enumerate();
        !self.shortcuts
            || homes
                .all(|(kind, home)| self.changes[kind].has(home.unit - kind * marks.layout.side))
    }

    /// [`Meter::step`], with a look at the clock each time: steps here differ in cost a
    /// millionfold, so the last ones say nothing about the next.
    pub(crate) fn step(&mut self) -> bool {
        self.looks = 0;
        // An empty share of the budget brings the meter's next check forward to now.
        self.meter.within(0, |_| ());
        self.meter.step()
    }

    /// Counts work.
    pub(super) fn look(&mut self, looks: usize) -> Flow {
        self.looks += looks;
        if self.looks < FREE_LOOKS { Continue(()) } else { self.pay() }
    }

    #[cold]
    fn pay(&mut self) -> Flow {
        let paid = self.step();
        self.looks = FREE_LOOKS - LOOKS_PER_STEP;
        if paid { Continue(()) } else { Break(()) }
    }

    /// The deduction that broke a [`Flow`], unless the budget did.
    pub(super) fn take(&mut self) -> Option<Deduction> {
        self.found.pop()
    }

    /// Every deduction that `work` reports. It breaks only when out of budget.
    pub(super) fn gather(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Flow<Vec<Deduction>> {
        let outer = (self.at_work, self.wants_all, std::mem::take(&mut self.found));
        self.wants_all = true;
        let flow = work(self);
        (self.at_work, self.wants_all) = (outer.0, outer.1);
        let found = std::mem::replace(&mut self.found, outer.2);
        flow.map_continue(|()| found)
    }

    pub(super) fn report(&mut self, deduction: Deduction) -> Flow {
        self.found.push(deduction);
        if self.wants_all { Continue(()) } else { Break(()) }
    }

    /// Reports a placement that rates `extra` tenths above the technique's least.
    pub(super) fn place(&mut self, marks: &Marks, mark: Mark, extra: u8, reason: Reason) -> Flow {
        self.report(Deduction { placement: Some(mark), ..self.deduction(marks, extra, reason) })
    }

    /// Reports eliminations, if there are any.
    pub(super) fn eliminate(
        &mut self,
        marks: &Marks,
        mut victims: Vec<Mark>,
        extra: u8,
        reason: impl FnOnce() -> Reason,
    ) -> Flow {
        if victims.is_empty() {
            return Continue(());
        }
        victims.sort_unstable();
        victims.dedup();
        self.report(Deduction { eliminations: victims, ..self.deduction(marks, extra, reason()) })
    }

    /// A deduction by the technique at work, as yet with no effect.
    fn deduction(&self, marks: &Marks, extra: u8, reason: Reason) -> Deduction {
        let ((technique, least), shape) = (self.at_work, marks.grid.shape());
        let tenths = least + extra;
        Deduction { technique, tenths, shape, placement: None, eliminations: Vec::new(), reason }
    }
}
