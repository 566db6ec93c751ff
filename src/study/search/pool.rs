//! The best puzzles so far, and which of them to visit next.

use std::collections::HashSet;

use crate::Grid;

/// The puzzles that are kept, unless the result needs more.
const CAPACITY: usize = 20_000;
/// A newcomer must be good enough to be among the next so many visits.
const QUEUE: usize = 1000;
/// A visit sends a puzzle back in the queue, to where one of 8 times its rank would be. This is ln 8.
const VISIT_COST: f64 = 2.08;

#[derive(Clone)]
pub(super) struct Member {
    pub(super) puzzle: Grid,
    /// From [`class_of`](super::identity::class_of).
    pub(super) class: u64,
    /// Higher is better.
    pub(super) score: f64,
    /// The times that its neighbours have been tried.
    pub(super) visits: u32,
}

/// Inequivalent puzzles, best first.
pub(super) struct Pool {
    members: Vec<Member>,
    classes: HashSet<u64>,
    puzzles: HashSet<Grid>,
    /// How many of the best the result is chosen from.
    finalists: usize,
    /// The puzzles that have been tried, whether or not they were kept.
    pub(super) evaluations: u64,
}

impl Pool {
    pub(super) fn new(finalists: usize) -> Self {
        let (classes, puzzles) = Default::default();
        Self { members: Vec::new(), classes, puzzles, finalists, evaluations: 0 }
    }

    pub(super) fn members(&self) -> &[Member] {
        &self.members
    }

    pub(super) fn has_class(&self, class: u64) -> bool {
        self.classes.contains(&class)
    }

    /// Far quicker than finding a puzzle's class, but it knows only the very same cells.
    pub(super) fn has_puzzle(&self, puzzle: &Grid) -> bool {
        self.puzzles.contains(puzzle)
    }

    /// The positions of up to `count` members to visit, and the score that a newcomer needs.
    ///
    /// It goes by rank, so that the scale of a measure cannot matter.
    pub(super) fn next_visits(&self, count: usize) -> (Vec<usize>, f64) {
        let place = |(at, member): (usize, &Member)| {
            (libm::log(at as f64 + 1.0) + VISIT_COST * f64::from(member.visits), at)
        };
        let in_order = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let mut queue = Vec::from_iter(self.members.iter().enumerate().map(place));
        let mut bar = f64::NEG_INFINITY;
        if queue.len() > QUEUE {
            let (place, _) = *queue.select_nth_unstable_by(QUEUE, in_order).1;
            let rank = (libm::exp(place) as usize).max(self.finalists).min(self.capacity() - 1);
            bar = self.members.get(rank).map_or(bar, |member| member.score);
            queue.truncate(QUEUE);
        }
        queue.sort_unstable_by(in_order);
        (queue.iter().take(count).map(|&(_, at)| at).collect(), bar)
    }

    fn capacity(&self) -> usize {
        CAPACITY.max(2 * self.finalists)
    }

    /// Counts a visit to the members at the positions `visited`, and takes in the best `newcomers`.
    pub(super) fn update(&mut self, visited: &[usize], mut newcomers: Vec<Member>) {
        visited.iter().for_each(|&at| self.members[at].visits += 1);
        newcomers.retain(|member| self.classes.insert(member.class));
        self.puzzles.extend(newcomers.iter().map(|member| member.puzzle.clone()));
        // Among equals the least visited and then the newest come first, so it can cross a plateau.
        self.members.splice(..0, newcomers);
        self.members.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.visits.cmp(&b.visits)));
        for dropped in self.members.drain(self.capacity().min(self.members.len())..) {
            self.classes.remove(&dropped.class);
            self.puzzles.remove(&dropped.puzzle);
        }
    }
}
