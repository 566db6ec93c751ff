//! `auto`: the quickest searches that we have for a board, in turns.
//!
//! Clause learning can prove that there is no solution, and is the quickest on a small puzzle.
//! `weighted` is the quickest where clues are few. Near the hardness peak of a large board,
//! reinforced belief propagation is far quicker than either.

mod counting;
mod reinforcement;
mod search;
mod turns;

pub(crate) use self::counting::{any_solution, count_within, first_solution, guides_counts};
use self::search::search;
use super::builtin::Profile;
use super::{Solver, exact};
use crate::setting::Entry;

pub(super) const ENTRY: Entry<dyn Solver> = Entry {
    name: "auto",
    about: "The fastest on any board: clause learning, reinforced belief propagation and `weighted` \
            take turns. One step is a guess, a sweep of the beliefs, or as much work of `weighted`.",
    parameters: &[],
    build: |setting| {
        Ok(PROFILE.solver(setting, |puzzle, meter, rng| search(puzzle, RATIO, meter, rng)))
    },
};

/// The steps of the other searches for each one of clause learning, on a large puzzle.
const RATIO: u64 = 6;

const PROFILE: Profile = Profile::stochastic("steps", exact::PROFILE.max_steps);
