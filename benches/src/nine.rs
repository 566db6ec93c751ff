//! The 9×9 jobs that have a peer: counting, and making grids and puzzles.

use std::path::Path;

use anyhow::{Result, ensure};
use montedoku::format::Reader;
use montedoku::sample::Source;
use montedoku::{Grid, Shape};

use crate::Args;
use crate::process::{CRATE, MONTEDOKU, Process};
use crate::timing::{Spread, race};

/// A program, if it is to hand, and the items that it does.
type Entrant = (Option<Process>, usize);

/// A row: our microseconds an item, and how many times as long each peer takes.
fn row(name: &str, entrants: &[Entrant], args: &Args) -> Result<()> {
    let (programs, items): (Vec<Process>, Vec<usize>) =
        entrants.iter().filter_map(|(program, items)| Some((program.clone()?, *items))).unzip();
    let rounds = race(args.rounds(), &programs)?;
    let micros = |round: &[f64], program: usize| round[program] * 1e6 / items[program] as f64;
    print!("| {name} | {:.2} |", Spread::of(rounds.iter().map(|round| micros(round, 0))).median);
    let mut program = 0;
    for peer in 1..4 {
        if entrants.get(peer).is_some_and(|(program, _)| program.is_some()) {
            program += 1;
            print!(
                " {}",
                Spread::of(rounds.iter().map(|round| micros(round, program) / micros(round, 0)))
            );
        }
        print!(" |");
    }
    println!();
    Ok(())
}

/// The puzzles are repeated up to about `lines`, so that starting a process does not count for much.
fn counting(name: &str, puzzles: &[Grid], lines: usize, limit: u64, args: &Args) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (file, copies) =
        (&folder.path().join("puzzles.txt"), args.scaled(lines).div_ceil(puzzles.len()));
    std::fs::write(
        file,
        puzzles.iter().map(|puzzle| format!("{puzzle}\n")).collect::<String>().repeat(copies),
    )?;
    let ours = Process::own(MONTEDOKU, &format!("count --threads 1 --limit {limit}"))?.arg(file);
    let theirs = Process::own(CRATE, &format!("count {limit}"))?.arg(file);
    let to_two = |path: &Option<_>, make: &dyn Fn(&Path) -> Process| {
        path.as_ref().filter(|_| limit == 2).map(|path: &std::path::PathBuf| make(path))
    };
    let tdoku = to_two(&args.tdoku, &|path| Process::new(path, "").arg(file));
    let schoku = to_two(&args.schoku, &|path| {
        Process::new(path, "-t1 -rm").arg(file).arg(folder.path().join("solutions.txt"))
    });

    let counts = ours.run()?.0;
    for peer in [&theirs].into_iter().chain(&tdoku) {
        ensure!(peer.run()?.0 == counts, "{name}: a peer's counts differ from ours");
    }
    row(
        name,
        &[Some(ours), Some(theirs), tdoku, schoku].map(|program| (program, copies * puzzles.len())),
        args,
    )
}

pub fn report(args: &Args) -> Result<()> {
    println!(
        "| One thread | montedoku, µs each | Times as fast as the `sudoku` crate | As tdoku | As Schoku |"
    );
    println!("|---|---|---|---|---|");
    let planted =
        |clues, count| Source::new(Shape::NINE).clues(clues).draw(args.scaled(count), args.seed);
    for clues in [25, 35, 50] {
        counting(
            &format!("Count to 2: planted {clues}"),
            &planted(clues, 100_000)?,
            100_000,
            2,
            args,
        )?;
    }
    for (name, lines) in
        [("17clue.txt", 90_000), ("top1465.txt", 20_000), ("hardest1106.txt", 2000)]
    {
        let title = format!("Count to 2: {name}");
        let Some(data) = &args.data else {
            println!("| {title} | needs --data | | | |");
            continue;
        };
        let puzzles: Vec<Grid> =
            Reader::open(data.join("puzzles").join(name))?.collect::<Result<_, _>>()?;
        counting(&title, &puzzles, lines, 2, args)?;
    }
    for (clues, count) in [(22, 100), (25, 2000)] {
        counting(
            &format!("Count all: planted {clues}"),
            &planted(clues, count)?,
            count,
            u32::MAX.into(),
            args,
        )?;
    }
    for (name, flags, kind, counts) in [
        ("Uniform grids (the crate's are biased)", "", "grids", [2_000_000, 40_000]),
        ("`dug` minimal puzzles", "--ensemble dug", "dug", [20_000, 5000]),
    ] {
        let counts = counts.map(|count| args.scaled(count));
        let ours = Process::own(
            MONTEDOKU,
            &format!("sample --threads 1 --seed {} --count {} {flags}", args.seed, counts[0]),
        )?;
        let theirs = Process::own(CRATE, &format!("{kind} {}", counts[1]))?;
        row(name, &[(Some(ours), counts[0]), (Some(theirs), counts[1])], args)?;
    }
    println!();
    Ok(())
}
