//! Running, resuming and merging a job of replicas.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::spec::{Record, Spec, table, typed};
use super::{Replicated, Report, Request};
use crate::job::{
    self, Folder, Manifest, Mergeable, Outcome, Progress, RowFile, RowUnion, Rows, Runner, Shard,
    Sink, Stored, Work, cluster, csv_lines, output_folder, outputs, with_rows,
};
use crate::rng::{derive_seed, fresh_seed};
use crate::{Error, Result, Rng};

/// A job, or one shard of it, that is ready to run.
struct Replicas<J> {
    job: J,
    seed: u64,
    shard: Option<Shard>,
    pilot: Option<String>,
}

fn row_file<J: Replicated>() -> RowFile {
    RowFile { added: J::ADDED, ..RowFile::new(J::ROWS, J::HEADER) }
}

/// The rows of a file by their numbers, unless one has a fault.
fn read<J: Replicated>(rows: Rows<'_>, job: Option<&J>) -> Result<BTreeMap<usize, J::Row>> {
    row_file::<J>().check(&rows)?;
    let column = J::HEADER.split(',').position(|name| name == J::NUMBER);
    let (column, mut all) = (column.expect("rows are numbered"), BTreeMap::new());
    rows.each(|rows| {
        let row = rows.parse()?;
        let fault = job.and_then(|job| job.fault_in(&row));
        let number = rows.record[column].parse().map_err(|_| rows.refuse("it has no number"))?;
        let twice = all.insert(number, row).map(|_| format!("this {} is there twice", J::NUMBER));
        fault.or(twice).map_or(Ok(()), |fault| Err(rows.refuse(&fault)))
    })?;
    Ok(all)
}

/// Whether `dir` is the folder of such a job, with or without a spec.
pub(crate) fn is_in<J: Replicated>(dir: &Path) -> bool {
    Spec::<J>::is_in(dir) || dir.join(J::ROWS).exists()
}

/// What made the rows in `dir`, if anything has begun there. Without a lock, only the rows can say.
fn stored<J: Replicated>(dir: &Path) -> Result<Option<Stored<Spec<J>>>> {
    let written = Spec::<J>::is_in(dir).then(|| Spec::read(dir)).transpose()?;
    if written.as_ref().is_some_and(|written| written.is_locked) || !dir.is_dir() {
        return Ok(written);
    }
    let mut rows = with_rows(&dir.join(J::ROWS), |rows| read::<J>(rows, None))?;
    let Some((last, row)) = rows.pop_last() else { return Ok(written) };
    let (choices, seed, revision) = J::origin(row).ok_or_else(|| {
        let cause =
            format!("it has no {}.lock to say how its rows were made; restore that file", J::KIND);
        Error::input(cause).at(dir.display())
    })?;
    let mut manifest =
        Spec::new(table(&choices)?, Some(seed), Some(Record { revision, pilot: None }));
    // The rows that a run finished first are no fair sample, so any count in the spec stands.
    let asked = written.as_ref().map_or(0, |written| written.manifest.size());
    let count = (last as i64).saturating_add(1).max(asked as i64).max(2);
    manifest.choices.insert(Spec::<J>::count_key(), count.into());
    manifest.shard = written.as_ref().and_then(|written| written.manifest.shard);
    let text = written.map(|written| written.text).unwrap_or_default();
    Ok(Some(Stored { manifest, text, is_locked: false }))
}

impl<J: Replicated> Replicas<J> {
    /// The job that a folder or an order describes, unless this build would give it other rows. Its
    /// pilot runs only if `spec` lacks the result.
    fn of(spec: &Spec<J>, progress: &dyn Progress) -> Result<Self> {
        Self::of_job(spec.job()?, spec, progress)
    }

    fn of_job((mut job, seed): (J, u64), spec: &Spec<J>, progress: &dyn Progress) -> Result<Self> {
        let pilot = job.pilot(spec.pilot(), progress)?;
        let replicas = Self { job, seed, shard: spec.shard, pilot };
        let Some(conflict) = replicas.setup()?.conflict_with(spec)? else { return Ok(replicas) };
        Err(Error::input(format!("it is from another build of montedoku: {conflict}")))
    }

    /// The replicas that are its to run.
    fn numbers(&self) -> impl Iterator<Item = usize> + Clone + use<J> {
        let shard = self.shard;
        (0..self.job.size().0).filter(move |&n| shard.is_none_or(|shard| shard.owns(n as u64)))
    }

    fn replica(&self, number: usize, sink: &Sink<'_>) -> Result<J::Row> {
        let stream = format!("{}/{number}", self.job.stream());
        sink.check_stop()?;
        self.job.replica(number, &mut Rng::new(derive_seed(self.seed, &stream)), sink)
    }

    /// Its rows in a file.
    fn rows(&self, rows: Rows<'_>) -> Result<BTreeMap<usize, J::Row>> {
        let (dir, count) = (rows.path.parent().unwrap_or(rows.path), self.job.size().0);
        let all = read(rows, Some(&self.job))?;
        let key = Spec::<J>::count_key();
        let conflict = match self.shard {
            _ if all.keys().any(|&n| n >= count) => format!("it has more {key} than {count}"),
            Some(shard) if all.keys().any(|&n| !shard.owns(n as u64)) => {
                format!("it has {key} of another shard")
            }
            _ => return Ok(all),
        };
        Err(another::<J>(dir, &conflict))
    }

    fn rows_in(&self, dir: &Path) -> Result<BTreeMap<usize, J::Row>> {
        with_rows(&dir.join(J::ROWS), |rows| self.rows(rows))
    }

    /// Saves its report in `dir` if `rows` are all that the whole job has. The slowest replicas may
    /// differ from the rest, so no result is drawn from fewer.
    fn conclude(
        self,
        dir: &Path,
        rows: BTreeMap<usize, J::Row>,
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        let (kind, spec) = (J::KIND, Spec::<J>::spec_in(dir));
        let is_complete = rows.len() == self.numbers().count();
        if let Some(shard) = self.shard {
            progress.note(&format!("this is only shard {shard}; `montedoku merge` joins the shards and gives the result"));
        }
        if self.shard.is_some() || !is_complete {
            return Ok(Outcome { kind, spec, is_complete, text: None, notes: Vec::new() });
        }
        let Report { files, text, notes } = self.job.report(rows.into_values().collect())?;
        outputs::save(dir, &files)?;
        notes.iter().for_each(|note| progress.note(note));
        Ok(Outcome { kind, spec, is_complete, text: Some(text), notes })
    }
}

fn another<J: Replicated>(dir: &Path, conflict: &str) -> Error {
    let (noun, key) = (J::NOUN, Spec::<J>::count_key());
    let cause = format!(
        "it holds another {noun}: {conflict}. A run can only gain {key}; choose another folder with --out"
    );
    Error::input(cause).at(dir.display())
}

impl<J: Replicated> Work for Replicas<J> {
    const KIND: &str = J::KIND;
    type Setup = Spec<J>;
    type Unit = usize;

    fn setup(&self) -> Result<Spec<J>> {
        let record = Some(Record { revision: self.job.revision(), pilot: self.pilot.clone() });
        let mut spec = Spec::new(table(&self.job.choices())?, Some(self.seed), record);
        spec.shard = self.shard;
        Ok(spec)
    }

    fn run(&self, numbers: impl Iterator<Item = usize> + Send, sink: &Sink<'_>) {
        // One at a time, so that no thread is left with a queue of long ones.
        Vec::from_iter(numbers).into_par_iter().with_max_len(1).try_for_each(|number| {
            let line = self.replica(number, sink).and_then(|row| csv_lines([row]));
            sink.settle(line.and_then(|line| sink.append(J::ROWS, &line)))
        });
    }
}

/// Runs a job into its folder, or resumes it there. A refusal leaves every file as it was.
pub(crate) fn run<J: Replicated>(
    request: Request<J::Choices>,
    runner: Runner<'_>,
) -> Result<Outcome> {
    let (Request { mut choices, seed: asked, shard, file }, progress) = (request, runner.progress);
    let shard = Shard::checked(shard, asked).map_err(Error::at_option("shard"))?;
    let stored = runner.out.map(stored::<J>).transpose()?.flatten();
    let known = asked.or(stored.as_ref().and_then(|stored| stored.manifest.seed));
    if let Some(stored) = &stored {
        J::adopt(&mut choices, typed::<J>(&stored.manifest.choices)?);
    }
    let seed = known.unwrap_or_else(fresh_seed);
    let job = J::new(&choices, seed).map_err(|error| match &file {
        Some((path, ..)) => error.at(path.display()),
        None => error,
    })?;
    let (outputs, mut replicas) = (job.outputs(), Replicas { job, seed, shard, pilot: None });

    let dir = match stored {
        Some(_) => runner.folder(J::KIND)?,
        None => output_folder(runner.out, J::KIND, &outputs)?,
    };
    let mut folder = Folder::lock::<Spec<J>>(&dir, &outputs, progress)?;
    // Another process may have written the folder since it was read.
    let locked = Spec::read(&dir).ok().filter(|now| now.is_locked);
    if let Some(stored) = locked.as_ref().or(stored.as_ref())
        && let Some(conflict) = replicas.setup()?.conflict_with(&stored.manifest)?
    {
        return Err(another::<J>(&dir, &conflict));
    }
    if known.is_none() {
        progress.note(&format!("seed {seed}"));
    }
    let (text, then) = file.map_or((None, None), |(_, text, revision)| (Some(text), revision));
    if let Some(then) = then.filter(|then| *then != replicas.job.revision()) {
        let note = format!("this will not repeat the run that wrote the spec, at revision {then}");
        progress.note(&note);
    }
    let pilot = locked.as_ref().and_then(|locked| locked.manifest.pilot());
    replicas.pilot = replicas.job.pilot(pilot, progress)?;
    let done = replicas.rows(folder.rows()?)?;
    let lacking = Vec::from_iter(replicas.numbers().filter(|number| !done.contains_key(number)));
    let steps = [done.len(), done.len() + lacking.len()].map(|n| n as u64 * replicas.job.size().1);
    drop(done);

    folder.record(&replicas.setup()?, text.as_deref(), progress)?;
    folder.open(&row_file::<J>(), progress)?;
    replicas.job.forecast(lacking.len()).inspect(|note| progress.note(note));
    runner.execute(&folder, &replicas, lacking.into_iter(), steps)?;
    let rows = replicas.rows(folder.rows()?)?;
    replicas.conclude(&dir, rows, progress)
}

/// Runs a job that has this `seed` on rayon's threads, with no folder. Gives it and its rows.
pub(crate) fn run_in_memory<J: Replicated>(
    mut job: J,
    seed: u64,
    progress: &dyn Progress,
) -> Result<(J, Vec<J::Row>)> {
    let (pilot, (count, steps)) = (job.pilot(None, progress)?, job.size());
    job.forecast(count).inspect(|note| progress.note(note));
    let (replicas, sink) =
        (Replicas { job, seed, shard: None, pilot }, Sink::new(&|_, _| Ok(()), progress));
    progress.start(0, count as u64 * steps);
    let numbers = (0..count).into_par_iter().with_max_len(1);
    let rows: Result<_> = numbers.map(|number| replicas.replica(number, &sink)).collect();
    progress.finish();
    Ok((replicas.job, rows?))
}

/// A worker's delivery for an order of such a job.
pub(crate) fn fulfil<J: Replicated>(order: &str, progress: &dyn Progress) -> Result<String> {
    let refused = |error| Error::failure(format!("a worker cannot take this work: {error}"));
    cluster::fulfil(order, |spec| Replicas::<J>::of(&spec, progress).map_err(refused), progress)
}

impl<J: Replicated> Mergeable for Spec<J> {
    fn open(dir: &Path) -> Result<Stored<Self>> {
        stored(dir)?.map_or_else(|| Self::read(dir), Ok)
    }

    fn shard(&self) -> Option<Shard> {
        self.shard
    }

    fn unsharded(&self) -> Self {
        Self::new(self.choices.clone(), self.seed, self.record.clone())
    }

    fn size(&self) -> u64 {
        self.choices.get(&Self::count_key()).and_then(toml::Value::as_integer).unwrap_or(0) as u64
    }

    fn unions(&self) -> Vec<RowUnion> {
        vec![RowUnion::new(row_file::<J>(), const { &[J::NUMBER] }, false)]
    }

    fn count(dir: &Path, part: &Stored<Self>) -> Result<[u64; 2]> {
        let replicas = Replicas::of(&part.manifest, &()).map_err(|e| e.at(dir.display()))?;
        Ok([replicas.rows_in(dir)?.len() as u64, replicas.numbers().count() as u64])
    }
}

/// Merges the folders of such a job into `out`, with its report if they have every replica.
pub(crate) fn merge<J: Replicated>(
    parts: &[&Path],
    out: &Path,
    progress: &dyn Progress,
) -> Result<Outcome> {
    job::merge(parts, out, |whole: &Spec<J>| Ok(whole.job()?.0.outputs()), progress)?;
    for part in parts.iter().filter(|part| !Spec::<J>::is_in(part)) {
        let (part, key) = (part.display(), Spec::<J>::count_key());
        progress.note(&format!(
            "{part} has no spec to say how many {key} it should have; if it was stopped early, resume it and merge again"
        ));
    }
    let replicas = Replicas::<J>::of(&Spec::read(out)?.manifest, progress)?;
    let rows = replicas.rows_in(out)?;
    replicas.conclude(out, rows, progress)
}

/// The job in the folder `dir` and the rows that it has, in order.
pub(crate) fn open<J: Replicated>(dir: &Path, progress: &dyn Progress) -> Result<(J, Vec<J::Row>)> {
    open_with(dir, |_| (), progress)
}

/// [`open`], for a job whose choices have a part that no file can hold, which `supply` gives them.
pub(crate) fn open_with<J: Replicated>(
    dir: &Path,
    supply: impl FnOnce(&mut J::Choices),
    progress: &dyn Progress,
) -> Result<(J, Vec<J::Row>)> {
    let spec = Spec::read(dir)?.manifest;
    let replicas = Replicas::<J>::of_job(spec.job_with(supply)?, &spec, progress)?;
    let rows = replicas.rows_in(dir)?;
    Ok((replicas.job, rows.into_values().collect()))
}
