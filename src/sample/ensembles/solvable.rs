//! `solvable`: uniform over the puzzles that have a solution.
//!
//! `planted` weighs a puzzle by its S solutions, so accepting it with chance 1 / S is exact, and
//! cheap where S is small. With few clues, drawing from `random` until one is solvable is exact and
//! cheap. Between the two, which on 9×9 meet, the swap chain takes over.

use std::sync::Arc;

use super::Ensemble;
use super::random::{ClashFree, swapping};
use crate::sample::Draw;
use crate::sample::forecast::{CHEAP, pilot_grids, pilot_meter, solve_seconds};
use crate::sample::method::{Method, Request, decided, first_accepted};
use crate::sample::swap::Swap;
use crate::setting::{AUTO, Entry, Parameter};
use crate::solve::{NEVER, exact};
use crate::{Error, Result, Rng};

pub(super) const ENTRY: Entry<Ensemble> = Entry {
    name: "solvable",
    about: "Uniform over puzzles with a solution. Exact by rejection from random (few clues) or \
            from planted (many), which up to 9×9 cover every count; asymptotic by a chain between.",
    parameters: &[Parameter {
        name: "method",
        default: AUTO,
        about: "auto, planted, random or chain",
    }],
    build: |setting| {
        let choices: [(&str, Choose); 4] = [
            (AUTO, cheapest),
            ("planted", from_planted),
            ("random", from_random),
            ("chain", by_chain),
        ];
        let ensemble = Ensemble::new(setting, setting.choice("method", &choices)?);
        let chain = Arc::new(|request| Ok(Some(Swap::new(request, true)?.chain())));
        Ok(Box::new(Ensemble { chain, mover: swapping::<true>, ..ensemble }))
    },
};

type Choose = fn(Request) -> Result<Method>;

/// The pilot puzzles that fit in a twentieth of a second, if each takes this many searches.
fn pilot_size(request: Request, searches: f64) -> usize {
    (0.05 / searches / solve_seconds(request.shape)).clamp(4.0, 200.0) as usize
}

fn hopeless(Request { shape, clues, .. }: Request, from: &str) -> Error {
    let what = format!("solvable {shape} puzzles with {clues} clues");
    Error::input(format!("rejection from `{from}` is hopeless for {what}; use method=auto"))
}

fn from_planted(request: Request) -> Result<Method> {
    const PILOT_LIMIT: u64 = 1000;
    let Request { shape, clues, pattern, grid_seconds } = request;
    let (mut masks, mut rng, tries) =
        (pattern.start(shape, clues), Rng::new(0), pilot_size(request, 100.0));
    let mut acceptance = 0.0;
    for grid in pilot_grids(shape).iter().cycle().take(tries) {
        let puzzle = masks(grid, &mut rng, NEVER)?;
        let count = exact::count_near(&puzzle, Some(grid), PILOT_LIMIT, &mut pilot_meter(shape));
        acceptance += count
            .filter(|&count| count < PILOT_LIMIT)
            .map_or(0.0, |count| 1.0 / (count * tries as u64) as f64);
    }
    if acceptance == 0.0 {
        return Err(hopeless(request, "planted"));
    }
    let seconds = (grid_seconds + 3.0 * solve_seconds(shape)) / acceptance;
    Ok(Method::new("rejection from planted", Some(seconds), move || {
        let mut masks = pattern.start(shape, clues);
        Box::new(move |stream| {
            first_accepted(stream.stop, || {
                let (puzzle, grid) = stream.planted(&mut masks)?;
                // S ≤ 1 / U has chance 1 / S, and needs counting only that far.
                let most = (1.0 / (1.0 - stream.rng.unit())) as u64;
                let count =
                    decided(stream.stop, |m| exact::count_near(&puzzle, Some(&grid), most + 1, m))?;
                let draw = Draw { puzzle, solution: Some(grid), known_unique: count == 1 };
                Ok((count <= most).then_some(draw))
            })
        })
    }))
}

fn from_random(request: Request) -> Result<Method> {
    let Request { shape, clues, .. } = request;
    let mut clash_free = ClashFree::new(shape, clues);
    let dealing = clash_free.seconds();
    if dealing > 1e6 {
        return Err(hopeless(request, "random"));
    }
    let (mut solvable, mut all, mut is_hard) = (0.0, 0.0, false);
    for (puzzle, weight) in clash_free.pilot().iter().take(pilot_size(request, 10.0)) {
        let found = exact::solve_near(puzzle, None, &mut pilot_meter(shape));
        is_hard |= found.is_none();
        solvable += if matches!(found, Some(None)) { 0.0 } else { *weight };
        all += weight;
    }
    if solvable == 0.0 {
        return Err(hopeless(request, "random"));
    }
    let seconds = (!is_hard).then(|| (dealing + 5.0 * solve_seconds(shape)) * all / solvable);
    Ok(Method::new("rejection from random", seconds, move || {
        let mut clash_free = ClashFree::new(shape, clues);
        Box::new(move |stream| {
            first_accepted(stream.stop, || {
                let puzzle = clash_free.draw(stream)?;
                let solution = decided(stream.stop, |m| exact::solve_near(&puzzle, None, m))?;
                Ok(solution.is_some().then(|| Draw { solution, ..puzzle.into() }))
            })
        })
    }))
}

fn by_chain(request: Request) -> Result<Method> {
    // The chain lives where puzzles are barely solvable, and past 16×16 those searches are long.
    let search_seconds = (request.shape.side() <= 16).then(|| 10.0 * solve_seconds(request.shape));
    Ok(Swap::new(request, true)?.method(request, search_seconds))
}

/// The cheaper exact method, unless the chain is much cheaper still.
fn cheapest(request: Request) -> Result<Method> {
    let cost = |method: &Method| method.seconds.unwrap_or(f64::MAX / 4.0);
    let exact = [from_planted, from_random].into_iter().filter_map(|method| method(request).ok());
    let Some(exact) = exact.min_by(|a, b| cost(a).total_cmp(&cost(b))) else {
        return by_chain(request);
    };
    let is_much_cheaper = |chain: &Method| cost(&exact) > (3.0 * CHEAP).max(3.0 * cost(chain));
    Ok(by_chain(request).ok().filter(is_much_cheaper).unwrap_or(exact))
}
