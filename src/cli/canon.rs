//! `canon`.

use super::Halt;
use super::args::Puzzles;
use super::console::Bar;
use super::ordered::print_in_order;
use crate::symmetry::{canonical, check_shape};

/// Print each puzzle's canonical form, one a line: the least of all equivalent puzzles
#[derive(clap::Args)]
#[command(after_help = "Boards may be up to 9×9. Two puzzles are equivalent exactly when their \
                        forms are equal.\n\n\
                        Example: montedoku canon puzzles.txt | sort -u")]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,
    /// Add a comma and the number of symmetries that leave the puzzle as it is
    #[arg(long)]
    automorphisms: bool,
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let puzzles = args.puzzles.read()?;
    for (puzzle, index) in puzzles.iter().zip(1..) {
        check_shape(puzzle.shape()).map_err(|error| error.at(format!("puzzle {index}")))?;
    }
    print_in_order(puzzles.len(), &Bar::for_output(puzzles.len() as u64), |index, output, _| {
        let form = canonical(&puzzles[index])?;
        let line = match args.automorphisms {
            true => format!("{},{}\n", form.grid, form.automorphisms),
            false => format!("{}\n", form.grid),
        };
        output.data.extend(line.bytes());
        output.puzzles += 1;
        Ok(())
    })
}
