//! The marks and constraints as they stand, numbered so that a chain is quick to follow.
//!
//! A mark's number is its place in [`Marks::all`]. A claim's is twice its mark's, plus one if it holds.

use super::{Constraint, Mark, Marks, has_two};
use crate::solve::logic::deduction::Claim;

pub(super) const fn denial(mark: usize) -> usize {
    2 * mark
}

pub(super) const fn affirmation(mark: usize) -> usize {
    2 * mark + 1
}

pub(super) const fn opposite(claim: usize) -> usize {
    claim ^ 1
}

pub(super) const fn holds(claim: usize) -> bool {
    claim & 1 == 1
}

pub(super) const fn mark_of(claim: usize) -> usize {
    claim / 2
}

/// Lists of numbers, end to end.
pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    pub(super) fn with_capacity(lists: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { starts, items: Vec::with_capacity(items) }
    }

    /// Adds to the list that is being written.
    pub(super) fn push(&mut self, item: usize) {
        self.items.push(item as u32);
    }

    /// Has no branch, for where `wanted` is hard to foresee.
    #[inline(always)]
    pub(super) fn push_if(&mut self, wanted: bool, item: usize) {
        let kept = self.items.len() + usize::from(wanted);
        self.push(item);
        self.items.truncate(kept);
    }

    pub(super) fn end_list(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    /// For each item under `end`, the lists that have it, in rising order.
    fn inverted(&self, end: usize) -> Self {
        let mut starts = vec![0; end + 1];
        self.items.iter().for_each(|&item| starts[item as usize] += 1);
        (0..end).for_each(|item| starts[item + 1] += starts[item]);
        // Each start is now where its list ends, and moves back as that is filled.
        let mut items = vec![0; self.items.len()];
        for list in (0..self.starts.len() - 1).rev() {
            for item in self.get(list) {
                starts[item] -= 1;
                items[starts[item] as usize] = list as u32;
            }
        }
        Self { starts, items }
    }

    #[inline(always)]
    pub(super) fn get(&self, list: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let items = &self.items[self.starts[list] as usize..self.starts[list + 1] as usize];
        items.iter().map(|&item| item as usize)
    }
}

pub(super) struct Network<'a> {
    pub(super) marks: &'a Marks,
    /// By number.
    pub(super) nodes: Vec<Mark>,
    /// By cell and digit: the mark's number.
    numbers: Vec<u32>,
    /// By mark: its constraints, in the order of [`Marks::around`] and [`Marks::beyond`].
    pub(super) homes: Lists,
    /// By constraint: its marks, in rising order.
    pub(super) members: Lists,
    /// By mark: those of its constraints that have only two marks.
    pub(super) pairs: Lists,
}

impl<'a> Network<'a> {
    pub(super) fn new(marks: &'a Marks) -> Self {
        let places = marks.layout.cells().len() * marks.layout.side;
        let (mut nodes, mut numbers) = (Vec::with_capacity(places / 2), vec![0; places]);
        marks.all().for_each(|mark| {
            numbers[mark.cell * marks.layout.side + mark.digit] = nodes.len() as u32;
            nodes.push(mark);
        });
        let lists = |lists| Lists::with_capacity(lists, 4 * nodes.len());
        let (mut homes, mut pairs) = (lists(nodes.len()), lists(nodes.len()));
        for &mark in &nodes {
            let mut add = |(home, _)| {
                homes.push(home_number(marks, home));
                pairs.push_if(has_two(marks.options(home)), home_number(marks, home));
            };
            marks.around(mark).into_iter().for_each(&mut add);
            marks.beyond(mark).for_each(add);
            homes.end_list();
            pairs.end_list();
        }
        let units = marks.layout.extra_units().end;
        let members = homes.inverted(marks.layout.cells().len() + units * marks.layout.side);
        Self { marks, nodes, numbers, homes, members, pairs }
    }

    pub(super) fn claims(&self) -> usize {
        2 * self.nodes.len()
    }

    /// The numbers of all constraints, open or not.
    pub(super) fn constraints(&self) -> std::ops::Range<usize> {
        0..self.members.starts.len() - 1
    }

    /// The number of a mark that is there.
    pub(super) fn number(&self, Mark { cell, digit }: Mark) -> usize {
        self.numbers[cell * self.marks.layout.side + digit] as usize
    }

    /// The numbers of the marks that are left in `constraint`.
    pub(super) fn left(
        &self,
        constraint: Constraint,
    ) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.members.get(home_number(self.marks, constraint))
    }

    pub(super) fn claim(&self, number: usize) -> Claim {
        Claim { mark: self.nodes[mark_of(number)], holds: holds(number) }
    }

    pub(super) fn constraint(&self, number: usize) -> Constraint {
        let layout = self.marks.layout;
        match number.checked_sub(layout.cells().len()) {
            None => Constraint::Cell(number),
            Some(at) => Constraint::Digit { unit: at / layout.side, digit: at % layout.side },
        }
    }

    /// The other mark of a constraint that has only two.
    #[inline(always)]
    pub(super) fn partner(&self, mark: usize, pair: usize) -> usize {
        self.members.get(pair).sum::<usize>() - mark
    }
}

fn home_number(Marks { layout, .. }: &Marks, constraint: Constraint) -> usize {
    match constraint {
        Constraint::Cell(cell) => cell,
        Constraint::Digit { unit, digit } => layout.cells().len() + unit * layout.side + digit,
    }
}
