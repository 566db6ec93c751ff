//! `dug`: the usual generator, which has no simple law.
//!
//! From a uniform grid it removes clues in a random order, keeping those that uniqueness needs. A
//! puzzle's chance then depends on how many orders lead to it, so it is **not** uniform.

use super::Ensemble;
use crate::sample::Guarantee;
use crate::sample::digging::dig_to;
use crate::sample::forecast::{Forecast, solve_seconds};
use crate::sample::method::{Method, Request};
use crate::setting::Entry;

pub(super) const ENTRY: Entry<Ensemble> = Entry {
    name: "dug",
    about: "BIASED. Remove clues in random order while the solution stays unique: down to the \
            clue count (9×9: about 20 and up), or without one until the puzzle is minimal.",
    parameters: &[],
    build: |setting| {
        let counted = Ensemble::new(setting, |request| {
            request.shape.check_fewest(request.clues)?;
            Ok(digging(request))
        });
        let to_the_end = |request| digging(Request { clues: 0, ..request });
        Ok(Box::new(Ensemble { method_without_count: Some(to_the_end), ..counted }))
    },
};

fn digging(Request { shape, clues, grid_seconds, .. }: Request) -> Method {
    let one_dig = grid_seconds + (shape.cells() - clues) as f64 * solve_seconds(shape);
    // No dig ends with most of the board full, and a large board's pilot is slow.
    let seconds = if clues * 5 > shape.cells() * 3 {
        Some(one_dig)
    } else {
        let forecast = Forecast::of(shape);
        (!forecast.is_unknown(clues))
            .then(|| one_dig / if clues == 0 { 1.0 } else { forecast.dig_rate(clues) })
    };
    let method = Method::new("digging", seconds, move || {
        Box::new(move |stream| Ok(dig_to(clues, stream)?.into_draw()))
    });
    let warning =
        "the ensemble `dug` is biased: its puzzles are not uniform, and `unique` and `minimal` are";
    Method { guarantee: Guarantee::Biased, warning: Some(warning.to_owned()), ..method }
}
