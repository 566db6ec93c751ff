//! `trials.csv`: one row for each run of a solver.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::groups::{Grouper, Groups};
use super::observations::{Observation, Observations};
use super::{CLASSIC, Point, named_board};
use crate::job::{RowFile, Rows};
use crate::solve::Status;
use crate::{Regions, Result};

pub(crate) const TRIALS_FILE: &str = "trials.csv";

/// Its columns are the fields of [`Trial`]. Format 1 ends with `unique`.
pub(super) fn row_file() -> RowFile {
    let header = "size,box,ensemble,sampler,pattern,clues,block,sample,repeat,puzzle,solver,seed,\
                  status,steps,best_cost,seconds,unique,cpu_seconds,rules,deduced,\
                  reported_seconds,note";
    RowFile { added: &["", CLASSIC, "", "", ""], ..RowFile::new(TRIALS_FILE, header) }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Trial<'a> {
    pub(crate) size: usize,
    #[serde(rename = "box")]
    pub(crate) box_label: &'a str,
    pub(crate) ensemble: &'a str,
    pub(crate) sampler: &'a str,
    pub(crate) pattern: &'a str,
    pub(crate) clues: usize,
    pub(crate) block: u32,
    pub(crate) sample: u32,
    pub(crate) repeat: u32,
    pub(crate) puzzle: &'a str,
    pub(crate) solver: &'a str,
    pub(crate) seed: u64,
    pub(crate) status: Status,
    /// Empty if a program reported none.
    pub(crate) steps: Option<u64>,
    pub(crate) best_cost: Option<u64>,
    pub(crate) seconds: f64,
    /// Whether the puzzle has exactly one solution; empty if the check ran out of budget.
    pub(crate) unique: Option<bool>,
    #[serde(default)]
    pub(crate) cpu_seconds: Option<f64>,
    #[serde(default = "classic")]
    pub(crate) rules: &'a str,
    /// Whether deduction alone finished the run, for a solver that has `propagate`.
    #[serde(default)]
    pub(crate) deduced: Option<bool>,
    /// What a program printed after `c seconds`.
    #[serde(default)]
    pub(crate) reported_seconds: Option<f64>,
    /// What went wrong with a program, and the end of its error output.
    #[serde(default)]
    pub(crate) note: &'a str,
}

pub(super) fn classic() -> &'static str {
    CLASSIC
}

impl Trial<'_> {
    pub(crate) fn point(&self, map: Option<Regions>) -> Result<Point> {
        let names = [self.ensemble, self.sampler, self.pattern];
        Ok(Point::new(named_board(self.size, self.box_label, self.rules, map)?, names, self.clues))
    }
}

/// By point and solver, in order of sample and repeat.
pub(crate) type Trials = Groups<Observations>;

/// `map` is that of the folder's jigsaw.
pub(crate) fn read(mut rows: Rows<'_>, map: Option<Regions>) -> Result<Trials> {
    let mut grouper = Grouper::<Observations>::new(map);
    while rows.advance()? {
        let trial: Trial<'_> = rows.parse()?;
        let Trial { size, box_label, rules, ensemble, sampler, pattern, solver, clues, .. } = trial;
        let Trial { sample, repeat, block, status, unique, steps, seconds, .. } = trial;
        for (column, time) in [("seconds", Some(seconds)), ("cpu_seconds", trial.cpu_seconds)] {
            if time.is_some_and(|time| !(0.0..1e100).contains(&time)) {
                return Err(rows.refuse(&format!("column `{column}`: it is not a length of time")));
            }
        }
        let cpu_seconds = trial.cpu_seconds.unwrap_or(f64::NAN);
        let (is_deduced, has_steps, steps) = (trial.deduced, steps.is_some(), steps.unwrap_or(0));
        let observation = Observation {
            sample,
            repeat,
            block,
            status,
            unique,
            is_deduced,
            has_steps,
            steps,
            seconds,
            cpu_seconds,
        };
        let names = [box_label, rules, ensemble, sampler, pattern, solver];
        grouper.group(&rows, names, [size, clues])?.push(observation);
    }
    grouper.finish(rows.path, |runs| {
        runs.sort();
        let mut neighbours = runs.iter().map(|run| run.identity()).tuple_windows();
        let ((sample, repeat), _) = neighbours.find(|(one, next)| one == next)?;
        Some(format!("sample {sample}, repeat {repeat}"))
    })
}
