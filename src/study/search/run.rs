//! A search from its request to its result.

use std::time::{Duration, Instant};

use super::finalists::Finalists;
use super::folder::{self, Terms};
use super::found::Found;
use super::pool::Pool;
use super::request::{Choices, Limits, NAME, Request};
use super::round::{Search, each};
use crate::job::{Folder, Manifest, Progress, Runner, outputs, seed_or_fresh};
use crate::sample::default_sampler;
use crate::solve::{Meter, exact};
use crate::{Error, Grid, Result};

/// Why it has no shards and no cluster.
pub(super) const UNSHARED: &str =
    "a search chooses each puzzle from those before it, so it has no parts to run elsewhere";

/// The most work that a kill can lose, besides the round under way.
const SAVE_EVERY: Duration = Duration::from_secs(3);

/// Runs a search into the runner's folder, or resumes it there. With no runner it is kept in memory.
pub(crate) fn run(
    request: &Request,
    runner: Option<Runner<'_>>,
    progress: &dyn Progress,
) -> Result<Found> {
    Error::unless(runner.is_none_or(|runner| runner.cluster.is_none()), || {
        format!("{UNSHARED}; run it without a cluster")
    })?;
    let blame = |error| request.blame(error);
    let (limits, seed) =
        (request.choices.limits().map_err(blame)?, request.choices.seed().map_err(blame)?);
    let out = runner.and_then(|runner| runner.out).filter(|dir| Choices::is_in(dir));
    let stored = out.map(Choices::read).transpose()?.map(|stored| stored.manifest);
    let (shape, mut input) = request.puzzles(progress).map_err(blame)?;
    let objective = &request.objective(shape).map_err(blame)?;
    if let Some((dir, stored)) = out.zip(stored.as_ref()).filter(|_| input.is_empty()) {
        input = folder::stored_input(dir, stored, shape)?;
    }
    if input.is_empty() {
        default_sampler(shape).check(shape).map_err(blame)?;
    }
    let stop = &|| progress.should_stop();
    check_unique(&input, progress).map_err(blame)?;
    let seed = seed_or_fresh(seed.or(stored.map(|it| it.seed()).transpose()?.flatten()), progress);

    let finalists = Finalists { objective, count: limits.count, seed, stop };
    let mut pool = Pool::new(finalists.size());
    let terms =
        Terms { objective, is_own: request.own.is_some(), shape, input: &input, limits, seed };
    let text = request.file.as_ref().map(|(_, text)| text.as_str());
    let claim = |runner: Runner<'_>| terms.claim(&runner.folder(NAME)?, text, &mut pool, progress);
    let folder = runner.map(claim).transpose()?;
    folder.iter().for_each(|folder| progress.saving(&Choices::spec_in(&folder.dir)));
    if pool.evaluations > 0 {
        progress.note(&format!("resuming after {} evaluations", pool.evaluations));
    }

    progress.start(0, 100);
    let start = Instant::now();
    let search = Search { objective, shape, input: &input, seed, progress };
    let is_late = &|| stop() || limits.timeout.is_some_and(|timeout| start.elapsed() >= timeout);
    let best = Rounds { search, finalists: &finalists, folder: folder.as_ref(), limits, start }
        .run(&mut pool)
        .and_then(|()| finalists.best(&pool, is_late));
    progress.finish();
    let (best, measure) = (best?, objective.measure.name().to_owned());
    if best.is_empty() {
        let cause = format!(
            "it ended before any puzzle had a value of `{measure}`; give it more time or evaluations"
        );
        return Err(Error::failure(cause));
    }
    let dir = folder.as_ref().map(|folder| folder.dir.clone());
    let found = Found { best, measure, evaluations: pool.evaluations, seed, folder: dir };
    if let Some(folder) = &folder {
        outputs::save(&folder.dir, &[(Found::FILE.to_owned(), found.table()?)])?;
    }
    found.notes(limits.count).iter().for_each(|note| progress.note(note));
    Ok(found)
}

fn check_unique(input: &[Grid], progress: &dyn Progress) -> Result<()> {
    let stop = &|| progress.should_stop();
    let count = |puzzle| Ok(exact::count_near(puzzle, None, 2, &mut Meter::unlimited(stop)));
    for (at, count) in each(input.iter().collect(), stop, count)?.into_iter().enumerate() {
        let count = count.flatten().ok_or_else(Error::interrupted)?;
        let has = if count == 0 { "no solution" } else { "several solutions" };
        let cause =
            || format!("puzzle {} has {has}, and a search starts from unique puzzles", at + 1);
        Error::unless(count == 1, cause).map_err(Error::at_option("input"))?;
    }
    Ok(())
}

/// The rounds of one run, within its limits.
struct Rounds<'a> {
    search: Search<'a>,
    finalists: &'a Finalists<'a>,
    folder: Option<&'a Folder>,
    limits: Limits,
    start: Instant,
}

impl Rounds<'_> {
    /// Whatever ends them, the pool is saved.
    fn run(&self, pool: &mut Pool) -> Result<()> {
        let mut saved = pool.evaluations;
        let mut save = |pool: &Pool| match self.folder {
            Some(folder) if std::mem::replace(&mut saved, pool.evaluations) != saved => {
                folder::save(folder, pool)
            }
            _ => Ok(()),
        };
        let ended = self.until_spent(pool, &mut save);
        ended.and(save(pool))
    }

    fn until_spent(
        &self,
        pool: &mut Pool,
        save: &mut dyn FnMut(&Pool) -> Result<()>,
    ) -> Result<()> {
        let (Limits { timeout, evaluations, .. }, progress) = (self.limits, self.search.progress);
        let (mut saved, mut shown) = (Instant::now(), 0);
        // The time that is left for the finalists, once half of it has gone.
        let mut reserve = None;
        loop {
            let end = timeout.map(|timeout| timeout - reserve.unwrap_or_default());
            let is_over = || end.is_some_and(|end| self.start.elapsed() >= end);
            if is_over() || evaluations.is_some_and(|most| pool.evaluations >= most) {
                return Ok(());
            }
            self.search.round(pool, &|| progress.should_stop() || is_over())?;
            if saved.elapsed() >= SAVE_EVERY {
                save(pool)?;
                saved = Instant::now();
            }
            let by_time =
                timeout.map_or(0.0, |timeout| self.start.elapsed().div_duration_f64(timeout));
            if let Some(timeout) =
                timeout.filter(|_| reserve.is_none() && (0.5..1.0).contains(&by_time))
            {
                reserve = Some(self.finalists.forecast(pool)?.min(timeout / 2));
            }
            let by_count = evaluations.map_or(0.0, |most| pool.evaluations as f64 / most as f64);
            let percent = (100.0 * by_time.max(by_count).min(1.0)) as u64;
            progress.advance(percent - std::mem::replace(&mut shown, percent));
        }
    }
}
