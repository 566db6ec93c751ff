//! `refutation`.

use super::builtin::{EFFORT, budgeted};
use super::play::{PLAYS, Player, mean};
use super::{Measure, Reading};
use crate::setting::Entry;

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "refutation",
    about: "Pelánek's placements needed to refute wrong candidates wherever singles run out, in \
            random play on a unique puzzle. It is 0 exactly if singles solve it.",
    parameters: &[PLAYS, EFFORT],
    build: |setting| {
        let player = Player::new(setting)?;
        budgeted(setting, "Placements to refute wrong candidates", move |puzzle, work, rng| {
            let plays = player.play(puzzle, work, rng, |sum, _, cost| *sum += cost as f64)?;
            // Whether singles solve a puzzle does not depend on their order.
            Ok(if plays[0] == 0.0 { Reading::Value(0.0) } else { mean(&plays) })
        })
    },
};
