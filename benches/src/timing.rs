//! Timing that survives a machine whose speed drifts.

use std::fmt;
use std::time::Instant;

use anyhow::Result;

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
        write!(f, "{:.2} ({:.2} to {:.2})", self.median, self.least, self.most)
    }
}

/// The seconds of two jobs in each round. They take turns going first, so drift favours neither.
pub fn race(rounds: usize, jobs: [&dyn Fn() -> Result<()>; 2]) -> Result<Vec<[f64; 2]>> {
    let round = |round: usize| {
        let mut seconds = [0.0; 2];
        for job in [round % 2, 1 - round % 2] {
            let start = Instant::now();
            jobs[job]()?;
            seconds[job] = start.elapsed().as_secs_f64();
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
    let vectors = if info.contains(" avx2") { ", AVX2" } else { "" };
    format!("{}, {cores} cores{vectors}", model.unwrap_or(std::env::consts::ARCH))
}
