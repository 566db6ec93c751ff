//! `unique`: uniform over the puzzles with one solution. `minimal`: over those with no spare clue.
//!
//! `planted` weighs a puzzle by its solutions, so all those with one weigh the same, and rejection
//! from it is exact. Each try takes a new grid: trying again on the same one would favour grids
//! with few unique puzzles. Where almost every try fails, splitting takes over.

use std::sync::Arc;

use super::Ensemble;
use crate::sample::forecast::{CHEAP, Forecast, pilot_grids, pilot_meter, solve_seconds};
use crate::sample::method::{Method, Move, Request};
use crate::sample::splitting::{self, Splitting, Walker, unique_move};
use crate::setting::{AUTO, Entry, Parameter, Setting};
use crate::solve::{NEVER, exact};
use crate::{Error, Result, Rng, Shape};

const PARAMETERS: &[Parameter] = &[
    Parameter { name: "method", default: AUTO, about: "auto, rejection or splitting" },
    splitting::WALKERS,
    splitting::START,
];

pub(super) const UNIQUE: Entry<Ensemble> = Entry {
    name: "unique",
    about: "Uniform over puzzles with one solution. Exact by rejection (9×9: 26 clues and up), \
            asymptotic by splitting (9×9: down to 17).",
    parameters: PARAMETERS,
    build: |setting| build(setting, false),
};

pub(super) const MINIMAL: Entry<Ensemble> = Entry {
    name: "minimal",
    about: "Uniform over unique puzzles with no spare clue. Exact by rejection (4×4, 6×6), \
            asymptotic by splitting (9×9: 17 to about 35 clues).",
    parameters: PARAMETERS,
    build: |setting| build(setting, true),
};

fn build(setting: &Setting<'_>, only_minimal: bool) -> Result<Box<Ensemble>> {
    let methods =
        [(AUTO, [true, true]), ("rejection", [true, false]), ("splitting", [false, true])];
    let [may_reject, may_split] = setting.choice("method", &methods)?;
    let splitting = may_split.then(|| Splitting::read(setting)).transpose()?;
    let unique = Unique { only_minimal, may_reject, splitting };
    Ok(Box::new(Ensemble {
        revision: splitting::REVISION,
        takes_patterns: true,
        mover: match only_minimal {
            true => |request| Some(Arc::new(move || minimal_move(request))),
            false => |it| Some(Arc::new(move || unique_move(it.shape, it.pattern))),
        },
        chain: Arc::new(move |request| {
            request.shape.check_fewest(request.clues)?;
            splitting.map(|splitting| splitting.chain(request)).transpose()
        }),
        ..Ensemble::new(setting, move |request| unique.method(request))
    }))
}

fn minimal_move(Request { shape, pattern, .. }: Request) -> Move {
    let mut step = unique_move(shape, pattern);
    Box::new(move |draw, rng, stop| {
        let Some(moved) = step(draw, rng, stop)? else { return Ok(None) };
        Ok(Walker::of(&moved).is_minimal(stop)?.then_some(moved))
    })
}

/// The default method of `unique`.
pub(super) fn method(request: Request) -> Result<Method> {
    let splitting = Some(Splitting::default());
    Unique { only_minimal: false, may_reject: true, splitting }.method(request)
}

fn check_most(shape: Shape, clues: usize) -> Result<()> {
    let cause = match shape.side() {
        4 if shape.is_classic() && clues > 6 => {
            format!("no 4×4 puzzle with {clues} clues is minimal: they have 4 to 6")
        }
        9 if shape.is_classic() && clues > 40 => format!(
            "no minimal 9×9 puzzle with {clues} clues is known: the record is 40, and almost all have 24 to 29"
        ),
        // The last cell of a row follows from the others.
        side if clues > shape.cells() - side => {
            format!("a {shape} puzzle with {clues} clues has a full row, and so a spare clue")
        }
        _ => return Ok(()),
    };
    Err(Error::input(cause))
}

struct Unique {
    only_minimal: bool,
    may_reject: bool,
    /// `None` if it may not split.
    splitting: Option<Splitting>,
}

impl Unique {
    /// The share of tries that a pilot of about this many seconds accepts; 0 if fewer than 3.
    fn acceptance(&self, Request { shape, clues, pattern, .. }: Request, seconds: f64) -> f64 {
        let tries = (seconds / (solve_seconds(shape) + pattern.seconds(shape, clues))).max(20.0);
        let (mut masks, mut rng) = (pattern.start(shape, clues), Rng::new(0));
        let (mut hits, mut tried) = (0.0, 0.0);
        for grid in pilot_grids(shape).iter().cycle() {
            hits += f64::from(masks(grid, &mut rng, NEVER).is_ok_and(|puzzle| {
                exact::is_unique(&puzzle, Some(grid), &mut pilot_meter(shape)) == Some(true)
                    && (!self.only_minimal
                        || Walker::new(puzzle, grid.clone()).is_minimal(NEVER).unwrap_or(false))
            }));
            tried += 1.0;
            if hits >= 10.0 || tried >= tries {
                break;
            }
        }
        if hits < 3.0 { 0.0 } else { hits / tried }
    }

    fn rejection(&self, request: Request, acceptance: f64) -> Method {
        let (Request { shape, clues, pattern, grid_seconds }, only_minimal) =
            (request, self.only_minimal);
        let seconds =
            (grid_seconds + pattern.seconds(shape, clues) + solve_seconds(shape)) / acceptance;
        Method::new("rejection", Some(seconds), move || {
            let mut masks = pattern.start(shape, clues);
            Box::new(move |stream| {
                loop {
                    let mut walker = Walker::by_rejection(&mut masks, stream)?;
                    if !only_minimal || walker.is_minimal(stream.stop)? {
                        return Ok(walker.into_draw());
                    }
                }
            })
        })
    }

    /// Rejection where there is nothing else, however long it takes.
    fn rejection_alone(&self, request: Request) -> Result<Method> {
        let Request { shape, clues, pattern, .. } = request;
        let mut acceptance =
            self.acceptance(request, if shape == Shape::NINE { 0.15 } else { 0.5 });
        if acceptance == 0.0 && shape == Shape::NINE && pattern.clues().is_none() {
            let forecast = Forecast::of(shape);
            acceptance = forecast.unique_rate(clues)
                * if self.only_minimal { forecast.minimal_share(clues) } else { 1.0 };
        }
        if acceptance == 0.0 {
            return Err(Error::input(format!(
                "rejection is hopeless for {shape} puzzles with {clues} clues in the `{}` pattern: \
                 a pilot run found almost none, and there may be none; use method=splitting",
                pattern.name()
            )));
        }
        Ok(self.rejection(request, acceptance))
    }

    fn method(&self, request: Request) -> Result<Method> {
        request.shape.check_fewest(request.clues)?;
        if self.only_minimal {
            check_most(request.shape, request.clues)?;
        }
        request.pattern.check_unique(request.shape)?;
        let Some(splitting) = self.splitting else {
            return self.rejection_alone(request);
        };
        let acceptance = if self.may_reject { self.acceptance(request, 1.5 * CHEAP) } else { 0.0 };
        let mut rejection = (acceptance > 0.0).then(|| self.rejection(request, acceptance));
        // Splitting starts by rejection at 1 in 100, so above that it has nothing to offer.
        let is_cheap = |method: &mut Method| acceptance >= 0.01 || method.seconds <= Some(CHEAP);
        if let Some(rejection) = rejection.take_if(is_cheap) {
            return Ok(rejection);
        }
        let splitting = splitting.method(request, self.only_minimal)?;
        let limit = splitting.seconds.map_or(f64::INFINITY, |seconds| 3.0 * seconds);
        Ok(rejection.filter(|rejection| rejection.seconds <= Some(limit)).unwrap_or(splitting))
    }
}
