//! `trials.csv`: one row for each run of a solver.

use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Point;
use super::log::{Groups, Rows, Sorter, Visit};
use crate::files::{self, cannot_write};
use crate::solve::Status;
use crate::stats::End;
use crate::{Error, Result, Shape};

pub(super) const TRIALS_FILE: &str = "trials.csv";

/// The names of [`Trial`]'s fields.
pub(super) const HEADER: &str = "size,box,ensemble,sampler,pattern,clues,block,sample,repeat,puzzle,\
                                 solver,seed,status,steps,best_cost,seconds,unique,cpu_seconds\n";
/// The column that format 1 lacks. It is last, and empty in rows from then.
const CPU_SECONDS: &str = "cpu_seconds";

#[derive(Serialize, Deserialize)]
pub(super) struct Trial<'a> {
    pub(super) size: usize,
    #[serde(rename = "box")]
    pub(super) box_label: &'a str,
    pub(super) ensemble: &'a str,
    pub(super) sampler: &'a str,
    pub(super) pattern: &'a str,
    pub(super) clues: usize,
    pub(super) block: u32,
    pub(super) sample: u32,
    pub(super) repeat: u32,
    pub(super) puzzle: &'a str,
    pub(super) solver: &'a str,
    pub(super) seed: u64,
    pub(super) status: Status,
    pub(super) steps: u64,
    pub(super) best_cost: Option<u64>,
    pub(super) seconds: f64,
    /// Whether the puzzle has exactly one solution; empty if the check ran out of budget.
    pub(super) unique: Option<bool>,
    #[serde(default)]
    pub(super) cpu_seconds: Option<f64>,
}

pub(super) fn columns() -> impl Iterator<Item = &'static str> + Clone {
    HEADER.trim_end().split(',')
}

/// Refuses a file with other columns than this format's or format 1's. Says whether it has the latter.
pub(super) fn check_header(rows: &Rows<'_>) -> Result<bool> {
    let is_old = rows.header.iter().eq(columns().filter(|name| *name != CPU_SECONDS));
    if is_old { Ok(true) } else { rows.check_header(columns()).map(|()| false) }
}

/// Rewrites a file of format 1 with an empty `cpu_seconds` in each row.
pub(super) fn migrate(file: &File, path: &Path) -> Result<()> {
    let mut rows = Rows::new(file, path)?;
    files::replace_with(path, |new| {
        let unwritten = |error: csv::Error| cannot_write(path, &error.into());
        let mut writer = csv::Writer::from_writer(new);
        writer.write_record(columns()).map_err(unwritten)?;
        while rows.advance()? {
            writer.write_record(rows.record.iter().chain([""])).map_err(unwritten)?;
        }
        writer.flush().map_err(|error| cannot_write(path, &error))
    })
}

impl Trial<'_> {
    pub(super) fn point(&self) -> Result<Point> {
        let names = [self.ensemble, self.sampler, self.pattern];
        Ok(Point::new(Shape::from_box_label(self.box_label)?, names, self.clues))
    }

    pub(super) fn to_line(&self) -> Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new()
            .has_headers(false)
            .buffer_capacity(512)
            .from_writer(Vec::new());
        writer.serialize(self).map_err(|error| Error::failure(error.to_string()))?;
        writer.into_inner().map_err(|error| Error::failure(error.to_string()))
    }
}

/// What a summary needs of a trial.
#[derive(Clone, Copy, Debug)]
pub(super) struct Observation {
    pub(super) sample: u32,
    pub(super) repeat: u32,
    pub(super) block: u32,
    pub(super) status: Status,
    pub(super) unique: Option<bool>,
    pub(super) steps: u64,
    pub(super) seconds: f64,
    /// NaN in a row of format 1: an `Option` would add a fifth to a large run's memory.
    pub(super) cpu_seconds: f64,
}

/// By point and solver, in order of sample and repeat.
pub(super) type Trials = Groups<Observation>;

/// Reads the whole lines of `file`, which is at `path`.
pub(super) fn read(file: &File, path: &Path) -> Result<Trials> {
    read_showing(file, path, &mut |_| Ok(()))
}

/// [`read`], which shows `visit` each row once it is found sound.
pub(super) fn read_showing(file: &File, path: &Path, visit: Visit<'_>) -> Result<Trials> {
    let (mut rows, mut sorter) = (Rows::new(file, path)?, Sorter::new());
    while rows.advance()? {
        let trial: Trial<'_> = rows.parse()?;
        let Trial { box_label, ensemble, sampler, pattern, solver, clues, .. } = trial;
        let Trial { sample, repeat, block, status, unique, steps, seconds, .. } = trial;
        for (column, time) in [("seconds", Some(seconds)), (CPU_SECONDS, trial.cpu_seconds)] {
            if time.is_some_and(|time| !(0.0..1e100).contains(&time)) {
                return Err(rows.refuse(&format!("column `{column}`: it is not a length of time")));
            }
        }
        let cpu_seconds = trial.cpu_seconds.unwrap_or(f64::NAN);
        let observation =
            Observation { sample, repeat, block, status, unique, steps, seconds, cpu_seconds };
        sorter.add(&rows, [box_label, ensemble, sampler, pattern, solver], clues, observation)?;
        visit(&rows)?;
    }
    let describe = |twin: &Observation| format!("sample {}, repeat {}", twin.sample, twin.repeat);
    sorter.finish(path, Observation::identity, describe)
}

impl Observation {
    pub(super) fn identity(&self) -> (u32, u32) {
        (self.sample, self.repeat)
    }

    pub(super) fn end(&self) -> End {
        match self.status {
            Status::Solved | Status::Unsolvable => End::Finished,
            Status::Exhausted => End::Censored,
            Status::Stuck => End::Failed,
        }
    }
}
