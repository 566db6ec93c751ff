//! A search, for Rust programs.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::found::Found;
use super::request::Request;
use super::run::run;
use crate::job::{Progress, Runner};
use crate::measure::Measure;
use crate::sweep::{BoardChoice, InputSource};
use crate::{Grid, Result, Shape};

/// A search for the unique puzzles with the highest or lowest value of a measure. With none, it
/// seeks those that are hard for every solver. Whatever is not set is as in `montedoku search`.
/// Nothing is checked until it runs.
///
/// ```
/// use montedoku::{Shape, study::SearchStudy};
///
/// let study = SearchStudy::new(Shape::from_side(4)?).minimize("clues").count(3);
/// let found = study.evaluations(3000).seed(1).run(&())?;
/// assert!(found.best.iter().all(|(puzzle, _)| puzzle.clues() == 4));
/// # Ok::<(), montedoku::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct SearchStudy(Request);

impl SearchStudy {
    /// From fresh puzzles on this board.
    pub fn new(shape: Shape) -> Self {
        let (side, rules) = (Some(shape.side()), Some(shape.rules()));
        let boxed = shape.has_boxes().then_some(shape);
        Self(Request {
            board: BoardChoice { side, boxed, rules, regions: None },
            ..Request::default()
        })
    }

    /// From these unique puzzles, which are on one board.
    pub fn from_puzzles(puzzles: impl IntoIterator<Item = Grid>) -> Self {
        let input = Some(InputSource::Memory("", puzzles.into_iter().collect()));
        Self(Request { input, ..Request::default() })
    }

    fn set(mut self, key: &str, value: impl std::fmt::Display) -> Self {
        self.0.set(key, value);
        self
    }

    /// Seeks high values of a built-in measure, by name and parameters.
    pub fn maximize(self, label: &str) -> Self {
        self.set("maximize", label)
    }

    /// Seeks low values of one.
    pub fn minimize(self, label: &str) -> Self {
        self.set("minimize", label)
    }

    /// Seeks high values of a measure of your own.
    pub fn maximize_own(self, measure: impl Measure + 'static) -> Self {
        self.own("maximize", Arc::new(measure))
    }

    /// Seeks low values of one.
    pub fn minimize_own(self, measure: impl Measure + 'static) -> Self {
        self.own("minimize", Arc::new(measure))
    }

    fn own(mut self, key: &str, measure: Arc<dyn Measure>) -> Self {
        self.0.own = Some(measure.clone());
        self.set(key, measure.name())
    }

    /// Sets how many puzzles the result has.
    pub fn count(self, count: usize) -> Self {
        self.set("count", count)
    }

    /// Sets the time of this run, by the wall clock.
    pub fn timeout(self, time: Duration) -> Self {
        self.set("timeout", time.as_secs_f64())
    }

    /// Sets the puzzles to try, with those of earlier runs in its folder. A seed repeats such a search.
    pub fn evaluations(self, count: u64) -> Self {
        self.set("evaluations", count)
    }

    /// Sets the seed. Without one, a new search draws it and a resumed search keeps its own.
    pub fn seed(self, seed: u64) -> Self {
        self.set("seed", seed)
    }

    /// Runs the search on rayon's threads, and keeps its pool only in memory.
    ///
    /// # Errors
    /// Before any work, if a choice is invalid. Later, if no puzzle has a value, or `progress` stops it.
    pub fn run(&self, progress: &dyn Progress) -> Result<Found> {
        run(&self.0, None, progress)
    }

    /// Runs the search into the folder `out`, or goes on from the pool there, as the command does.
    ///
    /// # Errors
    /// As for [`Self::run`], or if `out` holds another search or cannot be written.
    pub fn run_in(&self, out: impl AsRef<Path>, progress: &dyn Progress) -> Result<Found> {
        let runner = Runner::local(Some(out.as_ref()), progress);
        run(&self.0, Some(runner), progress)
    }
}
