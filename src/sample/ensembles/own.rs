//! An ensemble that a user has written. Its puzzles are checked, but its law cannot be.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Ensemble;
use crate::sample::condition::Conditions;
use crate::sample::method::{Method, Request, Stream};
use crate::sample::{Draw, Guarantee, Sampler};
use crate::solve::{NEVER, Stop};
use crate::{Error, Grid, Result, Rng, Shape};

/// A way of drawing puzzles. Implement it to put your own ensemble in a study.
///
/// ```
/// use montedoku::sample::{FullGrids, OwnEnsemble, Source};
/// use montedoku::{Grid, Result, Rng, Shape};
///
/// struct FirstCells;
///
/// impl OwnEnsemble for FirstCells {
///     fn name(&self) -> &str {
///         "first_cells"
///     }
///
///     fn draw(&self, grids: &FullGrids, clues: usize, _: &mut Rng) -> Result<Grid> {
///         let mut cells = grids.draw().cells().to_vec();
///         cells[clues..].fill(0);
///         Grid::new(grids.shape(), cells)
///     }
/// }
///
/// let puzzles = Source::new(Shape::NINE).own_ensemble(FirstCells).clues(30).draw(2, 1)?;
/// assert!(puzzles.iter().all(|puzzle| puzzle.cells()[30..] == [0; 51]));
/// # Ok::<(), montedoku::Error>(())
/// ```
pub trait OwnEnsemble: Send + Sync {
    /// Its name in tables and on charts.
    fn name(&self) -> &str;

    /// A puzzle of the board of `grids`, with this many `clues`, none of which clash. It need not
    /// have a solution. Take all chance from `grids` and `rng`, and keep nothing for the next call:
    /// the intervals take the puzzles as independent.
    ///
    /// # Errors
    /// Any error ends the study.
    fn draw(&self, grids: &FullGrids, clues: usize, rng: &mut Rng) -> Result<Grid>;

    /// Raise it whenever the output changes: a run is not resumed across revisions.
    fn revision(&self) -> u32 {
        1
    }

    /// A hash of its code, if it can take one. A run is not resumed once that has changed.
    fn fingerprint(&self) -> Option<&str> {
        None
    }
}

/// The study's sampler, seeded for one puzzle of an [`OwnEnsemble`].
#[derive(Clone)]
pub struct FullGrids {
    shape: Shape,
    sampler: Arc<dyn Sampler>,
    /// The chance for the next grid, and the last one.
    state: Arc<Mutex<(Rng, Option<Grid>)>>,
}

impl FullGrids {
    /// The board.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// A new full grid. It is independent of the others, since each has its own burn-in.
    pub fn draw(&self) -> Grid {
        self.draw_until(NEVER).expect("nothing interrupts it")
    }

    pub(crate) fn draw_until(&self, stop: Stop<'_>) -> Result<Grid> {
        let (rng, last) = &mut *self.state();
        Ok(last.insert(self.sampler.start(self.shape)(rng, stop)?).clone())
    }

    fn state(&self) -> MutexGuard<'_, (Rng, Option<Grid>)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ensemble {
    pub(crate) fn own(own: Arc<dyn OwnEnsemble>) -> Self {
        Self {
            name: own.name().to_owned(),
            conditions: Conditions::default(),
            revision: own.revision(),
            is_own: true,
            fingerprint: own.fingerprint().map(str::to_owned),
            method: Arc::new(move |request, sampler| {
                Ok(method(own.clone(), request, sampler.clone()))
            }),
            method_without_count: None,
            takes_patterns: false,
            may_be_unsolvable: false,
            chain: Arc::new(|_| Ok(None)),
            mover: |_| None,
        }
    }
}

fn method(own: Arc<dyn OwnEnsemble>, request: Request, sampler: Arc<dyn Sampler>) -> Method {
    let warning = format!(
        "the ensemble `{}` is the user's own: its law is not checked, nor that its puzzles have a \
         solution",
        own.name()
    );
    let method = Method::new("function", Some(request.grid_seconds), move || {
        let (own, sampler) = (own.clone(), sampler.clone());
        Box::new(move |stream| draw(&*own, request, sampler.clone(), stream))
    });
    Method { guarantee: Guarantee::Own, warning: Some(warning), ..method }
}

fn draw(
    own: &dyn OwnEnsemble,
    request: Request,
    sampler: Arc<dyn Sampler>,
    stream: &mut Stream<'_>,
) -> Result<Draw> {
    if (stream.stop)() {
        return Err(Error::interrupted());
    }
    let Request { shape, clues, .. } = request;
    let state = Arc::new(Mutex::new((Rng::new(stream.rng.bits()), None)));
    let grids = FullGrids { shape, sampler, state };
    let puzzle = own.draw(&grids, clues, stream.rng)?;
    let fault = if puzzle.shape() != shape {
        Some(format!("it is a {} puzzle, and the board is {shape}", puzzle.shape()))
    } else if puzzle.clues() != clues {
        Some(format!("it has {} clues, and {clues} were asked for", puzzle.clues()))
    } else {
        puzzle.clash().map(|clash| clash.to_string())
    };
    if let Some(fault) = fault {
        let name = own.name();
        return Err(Error::failure(format!("the ensemble `{name}` gave {puzzle}, but {fault}")));
    }
    // A puzzle that masks its grid has a solution, which refutes any claim that it has none.
    let solution = grids.state().1.take().filter(|grid| grid.solves(&puzzle));
    Ok(Draw { solution, ..puzzle.into() })
}
