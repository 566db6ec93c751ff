//! `random`: uniform over the sets of clues with no direct clash. Most have no solution.
//!
//! Uniform digits in uniform cells, drawn again until none clash, are exactly that. Where nearly
//! every try clashes, the swap chain takes over.

use std::sync::Arc;

use super::Ensemble;
use crate::board::{Bits, MissingDigits, set_bits};
use crate::sample::Draw;
use crate::sample::forecast::CHEAP;
use crate::sample::method::{Method, Mover, Request, Stream, first_accepted};
use crate::sample::swap::Swap;
use crate::setting::{AUTO, Entry, Parameter};
use crate::{Grid, Result, Rng, Shape};

pub(super) const ENTRY: Entry<Ensemble> = Entry {
    name: "random",
    about: "Uniform over clues that do not clash, which may have no solution. Exact by rejection \
            (9×9: up to about 26 clues), asymptotic by a chain (up to three quarters of the cells).",
    parameters: &[Parameter { name: "method", default: AUTO, about: "auto, rejection or chain" }],
    build: |setting| {
        let choices = [(AUTO, None), ("rejection", Some(false)), ("chain", Some(true))];
        let by_chain = setting.choice("method", &choices)?;
        Ok(Box::new(Ensemble {
            may_be_unsolvable: true,
            mover: swapping::<false>,
            chain: Arc::new(|request| Ok(Some(Swap::new(request, false)?.chain()))),
            ..Ensemble::new(setting, move |request| method(request, by_chain))
        }))
    },
};

/// The swap chain's step, where that chain can be trusted.
pub(super) fn swapping<const SOLVABLE: bool>(request: Request) -> Option<Mover> {
    let swap = Swap::new(request, SOLVABLE).ok()?;
    Some(Arc::new(move || swap.step()))
}

/// Deals clues onto a blank board.
pub(super) struct ClashFree {
    shape: Shape,
    clues: usize,
    cells: Vec<usize>,
    missing: Missing,
    digits: Vec<u8>,
}

enum Missing {
    Narrow(Box<MissingDigits<u64>>),
    Wide(Box<MissingDigits<u128>>),
}

/// Gives `digits` a digit for each of the first `clues` of `cells`, which it shuffles as it goes.
#[inline]
fn deal<B: Bits>(
    missing: &mut MissingDigits<B>,
    (cells, clues, digits): (&mut [usize], usize, &mut Vec<u8>),
    rng: &mut Rng,
    mut choose: impl FnMut(u128, &mut Rng) -> Option<usize>,
) -> Option<()> {
    for dealt in 0..clues {
        cells.swap(dealt, dealt + rng.below(cells.len() - dealt));
        let digit = choose(missing.candidates(cells[dealt]).into(), rng)?;
        missing.toggle(cells[dealt], B::single(digit));
        digits.push(digit as u8 + 1);
    }
    Some(())
}

impl ClashFree {
    pub(super) fn new(shape: Shape, clues: usize) -> Self {
        let missing = if shape.is_wide() {
            Missing::Wide(MissingDigits::all(shape).into())
        } else {
            Missing::Narrow(MissingDigits::all(shape).into())
        };
        Self { shape, clues, cells: (0..shape.cells()).collect(), missing, digits: Vec::new() }
    }

    /// One try. `choose` gets a cell's free digits and returns one of them, or gives up.
    fn deal(
        &mut self,
        rng: &mut Rng,
        choose: impl FnMut(u128, &mut Rng) -> Option<usize>,
    ) -> Option<Grid> {
        self.digits.clear();
        let (hand, side) = ((&mut self.cells[..], self.clues, &mut self.digits), self.shape.side());
        match &mut self.missing {
            Missing::Narrow(missing) => {
                missing.reset(u64::below(side));
                deal(missing, hand, rng, choose)?;
            }
            Missing::Wide(missing) => {
                missing.reset(u128::below(side));
                deal(missing, hand, rng, choose)?;
            }
        }
        let mut puzzle = Grid::blank(self.shape);
        for (&cell, &digit) in self.cells.iter().zip(&self.digits) {
            puzzle.cells_mut()[cell] = digit;
        }
        Some(puzzle)
    }

    /// A uniform clash-free puzzle.
    pub(super) fn draw(&mut self, Stream { rng, stop, .. }: &mut Stream) -> Result<Grid> {
        let side = self.shape.side();
        let any_digit =
            |free: u128, rng: &mut Rng| Some(rng.below(side)).filter(|&at| free.has(at));
        first_accepted(*stop, || Ok((0..256).find_map(|_| self.deal(rng, any_digit))))
    }

    /// Pilot puzzles dealt from free digits only, each with its share of the chance that a real try
    /// gets through.
    pub(super) fn pilot(&mut self) -> Vec<(Grid, f64)> {
        const TRIES: usize = 200;
        let (mut rng, side) = (Rng::new(0), self.shape.side() as f64);
        let weighed = |_| {
            let mut weight = 1.0 / TRIES as f64;
            let puzzle = self.deal(&mut rng, |free, rng| {
                let count = free.count_ones() as usize;
                weight *= count as f64 / side;
                set_bits(free).nth(rng.below(count.max(1)))
            });
            puzzle.map(|puzzle| (puzzle, weight))
        };
        (0..TRIES).filter_map(weighed).collect()
    }

    /// Roughly what [`Self::draw`] takes.
    pub(super) fn seconds(&mut self) -> f64 {
        // A try ends at its first clash, after about a side's worth of clues.
        let chance = self.pilot().iter().fold(0.0, |chance, (_, weight)| chance + weight);
        1.5e-8 * self.shape.side() as f64 / chance
    }
}

/// `by_chain` is the user's choice of method, if there is one.
fn method(request: Request, by_chain: Option<bool>) -> Result<Method> {
    let Request { shape, clues, .. } = request;
    let (seconds, chain) = (ClashFree::new(shape, clues).seconds(), Swap::new(request, false));
    // Past the chain's range, slow rejection is better than none.
    let patience = if chain.is_ok() { CHEAP / 10.0 } else { 100.0 * CHEAP };
    if by_chain.unwrap_or(seconds > patience) {
        return Ok(chain?.method(request, Some(0.0)));
    }
    Ok(Method::new("rejection", Some(seconds), move || {
        let mut clash_free = ClashFree::new(shape, clues);
        Box::new(move |stream| clash_free.draw(stream).map(Draw::from))
    }))
}
