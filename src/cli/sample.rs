//! `sample`.

use super::args::{LawFlags, Seed};
use super::console::{Bar, Notes};
use super::ordered::print_in_order;
use crate::Result;
use crate::format::write_line;
use crate::parse::parse_count;
use crate::sweep::Clues;

/// Print random puzzles, one a line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  montedoku sample --ensemble unique --clues 22 --count 200\n  \
                        montedoku sample --ensemble unique --clues 30 --pattern half-turn\n  \
                        montedoku sample --ensemble dug --count 10"
)]
pub(super) struct Args {
    #[command(flatten)]
    law: LawFlags,
    /// Clues in each puzzle: a count, a percentage, or a list as in `sweep` [default: full grids;
    /// --ensemble and --pattern need it, except that `dug` digs as far as it can]
    #[arg(long, value_name = "K")]
    clues: Option<Clues>,
    /// Puzzles to print, for each clue count
    #[arg(long, value_name = "N", default_value = "1", value_parser = |text: &str| parse_count(text, 0..=u32::MAX.into()))]
    count: u64,
    #[command(flatten)]
    seed: Seed,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (supplies, seed) =
        args.law.law()?.supplies(args.clues.as_ref(), args.count, args.seed.seed, &Notes)?;
    let count = args.count as usize;
    let bar = Bar::for_output(Some(args.count * supplies.len() as u64));
    supplies.iter().try_for_each(|supply| {
        let batches = (0..count.div_ceil(supply.batch_size())).map(Ok);
        print_in_order(batches, &bar, |batch, output, stop| {
            for puzzle in supply.batch(batch, count, seed, stop)? {
                write_line(&puzzle, &mut output.data);
                output.data.push(b'\n');
                output.puzzles += 1;
            }
            Ok(())
        })
    })
}
