//! The chain that serves `random` and `solvable` where rejection cannot.
//!
//! A step drops a uniform clue and proposes a uniform digit in a uniform blank, which may be the
//! cell just cleared. The proposal is symmetric and is accepted if the puzzle is still in the
//! ensemble, so the uniform law is stationary. That it reaches every puzzle is not proved, and near
//! a full board it is false.

use super::grids::default_sampler;
use super::markov::{Markov, fingerprint};
use super::method::{Method, Move, Puzzles, Request, Stream, decided};
use super::{Draw, Guarantee, Subject};
use crate::board::{Bits, MAX_SIDE, MissingDigits};
use crate::solve::{Stop, exact};
use crate::{Error, Grid, Result, Rng, Shape};

/// The chain is not trusted where a smaller share of a blank's digits fit. With rows, columns and
/// boxes, that is where over three quarters of the cells are filled.
const LEAST_FIT: f64 = 1.0 / 64.0;

/// How many more units than three an average cell is in.
fn further_units(shape: Shape) -> f64 {
    (shape.geometry().units().len() as f64 / shape.side() as f64 - 3.0).max(0.0)
}

/// How many puzzles come from one chain, to spread the cost of its burn-in.
const BLOCK: usize = 4;

/// A chain over the clash-free puzzles with some number of clues, or over the solvable ones.
#[derive(Clone, Copy)]
pub(super) struct Swap {
    shape: Shape,
    clues: usize,
    solvable: bool,
}

impl Swap {
    pub(super) fn new(Request { shape, clues, .. }: Request, solvable: bool) -> Result<Self> {
        let densest = 1.0 - libm::exp2(libm::log2(LEAST_FIT) / (3.0 + further_units(shape)));
        let most = (densest * shape.cells() as f64) as usize;
        if clues > most {
            return Err(Error::input(format!(
                "the chain over clue sets freezes near a full board, so it would not be fair with \
                 {clues} clues on {shape}; the most is {most}"
            )));
        }
        Ok(Self { shape, clues, solvable })
    }

    /// Enough steps to replace every clue several times, at the rate that proposals are accepted.
    fn thin(self) -> u64 {
        let free = 1.0 - self.clues as f64 / self.shape.cells() as f64;
        let fit = free * free * free * libm::pow(free, further_units(self.shape));
        let acceptance = fit.max(free / self.shape.side() as f64);
        let turnovers = if self.solvable { 20.0 } else { 10.0 };
        (turnovers * self.clues.max(1) as f64 / acceptance) as u64
    }

    fn burn_in(self) -> u64 {
        3 * self.thin()
    }

    /// `search_seconds` is what a test for a solution takes, if that is known.
    pub(super) fn method(self, request: Request, search_seconds: Option<f64>) -> Method {
        let searches = if self.solvable { 30.0 * self.clues as f64 } else { 0.0 };
        let seconds = search_seconds.map(|search| {
            1.5 * (self.thin() as f64 * 3e-8 + searches * search) + request.grid_seconds
        });
        let name = format!("chain:burn_in={}:thin={}", self.burn_in(), self.thin());
        let puzzles =
            if self.shape.is_wide() { Self::puzzles::<u128> } else { Self::puzzles::<u64> };
        let method = Method::new(&name, seconds, move || puzzles(self));
        Method { guarantee: Guarantee::Asymptotic, block: BLOCK, ..method }
    }

    fn puzzles<B: Bits>(self) -> Puzzles {
        let mut running: Option<Board<B>> = None;
        Box::new(move |Stream { grids, rng, stop }| {
            let (mut board, steps) = match running.take() {
                Some(board) => (board, self.thin()),
                None => (self.start(&grids(rng, *stop)?, true, rng), self.burn_in()),
            };
            board.advance(steps, rng, *stop)?;
            let board = running.insert(board);
            Ok(Draw { solution: board.solution.clone(), ..board.puzzle.clone().into() })
        })
    }

    /// One of its steps.
    pub(super) fn step(self) -> Move {
        Box::new(move |draw, rng, stop| {
            let Draw { puzzle, solution, .. } = draw.clone();
            let cells = puzzle.filled().map(|(cell, _)| cell).chain(puzzle.blanks()).collect();
            let missing = puzzle.missing_digits::<u128>();
            let mut board = Board { puzzle, solution, cells, clues: self.clues, missing };
            let has_moved = board.step(rng, stop)?;
            Ok(has_moved.then(|| Draw { solution: board.solution, ..board.puzzle.into() }))
        })
    }

    pub(super) fn chain(self) -> Subject {
        let Self { shape, clues, solvable } = self;
        let kind = if solvable { "solvable" } else { "clash-free" };
        Subject {
            name: format!("the swap chain over {kind} {shape} puzzles with {clues} clues"),
            observables: &["candidates", "digit_pairs", "fingerprint"],
            burn_in: self.burn_in(),
            thin: self.thin(),
            relies_on_mixing: true,
            start: Box::new(move |number, rng, stop| {
                let grid = default_sampler(shape).start(shape)(rng, stop)?;
                Ok(if shape.is_wide() {
                    Box::new(self.start::<u128>(&grid, number % 2 == 0, rng))
                } else {
                    Box::new(self.start::<u64>(&grid, number % 2 == 0, rng))
                })
            }),
        }
    }

    /// Starts from cells of `grid`: random ones, or else the first.
    fn start<B: Bits>(self, grid: &Grid, is_scattered: bool, rng: &mut Rng) -> Board<B> {
        let mut cells: Vec<usize> = (0..self.shape.cells()).collect();
        if is_scattered {
            rng.shuffle(&mut cells);
        }
        let puzzle = grid.keeping(&cells[..self.clues]);
        let (missing, solution) = (puzzle.missing_digits(), self.solvable.then(|| grid.clone()));
        Board { puzzle, solution, cells, clues: self.clues, missing }
    }
}

struct Board<B> {
    puzzle: Grid,
    /// One of its solutions, where it must have one.
    solution: Option<Grid>,
    /// The clues' cells, then the blanks.
    cells: Vec<usize>,
    clues: usize,
    missing: MissingDigits<B>,
}

impl<B: Bits> Board<B> {
    /// Writes `digit` in a blank, or clears it from a clue.
    fn toggle(&mut self, cell: usize, digit: u8) {
        self.puzzle.cells_mut()[cell] ^= digit;
        self.missing.toggle(cell, B::single(usize::from(digit - 1)));
    }

    /// Whether the puzzle, which has just gained a clue in `cell`, is still in the ensemble.
    fn admits(&mut self, cell: usize, stop: Stop<'_>) -> Result<bool> {
        let Some(solution) = &mut self.solution else { return Ok(true) };
        if solution.cells()[cell] == self.puzzle.cells()[cell] {
            return Ok(true);
        }
        let found = decided(stop, |meter| exact::solve_near(&self.puzzle, Some(solution), meter))?;
        Ok(found.map(|found| *solution = found).is_some())
    }
}

impl<B: Bits> Markov for Board<B> {
    fn step(&mut self, rng: &mut Rng, stop: Stop<'_>) -> Result<bool> {
        if self.clues == 0 {
            return Ok(false);
        }
        let from = rng.below(self.clues);
        let to = self.clues - 1 + rng.below(self.cells.len() - self.clues + 1);
        let to = if to < self.clues { from } else { to };
        let (old_cell, cell) = (self.cells[from], self.cells[to]);
        let (old_digit, digit) =
            (self.puzzle.cells()[old_cell], 1 + rng.below(self.puzzle.shape().side()) as u8);

        self.toggle(old_cell, old_digit);
        if self.missing.candidates(cell).has(usize::from(digit - 1)) {
            self.toggle(cell, digit);
            if self.admits(cell, stop)? {
                self.cells.swap(from, to);
                return Ok((cell, digit) != (old_cell, old_digit));
            }
            self.toggle(cell, digit);
        }
        self.toggle(old_cell, old_digit);
        Ok(false)
    }

    fn observe(&mut self, _: Stop<'_>) -> Result<Vec<f64>> {
        let blanks = self.cells[self.clues..].iter();
        let candidates: usize = blanks.map(|&cell| self.missing.candidates(cell).count()).sum();
        let mut copies = [0.0; MAX_SIDE + 1];
        self.puzzle.cells().iter().for_each(|&digit| copies[usize::from(digit)] += 1.0);
        let pairs = copies[1..].iter().map(|n| n * (n - 1.0) / 2.0).sum();
        Ok(vec![candidates as f64, pairs, fingerprint(&self.puzzle)])
    }
}
