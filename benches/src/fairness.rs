//! Whether a solver's measured time depends on the rest of the study, or on the machine's load.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};

use crate::Args;
use crate::process::{MONTEDOKU, Process};
use crate::timing::Spread;

const PAIR: &str = "anneal,weighted";
/// Their cutoffs are seldom reached, so they take the path of plain `anneal`.
const SAME_PATH: &str = "anneal:restarts=fixed:cutoff=100000/200000/400000/800000";

/// The solver and the logarithm of the processor time of each run.
struct Times(Vec<(String, f64)>);

impl Times {
    fn of_sweep(flags: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let words = format!("sweep --clues 29 --seed 1 {flags} --out");
        Process::own(MONTEDOKU, &words)?.arg(folder.path()).run()?;
        Self::read(&folder.path().join("trials.csv"))
    }

    fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path)?;
        let mut rows = text.lines().map(|line| Vec::from_iter(line.split(',')));
        let header = rows.next().context("no header")?;
        let column = |name| header.iter().position(|each| *each == name).context("no such column");
        let (solver, time) = (column("solver")?, column("cpu_seconds")?);
        let run = |row: Vec<&str>| Ok((row[solver].to_owned(), row[time].parse::<f64>()?.ln()));
        Ok(Self(rows.map(run).collect::<Result<_>>()?))
    }

    /// The geometric mean time of one solver.
    fn score(&self, solver: &str) -> f64 {
        let logs = Vec::from_iter(self.0.iter().filter(|run| run.0 == solver).map(|run| run.1));
        (logs.iter().sum::<f64>() / logs.len() as f64).exp()
    }

    fn ratio(&self) -> f64 {
        self.score("anneal") / self.score("weighted")
    }
}

/// What `job` gives while a loop spins on every core.
fn while_busy<T>(job: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let result = job();
        is_done.store(true, Relaxed);
        result
    })
}

pub fn report(args: &Args) -> Result<()> {
    let samples = format!("--samples {}", args.scaled(3000));
    let sweep = |flags: String| Times::of_sweep(&format!("{samples} {flags}"));
    let mut rounds = Vec::new();
    for _ in 0..args.rounds() {
        let alone = sweep(format!("--threads 1 --solvers {PAIR}"))?.ratio();
        let crowded = sweep(format!("--threads 1 --solvers {PAIR},{SAME_PATH}"))?.ratio();
        let parallel = sweep(format!("--solvers {PAIR}"))?.ratio();
        let busy = while_busy(|| sweep(format!("--solvers {PAIR}")))?.ratio();
        let [once, often] = [1, 10].map(|repeats| {
            sweep(format!("--threads 1 --solvers {PAIR},backtrack --repeats {repeats}"))
        });
        let [once, often] = [once?, often?].map(|t| t.score("backtrack") / t.score("weighted"));
        rounds.push([crowded / alone, parallel / alone, busy / parallel, often / once]);
    }
    println!(
        "| Ratio of scores | Change to the sweep | The ratio after, over before |\n|---|---|---|"
    );
    let rows = [
        "`anneal` over `weighted` | Four more settings of `anneal` that take the same path",
        "The same | All cores, in place of one",
        "The same | A busy loop on every core",
        "`backtrack` over `weighted` | Ten repeats, in place of one",
    ];
    for (index, row) in rows.iter().enumerate() {
        println!("| {row} | {:.3} |", Spread::of(rounds.iter().map(|round| round[index])));
    }
    println!();
    Ok(())
}
