//! The `sudoku` crate as a program, which reads and prints what `montedoku` does.

use std::io::{BufWriter, Write, stdout};

use anyhow::{Result, anyhow, bail};
use sudoku::Sudoku;

pub fn main(args: &[String]) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, stdout().lock());
    match &Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["count", limit, file] => {
            let limit = limit.parse()?;
            for line in std::fs::read_to_string(file)?.lines() {
                let puzzle =
                    Sudoku::from_str_line(line).map_err(|error| anyhow!("{line}: {error}"))?;
                writeln!(out, "{}", puzzle.solutions_count_up_to(limit))?;
            }
        }
        [kind @ ("grids" | "dug"), count] => {
            for _ in 0..count.parse()? {
                let made = match *kind {
                    "grids" => Sudoku::generate_solved(),
                    _ => Sudoku::generate_with_symmetry(sudoku::Symmetry::None),
                };
                writeln!(out, "{}", made.to_str_line())?;
            }
        }
        _ => bail!("it takes `count LIMIT FILE`, `grids N` or `dug N`"),
    }
    Ok(out.flush()?)
}
