//! The rankings of a run, and what may spoil them.

use std::collections::BTreeSet;

use itertools::Itertools;
use rayon::prelude::*;

use super::paired::{PairedRuns, PointRuns};
use super::{Effort, Ranking, Terms, cautions, charted, like_with_like, ranking};
use crate::sweep::observations::Subset;
use crate::sweep::trials::Trials;
use crate::sweep::{Point, StudyManifest};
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
    pub(crate) effort: Effort,
    pub(crate) repeats: usize,
    pub(crate) solvers: Vec<String>,
    /// The two solvers of its scatter plot, the better first.
    pub(crate) scattered: Option<[String; 2]>,
    rankings: Vec<Ranking>,
    cautions: Vec<String>,
}

impl Comparison {
    /// `None` if no puzzle has yet been run by every solver.
    pub(crate) fn new(
        manifest: &StudyManifest,
        trials: &Trials,
        terms: &Terms,
    ) -> Result<Option<Self>> {
        if trials.is_empty() {
            let cause = "it has no trials to compare; run its sweep with some --solvers";
            return Err(Error::input(cause));
        }
        let repeats = manifest.repeats as usize;
        let present = BTreeSet::from_iter(trials.keys().map(|(_, solver)| solver.as_str()));
        let position = |name: &&str| manifest.solvers.iter().position(|solver| solver == name);
        let present = present.into_iter().sorted_by_cached_key(position).collect_vec();
        let solvers = terms.choose_solvers(&present)?;
        let points =
            terms.choose_points(trials.keys().map(|(point, _)| point).dedup().collect())?;
        let named = BTreeSet::from_iter(&solvers);
        let is_chosen = |(point, solver): &(Point, String)| {
            points.binary_search(&point).is_ok() && named.contains(&solver.as_str())
        };
        let chosen = || trials.iter().filter(|(key, _)| is_chosen(key));
        let effort = terms.choose_effort(chosen())?;

        let record = &manifest.record;
        let runs_at = |at: &&Point| PointRuns::new(at, &solvers, trials, record, repeats, effort);
        let paired: Vec<PointRuns<'_>> = points.par_iter().filter_map(runs_at).collect();
        if paired.is_empty() {
            return Ok(None);
        }
        let pair =
            |points| PairedRuns { points, solvers: &solvers, record, effort, repeats, half: None };
        let families = paired.chunk_by(|a, b| a.point.is_akin(&b.point)).map(pair).collect_vec();
        let rank = |&family| Ranking::of_family(family, terms.tunes);
        let mut rankings = families.par_iter().flat_map_iter(rank).collect::<Vec<_>>();
        ranking::judge(&mut rankings);
        let scattered = charted::fill(&mut rankings, &families);

        let kept: usize = paired.iter().flat_map(|at| &at.runs).map(Subset::len).sum();
        let left_out = chosen().map(|(_, runs)| runs.len()).sum::<usize>() - kept;
        let mut cautions = cautions::of_design(&rankings, effort, &solvers, left_out, terms.tunes);
        cautions.extend(like_with_like::caution(&rankings));
        cautions.extend(cautions::of_clock(effort, record, &solvers, &paired));
        let solvers = solvers.into_iter().map(str::to_owned).collect();
        Ok(Some(Self { effort, repeats, solvers, scattered, rankings, cautions }))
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
    pub(crate) fn families(&self) -> impl Iterator<Item = (&Ranking, &[Ranking])> {
        let families = self.rankings.chunk_by(|a, b| a.points[0].is_akin(&b.points[0]));
        families.filter_map(<[Ranking]>::split_first)
    }
}
