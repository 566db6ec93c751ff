//! `dug`: the usual generator, which has no simple law.
//!
//! From a uniform grid it removes clues in a random order, keeping those that uniqueness needs. A
//! puzzle's chance then depends on how many orders lead to it, so it is **not** uniform.

use super::{Ensemble, unique};
use crate::Rng;
use crate::sample::digging::{dig_in_pattern, dig_in_pattern_to, dig_to};
use crate::sample::forecast::{Forecast, pilot_grids, pilot_meter, solve_seconds};
use crate::sample::method::{Method, Request};
use crate::sample::{Guarantee, Pattern};
use crate::setting::Entry;

pub(super) const ENTRY: Entry<Ensemble> = Entry {
    name: "dug",
    about: "BIASED. Remove clues in random order while the solution stays unique: down to the \
            clue count (9×9: about 20 and up), or without one until the puzzle is minimal. With a \
            symmetry, it removes whole orbits of clues.",
    parameters: &[],
    build: |setting| {
        let counted = Ensemble::new(setting, |request| {
            request.shape.check_fewest(request.clues)?;
            // Every order of digging leads to a mask's puzzle, if that is unique.
            if request.pattern.clues().is_some() {
                unique::method(request)
            } else {
                Ok(digging(request))
            }
        });
        let to_the_end = |request| digging(Request { clues: 0, ..request });
        Ok(Box::new(Ensemble {
            method_without_count: Some(to_the_end),
            takes_patterns: true,
            ..counted
        }))
    },
};

fn digging(request: Request) -> Method {
    let Request { shape, clues, pattern, grid_seconds } = request;
    let one_dig = grid_seconds + (shape.cells() - clues) as f64 * solve_seconds(shape);
    // No dig ends with most of the board full, and a large board's pilot is slow.
    let seconds = if clues * 5 > shape.cells() * 3 {
        Some(one_dig)
    } else {
        let forecast = Forecast::of(shape);
        (!forecast.is_unknown(clues)).then(|| match pattern {
            _ if clues == 0 => one_dig,
            Pattern::Uniform => one_dig / forecast.dig_rate(clues),
            _ => one_dig / dig_rate(request, (0.1 / one_dig) as usize),
        })
    };
    let method = Method::new("digging", seconds, move || {
        if pattern == Pattern::Uniform {
            return Box::new(move |stream| Ok(dig_to(clues, stream)?.into_draw()));
        }
        let orbits = pattern.orbits(shape).all();
        Box::new(move |stream| Ok(dig_in_pattern_to(request, &orbits, stream)?.into_draw()))
    });
    let warning =
        "the ensemble `dug` is biased: its puzzles are not uniform, and `unique` and `minimal` are";
    Method { guarantee: Guarantee::Biased, warning: Some(warning.to_owned()), ..method }
}

/// The share of digs in a pattern that succeed, from at most so many. With none, it is a guess.
fn dig_rate(Request { shape, clues, pattern, .. }: Request, digs: usize) -> f64 {
    let (orbits, mut rng) = (pattern.orbits(shape).all(), Rng::new(0));
    let (mut hits, mut tries) = (0.0, 0.0);
    for grid in pilot_grids(shape).iter().cycle().take(digs.max(1)) {
        let orbits = (pattern, orbits.iter().map(Vec::as_slice).collect());
        let puzzle = dig_in_pattern(grid, orbits, clues, &mut rng, &|| pilot_meter(shape));
        (hits, tries) = (hits + f64::from(puzzle.is_some()), tries + 1.0);
        if hits == 5.0 {
            break;
        }
    }
    f64::max(hits, 0.05) / tries
}
