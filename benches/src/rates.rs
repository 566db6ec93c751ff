//! The speeds that have no peer: annealing, rare-event estimates, and the gain from a second thread.

use std::path::Path;

use anyhow::{Context, Result};

use crate::Args;
use crate::process::{MONTEDOKU, Process};
use crate::timing::{Spread, race};

/// The numbers in one column of a CSV that has no quotes.
fn column(text: &str, name: &str) -> Result<Vec<f64>> {
    let mut rows = text.lines().map(|line| line.split(','));
    let index = rows
        .next()
        .and_then(|mut header| header.position(|each| each == name))
        .context("no such column")?;
    Ok(rows.filter_map(|mut row| row.nth(index)?.parse().ok()).collect())
}

/// `tool` runs the command whose arguments it is given, writing into the folder.
type Tool<'a> = &'a dyn Fn(&str, &Path) -> Result<Process>;

/// Measures a rate, given a command's flags.
type Job = fn(Tool<'_>, &str) -> Result<f64>;

/// Million proposals a second in a sweep, with each run's set-up counted.
fn annealing(tool: Tool<'_>, flags: &str) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    tool(&format!("sweep --solvers anneal {flags}"), folder.path())?.run()?;
    let trials = std::fs::read_to_string(folder.path().join("trials.csv"))?;
    Ok(column(&trials, "steps")?.iter().sum::<f64>()
        / column(&trials, "seconds")?.iter().sum::<f64>()
        / 1e6)
}

/// 1 / (variance × seconds) of log₁₀ P(unique) at the lowest count.
fn efficiency(tool: Tool<'_>, flags: &str) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let (table, seconds) = tool(&format!("estimate {flags}"), folder.path())?.run()?;
    Ok(column(&table, "standard_error")?.last().context("no estimate")?.powi(-2) / seconds)
}

pub fn report(args: &Args) -> Result<()> {
    let ours = |words: &str, out: &Path| Ok(Process::own(MONTEDOKU, words)?.arg("--out").arg(out));
    let (small, large, replicas) = (args.scaled(4000), args.scaled(30), args.scaled(64).max(4));
    let jobs: [(&str, Job, String); 3] = [
        (
            "`anneal` on 9×9, 26 clues: million proposals/s",
            annealing,
            format!("--clues 26 --samples {small}"),
        ),
        (
            "`anneal` on 16×16, 115 clues: million proposals/s",
            annealing,
            format!("--size 16 --clues 115 --samples {large}"),
        ),
        (
            "`estimate --down-to 20`: 1 / (variance × s)",
            efficiency,
            format!("--down-to 20 --walkers 50 --replicas {replicas}"),
        ),
    ];
    println!(
        "| One thread | montedoku |{}",
        if args.baseline.is_some() { " Baseline |\n|---|---|---|" } else { "\n|---|---|" }
    );
    for (name, job, flags) in jobs {
        let (mut figures, mut baseline) = (Vec::new(), Vec::new());
        for round in 0..args.rounds() as u64 {
            let flags = format!("{flags} --threads 1 --seed {}", args.seed + round);
            figures.push(job(&ours, &flags)?);
            if let Some(program) = &args.baseline {
                baseline.push(job(
                    &|words, out| Ok(Process::new(program, words).arg("--out").arg(out)),
                    &flags,
                )?);
            }
        }
        let baseline = if baseline.is_empty() {
            String::new()
        } else {
            format!(" {:.0} |", Spread::of(baseline))
        };
        println!("| {name} | {:.0} |{baseline}", Spread::of(figures));
    }
    println!();
    Ok(())
}

pub fn threads(args: &Args) -> Result<()> {
    let (folder, seed) = (tempfile::tempdir()?, args.seed);
    let puzzles = &folder.path().join("puzzles.txt");
    Process::own(
        MONTEDOKU,
        &format!("sample --clues 25 --seed {seed} --count {}", args.scaled(10_000)),
    )?
    .time(puzzles)?;
    println!("| Job | One thread, s | Times as fast on two |\n|---|---|---|");
    for (name, words) in [
        (
            "The default `sweep`",
            format!("sweep --seed {seed} --samples {} --out", args.scaled(400)),
        ),
        ("`count`, planted 25", "count".to_owned()),
        (
            "`sample`, unique 30",
            format!(
                "sample --ensemble unique --clues 30 --seed {seed} --count {}",
                args.scaled(20_000)
            ),
        ),
        (
            "`estimate --down-to 21`",
            format!("estimate --down-to 21 --seed {seed} --walkers {} --out", args.scaled(400)),
        ),
    ] {
        let mut rounds = Vec::new();
        for round in 0..args.rounds().min(3) {
            let out = tempfile::tempdir()?;
            let on = |threads: usize| -> Result<Process> {
                let process = Process::own(MONTEDOKU, &format!("--threads {threads} {words}"))?;
                Ok(match words.rsplit(' ').next() {
                    Some("--out") => process.arg(out.path().join(threads.to_string())),
                    Some("count") => process.arg(puzzles),
                    _ => process,
                })
            };
            let mut seconds = race(1, &[on(1 + round % 2)?, on(2 - round % 2)?])?.remove(0);
            seconds.rotate_left(round % 2);
            rounds.push(seconds);
        }
        let one = Spread::of(rounds.iter().map(|round| round[0])).median;
        println!(
            "| {name} | {one:.1} | {} |",
            Spread::of(rounds.iter().map(|round| round[0] / round[1]))
        );
    }
    println!();
    Ok(())
}
