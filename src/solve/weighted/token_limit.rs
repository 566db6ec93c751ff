//! How many tokens the search may have out.

/// The steps between changes to the limit.
pub(super) const BURST: u64 = 64;
/// A search that stays below this many empty cells is in a trap.
const TRAP_GAPS: f64 = 6.0;
/// The limit can grow by a factor of e in this many steps a constraint.
const GROWTH_STEPS: f64 = 13.0;
/// The most that it grows to, in units of the least limit.
const MOST: f64 = 30.0;
/// A run is long after this many steps a constraint.
const LONG_RUN: u64 = 128;
/// Each cycle of a long run starts at this many units of the least limit.
const CYCLE_START: f64 = 1.8;

pub(super) struct TokenLimit {
    least: f64,
    constraints: u64,
    /// In units of the least limit.
    factor: f64,
}

impl TokenLimit {
    pub(super) fn new(least: usize, constraints: u64) -> Self {
        Self { least: least as f64, constraints, factor: 1.0 }
    }

    /// The limit for the next [`BURST`] of a search that has taken `steps`, with `gaps` blanks.
    ///
    /// It never falls below the least. A frozen search has many gaps too, and cooling it would be a
    /// trap of its own. Instead a long run is annealed, over cycles that double in length.
    pub(super) fn next(&mut self, steps: u64, gaps: u64) -> usize {
        let rate = (BURST as f64 / GROWTH_STEPS / self.constraints as f64).min(0.1);
        self.factor =
            (self.factor * (1.0 + rate * (1.0 - gaps as f64 / TRAP_GAPS))).clamp(1.0, MOST);
        let unit = LONG_RUN * self.constraints;
        let cycle = (steps / unit).checked_ilog2().map_or(1.0, |doublings| {
            let left = 2.0 - steps as f64 / (unit << doublings) as f64;
            1.0 + (CYCLE_START - 1.0) * left
        });
        (self.least * self.factor.max(cycle)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_grows_only_in_a_trap_and_comes_back() {
        let mut limit = TokenLimit::new(100, 200);
        let mut after = |gaps| (0..400).map(|_| limit.next(0, gaps)).last();
        assert_eq!([after(50), after(2), after(12)], [100, 3000, 100].map(Some));
    }

    #[test]
    fn a_long_run_cools_over_cycles_that_double() {
        let mut limit = TokenLimit::new(100, 100);
        let limits =
            [0, 12_799, 12_800, 19_200, 25_599, 25_600, 38_400].map(|steps| limit.next(steps, 50));
        assert_eq!(limits, [100, 100, 180, 140, 100, 180, 140]);
    }
}
