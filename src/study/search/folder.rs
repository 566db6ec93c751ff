//! A search's folder: `search.toml`, its pool, and the log of its progress.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::found::Found;
use super::identity::class_of;
use super::objective::Objective;
use super::pool::{Member, Pool};
use super::request::{Choices, Limits, NAME, Record};
use crate::format::{Format, Options, Reader, Symbols};
use crate::job::{FORMAT, Folder, Manifest, Progress, RowFile, Rows, csv_lines, with_rows};
use crate::sweep::BoardKeys;
use crate::{Error, Grid, Result, Shape, files};

/// Raised whenever the scores or the pool for a seed change.
const REVISION: u32 = 1;

/// The folder's copy of the user's puzzles.
const INPUT_FILE: &str = "search_input.csv";
const LOG_FILE: &str = "search_log.csv";
const LOG_HEADER: &str = "evaluations,pool,best_score";
const POOL_FILE: &str = "search_pool.csv";
/// Its columns are the fields of [`Row`].
const POOL_HEADER: &str = "puzzle,score,visits,evaluations";

#[derive(Serialize, Deserialize)]
struct Row {
    puzzle: String,
    score: f64,
    visits: u32,
    /// Those of the whole search. They are here so that no kill can part them from the pool.
    evaluations: u64,
}

impl Manifest for Choices {
    const KIND: &str = NAME;
    const NAME: &str = NAME;
    const ROWS: &str = LOG_FILE;

    /// The count and the limits may change, since they have no part in a score.
    fn conflict_with(&self, stored: &Self) -> Result<Option<String>> {
        let goal = |it: &Self| match (&it.maximize, &it.minimize) {
            (Some(label), _) => format!("to maximize `{label}`"),
            (_, Some(label)) => format!("to minimize `{label}`"),
            _ => "to be hard for every solver".to_owned(),
        };
        let [then, now] = [stored, self].map(|it| {
            let (shape, seed) = (it.board().choice()?.shape_or_nine()?, it.seed()?.unwrap_or(0));
            let Record { revision, .. } = it.record.clone().unwrap_or_default();
            Ok::<_, Error>([goal(it), shape.to_string(), seed.to_string(), revision])
        });
        let mut terms = ["objective", "board", "seed", "revision"].into_iter().zip(then?).zip(now?);
        if let Some(((key, then), now)) = terms.find(|((_, then), now)| then != now) {
            return Ok(Some(format!("its {key} is {then}, and this one's is {now}")));
        }
        let [then, now] = [stored, self].map(|it| it.record.clone().unwrap_or_default());
        let conflicts = [
            (stored.regions != self.regions, "its regions and this one's differ"),
            (then.input != now.input, "it started from other puzzles"),
            (
                (then.is_own, then.fingerprint) != (now.is_own, now.fingerprint),
                "the code of its measure has changed",
            ),
        ];
        Ok(conflicts.into_iter().find(|(differs, _)| *differs).map(|(_, cause)| cause.to_owned()))
    }
}

/// All that a folder records of a search.
pub(super) struct Terms<'a> {
    pub(super) objective: &'a Objective,
    pub(super) is_own: bool,
    pub(super) shape: Shape,
    pub(super) input: &'a [Grid],
    pub(super) limits: Limits,
    pub(super) seed: u64,
}

impl Terms<'_> {
    fn manifest(&self, copy: Option<&[u8]>) -> Choices {
        let Objective { measure, is_minimised, is_default, .. } = self.objective;
        let label = (!is_default).then(|| measure.name().to_owned());
        let BoardKeys { size, box_label, rules, regions } = BoardKeys::of(self.shape);
        Choices {
            format: Some(FORMAT),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            kind: Some(NAME.to_owned()),
            maximize: label.clone().filter(|_| !is_minimised),
            minimize: label.filter(|_| *is_minimised),
            count: Some(self.limits.count.into()),
            timeout: self.limits.timeout.map(|time| time.as_secs_f64().into()),
            evaluations: self.limits.evaluations.map(Into::into),
            seed: Some(self.seed.into()),
            size,
            box_label,
            rules,
            regions,
            input: copy.map(|_| INPUT_FILE.into()),
            record: Some(Record {
                revision: format!("{REVISION}.{}", measure.revision()),
                is_own: self.is_own,
                fingerprint: measure.fingerprint().map(str::to_owned),
                input: copy.map(|copy| format!("{:016x}", xxh3_64(copy))),
            }),
        }
    }

    /// Takes `dir` for the search, and fills the empty `pool` with any that it has saved.
    pub(super) fn claim(
        &self,
        dir: &Path,
        spec_text: Option<&str>,
        pool: &mut Pool,
        progress: &dyn Progress,
    ) -> Result<Folder> {
        let refuse = |cause: String| {
            Err(Error::input(cause + "; choose another folder with --out").at(dir.display()))
        };
        let has = |name: &&str| fs::metadata(dir.join(name)).is_ok_and(|file| file.len() > 0);
        if let Some(name) = [LOG_FILE, POOL_FILE, INPUT_FILE].into_iter().find(has)
            && !Choices::is_in(dir)
        {
            return refuse(format!("it has a {name}, but no {NAME}.toml to say what made that"));
        }
        let lines = self.input.iter().map(Grid::to_string);
        let copy = csv_lines(["puzzle".to_owned()].into_iter().chain(lines).map(|line| [line]))?;
        let copy = (!self.input.is_empty()).then_some(&*copy);
        let manifest = self.manifest(copy);
        let mut folder = Folder::lock::<Choices>(dir, &[Found::FILE.to_owned()], progress)?;
        // One that has left no pool, as when its measure had no value, is free to change.
        if has(&POOL_FILE)
            && let Some(conflict) = manifest.conflict_with(&Choices::read(dir)?.manifest)?
        {
            return refuse(format!("it holds another search: {conflict}"));
        }
        let log = RowFile::new(LOG_FILE, LOG_HEADER);
        log.check(&folder.rows()?)?;
        let saved = with_rows(&dir.join(POOL_FILE), |rows| read_pool(rows, self.shape))?;
        pool.evaluations = saved.first().map_or(0, |(_, row)| row.evaluations);
        let member = |(puzzle, Row { score, visits, .. })| Member {
            class: class_of(&puzzle),
            puzzle,
            score,
            visits,
        };
        pool.update(&[], saved.into_par_iter().map(member).collect());

        folder.record(&manifest, spec_text, progress)?;
        copy.map_or(Ok(()), |copy| files::replace_durably(&dir.join(INPUT_FILE), copy))?;
        folder.open(&log, progress)?;
        Ok(folder)
    }
}

/// The user's puzzles that the search `stored` in `dir` started from, if it is on this board.
pub(super) fn stored_input(dir: &Path, stored: &Choices, shape: Shape) -> Result<Vec<Grid>> {
    if stored.input.is_none() || stored.board().choice()?.shape_or_nine()? != shape {
        return Ok(Vec::new());
    }
    Reader::open(dir.join(INPUT_FILE))?.options(reading(shape)).collect()
}

fn reading(shape: Shape) -> Options {
    Options::default().symbols(Symbols::FromOne).shape(shape).rules(shape.rules())
}

fn read_pool(rows: Rows<'_>, shape: Shape) -> Result<Vec<(Grid, Row)>> {
    RowFile::new(POOL_FILE, POOL_HEADER).check(&rows)?;
    let (options, mut saved) = (reading(shape).format(Format::Line), Vec::new());
    rows.each(|rows| {
        let row: Row = rows.parse()?;
        let puzzle = Reader::new("puzzle", row.puzzle.as_bytes()).options(options.clone()).next();
        match puzzle {
            Some(Ok(puzzle)) if row.score.is_finite() && puzzle.clash().is_none() => {
                saved.push((puzzle, row))
            }
            _ => return Err(rows.refuse("it is not a puzzle of this board with its score")),
        }
        Ok(())
    })?;
    Ok(saved)
}

/// Replaces the saved pool, and adds a line to the log.
pub(super) fn save(folder: &Folder, pool: &Pool) -> Result<()> {
    let (members, evaluations) = (pool.members(), pool.evaluations);
    let Some(best) = members.first() else { return Ok(()) };
    let row = |&Member { ref puzzle, score, visits, .. }| Row {
        puzzle: puzzle.to_string(),
        score,
        visits,
        evaluations,
    };
    let text = [format!("{POOL_HEADER}\n").into_bytes(), csv_lines(members.iter().map(row))?];
    files::replace_durably(&folder.dir.join(POOL_FILE), &text.concat())?;
    folder.append(LOG_FILE, &csv_lines([(evaluations, members.len(), best.score)])?)
}
