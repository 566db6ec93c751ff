//! A state under Metropolis swaps, with the count tables that price a swap in O(1).

use std::rc::Rc;

#[cfg(target_arch = "x86_64")]
use super::avx2;
use super::{Free, OpenBox, chance, pairs, pick};
use crate::board::{COLUMN, MAX_SIDE, ROW};
#[cfg(target_arch = "x86_64")]
use crate::cpu::{Level, Vectors};
use crate::solve::{Meter, Verdict};
use crate::{Grid, Rng};

const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;
/// Stands in for a line that both cells of a swap share. Its counts stay at 2, where losing or
/// gaining a digit costs nothing, so the loop needs no branch for that case.
const SHARED_LINE: u8 = 255;

/// Two free cells of one box, each with its row and its column as lines of the count table.
#[derive(Clone, Copy)]
struct Swap {
    cells: [u16; 2],
    lines: [[u8; 2]; 2],
}

impl Swap {
    fn new((a, b): (Free, Free)) -> Self {
        let lines = |kind: usize| match [a, b].map(|free| kind * MAX_SIDE + free.place[kind]) {
            [a, b] if a == b => [SHARED_LINE; 2],
            lines => lines.map(|line| line as u8),
        };
        Self { cells: [a.cell as u16, b.cell as u16], lines: [ROW, COLUMN].map(lines) }
    }
}

/// The chance of accepting each change of cost, from -4 to 4, at one temperature.
fn metropolis(temperature: f64) -> [u64; 9] {
    let mut bounds = [chance(1.0); 9];
    for (rise, bound) in (1..).zip(&mut bounds[5..]) {
        // A temperature of -0 would otherwise accept every rise.
        *bound = chance(libm::exp(-f64::from(rise) / temperature.abs()));
    }
    bounds
}

/// The tables are sized so that no index in the hot loop needs a bounds check.
#[derive(Clone)]
struct Tables {
    /// By cell, counted from 0.
    digits: [u8; MAX_CELLS],
    /// By line (rows, then columns from `MAX_SIDE`) and digit.
    counts: [[u8; MAX_SIDE]; 256],
}

#[derive(Clone)]
pub(super) struct Landscape<'a> {
    pub(super) puzzle: &'a Grid,
    boxes: Vec<OpenBox>,
    /// Shared between copies: a large board has megabytes of them.
    swaps: Rc<[Swap]>,
    /// The same for the vector kernel, once it is needed.
    #[cfg(target_arch = "x86_64")]
    short_swaps: Option<Vec<avx2::Swap>>,
    #[cfg(target_arch = "x86_64")]
    vectors: Vectors,
    tables: Box<Tables>,
    /// From [`metropolis`].
    rule: [u64; 9],
    cost: u32,
}

impl<'a> Landscape<'a> {
    /// Call [`Self::randomise`] before anything else, and [`Self::set_temperature`] before a walk.
    pub(super) fn new(puzzle: &'a Grid) -> Self {
        let boxes = OpenBox::all(puzzle);
        let swaps = boxes.iter().flat_map(|open| pairs(&open.cells)).map(Swap::new).collect();
        let mut tables = Box::new(Tables { digits: [0; MAX_CELLS], counts: [[0; MAX_SIDE]; 256] });
        tables.counts[usize::from(SHARED_LINE)].fill(2);
        for (digit, clue) in tables.digits.iter_mut().zip(puzzle.cells()) {
            *digit = clue.saturating_sub(1);
        }
        Self {
            puzzle,
            boxes,
            swaps,
            #[cfg(target_arch = "x86_64")]
            short_swaps: None,
            #[cfg(target_arch = "x86_64")]
            vectors: Vectors::best(),
            tables,
            rule: [0; 9],
            cost: 0,
        }
    }

    pub(super) fn set_temperature(&mut self, temperature: f64) {
        self.rule = metropolis(temperature);
    }

    /// Moves to a uniformly random state.
    pub(super) fn randomise(&mut self, meter: &mut Meter<'_>, rng: &mut Rng) {
        for open in &mut self.boxes {
            open.fill(rng).for_each(|(free, digit)| self.tables.digits[free.cell] = digit);
        }
        self.recount();
        meter.record_cost(self.cost.into());
    }

    /// Moves to the state that takes the set of boxes `his` from `father` and the rest from `mother`.
    /// Both are what [`Self::digits`] gave.
    pub(super) fn cross(&mut self, [mother, father]: [&[u8]; 2], his: u64) {
        for (index, open) in self.boxes.iter().enumerate() {
            let parent = if his >> index & 1 == 1 { father } else { mother };
            open.cells.iter().for_each(|free| self.tables.digits[free.cell] = parent[free.cell]);
        }
        self.recount();
    }

    /// Moves to the state of a solution.
    pub(super) fn adopt(&mut self, solution: &Grid) {
        self.tables.digits.iter_mut().zip(solution.cells()).for_each(|(to, from)| *to = from - 1);
        self.recount();
    }

    fn recount(&mut self) {
        let shape = self.puzzle.shape();
        let Tables { digits, counts } = &mut *self.tables;
        counts[..shape.side()].fill([0; MAX_SIDE]);
        counts[MAX_SIDE..][..shape.side()].fill([0; MAX_SIDE]);
        self.cost = 2 * shape.cells() as u32;
        for ([row, column, _], &digit) in shape.places().zip(&*digits) {
            for line in [row, MAX_SIDE + column] {
                let count = &mut counts[line][usize::from(digit)];
                self.cost -= u32::from(*count == 0);
                *count += 1;
            }
        }
    }

    pub(super) fn cost(&self) -> u32 {
        self.cost
    }

    /// Whether there is only one state.
    pub(super) fn is_rigid(&self) -> bool {
        self.swaps.is_empty()
    }

    /// By cell, counted from 0.
    pub(super) fn digits(&self) -> &[u8] {
        &self.tables.digits[..self.puzzle.shape().cells()]
    }

    fn to_grid(&self) -> Grid {
        Grid::from_valid(self.puzzle.shape(), self.digits().iter().map(|digit| digit + 1).collect())
    }

    /// What a search that ends in this state has shown.
    pub(super) fn verdict(&self) -> Verdict {
        match self.cost {
            0 => Verdict::Solved(self.to_grid()),
            // The one way to fill the boxes fails, which is a proof.
            _ if self.is_rigid() => Verdict::Unsolvable,
            _ => Verdict::Exhausted,
        }
    }

    /// [`Self::walk`] towards a solution, pausing wherever a trace wants the cost.
    pub(super) fn traced_walk(&mut self, steps: u64, meter: &mut Meter<'_>, rng: &mut Rng) -> bool {
        let mut left = steps;
        loop {
            let part = left.min(meter.steps_to_trace());
            let goes_on = self.walk::<true>(part, meter, rng);
            meter.record_cost(self.cost.into());
            left -= part;
            if !goes_on || left == 0 {
                return goes_on;
            }
        }
    }

    /// Proposes swaps, and goes on through solutions unless it is `SOLVING`. Returns false if a
    /// solution or the meter ended it.
    pub(super) fn walk<const SOLVING: bool>(
        &mut self,
        proposals: u64,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> bool {
        #[cfg(target_arch = "x86_64")]
        let proposals = self.propose_in_batches::<SOLVING>(proposals, meter, rng);
        self.propose_plainly::<SOLVING>(proposals, meter, rng)
    }

    /// Makes those of the proposals for which the vector kernel is faster, and returns the rest.
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    fn propose_in_batches<const SOLVING: bool>(
        &mut self,
        proposals: u64,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> u64 {
        /// Fewer proposals do not repay its setting up, and an easy puzzle needs no more in all.
        const SHORT: u64 = 512;
        let shape = self.puzzle.shape();
        let lead = SHORT.saturating_sub(meter.steps());
        let is_cold = self.rule[5] <= chance(0.25);
        let fits = shape.side() <= avx2::MAX_SIDE && self.vectors.level() >= Level::Avx2;
        if !fits || !is_cold || proposals < lead + SHORT {
            return proposals;
        }
        if !self.propose_plainly::<SOLVING>(lead, meter, rng) && SOLVING {
            return proposals - lead;
        }
        let walk = avx2::Walk {
            side: shape.side(),
            digits: &mut self.tables.digits[..shape.cells()],
            cost: self.cost,
            swaps: self.short_swaps.get_or_insert_with(|| avx2::swaps(&self.boxes)),
            bounds: [5, 6, 7, 8].map(|change| self.rule[change] as u32),
        };
        // SAFETY: a `Vectors` is never above what the processor has.
        let left = unsafe { walk.run::<SOLVING>(proposals - lead, meter, rng) };
        self.recount();
        left
    }

    fn propose_plainly<const SOLVING: bool>(
        &mut self,
        proposals: u64,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> bool {
        let Tables { digits, counts } = &mut *self.tables;
        let (mut cost, mut best, mut left) = (self.cost, self.cost, proposals);
        // A local copy stays in registers.
        let (mut stream, swaps) = (rng.clone(), &*self.swaps);
        while left > 0 && (cost > 0 || !SOLVING) && meter.step() {
            left -= 1;
            let bits = stream.bits();
            let swap = swaps[pick((bits >> 32) as u32, swaps.len())];
            let [first, second] = swap.cells.map(|cell| usize::from(cell) % MAX_CELLS);
            let [a, b] = [first, second].map(|cell| usize::from(digits[cell]) % MAX_SIDE);
            let lines = swap.lines.map(|pair| pair.map(usize::from));

            // The change in cost, plus 4.
            let mut change = 0;
            for [here, there] in lines {
                change += u32::from(counts[here][a] == 1) + u32::from(counts[here][b] != 0);
                change += u32::from(counts[there][b] == 1) + u32::from(counts[there][a] != 0);
            }
            if bits & 0xffff_ffff < self.rule[change as usize] {
                for [here, there] in lines {
                    counts[here][a] -= 1;
                    counts[here][b] += 1;
                    counts[there][b] -= 1;
                    counts[there][a] += 1;
                }
                digits.swap(first, second);
                cost = cost + change - 4;
                best = best.min(cost);
            }
        }
        *rng = stream;
        self.cost = cost;
        meter.record_best(best.into());
        left == 0 && cost > 0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rng;
    use crate::solve::NEVER;
    use crate::testing::{any_planted, missing_digits, seeded};

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn the_running_cost_equals_a_recount(puzzle in any_planted(64, 0.0..0.7), seed: u64) {
            let (mut meter, mut rng) = (Meter::unlimited(NEVER), Rng::new(seed));
            let mut landscape = Landscape::new(&puzzle);
            prop_assume!(!landscape.is_rigid());
            for temperature in [0.0, 0.4, 5.0] {
                landscape.randomise(&mut meter, &mut rng);
                landscape.set_temperature(temperature);
                landscape.walk::<true>(2000, &mut meter, &mut rng);
                prop_assert_eq!(landscape.cost(), missing_digits(&landscape.to_grid()));
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn the_vector_and_plain_paths_take_the_same_walk(
            puzzle in any_planted(18, 0.0..0.6),
            temperature in prop_oneof![1 => Just(0.0), 9 => 0.1..0.8],
            walks in prop::collection::vec((0..6000u64, any::<bool>()), 1..4),
            budget in 0..20_000u64,
            seed: u64,
        ) {
            prop_assume!(!Landscape::new(&puzzle).is_rigid());
            let at = |vectors| {
                let (mut meter, mut rng) = (Meter::new(budget, None, NEVER), Rng::new(seed));
                let mut state = Landscape { vectors, rule: metropolis(temperature), ..Landscape::new(&puzzle) };
                state.randomise(&mut meter, &mut rng);
                Vec::from_iter(walks.iter().map(|&(proposals, is_solving)| {
                    let walk = if is_solving { Landscape::walk::<true> } else { Landscape::walk::<false> };
                    let goes_on = walk(&mut state, proposals, &mut meter, &mut rng);
                    (goes_on, state.to_grid(), state.cost, meter.steps(), meter.best_cost(), rng.bits())
                }))
            };
            let ends = Vec::from_iter(Vectors::all().map(at));
            prop_assert!(ends.iter().all(|end| *end == ends[0]));
        }
    }

    #[test]
    fn a_rise_is_accepted_with_its_boltzmann_factor() {
        let bounds = metropolis(0.5).map(|bound| bound as f64 / 2f64.powi(32));
        assert_eq!(bounds[..5], [1.0; 5]);
        assert!((bounds[5] - (-2f64).exp()).abs() < 1e-9);
        assert!((bounds[8] - (-8f64).exp()).abs() < 1e-9);
        assert_eq!(metropolis(0.0)[5..], [0; 4]);
        assert_eq!(metropolis(-0.0)[5..], [0; 4]);
    }
}
