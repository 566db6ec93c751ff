//! `replicas.csv`: the finished replicas of an estimate, from which it resumes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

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
/// for each clue count from 0, between spaces.
const HEADER: &str = "box,sampler,down_to,start,walkers,revision,seed,replica,unique,minimal\n";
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
    let [down_to, start, walkers] =
        [rarity.down_to, rarity.start, rarity.walkers].map(|count| count.to_string());
    let (shape, sampler) = (rarity.shape.box_label(), rarity.sampler.name().to_owned());
    [shape, sampler, down_to, start, walkers, rarity.revision(), seed.to_string()]
}

fn stored_seed(path: &Path) -> Result<Option<u64>> {
    let file = File::open(path).map_err(|error| cannot_read(path, &error))?;
    let mut rows = Rows::new(&file, path)?;
    Ok(rows.advance()?.then(|| rows.record.get(SEED)?.parse().ok()).flatten())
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
    /// that holds the same estimate is resumed, with its seed; a refusal leaves it as it was.
    pub(crate) fn open(
        mut survey: Survey,
        place: fn(&str) -> String,
        out: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<(Fieldwork, Self)> {
        let resumed = out.filter(|dir| dir.join(FILE).exists());
        if let (Some(dir), None) = (resumed, survey.seed) {
            survey.seed = stored_seed(&dir.join(FILE))?;
        }
        let work = survey.prepare(place, progress)?;
        let new = || output_folder(out, "estimate", &CENSUS_FILES);
        let dir = resumed.map_or_else(new, |dir| Ok(dir.to_owned()))?;
        outputs::check(&dir, CENSUS_FILES)?;
        let (path, identity, mut done) = (dir.join(FILE), identity(&work), BTreeMap::new());
        let lock = Locked::take(&path, "estimate", progress)?;
        let (mut rows, columns) = (Rows::new(&lock, &path)?, HEADER.trim_end().split(','));
        rows.check_header(columns.clone())?;
        while rows.advance()? {
            let mut pairs = columns.clone().zip(rows.record.iter().zip(&identity));
            let replica = rows.record[SEED + 1].parse::<usize>().ok();
            let conflict = match pairs.find(|(_, (then, now))| then != now) {
                Some((key, (then, now))) => {
                    Some(format!("its {key} is {}, and this one's is {now}", then.escape_debug()))
                }
                None => (replica >= Some(work.replicas))
                    .then(|| format!("it has more replicas than {}", work.replicas)),
            };
            if let Some(conflict) = conflict {
                return Err(Error::input(format!(
                    "it holds another estimate: {conflict}. An estimate can only gain replicas; \
                     choose another folder with --out"
                ))
                .at(dir.display()));
            }
            let counts = work.rarity.shape.cells() + 1;
            let row = replica.zip(chances(&rows.record[SEED + 2], &rows.record[SEED + 3], counts));
            let (replica, chances) = row.ok_or_else(|| rows.refuse("it is not a replica's row"))?;
            if done.insert(replica, chances).is_some() {
                return Err(rows.refuse("this replica is there twice"));
            }
        }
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
