//! The queue of work: for each technique, the units and digits that changed since it last looked.

use std::ops::ControlFlow::Continue;

use super::marks::{Changes, DIGITS, Marks};
use super::search::{Finder, Flow, Rule, Search};
use super::technique::COUNT;
use crate::board::{BOX, COLUMN, ROW, lowest};

/// Stands for the extra units, beside the sets of [`Changes`].
const EXTRAS: usize = DIGITS + 1;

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
        let layout = marks.layout;
        let mut drain = |set: usize, find: fn(&Marks, usize, &mut Search) -> Flow| {
            if set == EXTRAS {
                // A rule that looks at units has no other use for its set of digits.
                if pending[DIGITS] != 0 {
                    layout.extra_units().try_for_each(|unit| find(marks, unit, search))?;
                    pending[DIGITS] = 0;
                }
                return Continue(());
            }
            let first = if set == DIGITS { 0 } else { set * layout.side };
            while pending[set] != 0 {
                find(marks, first + lowest(pending[set]), search)?;
                pending[set] &= pending[set] - 1;
            }
            Continue(())
        };
        let mut in_sets = |sets: &[usize], find| sets.iter().try_for_each(|&set| drain(set, find));
        let copies = usize::from(layout.has_copies());
        match rule.finder {
            Finder::Units(find) => in_sets(&[BOX, EXTRAS, ROW, COLUMN][copies..], find),
            Finder::Regions(find) => in_sets(&[BOX, EXTRAS][copies..], find),
            Finder::Cells(find) => in_sets(&[BOX], find),
            Finder::Lines(find) => in_sets(&[ROW, COLUMN], find),
            Finder::Digits(find) => in_sets(&[DIGITS], find),
            Finder::Board(_) if pending[DIGITS] == 0 => Continue(()),
            Finder::Board(find) => {
                search.changes = *pending;
                find(marks, search).map_continue(|()| *pending = Changes::default())
            }
        }
    }
}
