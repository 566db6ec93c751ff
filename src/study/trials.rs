//! `trials.csv`: one row for each run of a solver.

use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::log::{Groups, Rows, Sorter, Visit};
use crate::solve::Status;
use crate::stats::End;
use crate::{Error, Result};

pub(super) const TRIALS_FILE: &str = "trials.csv";

/// The names of [`Trial`]'s fields.
pub(super) const HEADER: &str = "size,box,ensemble,sampler,pattern,clues,block,sample,repeat,puzzle,\
                                 solver,seed,status,steps,best_cost,seconds,unique\n";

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
}

impl Trial<'_> {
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
        if !(0.0..1e100).contains(&seconds) {
            return Err(rows.refuse("column `seconds`: it is not a length of time"));
        }
        let observation = Observation { sample, repeat, block, status, unique, steps, seconds };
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
