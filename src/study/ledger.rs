//! `replicas.csv`: the finished replicas of an estimate, from which it resumes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use csv::StringRecord;

use super::census::CENSUS_FILES;
use super::folder::Locked;
use super::log::{Log, Rows};
use super::sheet::lines;
use super::survey::Fieldwork;
use super::{Progress, Survey, output_folder, outputs};
use crate::files::cannot_read;
use crate::sample::rarity::Chances;
use crate::{Error, Result};

const FILE: &str = "replicas.csv";
/// The columns before [`SEED`] and it say which estimate a row is from. The last two have a chance
/// for each clue count from 0, between spaces. `walkers` is a number, or all that a pilot chose.
const HEADER: &str = "box,sampler,down_to,start,walkers,revision,seed,replica,unique,minimal\n";
const WALKERS: usize = 4;
const SEED: usize = 6;

/// The folder of an estimate that this process alone is writing.
pub(crate) struct Ledger {
    pub(crate) dir: PathBuf,
    /// What an earlier run left, by replica.
    pub(super) done: BTreeMap<usize, Vec<Chances>>,
    identity: [String; SEED + 1],
    log: Log,
    _lock: Locked,
}

fn identity(Fieldwork { rarity, seed, .. }: &Fieldwork) -> [String; SEED + 1] {
    let [down_to, start] = [rarity.down_to, rarity.start].map(|count| count.to_string());
    let walkers =
        if rarity.has_pilot { rarity.effort.to_string() } else { rarity.walkers.to_string() };
    let (shape, sampler) = (rarity.shape.box_label(), rarity.sampler.name().to_owned());
    [shape, sampler, down_to, start, walkers, rarity.revision(), seed.to_string()]
}

/// Fills in the seed and the walkers from the file's first row, where `survey` leaves them open.
fn adopt_stored(survey: &mut Survey, path: &Path) -> Result<()> {
    let file = File::open(path).map_err(|error| cannot_read(path, &error))?;
    let mut rows = Rows::new(&file, path)?;
    if rows.advance()? {
        let number = |column| rows.record.get(column)?.parse().ok();
        survey.seed = survey.seed.or(number(SEED));
        survey.walkers = survey.walkers.or(number(WALKERS));
    }
    Ok(())
}

/// Says how a row's estimate differs from `work` in the first of `columns` where it does.
fn difference(
    row: &StringRecord,
    work: &Fieldwork,
    mut columns: impl Iterator<Item = usize>,
) -> Option<String> {
    let identity = identity(work);
    let column = columns.find(|&column| row[column] != identity[column])?;
    let (key, then, now) = (HEADER.split(',').nth(column)?, &row[column], &identity[column]);
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    Some(match (column, is_number(then), is_number(now)) {
        (WALKERS, false, true) => {
            format!("a pilot run chose its walkers, and this one's are {now}")
        }
        (WALKERS, false, false) => "its pilot run chose other walkers and moves".to_owned(),
        _ => format!("its {key} is {}, and this one's is {now}", then.escape_debug()),
    })
}

fn chances(unique: &str, minimal: &str, counts: usize) -> Option<Vec<Chances>> {
    let list = |text: &str| -> Option<Vec<f64>> {
        let chance = |each: &str| each.parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
        text.split(' ').map(chance).collect::<Option<Vec<_>>>().filter(|all| all.len() == counts)
    };
    let pairs = list(unique)?.into_iter().zip(list(minimal)?);
    Some(pairs.map(|(unique, minimal)| Chances { unique, minimal }).collect())
}

impl Ledger {
    /// Checks `survey` as [`Survey::prepare`] does, and takes `out` or a new folder for it. A folder
    /// that holds the same estimate is resumed, with its seed and walkers; a refusal leaves it as it
    /// was. A pilot runs again, and must choose what the rows say that it chose.
    pub(crate) fn open(
        mut survey: Survey,
        place: fn(&str) -> String,
        out: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<(Fieldwork, Self)> {
        let resumed = out.filter(|dir| dir.join(FILE).exists());
        resumed.map_or(Ok(()), |dir| adopt_stored(&mut survey, &dir.join(FILE)))?;
        let work = survey.prepare(place, progress)?;
        let new = || output_folder(out, "estimate", &CENSUS_FILES);
        let dir = resumed.map_or_else(new, |dir| Ok(dir.to_owned()))?;
        outputs::check(&dir, CENSUS_FILES)?;
        let (path, mut done, mut stored) = (dir.join(FILE), BTreeMap::new(), Vec::new());
        let lock = Locked::take(&path, "estimate", progress)?;
        let mut rows = Rows::new(&lock, &path)?;
        rows.check_header(HEADER.trim_end().split(','))?;
        let refuse = |conflict: String| {
            Err(Error::input(format!(
                "it holds another estimate: {conflict}. An estimate can only gain replicas; \
                 choose another folder with --out"
            ))
            .at(dir.display()))
        };
        while rows.advance()? {
            // A pilot may be long, so all else is compared before it runs.
            let known = (0..=SEED).filter(|&column| column != WALKERS || !work.rarity.has_pilot);
            if let Some(conflict) = difference(&rows.record, &work, known) {
                return refuse(conflict);
            }
            let replica = rows.record[SEED + 1].parse::<usize>().ok();
            if replica >= Some(work.replicas) {
                return refuse(format!("it has more replicas than {}", work.replicas));
            }
            stored.push(rows.record.clone());
            let counts = work.rarity.shape.cells() + 1;
            let row = replica.zip(chances(&rows.record[SEED + 2], &rows.record[SEED + 3], counts));
            let (replica, chances) = row.ok_or_else(|| rows.refuse("it is not a replica's row"))?;
            if done.insert(replica, chances).is_some() {
                return Err(rows.refuse("this replica is there twice"));
            }
        }
        let work = work.piloted(progress)?;
        if let Some(conflict) = stored.iter().find_map(|row| difference(row, &work, 0..=SEED)) {
            return refuse(conflict);
        }
        let identity = identity(&work);
        let log = Log::resume(&lock, path.clone(), HEADER.as_bytes())?;
        Ok((work, Self { dir, done, identity, log, _lock: lock }))
    }

    pub(super) fn add(&self, replica: usize, chances: &[Chances]) -> Result<()> {
        let list = |of: fn(&Chances) -> f64| {
            Vec::from_iter(chances.iter().map(|each| format!("{:e}", of(each)))).join(" ")
        };
        let own = [replica.to_string(), list(|each| each.unique), list(|each| each.minimal)];
        self.log.append(&lines([[&self.identity[..], &own].concat()])?)
    }
}
