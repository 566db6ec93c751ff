//! `trials.csv`: one row for each run of a solver.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Point;
use crate::files::cannot_read;
use crate::solve::Status;
use crate::{Error, Result, Shape};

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
}

/// By point and solver, in order of sample and repeat.
pub(super) type Trials = BTreeMap<(Point, String), Vec<Observation>>;

/// The length of a file's whole lines. What follows them is a row that a crash cut short.
pub(super) fn whole_length(mut file: &File) -> io::Result<u64> {
    let mut end = file.metadata()?.len();
    let mut buffer = [0; 4096];
    while end > 0 {
        let start = end.saturating_sub(buffer.len() as u64);
        let tail = &mut buffer[..(end - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(tail)?;
        if let Some(newline) = tail.iter().rposition(|&byte| byte == b'\n') {
            return Ok(start + newline as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}

/// Reads the whole lines of `file`, which is at `path`.
pub(super) fn read(mut file: &File, path: &Path) -> Result<Trials> {
    let length = whole_length(file).and_then(|length| file.rewind().map(|()| length));
    let mut reader =
        csv::Reader::from_reader(file.take(length.map_err(|e| cannot_read(path, &e))?));
    let header = reader.headers().map_err(|error| refusal(path, &error, None))?.clone();
    let refuse = |error: csv::Error| refusal(path, &error, Some(&header));

    let mut groups: Vec<((Point, String), Vec<Observation>)> = Vec::new();
    let mut positions: HashMap<(usize, String), usize> = HashMap::new();
    let (mut record, mut key) = (csv::StringRecord::new(), (0, String::new()));
    while reader.read_record(&mut record).map_err(refuse)? {
        let trial: Trial<'_> = record.deserialize(Some(&header)).map_err(refuse)?;
        let Trial { box_label, ensemble, sampler, pattern, solver, clues, .. } = trial;
        key.0 = clues;
        key.1.clear();
        key.1.extend([box_label, "\n", ensemble, "\n", sampler, "\n", pattern, "\n", solver]);
        if !positions.contains_key(&key) {
            let line = record.position().map_or(0, csv::Position::line);
            let shape = Shape::from_box_label(box_label)
                .map_err(|error| error.at(format!("{}:{line}", path.display())))?;
            let point = Point::new(shape, [ensemble, sampler, pattern], clues);
            positions.insert(key.clone(), groups.len());
            groups.push(((point, solver.to_owned()), Vec::new()));
        }
        let Trial { sample, repeat, block, status, unique, steps, .. } = trial;
        groups[positions[&key]].1.push(Observation {
            sample,
            repeat,
            block,
            status,
            unique,
            steps,
        });
    }

    let mut trials = Trials::new();
    for (key, observations) in groups {
        trials.entry(key).or_default().extend(observations);
    }
    for ((point, solver), observations) in &mut trials {
        observations.sort_unstable_by_key(Observation::identity);
        if let Some([twin, _]) =
            observations.windows(2).find(|pair| pair[0].identity() == pair[1].identity())
        {
            return Err(Error::input(format!(
                "sample {}, repeat {} of `{}` at {} clues is there twice; delete one of the rows",
                twin.sample,
                twin.repeat,
                solver.escape_debug(),
                point.clues
            ))
            .at(path.display()));
        }
    }
    Ok(trials)
}

impl Observation {
    pub(super) fn identity(&self) -> (u32, u32) {
        (self.sample, self.repeat)
    }
}

fn refusal(path: &Path, error: &csv::Error, header: Option<&csv::StringRecord>) -> Error {
    let cause = match error.kind() {
        csv::ErrorKind::Deserialize { err, .. } => {
            let column = err.field().and_then(|field| header?.get(field as usize));
            column.map_or_else(
                || err.kind().to_string(),
                |column| format!("column `{column}`: {}", err.kind()),
            )
        }
        csv::ErrorKind::UnequalLengths { expected_len, len, .. } => {
            format!("the row has {len} fields, and the header {expected_len}")
        }
        _ => error.to_string(),
    };
    let line = error.position().map_or(1, csv::Position::line);
    Error::input(format!("{cause}; restore the file as the sweep wrote it"))
        .at(format!("{}:{line}", path.display()))
}
