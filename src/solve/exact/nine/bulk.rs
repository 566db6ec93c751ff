//! Counting a 9×9 puzzle's solutions without visiting each.
//!
//! A solution is a [layout](super::layouts) of each band and each stack, such that every band
//! [fits](super::fits) every stack. A chute of a puzzle with 25 clues has some dozens of layouts,
//! so they are listed, and their [combinations](super::combinations) are counted. Where a chute has
//! too many, each candidate of one of its cells is tried in turn.

use std::cell::Cell;

use super::combinations::Combinations;
use super::lanes::Plain;
use super::layouts::{self, Layout};
use super::rules::{Status, propagate};
use super::search::load;
use super::snapshot::Snapshot;
use crate::board::set_bits;
use crate::cpu::Vectors;

/// The most that is counted without splitting the puzzle.
#[derive(Clone, Copy)]
struct Room {
    /// In one chute's list.
    layouts: usize,
    /// In the tables of [`Combinations`].
    bytes: usize,
}

const ROOM: Room = Room { layouts: 4096, bytes: 1 << 20 };

/// The work between two reports.
const REPORT_WORK: u64 = 50_000;

/// Hears the solutions and the work so far, in about nanoseconds, and says whether to go on.
pub(in crate::solve::exact) type Watch<'a> = &'a mut dyn FnMut(u64, u64) -> bool;

struct Progress<'a> {
    found: u64,
    work: u64,
    /// The work at the last report.
    reported: u64,
    watch: Watch<'a>,
}

impl Progress<'_> {
    /// Whether to go on.
    #[inline(always)]
    fn add(&mut self, found: u64, work: usize) -> bool {
        self.found = self.found.saturating_add(found);
        self.work += work as u64;
        self.work - self.reported < REPORT_WORK || self.report()
    }

    fn report(&mut self) -> bool {
        self.reported = self.work;
        (self.watch)(self.found, self.work)
    }
}

#[derive(Default)]
struct Counter {
    /// The puzzles whose solutions are still to be counted. No two share one.
    waiting: Vec<[u8; 81]>,
    /// By chute.
    lists: [Vec<Layout>; 6],
    combinations: Combinations,
}

/// Whether the count got to its end. If so, `watch` has heard the total.
pub(in crate::solve::exact) fn count(cells: &[u8; 81], vectors: Vectors, watch: Watch<'_>) -> bool {
    count_in(ROOM, cells, vectors, watch)
}

fn count_in(room: Room, cells: &[u8; 81], vectors: Vectors, watch: Watch<'_>) -> bool {
    thread_local! {
        /// Kept between puzzles: mapping this much afresh for each is slow, and stalls other threads.
        static COUNTER: Cell<Counter> = Cell::default();
    }
    let (mut counter, mut progress) =
        (COUNTER.take(), Progress { found: 0, work: 0, reported: 0, watch });
    let is_whole = vectors.run(
        #[inline(always)]
        || counter.count(room, cells, &mut progress),
    );
    COUNTER.set(counter);
    if is_whole {
        progress.report();
    }
    is_whole
}

impl Counter {
    #[inline(always)]
    fn count(&mut self, room: Room, cells: &[u8; 81], progress: &mut Progress<'_>) -> bool {
        self.waiting.clear();
        self.waiting.push(*cells);
        while let Some(cells) = self.waiting.pop() {
            if !self.count_or_split(room, &cells, progress) {
                return false;
            }
        }
        true
    }

    /// Whether to go on.
    #[inline(always)]
    fn count_or_split(
        &mut self,
        room: Room,
        cells: &[u8; 81],
        progress: &mut Progress<'_>,
    ) -> bool {
        let mut state = load::<Plain>(cells);
        let (candidates, mut work) = match propagate(&mut state, false) {
            Status::Open => (Snapshot::of(&state).by_cell(), 1000),
            status => return progress.add(matches!(status, Status::Solved).into(), 1000),
        };
        for chute in 0..6 {
            let own = layouts::cells(chute)
                .map(|triads| triads.map(|it| it.map(|cell| candidates[cell])));
            work += layouts::list(own, room.layouts, &mut self.lists[chute]);
            if self.lists[chute].is_empty() {
                return progress.add(0, work);
            }
            if self.lists[chute].len() > room.layouts {
                self.split(cells, &candidates, chute);
                return progress.add(0, work);
            }
        }
        if Combinations::size(&self.lists) > room.bytes {
            let longest = (0..6).max_by_key(|&chute| self.lists[chute].len());
            self.split(cells, &candidates, longest.expect("there are six"));
            return progress.add(0, work);
        }
        progress.add(0, work)
            && self.combinations.count(&self.lists, |found, work| progress.add(found, work))
    }

    /// Adds a puzzle for each candidate of the chute's most constrained open cell.
    fn split(&mut self, cells: &[u8; 81], candidates: &[u16; 81], chute: usize) {
        let choices = |cell: &usize| candidates[*cell].count_ones();
        let open =
            layouts::cells(chute).into_iter().flatten().flatten().filter(|cell| choices(cell) > 1);
        let cell = open.min_by_key(choices).expect("a chute with several layouts has an open cell");
        for digit in set_bits::<u64>(candidates[cell].into()) {
            let mut part = *cells;
            part[cell] = digit as u8 + 1;
            self.waiting.push(part);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::*;

    use super::*;
    use crate::solve::exact;
    use crate::testing::{damaged_puzzle, seeded};
    use crate::{Grid, Shape};

    fn visited(puzzle: &Grid) -> u64 {
        let mut visited = 0;
        exact::enumerate(puzzle, |_| {
            visited += 1;
            ControlFlow::Continue(())
        });
        visited
    }

    fn counted(room: Room, puzzle: &Grid, vectors: Vectors) -> Option<u64> {
        let mut counted = 0;
        let is_whole = count_in(room, puzzle.as_nine().unwrap(), vectors, &mut |found, _| {
            counted = found;
            true
        });
        is_whole.then_some(counted)
    }

    proptest! {
        #![proptest_config(seeded(250))]

        #[test]
        fn every_path_counts_what_the_search_visits_however_it_splits(
            puzzle in prop_oneof![damaged_puzzle(Shape::NINE, 23..=28), damaged_puzzle(Shape::NINE, 28..=81)],
        ) {
            let visited = Some(visited(&puzzle));
            for vectors in Vectors::all() {
                prop_assert_eq!(counted(ROOM, &puzzle, vectors), visited);
            }
            for room in [Room { layouts: 20, ..ROOM }, Room { bytes: 500, ..ROOM }] {
                prop_assert_eq!(counted(room, &puzzle, Vectors::best()), visited);
            }
        }
    }

    #[test]
    fn a_band_may_have_more_choices_than_a_byte_holds() {
        // The boxes of the blank band split their digits into columns alike.
        let upper = "123456789456789123789123456234567891567891234891234567";
        let puzzle: Grid = format!("{upper:.<81}").parse().unwrap();
        assert_eq!(visited(&puzzle), 1728);
        for vectors in Vectors::all() {
            assert_eq!(counted(ROOM, &puzzle, vectors), Some(1728));
        }
    }

    #[test]
    fn a_blank_board_is_counted_in_short_steps_until_the_watch_has_enough() {
        let mut reports = vec![(0, 0)];
        let is_whole = count(&[0; 81], Vectors::best(), &mut |found, work| {
            reports.push((found, work));
            found < 1_000_000
        });
        assert!(!is_whole);
        assert_eq!(reports.iter().filter(|(found, _)| *found >= 1_000_000).count(), 1);
        assert!(reports.windows(2).all(|pair| pair[1].1 - pair[0].1 < 100 * REPORT_WORK));
    }
}
