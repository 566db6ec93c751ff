//! A unique puzzle whose clues keep a pattern, under Gibbs moves on whole orbits.
//!
//! The state is a full grid, the cells of the pattern, and some *extra* cells that are shown too.
//! It is uniform over the states that show a unique puzzle. With no extras, that is the ensemble
//! `unique` with the pattern.
//!
//! A move hides some cells, and picks uniformly among the ways to make the puzzle unique again:
//! with other digits in the same cells, or in another orbit. Both directions pass through the same
//! puzzle and choose from the same list, so the move is symmetric.

use crate::sample::Draw;
use crate::sample::method::decided;
use crate::sample::pattern::{Orbits, Pattern};
use crate::solve::{Stop, exact};
use crate::{Error, Grid, Result, Rng, Shape};

/// The solutions past which the move of an extra gives up.
const EXTRA_CAP: u64 = 64;

#[derive(Clone)]
pub(super) struct PatternedWalker {
    grid: Grid,
    /// By cell: whether the pattern has it.
    is_clue: Vec<bool>,
    /// Each is any cell at all, whatever the pattern and the other extras show.
    extras: Vec<usize>,
}

impl PatternedWalker {
    /// `grid` must solve `puzzle`.
    pub(super) fn new(puzzle: &Grid, grid: Grid, extras: Vec<usize>) -> Self {
        Self { grid, is_clue: puzzle.cells().iter().map(|&digit| digit != 0).collect(), extras }
    }

    /// The puzzle with the pattern's cells and the first so many extras.
    pub(super) fn shown(&self, extras: usize) -> Grid {
        let digits = self.grid.cells().iter().zip(&self.is_clue);
        let mut cells = Vec::from_iter(digits.map(|(&digit, &is_clue)| digit * u8::from(is_clue)));
        self.extras[..extras].iter().for_each(|&cell| cells[cell] = self.grid.cells()[cell]);
        Grid::from_valid(self.grid.shape(), cells)
    }

    pub(super) fn extras(&self) -> usize {
        self.extras.len()
    }

    pub(super) fn is_unique(&self, stop: Stop<'_>) -> Result<bool> {
        decided(stop, |m| exact::is_unique(&self.shown(self.extras()), Some(&self.grid), m))
    }

    /// It may not be unique.
    pub(super) fn without_an_extra(&self, rng: &mut Rng) -> Self {
        let mut child = self.clone();
        child.extras.swap_remove(rng.below(self.extras()));
        child
    }

    /// It must have no extras.
    pub(super) fn into_draw(self) -> Draw {
        Draw { puzzle: self.shown(0), solution: Some(self.grid), known_unique: true }
    }

    fn set(&mut self, cells: &[usize], is_clue: bool) {
        cells.iter().for_each(|&cell| self.is_clue[cell] = is_clue);
    }

    /// Those of `orbits` that are clues, or those that are not.
    fn among<'a>(&self, orbits: &'a [Vec<usize>], are_clues: bool) -> Vec<&'a [usize]> {
        orbits.iter().filter(|it| self.is_clue[it[0]] == are_clues).map(Vec::as_slice).collect()
    }
}

pub(super) struct PatternedMover {
    pattern: Pattern,
    orbits: Orbits,
    /// Every cell by itself, as the places for an extra.
    cells: Vec<[usize; 1]>,
    /// Every full orbit, and every two halves. Exchanging these changes how many clues lie on an axis.
    bundles: Vec<Vec<usize>>,
    /// The solutions past which the move of an orbit gives up.
    cap: u64,
    /// The clues that most moves give other digits. Some moves take one more.
    relabelled: usize,
}

impl PatternedMover {
    pub(super) fn new(shape: Shape, pattern: Pattern) -> Self {
        let orbits = pattern.orbits(shape);
        let two_halves = orbits.halves.iter().enumerate().flat_map(|(index, first)| {
            orbits.halves[..index].iter().map(move |second| [&first[..], second].concat())
        });
        let bundles = two_halves.chain(orbits.full.iter().cloned()).collect();
        let cells = (0..shape.cells()).map(|cell| [cell]).collect();
        // Few moves keep both a pattern and one solution, so larger ones pay where searches are quick.
        let (cap, relabelled) = if shape == Shape::NINE { (2048, 2) } else { (64, 1) };
        Self { pattern, orbits, cells, bundles, cap, relabelled }
    }

    pub(super) fn advance(
        &self,
        walker: &mut PatternedWalker,
        steps: usize,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<()> {
        for _ in 0..steps {
            if stop() {
                return Err(Error::interrupted());
            }
            if let Some(moved) = self.step(walker, rng, stop)? {
                *walker = moved;
            }
        }
        Ok(())
    }

    /// The walker after one move, unless that is refused. The kind of move does not depend on the state.
    pub(super) fn step(
        &self,
        walker: &PatternedWalker,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<Option<PatternedWalker>> {
        let (mut next, extras) = (walker.clone(), walker.extras());
        let mut clues = Vec::from_iter((0..self.cells.len()).filter(|&cell| walker.is_clue[cell]));
        let has_moved = match rng.below(8) {
            _ if rng.below(clues.len() + extras) < extras => {
                next.extras.swap_remove(rng.below(extras));
                let cell = refill(&mut next, &self.cells, EXTRA_CAP, rng, stop)?;
                next.extras.extend(cell);
                cell.is_some()
            }
            0 if !self.orbits.halves.is_empty() => self.move_bundle(&mut next, rng, stop)?,
            0..3 if !self.orbits.full.is_empty() => {
                self.move_orbit(&mut next, clues[rng.below(clues.len())], rng, stop)?
            }
            kind => {
                let cells = rng.choose(&mut clues, self.relabelled + usize::from(kind == 7));
                relabel(&mut next, cells, rng, stop)?
            }
        };
        let is_even = || self.pattern.is_even(&next.grid, |cell| next.is_clue[cell]);
        Ok((has_moved && is_even()).then_some(next))
    }

    /// Moves the orbit of `cell` to any other of its size, or gives it other digits.
    fn move_orbit(
        &self,
        walker: &mut PatternedWalker,
        cell: usize,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<bool> {
        for orbits in [&self.orbits.full, &self.orbits.halves] {
            if let Some(own) = orbits.iter().find(|orbit| orbit.contains(&cell)) {
                let mut places = walker.among(orbits, false);
                places.push(own);
                return self.replace(walker, own, &places, rng, stop);
            }
        }
        Ok(false)
    }

    /// Exchanges a full orbit or two halves for either. A state with more bundles drops each less
    /// often, which Metropolis's rule makes up for.
    fn move_bundle(
        &self,
        walker: &mut PatternedWalker,
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<bool> {
        let with = |is_wanted: &dyn Fn(usize) -> bool| {
            let bundles = self.bundles.iter().filter(|cells| cells.iter().all(|&it| is_wanted(it)));
            Vec::from_iter(bundles.map(Vec::as_slice))
        };
        let before = with(&|cell| walker.is_clue[cell]);
        if before.is_empty() {
            return Ok(false);
        }
        let old = before[rng.below(before.len())];
        let places = with(&|cell| !walker.is_clue[cell] || old.contains(&cell));
        Ok(self.replace(walker, old, &places, rng, stop)?
            && rng.below(with(&|cell| walker.is_clue[cell]).len()) < before.len())
    }

    /// The Gibbs move that takes the pattern's cells `old` to one of `places`.
    fn replace(
        &self,
        walker: &mut PatternedWalker,
        old: &[usize],
        places: &[&[usize]],
        rng: &mut Rng,
        stop: Stop<'_>,
    ) -> Result<bool> {
        walker.set(old, false);
        let place = refill(walker, places, self.cap, rng, stop)?;
        Ok(place.inspect(|&place| walker.set(places[place], true)).is_some())
    }
}

/// Gives `walker` a solution of the puzzle that it shows, and says which of `places` would make that
/// the only one. It gives `None` if the puzzle has more solutions than `cap`.
fn refill(
    walker: &mut PatternedWalker,
    places: &[impl AsRef<[usize]>],
    cap: u64,
    rng: &mut Rng,
    stop: Stop<'_>,
) -> Result<Option<usize>> {
    let found = exact::few_solutions(&walker.shown(walker.extras()), &walker.grid, cap, stop)?;
    let Some(mut solutions) = found else { return Ok(None) };
    let (mut tally, mut pairs) = (Tally::new(solutions.len()), Vec::new());
    for (place, cells) in places.iter().enumerate() {
        let counts = tally.agreeing(&solutions, cells.as_ref()).enumerate();
        pairs.extend(counts.filter(|&(_, count)| count == 1).map(|(at, _)| (place, at)));
    }
    let (place, solution) = pairs[rng.below(pairs.len())];
    walker.grid = solutions.swap_remove(solution);
    Ok(Some(place))
}

/// The Gibbs move on the digits of some of the pattern's `cells`. Returns whether they changed.
fn relabel(
    walker: &mut PatternedWalker,
    cells: &[usize],
    rng: &mut Rng,
    stop: Stop<'_>,
) -> Result<bool> {
    walker.set(cells, false);
    let (mut puzzle, mut ways) = (walker.shown(walker.extras()), Vec::new());
    walker.set(cells, true);
    let blanks = Vec::from_iter(cells.iter().copied().filter(|&cell| puzzle.cells()[cell] == 0));
    unique_fillings(&mut puzzle, &blanks, &mut ways, stop)?;
    let chosen = &ways[rng.below(ways.len())];
    if walker.grid.solves(chosen) {
        return Ok(false);
    }
    let solution = decided(stop, |meter| exact::solve_near(chosen, Some(&walker.grid), meter))?;
    walker.grid = solution.expect("it has one solution");
    Ok(true)
}

/// Adds to `found` each way of filling `blanks` that makes `puzzle` unique. A way may leave out the
/// last of them, if they follow from the rest.
fn unique_fillings(
    puzzle: &mut Grid,
    blanks: &[usize],
    found: &mut Vec<Grid>,
    stop: Stop<'_>,
) -> Result<()> {
    match (decided(stop, |meter| exact::count_near(puzzle, None, 2, meter))?, blanks) {
        (1, _) => found.push(puzzle.clone()),
        (2, &[cell, ref rest @ ..]) => {
            let (shape, geometry) = (puzzle.shape(), puzzle.shape().geometry());
            let peers = geometry.units_of(cell).iter().flat_map(|&it| geometry.cells(it.into()));
            let taken = peers.fold(0u128, |taken, peer| taken | 1 << puzzle.cells()[peer]);
            for digit in (1..=shape.side() as u8).filter(|digit| taken >> digit & 1 == 0) {
                puzzle.cells_mut()[cell] = digit;
                unique_fillings(puzzle, rest, found, stop)?;
            }
            puzzle.cells_mut()[cell] = 0;
        }
        _ => {}
    }
    Ok(())
}

/// A hash table of the digits that solutions have in some cells.
struct Tally {
    /// Up to eight digits of a byte each, and the solutions that have them.
    slots: Vec<(u64, u64)>,
    /// By solution.
    taken: Vec<usize>,
}

impl Tally {
    fn new(solutions: usize) -> Self {
        Self { slots: vec![(0, 0); (4 * solutions).next_power_of_two()], taken: Vec::new() }
    }

    /// For each of `solutions`, how many have its digits in `cells`.
    fn agreeing(&mut self, solutions: &[Grid], cells: &[usize]) -> impl Iterator<Item = u64> {
        let Self { slots, taken } = self;
        taken.drain(..).for_each(|slot| slots[slot] = (0, 0));
        let (last, shift) = (slots.len() - 1, 64 - slots.len().ilog2());
        for solution in solutions {
            let key = cells.iter().fold(0, |key, &at| key << 8 | u64::from(solution.cells()[at]));
            let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize;
            while slots[slot].0 != key && slots[slot].0 != 0 {
                slot = (slot + 1) & last;
            }
            slots[slot] = (key, slots[slot].1 + 1);
            taken.push(slot);
        }
        taken.iter().map(|&slot| slots[slot].1)
    }
}
