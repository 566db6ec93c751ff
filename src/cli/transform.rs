//! `transform`.

use super::Halt;
use super::args::{Puzzles, Seed};
use super::console::Bar;
use super::ordered::print_in_order;
use crate::rng::derive_seed;
use crate::study::parse_count;
use crate::symmetry::Symmetry;
use crate::{Error, Rng};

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
    let (puzzles, count) = (args.puzzles.read()?, args.count as usize);
    let total = puzzles.len().checked_mul(count);
    let total = total.ok_or_else(|| Error::input("--count: too many for this many puzzles"))?;
    let seed = args.seed.or_fresh();
    print_in_order(total, &Bar::for_output(total as u64), |item, output, _| {
        let (index, draw) = (item / count, item % count);
        let mut rng = Rng::new(derive_seed(seed, &format!("transform/{index}/{draw}")));
        let whole = Symmetry::random(puzzles[index].shape(), &mut rng);
        let symmetry = match args.only {
            None => whole,
            Some(Part::Labels) => whole.relabelling(),
            Some(Part::Cells) => whole.rearrangement(),
        };
        output.data.extend(symmetry.apply(&puzzles[index])?.to_string().bytes().chain([b'\n']));
        output.puzzles += 1;
        Ok(())
    })
}
