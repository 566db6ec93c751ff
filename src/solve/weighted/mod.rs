//! `weighted`: local search over partial grids, steered by weights on the constraints that it
//! fails to cover.
//!
//! A step takes an uncovered constraint and its best candidate. If placing that gains weight it is
//! placed, and evicts its rivals; if not, the constraint gets a *token* of extra weight. The tokens
//! are a fixed stock, so a new one is taken from some other constraint. That stock is the search's
//! temperature, and it adapts by itself: many gaps share it thinly and the search descends, while a
//! few stubborn ones gather it all and break out. One stock therefore serves every size.

mod beliefs;
mod board;
mod stock;

use self::beliefs::Beliefs;
use self::board::{Board, Problem};
use self::stock::Stock;
use super::cover::Cover;
use super::propagation::{self, Narrowed, Propagation};
use super::restarts::{self, Restarts};
use super::{Meter, Solver, Verdict};
use crate::setting::{Entry, InForce, Parameter, Setting};
use crate::{Grid, Result, Rng, Shape};

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "weighted",
    about: "Constraint-weighted search over partial grids, guided by belief propagation: the \
            strongest on large boards. One step is one uncovered constraint examined.",
    parameters: &[
        Parameter {
            name: "tokens",
            default: "72",
            about: "the least stock of extra weight, which acts as a temperature",
        },
        Parameter {
            name: "adapt",
            default: "on",
            about: "on: the stock grows in a trap and cycles in a long run; or off",
        },
        Parameter {
            name: "belief",
            default: "0.6",
            about: "worth of a candidate's log marginal, in constraints; 0 for none",
        },
        restarts::POLICY,
        restarts::CUTOFF,
        propagation::parameter("locked"),
    ],
    build: |setting| Ok(Box::new(Weighted::read(setting)?)),
};

/// The steps between changes to the stock.
const BURST: u64 = 64;
/// Beliefs are drawn afresh after this many steps a constraint, or a fifth of the run if longer.
const BELIEF_LIFE: u64 = 20;

struct Weighted {
    name: String,
    tokens: usize,
    adapts: bool,
    belief: f32,
    restarts: Restarts,
    propagation: Propagation,
    in_force: InForce,
}

impl Weighted {
    fn read(setting: &Setting<'_>) -> Result<Self> {
        Ok(Self {
            name: setting.label(),
            tokens: setting.number("tokens", 1..=100_000)?,
            adapts: setting.choice("adapt", &[("on", true), ("off", false)])?,
            belief: setting.number("belief", 0.0..=100.0)?,
            restarts: Restarts::read_policy(setting)?,
            propagation: Propagation::read(setting)?,
            in_force: setting.in_force(),
        })
    }

    /// Searches from an empty board. Returns it full, or `None` once the meter ends.
    fn attempt<'a>(
        &self,
        problem: &'a Problem,
        beliefs: &mut Beliefs<'_>,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> Option<Board<'a>> {
        let constraints = problem.constraints() as u64;
        let (mut board, mut stock) = (Board::new(problem), Stock::new(self.tokens, constraints));
        let (mut steps, mut belief_due) = (0, 0);
        meter.record_cost(board.gaps());
        loop {
            if steps >= belief_due && self.belief > 0.0 {
                // The same beliefs would lead back to the same trap, so later ones start at random.
                beliefs.settle((steps > 0).then_some(&mut *rng), meter);
                let is_suspect = steps > 0 && beliefs.are_sharp();
                let trust =
                    self.belief * if is_suspect { 0.3 + 0.4 * rng.unit() as f32 } else { 1.0 };
                board.set_biases(beliefs.scores().map(|score| score * trust));
                belief_due = steps + (BELIEF_LIFE * constraints).max(steps / 5);
            }
            let tokens = if self.adapts { stock.next(steps, board.gaps()) } else { self.tokens };
            for _ in 0..BURST {
                if !meter.step() {
                    return None;
                }
                board.step(tokens, rng);
                meter.record_cost(board.gaps());
                if board.gaps() == 0 {
                    return Some(board);
                }
            }
            steps += BURST;
        }
    }
}

impl Solver for Weighted {
    fn name(&self) -> &str {
        &self.name
    }

    // Five to ten seconds.
    fn default_max_steps(&self, _: Shape) -> u64 {
        75_000_000
    }

    fn settings(&self, _: Shape) -> String {
        self.in_force.describe(&[])
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict {
        self.propagation.before(puzzle, meter, |Narrowed { puzzle, allowed }, meter| {
            // A constraint with no candidate is a proof.
            let Some(cover) = Cover::new(puzzle, &|cell| allowed[cell]) else {
                return Verdict::Unsolvable;
            };
            let problem = Problem::new(&cover);
            let mut beliefs = Beliefs::new(&problem);
            self.restarts.run(meter, |meter| {
                match self.attempt(&problem, &mut beliefs, meter, rng) {
                    Some(board) => Verdict::Solved(cover.fill(puzzle, board.placed())),
                    None => Verdict::Exhausted,
                }
            })
        })
    }
}
