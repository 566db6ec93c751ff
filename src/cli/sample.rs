//! `sample`.

use super::Halt;
use super::args::{Law, Seed};
use super::console::{self, Bar};
use super::ordered::print_in_order;
use crate::Result;
use crate::format::write_line;
use crate::sample::{Source, Supply, cost_note};
use crate::study::{Clues, distinct, parse_count};

/// Print random puzzles, one a line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  montedoku sample --ensemble unique --clues 22 --count 200\n  \
                        montedoku sample --ensemble unique --clues 30 --pattern half-turn\n  \
                        montedoku sample --ensemble dug --count 10"
)]
pub(crate) struct Args {
    #[command(flatten)]
    law: Law,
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

/// A supply for each clue count.
fn supplies(source: &Source, clues: Option<&Clues>) -> Result<Vec<Supply>> {
    let Some(clues) = clues else {
        return Ok(vec![source.prepare().map_err(|error| error.at("--clues"))?]);
    };
    let at_each_count = |counts: Vec<usize>| {
        counts.into_iter().map(|clues| source.clone().clues(clues).prepare()).collect()
    };
    clues.on(source.shape).and_then(at_each_count).map_err(|error| error.at("--clues"))
}

fn law(supply: &Supply) -> String {
    let (Source { ensemble, sampler, .. }, method) = (&supply.source, &supply.method);
    let blocks = match method.block {
        1 => String::new(),
        block => format!(
            "; each run of {block} puzzles shares an origin, so only the runs are independent"
        ),
    };
    format!(
        "{}: ensemble {}, sampler {}, method {}{blocks}",
        supply.guarantee(),
        ensemble.name(),
        sampler.name(),
        method.name
    )
}

impl Args {
    /// The supplies, the puzzles to take from each, and the seed. `note` hears what they are.
    pub(crate) fn prepare(&self, note: &dyn Fn(&str)) -> Result<(Vec<Supply>, usize, u64)> {
        let source = self.law.source(None)?;
        if self.clues.is_none() && self.law.is_of_puzzles() {
            source.check_uncounted().map_err(|error| error.at("--clues"))?;
        }
        let supplies = supplies(&source, self.clues.as_ref())?;
        let seed = self.seed.or_noted(note);
        let seconds = supplies.iter().map(|supply| supply.seconds(self.count)).sum();
        let notes = supplies.iter().map(law).chain(supplies.iter().flat_map(Supply::warnings));
        distinct(notes.chain(cost_note(seconds))).iter().for_each(|each| note(each));
        Ok((supplies, self.count as usize, seed))
    }
}

pub(super) fn run(args: &Args) -> Result<(), Halt> {
    let (supplies, count, seed) = args.prepare(&|note| console::say(&format!("note: {note}")))?;
    let bar = Bar::for_output(args.count * supplies.len() as u64);
    supplies.iter().try_for_each(|supply| {
        print_in_order(count.div_ceil(supply.batch_size()), &bar, |batch, output, stop| {
            for puzzle in supply.batch(batch, count, seed, stop)? {
                write_line(&puzzle, &mut output.data);
                output.data.push(b'\n');
                output.puzzles += 1;
            }
            Ok(())
        })
    })
}
