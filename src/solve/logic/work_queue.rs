//! The queue of work: for each technique, the units and digits that changed since it last looked.

use std::ops::ControlFlow::Continue;

use super::marks::{Changes, DIGITS, Marks};
use super::search::{Finder, Flow, Rule, Search};
use super::technique::COUNT;
use crate::board::{BOX, COLUMN, ROW, lowest};

#[derive(Clone, Default)]
pub(super) struct WorkQueue([Changes; COUNT]);

impl WorkQueue {
    /// Passes the latest changes on to every technique.
    pub(super) fn take(&mut self, marks: &mut Marks) {
        let new = std::mem::take(&mut marks.changes);
        for pending in &mut self.0 {
            pending.iter_mut().zip(new).for_each(|(pending, new)| *pending |= new);
        }
    }

    /// Runs `rule` on what is pending for it, boxes first, until the search has enough.
    pub(super) fn work(&mut self, rule: &Rule, marks: &Marks, search: &mut Search) -> Flow {
        search.at_work = (rule.technique, rule.tenths);
        let pending = &mut self.0[rule.technique as usize];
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
        match rule.finder {
            Finder::Units(find) => in_units(&[BOX, ROW, COLUMN], find),
            Finder::Boxes(find) => in_units(&[BOX], find),
            Finder::Lines(find) => in_units(&[ROW, COLUMN], find),
            Finder::Digits(find) => drain(DIGITS, 0, find),
            Finder::Board(_) if pending[DIGITS] == 0 => Continue(()),
            Finder::Board(find) => find(marks, search).map_continue(|()| pending[DIGITS] = 0),
        }
    }
}
