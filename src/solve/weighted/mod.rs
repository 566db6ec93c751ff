//! `weighted`: local search over partial grids, steered by weights on the constraints that it
//! fails to cover.
//!
//! A step takes an uncovered constraint and its best candidate. If placing that gains weight it is
//! placed, and evicts its rivals; if not, the constraint gets a *token* of extra weight. The tokens
//! are limited, so a new one is taken from some other constraint. That limit is the search's
//! temperature, and it adapts by itself: many gaps share the tokens thinly and the search descends,
//! while a few stubborn ones gather them all and break out. One limit therefore serves every size.

mod beliefs;
mod board;
mod token_limit;

use self::beliefs::Beliefs;
use self::board::{Board, Problem};
use self::token_limit::{BURST, TokenLimit};
use super::builtin::Profile;
use super::propagation::{self, Narrowed};
use super::restarts::{self, Restarts};
use super::{Meter, Solver, Verdict};
use crate::board::Cover;
use crate::setting::{Entry, Parameter, Setting};
use crate::{Result, Rng};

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
    build,
};

// Five to ten seconds.
const PROFILE: Profile = Profile::stochastic("steps", |_| 75_000_000);

/// Beliefs are drawn afresh after this many steps a constraint, or a fifth of the run if longer.
const BELIEF_LIFE: u64 = 20;

struct Weighted {
    tokens: usize,
    adapts: bool,
    belief: f32,
}

fn build(setting: &Setting<'_>) -> Result<Box<dyn Solver>> {
    let weighted = Weighted {
        tokens: setting.number("tokens", 1..=100_000)?,
        adapts: setting.choice("adapt", &[("on", true), ("off", false)])?,
        belief: setting.number("belief", 0.0..=100.0)?,
    };
    let restarts = Restarts::read(setting)?;
    let auto = |_| Vec::new();
    PROFILE.after_propagation(setting, auto, move |Narrowed { puzzle, allowed }, meter, rng| {
        // A constraint with no candidate is a proof.
        let Some(cover) = Cover::within(puzzle, &|cell| allowed[cell]) else {
            return Verdict::Unsolvable;
        };
        let problem = Problem::new(&cover);
        let mut beliefs = Beliefs::new(&problem);
        restarts.run(meter, |meter| match weighted.attempt(&problem, &mut beliefs, meter, rng) {
            Some(full) => Verdict::Solved(cover.fill(puzzle, full.placed())),
            None => Verdict::Exhausted,
        })
    })
}

impl Weighted {
    /// Searches from an empty board. Returns it full, or `None` once the meter ends.
    fn attempt<'a>(
        &self,
        problem: &'a Problem,
        beliefs: &mut Beliefs<'_>,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> Option<Board<'a>> {
        let constraints = problem.constraints() as u64;
        let (mut board, mut limit) =
            (Board::new(problem), TokenLimit::new(self.tokens, constraints));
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
            let tokens = if self.adapts { limit.next(steps, board.gaps()) } else { self.tokens };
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
