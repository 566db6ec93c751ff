//! Which search takes each turn, for how long, and with what settings.

use std::sync::LazyLock;

use super::reinforcement::Reinforcement;
use super::turns::{Round, take_turns};
use crate::board::Cover;
use crate::cpu::Vectors;
use crate::solve::beliefs::{Bands, ByConstraint, ByDigit};
use crate::solve::exact::{self, Learning};
use crate::solve::first_grid::known_grid;
use crate::solve::propagation::{Narrowed, Propagation};
use crate::solve::{Meter, Verdict, weighted};
use crate::{Grid, Rng, Shape, setting};

/// Below this many blanks, clause learning comes first and gets most of the steps.
const FEW_BLANKS: u64 = 200;

/// The other searches get `ratio` steps for each one of clause learning.
pub(super) fn search(puzzle: &Grid, ratio: u64, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict {
    let shape = puzzle.shape();
    if shape == Shape::NINE {
        return exact::verdict(puzzle, meter);
    }
    if !meter.step() {
        return Verdict::Exhausted;
    }
    let Some(Narrowed { puzzle, allowed }) = Propagation::Locked.narrow(puzzle) else {
        return Verdict::Unsolvable;
    };
    let Some(cover) = Cover::within(&puzzle, &|cell| allowed[cell]).map(Cover::by_digit) else {
        return Verdict::Unsolvable;
    };
    let guide = known_grid(shape).cloned().unwrap_or_else(|| Grid::shifted_rows(shape));
    let learning = Learning::new(&puzzle, &cover, guide);
    let bands = LazyLock::new(|| Bands::new(&cover, shape));
    let (plan, seed) = (Plan::new(&cover, shape, ratio), rng.bits());
    let attempt = |round, meter: &mut Meter<'_>| {
        let rng = &mut Rng::new(seed.wrapping_add(round));
        match plan.is_weighted(round) {
            true => by_weighted(&puzzle, &cover, meter, rng),
            false => by_reinforcement(&puzzle, &cover, bands.as_ref(), meter, rng),
        }
    };
    take_turns(learning, |round| plan.steps(round), attempt, meter)
}

/// Which search makes the attempt of each round, and for how long.
struct Plan {
    blanks: u64,
    ratio: u64,
    /// Whether the blanks have so many candidates that `weighted` will probably finish at once.
    is_loose: bool,
    is_classic: bool,
}

impl Plan {
    fn new(cover: &Cover, shape: Shape, ratio: u64) -> Self {
        let share = if shape.is_latin() { 8 } else { 4 };
        let is_loose = cover.candidates.len() * share > cover.blanks * shape.side();
        Self { blanks: cover.blanks as u64, ratio, is_loose, is_classic: shape.is_classic() }
    }

    fn is_weighted(&self, round: u64) -> bool {
        if self.is_loose { round.is_multiple_of(2) } else { !self.is_classic && round % 2 == 1 }
    }

    fn steps(&self, round: u64) -> Round {
        // Long runs suit `weighted`, while reinforcement loses nothing by starting afresh.
        let sweeps = 200 + 2 * self.blanks;
        let attempt =
            if self.is_weighted(round) { (100 + 20 * round).min(4 * sweeps) } else { sweeps };
        let learning = match round {
            _ if self.blanks < FEW_BLANKS => (self.blanks + 1) << round.min(4),
            0 => 8,
            _ => attempt / self.ratio,
        };
        [learning, attempt]
    }
}

fn by_weighted(puzzle: &Grid, cover: &Cover, meter: &mut Meter<'_>, rng: &mut Rng) -> Option<Grid> {
    let solver = setting::build("solver", &[weighted::ENTRY], weighted::ENTRY.name);
    // So many of its steps take about as long as a sweep of the beliefs.
    let batch = cover.candidates.len().div_ceil(4) as u64;
    let mut own = meter.part(meter.allowance().0 * batch, meter.stop);
    let verdict = solver.expect("its defaults are valid").search(puzzle, &mut own, rng);
    meter.charge(own.steps().div_ceil(batch));
    if let Verdict::Solved(solution) = verdict { Some(solution) } else { None }
}

/// The reactions and the sharpness were tuned for each kind of board.
fn by_reinforcement(
    puzzle: &Grid,
    cover: &Cover,
    bands: Option<&Bands>,
    meter: &mut Meter<'_>,
    rng: &mut Rng,
) -> Option<Grid> {
    if let Some(bands) = bands {
        let messages = ByDigit::new(bands, 0.9 - cover.blanks as f32 / 18_000.0, 7e-4);
        return Reinforcement::new(puzzle, cover, messages, 0.84).run(Vectors::best(), meter, rng);
    }
    let (reaction, sharpness) = if puzzle.shape().is_latin() { (0.9, 0.92) } else { (0.7, 0.86) };
    let messages = ByConstraint::new(cover, reaction);
    Reinforcement::new(puzzle, cover, messages, sharpness).run(Vectors::best(), meter, rng)
}
