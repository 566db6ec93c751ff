//! Counting a 9×9 puzzle's solutions without visiting each.
//!
//! A solution is one template of each digit, no two sharing a cell. Eight of them leave the ninth
//! digit a template by themselves, and the choices for the eighth are counted by a bit count. Long
//! lists of templates are cut down by trying each of the shortest list's. Short ones become bit
//! sets, with a table of which templates fit together.

use std::cell::Cell;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::templates::{self, Template};
use crate::board::set_bits;
use crate::cpu::Vectors;

/// The words of a bit set.
const WORDS: usize = 16;

/// Each list has whole words to itself, the longest first.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Set([u64; WORDS]);

impl Set {
    const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    fn without(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= !theirs);
        self
    }
}

/// Where each digit's list is in [`Counter::templates`].
type Lists = ArrayVec<Range<usize>, 9>;

/// Hears the solutions and the work so far, in about nanoseconds, and says whether to go on.
pub(in crate::solve::exact) type Watch<'a> = &'a mut dyn FnMut(u64, u64) -> bool;

struct Counter<'a> {
    /// The lists of every level of the search, as a stack.
    templates: Vec<Template>,
    /// By bit of a [`Set`]: the templates that share a cell with that one.
    rivals: Vec<Set>,
    found: u64,
    work: u64,
    watch: Watch<'a>,
    vectors: Vectors,
}

/// Whether the count got to its end. The clues must not clash.
pub(in crate::solve::exact) fn count(cells: &[u8; 81], vectors: Vectors, watch: Watch<'_>) -> bool {
    thread_local! {
        /// Kept between puzzles: mapping this much afresh for each is slow, and stalls other threads.
        static SPACE: Cell<(Vec<Template>, Vec<Set>)> = Cell::default();
    }
    let (mut templates, rivals) = SPACE.take();
    templates.clear();
    let list = |digit| {
        let start = templates.len();
        templates::list(cells, digit, &mut templates);
        start..templates.len()
    };
    let lists = (1..=9).map(list).collect();
    let mut counter = Counter { templates, rivals, found: 0, work: 0, watch, vectors };
    let is_whole = counter.split(lists);
    SPACE.set((counter.templates, counter.rivals));
    is_whole
}

impl Counter<'_> {
    fn split(&mut self, mut lists: Lists) -> bool {
        lists.sort_by_key(|list| std::cmp::Reverse(list.len()));
        // The longest list's digit is the ninth.
        let counted = &lists[1..];
        if counted.iter().map(|list| list.len().div_ceil(64)).sum::<usize>() <= WORDS {
            let (found, work) = self.vectors.run(
                #[inline(always)]
                || count_sets(&self.templates, counted, &mut self.rivals),
            );
            (self.found, self.work) = (self.found + found, self.work + work);
            return (self.watch)(self.found, self.work);
        }
        let (shortest, top) = (lists.pop().unwrap_or_default(), self.templates.len());
        shortest.into_iter().all(|chosen| {
            let chosen = self.templates[chosen];
            self.templates.truncate(top);
            let rest: Lists =
                lists.iter().map(|list| self.keep_apart(list.clone(), chosen)).collect();
            if rest.iter().any(Range::is_empty) {
                (self.watch)(self.found, self.work)
            } else {
                self.split(rest)
            }
        })
    }

    /// Copies the templates of `list` that share no cell with `chosen` to the top of the stack.
    fn keep_apart(&mut self, list: Range<usize>, chosen: Template) -> Range<usize> {
        let (start, mut end) = (self.templates.len(), self.templates.len());
        self.work += list.len() as u64;
        self.templates.extend_from_within(list);
        for index in start..self.templates.len() {
            let template = self.templates[index];
            self.templates[end] = template;
            end += usize::from(template & chosen == 0);
        }
        self.templates.truncate(end);
        start..end
    }
}

#[inline(always)]
fn cells_of(template: Template) -> impl Iterator<Item = usize> {
    set_bits(template as u64).chain(set_bits((template >> 64) as u64).map(|cell| cell + 64))
}

/// The ways to take one template from each list, no two sharing a cell, and the work of counting.
#[inline(always)]
fn count_sets(all: &[Template], lists: &[Range<usize>], rivals: &mut Vec<Set>) -> (u64, u64) {
    // List `n` has the words `starts[n]..starts[n + 1]`.
    let (mut starts, mut covering, mut open, mut work) = ([0; 9], [Set::EMPTY; 81], Set::EMPTY, 0);
    for (index, list) in lists.iter().enumerate() {
        starts[index + 1] = starts[index] + list.len().div_ceil(64);
        rivals.resize(rivals.len().max(64 * starts[index + 1]), Set::EMPTY);
        for (bit, &template) in (64 * starts[index]..).zip(&all[list.clone()]) {
            open.0[bit / 64] |= 1 << (bit % 64);
            // Only the lists before this one matter to it, and those are complete.
            let mut found = Set::EMPTY;
            for cell in cells_of(template) {
                found
                    .0
                    .iter_mut()
                    .zip(&covering[cell].0)
                    .for_each(|(ours, theirs)| *ours |= theirs);
                covering[cell].0[bit / 64] |= 1 << (bit % 64);
            }
            rivals[bit] = found;
        }
        work += 16 * list.len() as u64;
    }

    // One loop for each list, nested, with those that are missing at the outside left out.
    let mut found = 0;
    macro_rules! nest {
        ($open:expr;) => {
            found += $open.0[..starts[1]].iter().map(|word| u64::from(word.count_ones())).sum::<u64>()
        };
        ($open:expr; $list:literal $($inner:literal)*) => {
            for word in starts[$list]..starts[$list + 1] {
                for bit in set_bits($open.0[word]) {
                    let open = $open.without(&rivals[64 * word + bit]);
                    work += 3;
                    nest!(open; $($inner)*);
                }
            }
        };
    }
    match lists.len() {
        8 => nest!(open; 7 6 5 4 3 2 1),
        7 => nest!(open; 6 5 4 3 2 1),
        6 => nest!(open; 5 4 3 2 1),
        5 => nest!(open; 4 3 2 1),
        4 => nest!(open; 3 2 1),
        3 => nest!(open; 2 1),
        2 => nest!(open; 1),
        _ => nest!(open;),
    }
    (found, work)
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::*;

    use super::*;
    use crate::Shape;
    use crate::solve::exact;
    use crate::testing::{damaged_puzzle, seeded};

    proptest! {
        #![proptest_config(seeded(250))]

        #[test]
        fn every_path_counts_what_the_search_visits(
            puzzle in prop_oneof![damaged_puzzle(Shape::NINE, 23..=28), damaged_puzzle(Shape::NINE, 28..=81)],
        ) {
            prop_assume!(puzzle.clash().is_none());
            let mut visited = 0;
            exact::enumerate(&puzzle, |_| {
                visited += 1;
                ControlFlow::Continue(())
            });
            for vectors in Vectors::all() {
                let mut counted = 0;
                let is_whole = count(puzzle.cells().try_into().unwrap(), vectors, &mut |found, _| {
                    counted = found;
                    true
                });
                prop_assert_eq!((is_whole, counted), (true, visited));
            }
        }
    }
}
