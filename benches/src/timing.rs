//! Timing that survives a machine whose speed drifts.

use std::fmt;

use anyhow::Result;

use crate::process::Process;

/// The median of some rounds, and their range.
pub struct Spread {
    pub median: f64,
    least: f64,
    most: f64,
}

impl Spread {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        Self { median: values[values.len() / 2], least: values[0], most: values[values.len() - 1] }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = f.precision().unwrap_or(2);
        write!(f, "{:.places$} ({:.places$} to {:.places$})", self.median, self.least, self.most)
    }
}

/// Each program's seconds in each round. They take turns going first, so drift favours none.
pub fn race(rounds: usize, programs: &[Process]) -> Result<Vec<Vec<f64>>> {
    let output = tempfile::NamedTempFile::new()?;
    let round = |round: usize| {
        let mut seconds = vec![0.0; programs.len()];
        for turn in (round..round + programs.len()).map(|turn| turn % programs.len()) {
            seconds[turn] = programs[turn].time(output.path())?;
        }
        Ok(seconds)
    };
    (0..rounds).map(round).collect()
}

pub fn hardware() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find(|line| line.starts_with("model name"));
    let model = model.and_then(|line| line.split_once(':')).map(|(_, name)| name.trim());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let vectors = [(" avx2", ", AVX2"), (" avx512vl", ", AVX-512")]
        .map(|(flag, name)| if info.contains(flag) { name } else { "" })
        .concat();
    let cap = std::env::var("MONTEDOKU_VECTORS")
        .map(|level| format!(" (montedoku held to {level})"))
        .unwrap_or_default();
    format!("{}, {cores} cores{vectors}{cap}", model.unwrap_or(std::env::consts::ARCH))
}
