//! `dependency`.

use super::Measure;
use super::builtin::{EFFORT, budgeted};
use super::play::{PLAYS, Player, mean};
use crate::setting::{Entry, Parameter};

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "dependency",
    about: "Pelánek's mean number of cells open to a single over the first moves of random play \
            on a unique puzzle. Lower is harder.",
    parameters: &[
        Parameter { name: "moves", default: "25", about: "The moves of each play that count." },
        PLAYS,
        EFFORT,
    ],
    build: |setting| {
        let player = Player { moves: setting.number("moves", 1..=4096)?, ..Player::new(setting)? };
        budgeted(setting, "Cells open to a single (dependency)", move |puzzle, work, rng| {
            let plays =
                player.play(puzzle, work, rng, |[open, moves]: &mut [f64; 2], board, _| {
                    *open += board.singles.len() as f64;
                    *moves += 1.0;
                })?;
            Ok(mean(&Vec::from_iter(plays.iter().map(|[open, moves]| open / moves))))
        })
    },
};
