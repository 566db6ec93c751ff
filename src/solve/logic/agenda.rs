//! The queue of work: for each technique, the units and digits that changed since it last looked.

use std::ops::ControlFlow::Continue;

use super::layout::{BOX, COLUMN, Layout, ROW};
use super::marks::{Mark, Marks};
use super::search::{Flow, Search};
use super::technique::{COUNT, Finder, Technique};
use super::{bit, lowest};
use crate::Shape;

/// The set of changed digits follows the three sets of units.
const DIGITS: usize = 3;

/// Sets of boxes, rows, columns and digits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Changes([u64; 4]);

impl Changes {
    pub(super) fn everything(shape: Shape) -> Self {
        Self([shape.all_digits(); 4])
    }

    pub(super) fn note(&mut self, layout: &Layout, mark: Mark) {
        for (kind, home) in layout.homes(mark.cell).iter().enumerate() {
            self.0[kind] |= bit(home.unit - kind * layout.side);
        }
        self.0[DIGITS] |= bit(mark.digit);
    }
}

#[derive(Clone, Default)]
pub(super) struct Agenda([Changes; COUNT]);

impl Agenda {
    /// Passes the latest changes on to every technique.
    pub(super) fn take(&mut self, marks: &mut Marks) {
        let Changes(new) = std::mem::take(&mut marks.changes);
        for Changes(pending) in &mut self.0 {
            pending.iter_mut().zip(new).for_each(|(pending, new)| *pending |= new);
        }
    }

    /// Runs `technique` on what is pending for it, boxes first, until the search has enough.
    pub(super) fn work(
        &mut self,
        technique: Technique,
        marks: &Marks,
        search: &mut Search,
    ) -> Flow {
        search.technique = technique;
        let Changes(pending) = &mut self.0[technique as usize];
        let mut drain = |set: usize, first: usize, find: fn(&Marks, usize, &mut Search) -> Flow| {
            while pending[set] != 0 {
                find(marks, first + lowest(pending[set]), search)?;
                pending[set] &= pending[set] - 1;
            }
            Continue(())
        };
        let side = marks.layout.side;
        let mut in_units = |kinds: &[usize], find| {
            kinds.iter().try_for_each(|&kind| drain(kind, kind * side, find))
        };
        match technique.rule().finder {
            Finder::Units(find) => in_units(&[BOX, ROW, COLUMN], find),
            Finder::Boxes(find) => in_units(&[BOX], find),
            Finder::Lines(find) => in_units(&[ROW, COLUMN], find),
            Finder::Digits(find) => drain(DIGITS, 0, find),
            Finder::Board(_) if pending[DIGITS] == 0 => Continue(()),
            Finder::Board(find) => find(marks, search).map_continue(|()| pending[DIGITS] = 0),
        }
    }
}
