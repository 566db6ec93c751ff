//! Which candidate to branch on: the one most involved in recent conflicts.

const ABSENT: u32 = u32::MAX;
const DECAY: f64 = 0.97;

/// A max-heap of candidates whose scores can rise while they are in it.
pub(super) struct Activity {
    scores: Vec<f64>,
    bump: f64,
    heap: Vec<u32>,
    positions: Vec<u32>,
}

impl Activity {
    /// Starting scores should be well below 1, the first bump.
    pub(super) fn new(scores: Vec<f64>) -> Self {
        let positions = vec![ABSENT; scores.len()];
        let mut activity =
            Self { heap: Vec::with_capacity(scores.len()), scores, bump: 1.0, positions };
        (0..activity.scores.len() as u32).for_each(|candidate| activity.insert(candidate));
        activity
    }

    pub(super) fn insert(&mut self, candidate: u32) {
        if self.positions[candidate as usize] == ABSENT {
            self.heap.push(candidate);
            self.rise(candidate, self.heap.len() - 1);
        }
    }

    pub(super) fn bump(&mut self, candidate: u32) {
        self.scores[candidate as usize] += self.bump;
        let position = self.positions[candidate as usize];
        if position != ABSENT {
            self.rise(candidate, position as usize);
        }
    }

    /// Ages every score, by making later bumps larger.
    pub(super) fn decay(&mut self) {
        self.bump /= DECAY;
        if self.bump > 1e100 {
            self.scores.iter_mut().for_each(|score| *score *= 1e-100);
            self.bump *= 1e-100;
        }
    }

    /// The best candidate that is `open`. Better ones that are not leave the heap.
    pub(super) fn best(&mut self, open: impl Fn(u32) -> bool) -> Option<u32> {
        loop {
            let top = *self.heap.first()?;
            if open(top) {
                return Some(top);
            }
            self.positions[top as usize] = ABSENT;
            self.heap.swap_remove(0);
            self.sink(*self.heap.first()?);
        }
    }

    fn score_at(&self, position: usize) -> f64 {
        self.scores[self.heap[position] as usize]
    }

    fn put(&mut self, candidate: u32, position: usize) {
        self.heap[position] = candidate;
        self.positions[candidate as usize] = position as u32;
    }

    fn rise(&mut self, candidate: u32, mut position: usize) {
        while position > 0 && self.score_at((position - 1) / 2) < self.scores[candidate as usize] {
            self.put(self.heap[(position - 1) / 2], position);
            position = (position - 1) / 2;
        }
        self.put(candidate, position);
    }

    fn sink(&mut self, candidate: u32) {
        let mut position = 0;
        loop {
            let mut child = 2 * position + 1;
            if child + 1 < self.heap.len() && self.score_at(child + 1) > self.score_at(child) {
                child += 1;
            }
            if child >= self.heap.len() || self.score_at(child) <= self.scores[candidate as usize] {
                return self.put(candidate, position);
            }
            self.put(self.heap[child], position);
            position = child;
        }
    }
}
