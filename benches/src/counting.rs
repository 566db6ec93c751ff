//! Counting to 2 on one thread, with the puzzles already parsed on both sides.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use montedoku::format::Reader;
use montedoku::sample::Source;
use montedoku::solve::exact;
use montedoku::{Grid, Shape};
use sudoku::Sudoku;

use crate::Args;
use crate::timing::{Spread, race};

pub fn report(args: &Args) -> Result<()> {
    println!("| Count to 2 | Puzzles | montedoku, µs | `sudoku` crate, µs | Times as fast |");
    println!("|---|---|---|---|---|");
    for clues in [25, 35, 50] {
        let count = if args.quick { 200 } else { 20_000 };
        let puzzles = Source::new(Shape::NINE).clues(clues).draw(count, args.seed)?;
        row(&format!("planted {clues}"), &puzzles, args)?;
    }
    for name in ["17clue.txt", "top1465.txt", "hardest1106.txt"] {
        match &args.data {
            Some(data) => {
                let reader = Reader::open(data.join("puzzles").join(name))?;
                row(name, &reader.collect::<Result<Vec<_>, _>>()?, args)?;
            }
            None => println!("| {name} | needs --data | | | |"),
        }
    }
    println!();
    Ok(())
}

fn row(name: &str, puzzles: &[Grid], args: &Args) -> Result<()> {
    let convert = |puzzle: &Grid| Sudoku::from_bytes_slice(puzzle.cells()).ok().context("not 9×9");
    let theirs: Vec<Sudoku> = puzzles.iter().map(convert).collect::<Result<_>>()?;
    for (ours, theirs) in puzzles.iter().zip(&theirs) {
        let agree = exact::count(ours, 2) == theirs.solutions_count_up_to(2) as u64;
        ensure!(agree, "the two counts of {ours} differ");
    }
    let count_ours = || {
        black_box(puzzles.iter().map(|puzzle| exact::count(puzzle, 2)).sum::<u64>());
        Ok(())
    };
    let count_theirs = || {
        black_box(theirs.iter().map(|puzzle| puzzle.solutions_count_up_to(2)).sum::<usize>());
        Ok(())
    };
    let rounds = race(if args.quick { 1 } else { 15 }, [&count_ours, &count_theirs])?;
    let micros = |job: usize| {
        Spread::of(rounds.iter().map(|round| round[job] * 1e6 / puzzles.len() as f64)).median
    };
    let ratio = Spread::of(rounds.iter().map(|[ours, theirs]| theirs / ours));
    println!("| {name} | {} | {:.2} | {:.2} | {ratio} |", puzzles.len(), micros(0), micros(1));
    Ok(())
}
