//! One folder from several of the same job.

use std::fs;
use std::path::Path;

use super::folder::Locked;
use super::{Manifest, Progress, RowUnion, Shard, Stored, is_same_folder, outputs, read_text};
use crate::files::{self, cannot_read};
use crate::lists::{distinct, ranges};
use crate::{Error, Result};

/// The manifest of a job whose folders can be merged.
pub(crate) trait Mergeable: Manifest {
    /// The manifest of a folder that is to be merged, or merged into.
    fn open(dir: &Path) -> Result<Stored<Self>>;

    fn shard(&self) -> Option<Shard>;

    /// The job that it is a shard of, or itself.
    fn unsharded(&self) -> Self;

    /// It rises as a job is extended.
    fn size(&self) -> u64;

    /// Takes `part` as one of its parts, or says why it is none.
    fn admit(&mut self, part: &Self) -> Result<Option<String>> {
        self.conflict_with(part)
    }

    /// An empty union for each of its files of rows.
    fn unions(&self) -> Vec<RowUnion>;

    /// Checks the rows of `part`, and has `unions` judge them. Gives the results that it has, and
    /// those that it should have.
    fn gather(dir: &Path, part: &Stored<Self>, unions: &mut [RowUnion]) -> Result<[u64; 2]>;

    /// A file that every part has, and that is copied from the largest.
    fn shared_file(&self) -> Option<&'static str> {
        None
    }
}

/// Gathers the rows of `parts` into the folder `out`, and notes what is missing or there twice.
/// `outputs` names the files that the whole job's report will replace. Nothing is written if
/// anything in `out` would be lost.
pub(crate) fn merge<M: Mergeable>(
    parts: &[&Path],
    out: &Path,
    outputs: impl Fn(&M) -> Result<Vec<String>>,
    progress: &dyn Progress,
) -> Result<()> {
    let parts: Vec<(&Path, Stored<M>)> =
        parts.iter().map(|&dir| Ok((dir, M::open(dir)?))).collect::<Result<_>>()?;
    let (source, largest) = (parts.iter().rev().max_by_key(|(_, part)| part.manifest.size()))
        .ok_or_else(|| Error::input("there is no run folder to merge"))?;
    let mut whole = largest.manifest.unsharded();
    for (dir, part) in &parts {
        if let Some(conflict) = whole.admit(&part.manifest.unsharded())? {
            let (name, source) = (M::NAME, source.display());
            let cause = format!("it holds another {name} than {source} (\"this one\"): {conflict}");
            return Err(Error::input(cause).at(dir.display()));
        }
    }
    let (mut unions, mut notes) = (whole.unions(), Vec::new());
    for (dir, part) in &parts {
        unions.iter_mut().for_each(|union| union.enter(dir));
        let [done, total] = M::gather(dir, part, &mut unions)?;
        notes.extend((done < total).then(|| {
            format!("{} is unfinished, with {done} of its {total} results", dir.display())
        }));
    }
    notes.extend(missing_shards(parts.iter().map(|(_, part)| part.manifest.shard()).collect()));
    notes.extend(unions.iter().filter_map(RowUnion::note));
    let read = |name| match fs::read(source.join(name)) {
        Ok(bytes) => Ok((name, bytes)),
        Err(error) => Err(cannot_read(&source.join(name), &error)),
    };
    let shared = whole.shared_file().map(read).transpose()?;

    let check_out = || {
        let loss = match &shared {
            _ if parts.iter().any(|(dir, _)| is_same_folder(dir, out)) => {
                Some("it is one of the parts, and would be replaced".to_owned())
            }
            Some((name, ours)) if fs::read(out.join(name)).is_ok_and(|there| there != *ours) => {
                Some(format!("its {name} would be replaced"))
            }
            _ => loss_in(out, &whole, &unions)?,
        };
        let refusal = |loss| Error::input(format!("{loss}; choose another folder with --out"));
        loss.map_or(Ok(()), |loss| Err(refusal(loss).at(out.display())))?;
        outputs::check(out, outputs(&whole)?)
    };
    // Once to refuse before anything is made, and again when no other writer can interfere.
    check_out()?;
    files::prepare_folder(out)?;
    let _lock = Locked::take(&out.join(M::ROWS), &format!("{} or merge", M::KIND), progress)?;
    check_out()?;
    shared.iter().try_for_each(|(name, bytes)| files::replace_durably(&out.join(name), bytes))?;
    // The main file goes last of these, for replacing it ends the lock.
    unions.iter().rev().try_for_each(|union| union.write(out))?;
    // Last, so that a merge that was cut off is not taken for a run.
    whole.write(out)?;
    notes.iter().for_each(|note| progress.note(note));
    Ok(())
}

/// What writing the job `whole` and its rows into `out` would lose, if anything.
fn loss_in<M: Mergeable>(out: &Path, whole: &M, unions: &[RowUnion]) -> Result<Option<String>> {
    let name = M::NAME;
    if M::is_in(out) {
        let Stored { manifest: there, text, .. } = M::open(out)?;
        if let Some(conflict) = whole.conflict_with(&there)? {
            return Ok(Some(format!(
                "it holds another {name}, which would be replaced: {conflict}"
            )));
        }
        let known = [text, whole.text()?];
        if read_text(&M::spec_in(out)).is_ok_and(|spec| !known.contains(&spec)) {
            return Ok(Some(format!("its {name}.toml has been edited, and would be replaced")));
        }
    }
    for union in unions {
        if union.would_lose_rows(out)? {
            let file = union.file.name;
            return Ok(Some(format!(
                "its {file} would be replaced, and has rows that no part has"
            )));
        }
    }
    Ok(None)
}

/// The shards that were not given, a sentence for each way of dividing the study.
fn missing_shards(shards: Option<Vec<Shard>>) -> Vec<String> {
    let mut notes = Vec::new();
    let shards = shards.unwrap_or_default();
    for count in distinct(shards.iter().map(|shard| shard.count)) {
        let mut is_given = vec![false; count as usize];
        shards
            .iter()
            .filter(|shard| shard.count == count)
            .for_each(|shard| is_given[shard.index as usize] = true);
        let absent = Vec::from_iter((0..count as usize).filter(|&index| !is_given[index]));
        notes.extend(
            (!absent.is_empty())
                .then(|| format!("of {count} shards, these are missing: {}", ranges(&absent))),
        );
    }
    notes
}
