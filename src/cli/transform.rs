//! `transform`.

use super::Halt;
use super::args::{Keep, Puzzles, Seed};
use super::console::Bar;
use super::ordered::{Entry, print_stream};
use crate::Rng;
use crate::parse::parse_count;
use crate::rng::derive_seed;
use crate::symmetry::Symmetry;

/// Print each puzzle under a uniformly random symmetry, one a line
#[derive(clap::Args)]
#[command(after_help = "Example: montedoku transform puzzles.txt --count 100 --only labels")]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: Puzzles,
    /// Independent draws for each puzzle, printed together
    #[arg(long, value_name = "N", default_value = "1", value_parser = |text: &str| parse_count(text, 1..=u32::MAX.into()))]
    count: u64,
    /// Change one thing and leave the other
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    #[command(flatten)]
    seed: Seed,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Relabel the digits
    Labels,
    /// Move rows, bands, columns and stacks, and transpose
    Cells,
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let mut feed = args.puzzles.feed(&Keep::default())?;
    let seed = args.seed.or_fresh();
    let bar = Bar::for_stream(feed.total().map(|total| total * args.count));
    let draws = feed.by_ref().flat_map(|entry| {
        (0..args.count).map(move |draw| entry.clone().map(|entry| (entry, draw)))
    });
    let printed = print_stream(draws, &bar, |(Entry { index, puzzle, .. }, draw), output, _| {
        let mut rng = Rng::new(derive_seed(seed, &format!("transform/{index}/{draw}")));
        let whole = Symmetry::random(puzzle.shape(), &mut rng);
        let symmetry = match args.only {
            None => whole,
            Some(Part::Labels) => whole.relabelling(),
            Some(Part::Cells) => whole.rearrangement(),
        };
        output.data.extend(symmetry.apply(&puzzle)?.to_string().bytes().chain([b'\n']));
        output.puzzles += 1;
        Ok(())
    });
    feed.tell(&bar);
    printed
}
