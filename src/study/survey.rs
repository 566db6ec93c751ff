//! `estimate`: independent replicas of a rarity estimate.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::spec::parse_count;
use super::{Census, Ledger, Progress};
use crate::rng::{derive_seed, fresh_seed};
use crate::sample::rarity::{Chances, Rarity};
use crate::sample::{Source, cost_note};
use crate::{Error, Result, Rng, Shape};

/// A pilot that may take longer is announced, since no progress is shown while it runs.
const LONG_PILOT_SECONDS: f64 = 10.0;

/// An estimate of how rare unique and minimal puzzles are. Whatever is not set is as in `montedoku
/// estimate`. Nothing is checked until [`Survey::run`].
///
/// ```
/// use montedoku::{Shape, study::Survey};
///
/// let census = Survey::new(Shape::from_side(4)?, 4).seed(1).run(&())?;
/// let fewest = census.rows().pop().expect("there is a row for each clue count");
/// assert!((fewest.unique.value - 0.049).abs() < 0.01);
/// # Ok::<(), montedoku::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Survey {
    shape: Shape,
    down_to: usize,
    pub(crate) replicas: Option<u64>,
    pub(crate) walkers: Option<u64>,
    pub(crate) start: Option<usize>,
    pub(crate) sampler: Option<String>,
    pub(crate) seed: Option<u64>,
}

/// A survey that has been checked, with every default filled in.
pub(crate) struct Fieldwork {
    pub(crate) rarity: Rarity,
    pub(crate) replicas: usize,
    pub(crate) seed: u64,
}

impl Survey {
    /// From the full grid of `shape` down to this many clues.
    pub fn new(shape: Shape, down_to: usize) -> Self {
        Self {
            shape,
            down_to,
            replicas: None,
            walkers: None,
            start: None,
            sampler: None,
            seed: None,
        }
    }

    /// Sets the number of independent replicas, whose spread gives the errors.
    pub fn replicas(self, replicas: u64) -> Self {
        Self { replicas: Some(replicas), ..self }
    }

    /// Gives every level of each replica this many walkers. Otherwise a pilot run chooses them.
    pub fn walkers(self, walkers: u64) -> Self {
        Self { walkers: Some(walkers), ..self }
    }

    /// Sets the seed. Without one, each run draws its own and notes it.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Runs the replicas on rayon's threads.
    ///
    /// # Errors
    /// If no puzzle with so few clues is unique or a replica would take over a year, or if
    /// `progress` stops the run.
    pub fn run(&self, progress: &dyn Progress) -> Result<Census> {
        self.prepare(str::to_owned, progress)?.piloted(progress)?.run(None, progress)
    }

    /// `place` turns the name of a choice, such as `down_to`, into what the user wrote.
    pub(crate) fn prepare(
        &self,
        place: fn(&str) -> String,
        progress: &dyn Progress,
    ) -> Result<Fieldwork> {
        let shape = self.shape;
        let at = |choice: &'static str| move |error: Error| error.at(place(choice));
        let count = |count: u64, range| parse_count(&count.to_string(), range).map(|n| n as usize);
        let replicas = count(self.replicas.unwrap_or(32), 2..=10_000).map_err(at("replicas"))?;
        let walkers = self.walkers.map(|walkers| count(walkers, 1..=1_000_000));
        let walkers = walkers.transpose().map_err(at("walkers"))?;
        shape.check_clues(self.down_to).map_err(at("down_to"))?;
        shape.check_clues(self.start.unwrap_or(0)).map_err(at("start"))?;

        let source = self.sampler.iter().try_fold(Source::new(shape), |s, label| s.sampler(label));
        let sampler = source.map_err(at("sampler"))?.sampler;
        if let Some(warning) = sampler.warning(shape) {
            let name = sampler.name();
            let cause =
                format!("`{name}` {warning}, so the estimates would be wrong; leave it out");
            return Err(at("sampler")(Error::input(cause)));
        }
        let rarity = Rarity::new(shape, sampler, self.down_to, self.start, walkers)
            .map_err(at("down_to"))?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        if self.seed.is_none() {
            progress.note(&format!("seed {seed}"));
        }
        Ok(Fieldwork { rarity, replicas, seed })
    }
}

impl Fieldwork {
    /// Runs the pilot, if it has one. What it chooses depends only on the survey and its seed, and
    /// not on the number of replicas.
    pub(super) fn piloted(mut self, progress: &dyn Progress) -> Result<Self> {
        if self.rarity.has_pilot {
            // A pilot takes at most what a replica does.
            if self.rarity.seconds.is_none_or(|seconds| seconds > LONG_PILOT_SECONDS) {
                progress
                    .note("a pilot run is choosing the walkers; it may take as long as a replica");
            }
            let identity = format!("pilot/{}", self.rarity.shape.box_label());
            let mut rng = Rng::new(derive_seed(self.seed, &identity));
            self.rarity.run_pilot(&mut rng, &|| progress.should_stop())?;
        }
        Ok(self)
    }

    /// One replica's chances, by clue count. They depend only on the survey and `number`.
    pub(crate) fn replica(&self, number: usize, progress: &dyn Progress) -> Result<Vec<Chances>> {
        let identity = format!("replica/{}/{number}", self.rarity.shape.box_label());
        let mut rng = Rng::new(derive_seed(self.seed, &identity));
        self.rarity.replica(&mut rng, &|| progress.should_stop(), &|| progress.advance(1))
    }

    /// Runs on rayon's threads the replicas that `ledger` lacks, and adds them to it.
    pub(crate) fn run(self, ledger: Option<&Ledger>, progress: &dyn Progress) -> Result<Census> {
        self.run_by(ledger, progress, |work, numbers, keep| {
            // One at a time, so that no thread is left with a queue of long ones.
            let numbers = numbers.into_par_iter().with_max_len(1);
            numbers.try_for_each(|number| keep(number, work.replica(number, progress)?))
        })
    }

    /// [`Self::run`] by `make`, which is given the numbers that are lacking and a place for each.
    pub(super) fn run_by(
        self,
        ledger: Option<&Ledger>,
        progress: &dyn Progress,
        make: impl FnOnce(&Self, Vec<usize>, Keep<'_>) -> Result<()>,
    ) -> Result<Census> {
        let done = ledger.map(|ledger| ledger.done.clone()).unwrap_or_default();
        let lacking =
            Vec::from_iter((0..self.replicas).filter(|number| !done.contains_key(number)));
        cost_note(self.rarity.seconds.map(|seconds| seconds * lacking.len() as f64))
            .inspect(|note| progress.note(note));
        let stages = |replicas: usize| (replicas * self.rarity.stages()) as u64;
        progress.start(stages(done.len()), stages(self.replicas));
        let done = Mutex::new(done);
        let outcome = make(&self, lacking, &|number, chances| {
            ledger.map_or(Ok(()), |ledger| ledger.add(number, &chances))?;
            done.lock().unwrap_or_else(PoisonError::into_inner).insert(number, chances);
            Ok(())
        });
        progress.finish();
        let done = outcome.map(|()| done.into_inner().unwrap_or_else(PoisonError::into_inner))?;
        Ok(Census::new(self, &Vec::from_iter(done.into_values())))
    }
}

/// Takes a finished replica and its number.
type Keep<'a> = &'a (dyn Fn(usize, Vec<Chances>) -> Result<()> + Sync);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Estimate;
    use crate::sample::sampler;
    use crate::study::CensusRow;

    /// How many of 30 seeds give an interval that holds `truth`.
    fn covering(side: usize, grids: &str, clues: usize, start: Option<usize>, truth: f64) -> usize {
        let covers = |&seed: &u64| {
            let (shape, grids) = (Shape::from_side(side).unwrap(), sampler(grids).unwrap().into());
            let rarity = Rarity::new(shape, grids, clues, start, Some(4)).unwrap();
            let census = Fieldwork { rarity, replicas: 16, seed }.run(None, &()).unwrap();
            let estimate = census.rows().last().unwrap().unique;
            (estimate.low..=estimate.high).contains(&truth)
        };
        (1..=30).filter(covers).count()
    }

    #[test]
    fn intervals_cover_the_known_values_directly_and_by_splitting() {
        for start in [None, Some(7)] {
            assert!(covering(4, "exact", 4, start, 25_728.0 / 524_160.0) >= 25);
        }
        for start in [None, Some(34)] {
            assert!(covering(9, "exact", 30, start, 0.010_155) >= 25);
        }
    }

    #[test]
    fn they_miss_when_the_grids_are_biased() {
        assert!(covering(4, "naive:keep=12:rounds=1", 4, None, 25_728.0 / 524_160.0) < 25);
    }

    /// The share of 100 seeds whose last row covers `truth`, with few walkers.
    fn thin_coverage(survey: &Survey, of: fn(&CensusRow) -> Estimate, truth: f64) -> f64 {
        let covers = |&seed: &u64| {
            let estimate = of(survey.clone().seed(seed).run(&()).unwrap().rows().last().unwrap());
            (estimate.low..=estimate.high).contains(&truth)
        };
        (1..=100).filter(covers).count() as f64 / 100.0
    }

    #[test]
    fn rows_that_few_finds_carry_are_covered() {
        let [four, six] = [4, 6].map(|side| Shape::from_side(side).unwrap());
        let survey = Survey { start: Some(9), ..Survey::new(four, 6).walkers(10).replicas(16) };
        let minimal = thin_coverage(&survey, |row| row.minimal, 1536.0 / 2_306_304.0);
        let survey = Survey::new(six, 8).walkers(4).replicas(16);
        let unique = thin_coverage(&survey, |row| row.unique, 10f64.powf(-5.81383));
        assert!(minimal >= 0.93 && unique >= 0.93, "{minimal}, {unique}");
    }

    #[test]
    fn a_pilot_adds_walkers_only_where_spare_clues_are_scarce() {
        let most_walkers = |down_to| {
            let work = Survey::new(Shape::NINE, down_to).seed(1).prepare(str::to_owned, &());
            work.unwrap().piloted(&()).unwrap().rarity.most_walkers()
        };
        assert_eq!(most_walkers(25), 400);
        assert!(most_walkers(18) > 1000);
    }

    #[test]
    fn a_refusal_names_the_choice() {
        let survey = |clues| Survey::new(Shape::NINE, clues);
        for (survey, place) in [
            (survey(82), "down_to"),
            (survey(16), "down_to"),
            (survey(30).replicas(1), "replicas"),
            (survey(30).walkers(0), "walkers"),
        ] {
            assert!(survey.run(&()).err().unwrap().to_string().starts_with(place));
        }
    }
}
