//! `weighted` beside a local search and a SAT solver on large planted puzzles, as whole processes.
//!
//! Each program gets the puzzle as a file in its own form, so CaDiCaL does not pay for the encoding.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use montedoku::sample::Source;
use montedoku::{Grid, Shape};

use crate::Args;
use crate::process::{MONTEDOKU, Process};
use crate::timing::Spread;

/// Seconds for each run.
const LIMIT: f64 = 5.0;

/// Side, percentage of clues and puzzles.
const SETS: [(usize, usize, usize); 7] = [
    (16, 40, 40),
    (25, 40, 40),
    (25, 45, 100),
    (25, 48, 20),
    (36, 45, 10),
    (36, 50, 10),
    (49, 45, 5),
];

#[derive(Clone, Copy)]
enum Program<'a> {
    Weighted,
    AllDiff(&'a Path),
    Cadical(&'a Path),
}

/// The files of one puzzle.
struct Files<'a> {
    puzzle: &'a Grid,
    rows: &'a Path,
    formula: &'a Path,
}

fn numbers(line: &str) -> Vec<usize> {
    line.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

impl Program<'_> {
    fn name(self) -> &'static str {
        match self {
            Self::Weighted => "`weighted`",
            Self::AllDiff(_) => "AllDiff-LS",
            Self::Cadical(_) => "CaDiCaL",
        }
    }

    /// The seconds to a checked solution; infinite if there was none within the limit.
    fn seconds(self, Files { puzzle, rows, formula }: &Files<'_>, seed: &str) -> Result<f64> {
        let (shape, limit) = (puzzle.shape(), LIMIT.to_string());
        let (cells, seconds): (Vec<u8>, f64) = match self {
            Self::Weighted => {
                let words =
                    format!("solve --solver weighted --threads 1 --timeout {LIMIT} --seed {seed}");
                let (text, seconds) = Process::own(MONTEDOKU, &words)?.arg(rows).run()?;
                let solution =
                    text.lines().nth(1).and_then(|row| row.split(',').nth(4)).context("no row")?;
                (
                    solution.parse::<Grid>().map(|grid| grid.cells().to_vec()).unwrap_or_default(),
                    seconds,
                )
            }
            Self::AllDiff(path) => {
                let (text, seconds) =
                    Process::new(path, "").arg(rows).arg(seed).arg(limit).arg("1").run()?;
                let grid = text.lines().map(numbers).filter(|row| row.len() == shape.side());
                (grid.flatten().map(|digit| digit as u8).collect(), seconds)
            }
            Self::Cadical(path) => {
                let (text, seconds) = Process::new(path, "-q -t").arg(limit).arg(formula).run()?;
                let model: HashSet<usize> =
                    text.lines().filter(|line| line.starts_with("v ")).flat_map(numbers).collect();
                let mut cells = puzzle.cells().to_vec();
                for comment in std::fs::read_to_string(formula)?
                    .lines()
                    .take_while(|line| line.starts_with('c'))
                {
                    if let [variable, row, column, digit] = numbers(comment)[..]
                        && model.contains(&variable)
                    {
                        cells[(row - 1) * shape.side() + column - 1] = digit as u8;
                    }
                }
                (if model.is_empty() { Vec::new() } else { cells }, seconds)
            }
        };
        if cells.is_empty() || seconds > LIMIT {
            return Ok(f64::INFINITY);
        }
        ensure!(
            Grid::new(shape, cells)?.solves(puzzle),
            "{} gave a wrong solution of {puzzle}",
            self.name()
        );
        Ok(seconds)
    }
}

/// The form of Lloyd and Amos's instances, which both local searches read.
fn as_rows(puzzle: &Grid) -> String {
    let word = |&digit: &u8| if digit == 0 { "-1\t".to_owned() } else { format!("{digit}\t") };
    let rows = puzzle
        .cells()
        .chunks(puzzle.shape().side())
        .map(|row| row.iter().map(word).collect::<String>() + "\n");
    format!("{}\n1\n{}", puzzle.shape().box_rows(), rows.collect::<String>())
}

pub fn report(args: &Args) -> Result<()> {
    let mut programs = vec![Program::Weighted];
    programs.extend(args.alldiff.as_deref().map(Program::AllDiff));
    programs.extend(args.cadical.as_deref().map(Program::Cadical));
    let titles: String = programs.iter().map(|program| format!(" {} |", program.name())).collect();
    println!("| Planted: solved in {LIMIT} s, median ms (times `weighted`'s) |{titles}");
    println!("|---|{}", "---|".repeat(programs.len()));

    let folder = tempfile::tempdir()?;
    let (rows, formula) = (&folder.path().join("puzzle.txt"), &folder.path().join("puzzle.cnf"));
    for &(side, percent, count) in &SETS[..if args.quick { 1 } else { SETS.len() }] {
        let (shape, mut times) = (Shape::from_side(side)?, vec![Vec::new(); programs.len()]);
        let puzzles = Source::new(shape)
            .clues((shape.cells() * percent + 50) / 100)
            .draw(count, args.seed)?;
        for (index, puzzle) in puzzles.iter().enumerate() {
            std::fs::write(rows, as_rows(puzzle))?;
            Process::own(MONTEDOKU, "export --to dimacs")?.arg(rows).time(formula)?;
            // They take turns going first, so drift favours none.
            for turn in (index..index + programs.len()).map(|turn| turn % programs.len()) {
                times[turn].push(
                    programs[turn].seconds(&Files { puzzle, rows, formula }, &index.to_string())?,
                );
            }
        }
        let medians: Vec<f64> =
            times.iter().map(|times| Spread::of(times.iter().copied()).median).collect();
        print!("| {shape}, {percent}% |");
        for (turn, (times, median)) in times.iter().zip(&medians).enumerate() {
            let solved = times.iter().filter(|seconds| seconds.is_finite()).count();
            let (bound, median) = if median.is_finite() { ("", *median) } else { ("≥", LIMIT) };
            let has_ratio = turn > 0 && medians[0].is_finite();
            let ratio = if has_ratio {
                format!(" ({bound}{:.1})", median / medians[0])
            } else {
                String::new()
            };
            print!(" {solved} of {count}, {bound}{:.1}{ratio} |", median * 1e3);
        }
        println!();
    }
    println!();
    Ok(())
}
