//! A run's solvers side by side, on the puzzles that all of them have run.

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
use super::table::whole;
use super::trials::Trials;
use super::{Point, Summary, distinct};
use crate::setting::base_name;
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
/// let study = Study::new(Shape::NINE).clues([40]).solvers(["anneal:temperature=0.33/0.5"]);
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
            let cause = "no puzzle has been run by every solver; resume the sweep, or name fewer with --solvers";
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
        comparison.cautions = comparison.find_cautions(summary, &solvers, left_out, terms.tunes);
        Ok(comparison)
    }

    /// For each kind of puzzle: a ranking over all its clue counts, then one at each, if it has several.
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

    fn find_cautions(
        &self,
        summary: &Summary,
        solvers: &[&str],
        left_out: usize,
        tunes: bool,
    ) -> Vec<String> {
        let record = &summary.origins[0].manifest.record;
        let is_timed = self.effort == Effort::Seconds;
        let sittings =
            distinct(solvers.iter().filter_map(|name| Some(record.solvers.get(*name)?.joined)));
        let kinds = distinct(solvers.iter().map(|name| base_name(name))).len();
        let overall = || self.families().map(|(overall, _)| overall);
        let is_censored = |ranking: &Ranking| {
            let rates = ranking.standings.iter().map(|standing| standing.success_rate);
            rates
                .chain(ranking.tuning.iter().map(|tuning| tuning.success_rate))
                .any(|rate| rate.value < 1.0)
        };
        let cautions = [
            (
                is_timed && record.threads > 1,
                format!(
                    "The times were taken on {} threads at once, which compete for the machine. For times \
                     to publish, sweep with --threads 1 on an idle one.",
                    record.threads
                ),
            ),
            (
                is_timed && sittings.len() > 1,
                "Some solvers joined the run later, so a change in the machine's speed would look like a \
                 difference between them. Sweep them together into a new folder."
                    .to_owned(),
            ),
            (
                !is_timed && kinds > 1,
                "A step differs by solver, so steps do not say which is faster. Compare by seconds for that."
                    .to_owned(),
            ),
            (
                left_out > 0,
                format!(
                    "It leaves out {} trials, on puzzles that not every solver has run yet.",
                    whole(left_out as f64)
                ),
            ),
            (
                tunes && kinds < solvers.len() && overall().any(|ranking| ranking.tuning.is_empty()),
                "There are too few blocks to keep some for tuning, so every setting is ranked; raise --samples."
                    .to_owned(),
            ),
            (
                overall().any(is_censored),
                "† Some runs did not finish. A score charges each ten times the longest run at its clue \
                 count, so it depends on the budgets."
                    .to_owned(),
            ),
        ];
        cautions.into_iter().filter_map(|(applies, caution)| applies.then_some(caution)).collect()
    }
}
