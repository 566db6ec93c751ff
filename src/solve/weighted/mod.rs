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
mod boxed;
mod latin;
mod problem;
mod rollback;
mod settings;
mod token_limit;

use self::beliefs::Beliefs;
use self::board::Board;
use self::problem::{Constraints, Problem};
use self::settings::Settings;
use super::builtin::Profile;
use super::propagation::{self, Narrowed};
use super::restarts::{self, Restarts};
use super::{Meter, Solver, Verdict};
use crate::board::{Cover, Extra, ShortList};
use crate::setting::{Entry, Parameter, Setting};
use crate::{Grid, Result, Rng};

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "weighted",
    about: "Constraint-weighted search over partial grids, guided by belief propagation. \
            One step is one uncovered constraint examined.",
    parameters: &[
        Parameter {
            name: "tokens",
            default: "72",
            about: "the least stock of extra weight, which acts as a temperature",
        },
        Parameter {
            name: "adapt",
            default: "on",
            about: "on: the stock grows in a trap and cycles in a long run, or on `latin` the \
                    search goes back when it strays; or off",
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
const PROFILE: Profile = Profile { revision: 2, ..Profile::stochastic("steps", |_| 75_000_000) };

struct Weighted {
    settings: Settings,
    restarts: Restarts,
}

fn build(setting: &Setting<'_>) -> Result<Box<dyn Solver>> {
    let settings = Settings {
        tokens: setting.number("tokens", 1..=100_000)?,
        adapts: setting.choice("adapt", &[("on", true), ("off", false)])?,
        belief: setting.number("belief", 0.0..=100.0)?,
    };
    let weighted = Weighted { settings, restarts: Restarts::read(setting)? };
    let auto = |_| Vec::new();
    PROFILE.after_propagation(setting, auto, move |Narrowed { puzzle, allowed }, meter, rng| {
        // A constraint with no candidate is a proof.
        let Some(cover) = Cover::within(puzzle, &|cell| allowed[cell]) else {
            return Verdict::Unsolvable;
        };
        let (shape, rules) = (puzzle.shape(), puzzle.shape().rules());
        if shape.is_latin() {
            weighted.search(latin::attempt, puzzle, &cover, meter, rng)
        } else if shape.is_classic() || rules.is_jigsaw() && !rules.has(Extra::Diagonal) {
            weighted.search(boxed::attempt::<[u16; 4]>, puzzle, &cover, meter, rng)
        } else {
            weighted.search(boxed::attempt::<ShortList<u16, 4>>, puzzle, &cover, meter, rng)
        }
    })
}

type Attempt<C> = for<'a> fn(
    Settings,
    &'a Problem<C>,
    &mut Beliefs<'_, C>,
    &mut Meter<'_>,
    &mut Rng,
) -> Option<Board<'a, C>>;

impl Weighted {
    fn search<C: Constraints>(
        &self,
        attempt: Attempt<C>,
        puzzle: &Grid,
        cover: &Cover,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> Verdict {
        let problem = Problem::new(cover);
        let mut beliefs = Beliefs::new(&problem, puzzle.shape(), rng);
        self.restarts.run(meter, |meter| {
            match attempt(self.settings, &problem, &mut beliefs, meter, rng) {
                Some(full) => Verdict::Solved(cover.fill(puzzle, full.placed())),
                None => Verdict::Exhausted,
            }
        })
    }
}
