//! `canon`.

use super::Halt;
use super::args::{Keep, Puzzles};
use super::ordered::{Entry, print_each};
use crate::Error;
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
    let mut feed = args.puzzles.feed(&Keep::default())?;
    let at = |index: usize| move |error: Error| error.at(format!("puzzle {}", index + 1));
    for (index, &shape) in feed.shapes().iter().enumerate() {
        check_shape(shape).map_err(at(index))?;
    }
    print_each(&mut feed, |Entry { index, puzzle, .. }, output, _| {
        let form = canonical(&puzzle).map_err(at(index))?;
        let line = match args.automorphisms {
            true => format!("{},{}\n", form.grid, form.automorphisms),
            false => format!("{}\n", form.grid),
        };
        output.data.extend(line.bytes());
        Ok(())
    })?;
    Ok(())
}
