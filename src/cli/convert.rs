//! `convert`.

use serde_json::json;

use super::args::{Keep, Puzzles};
use super::console;
use super::ordered::Output;
use super::stream::{InputPuzzle, PuzzleStream};
use crate::format::{write, write_line};
use crate::{Error, Result, Shape};

/// The most puzzles in one picture.
const MAX_DRAWN: u64 = 300;

/// The puzzles that are read before the options are shown. Those without a clue settle no symbols.
const SHOWING: usize = 200;

/// Write the puzzles of any file in another form
#[derive(clap::Args)]
#[command(after_help = "Every form but svg can be read again.\n\n\
                        Examples:\n  montedoku convert easy.opensudoku > easy.txt\n  \
                        montedoku convert rated.csv --to json --keep id,difficulty\n  \
                        montedoku convert data.jsonl --show-options\n  \
                        montedoku convert puzzle.sdk --to svg > puzzle.svg")]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,
    /// The form to write
    #[arg(long, value_name = "FORM", default_value = "line")]
    to: Target,
    #[command(flatten)]
    keep: Keep,
    /// Print the reading flags that detection chose, in place of the puzzles
    #[arg(long, conflicts_with_all = ["to", "keep"])]
    show_options: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    /// One puzzle a line
    #[value(alias = "lines")]
    Line,
    /// Numbered grids with borders, for a person
    Grid,
    /// Columns index,box,puzzle
    Csv,
    /// A list of objects with index, box and puzzle
    Json,
    /// One picture of up to 300 puzzles
    Svg,
}

const COLUMNS: [&str; 3] = ["index", "box", "puzzle"];

pub(super) fn run(args: &Args) -> Result<()> {
    if args.show_options {
        return show_options(&args.puzzles);
    }
    let names = args.keep.names(&COLUMNS);
    let is_bare = matches!(args.to, Target::Line | Target::Grid);
    if is_bare && !names.is_empty() {
        let cause = "lines and grids have no columns; add --to csv, json or svg";
        return Err(Error::input(cause).at("--keep"));
    }
    let puzzles = args.puzzles.stream(&args.keep)?;
    match args.to {
        Target::Line | Target::Grid => note_lost_shapes(puzzles.shapes()),
        Target::Csv => console::print(args.keep.header(&COLUMNS))?,
        Target::Json => console::print("[")?,
        Target::Svg => return draw(puzzles),
    }
    puzzles.print_each(|input, output, _| {
        write_puzzle(&input, args.to, &names, output);
        Ok(())
    })?;
    if args.to == Target::Json { console::print("\n]\n") } else { Ok(()) }
}

fn show_options(puzzles: &Puzzles) -> Result<()> {
    let mut reader = puzzles.open(puzzles.options()?)?;
    let read = reader.by_ref().take(SHOWING).try_for_each(|puzzle| puzzle.map(drop));
    console::say_notes(&reader);
    // What was chosen before a refusal is what its user must correct.
    let options = reader.chosen().to_string();
    if !options.is_empty() {
        console::print(options + "\n")?;
    }
    read
}

/// `names` are those of the kept fields.
fn write_puzzle(input: &InputPuzzle, to: Target, names: &[String], output: &mut Output) {
    let InputPuzzle { index, puzzle, kept } = input;
    let (number, boxes) = (index + 1, || puzzle.shape().box_label());
    match to {
        Target::Grid => {
            let gap = if number == 1 { "" } else { "\n" };
            return write!(output, "{gap}Puzzle {number}\n{}", write::bordered(puzzle));
        }
        Target::Json => {
            let (comma, boxes) = (if number == 1 { "" } else { "," }, boxes());
            write!(
                output,
                "{comma}\n{{\"index\":{number},\"box\":\"{boxes}\",\"puzzle\":\"{puzzle}\""
            );
            for (name, field) in names.iter().zip(kept) {
                write!(output, ",{}:{}", json!(name), json!(field));
            }
            return write!(output, "}}");
        }
        Target::Csv => write!(output, "{number},{},", boxes()),
        Target::Line | Target::Svg => {}
    }
    write_line(puzzle, &mut output.data);
    output.end_row(kept);
}

/// Says so if lines or grids of these shapes will not read back by themselves.
fn note_lost_shapes(shapes: &[Shape]) {
    let Some(&first) = shapes.first() else { return };
    if shapes.iter().any(|&shape| shape != first) {
        console::note("the puzzles have several shapes, which only csv and json read back");
    } else if Shape::from_side(first.side()).is_ok_and(|usual| usual != first) {
        console::note(&format!("read this back with --box {}", first.box_label()));
    }
}

fn draw(puzzles: PuzzleStream) -> Result<()> {
    if puzzles.total().is_none_or(|total| total > MAX_DRAWN) {
        let cause = format!("a picture holds up to {MAX_DRAWN} puzzles; draw a part of the file");
        return Err(Error::input(cause).at("--to svg"));
    }
    let captioned = |InputPuzzle { index, puzzle, kept }| {
        ([vec![format!("Puzzle {}", index + 1)], kept].concat().join(" · "), puzzle)
    };
    let captioned: Vec<_> = puzzles.map(|input| input.map(captioned)).collect::<Result<_>>()?;
    console::print(write::picture(&captioned))
}
