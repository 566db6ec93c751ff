//! A run's solvers side by side, on the puzzles that all of them have run.

mod cautions;
mod field;
mod files;
mod ranking;
mod standing;
mod tables;
mod terms;

use rayon::prelude::*;

use self::field::{Field, Heat};
pub(super) use self::files::{CHARTS, SHEETS};
pub use self::ranking::{Finding, Pair, Ranking};
pub use self::standing::{Standing, Tuning};
pub(super) use self::tables::{READING, leaders};
pub use self::terms::{Effort, Terms};
use super::trials::Trials;
use super::{Point, Summary, distinct};
use crate::{Error, Result};

/// Which solver is fastest, and where the data cannot say. `Display` gives the main tables.
///
/// Among all its pairs together, the chance that any difference is found by luck is at most 5%.
///
/// ```
/// use montedoku::Shape;
/// use montedoku::study::{Effort, Finding, Study, Terms};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let study = Study::new(Shape::NINE).clues([40]).solvers(["anneal:temperature=0.33/0.7"]);
/// let mut run = study.samples(100).seed(1).run(&folder, &())?;
/// let ranking = &run.compare(&Terms::default().by(Effort::Steps))?.rankings()[0];
/// assert_eq!(ranking.standings[0].solver, "anneal:temperature=0.33");
/// assert_eq!(ranking.pairs[0].finding, Finding::Faster);
/// # Ok::<(), montedoku::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparison {
    effort: Effort,
    repeats: usize,
    rankings: Vec<Ranking>,
    cautions: Vec<String>,
}

impl Comparison {
    /// `summary` is of the one run that has these `trials`.
    pub(super) fn new(summary: &Summary, trials: &Trials, terms: &Terms) -> Result<Self> {
        let manifest = &summary.origins[0].manifest;
        let (effort, repeats) = (terms.effort, manifest.repeats as usize);
        let mut present = distinct(trials.keys().map(|(_, solver)| solver.as_str()));
        if present.is_empty() {
            return Err(Error::input(
                "it has no trials to compare; run its sweep with some --solvers",
            ));
        }
        present.sort_by_key(|name| manifest.solvers.iter().position(|solver| solver == name));
        let solvers = terms.choose_solvers(&present)?;
        let mut points = Vec::from_iter(trials.keys().map(|(point, _)| point));
        points.dedup();
        let points = terms.choose_points(points)?;

        let heat = |point: &&Point| Heat::new(point, &solvers, trials, repeats, effort);
        let heats: Vec<Heat<'_>> = points.par_iter().filter_map(heat).collect();
        if heats.is_empty() {
            let cause = "no puzzle has been run by every solver; resume the sweep, or name fewer \
                         with --solvers";
            return Err(Error::input(cause));
        }
        let families = heats.par_chunk_by(|a, b| a.point.is_akin(&b.point));
        let rank =
            |heats| Ranking::of_family(Field::new(heats, &solvers, effort, repeats), terms.tunes);
        let mut rankings = families.flat_map_iter(rank).collect::<Vec<_>>();
        ranking::judge(&mut rankings);

        let is_chosen = |point: &Point, solver: &str| {
            points.binary_search(&point).is_ok() && solvers.contains(&solver)
        };
        let held = trials.iter().filter(|((point, solver), _)| is_chosen(point, solver));
        let left_out = held.map(|(_, runs)| runs.len()).sum::<usize>()
            - heats.iter().map(Heat::runs).sum::<usize>();
        let mut comparison = Self { effort, repeats, rankings, cautions: Vec::new() };
        comparison.cautions = cautions::of_design(&comparison, &solvers, left_out, terms.tunes);
        if effort == Effort::Seconds {
            comparison.cautions.extend(cautions::of_clock(&manifest.record, &solvers, &heats));
        }
        Ok(comparison)
    }

    /// For each kind of puzzle: a ranking over all its clue counts and then, if it has several, one
    /// at each.
    pub fn rankings(&self) -> &[Ranking] {
        &self.rankings
    }

    /// What a reader must know before trusting it, each as a sentence.
    pub fn cautions(&self) -> &[String] {
        &self.cautions
    }

    /// Each overall ranking, and those at its single clue counts.
    pub(super) fn families(&self) -> impl Iterator<Item = (&Ranking, &[Ranking])> {
        let families = self.rankings.chunk_by(|a, b| a.points[0].is_akin(&b.points[0]));
        families.filter_map(<[Ranking]>::split_first)
    }
}
