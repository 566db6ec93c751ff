//! The speeds that have no peer: annealing, and the gain from a second thread.

use anyhow::Result;
use montedoku::Shape;
use montedoku::sample::Source;
use montedoku::solve::{self, Budget};
use montedoku::study::Study;

use crate::Args;
use crate::timing::{Spread, race};

/// Proposals a second on planted puzzles near each size's peak, with each run's set-up counted.
pub fn anneal(args: &Args) -> Result<()> {
    println!("| `anneal`, one thread | Million proposals/s |\n|---|---|");
    let solver = solve::named("anneal")?;
    for (side, clues, count) in [(9, 26, 2000), (16, 115, 20)] {
        let count = if args.quick { count / 20 } else { count };
        let puzzles = Source::new(Shape::from_side(side)?).clues(clues).draw(count, args.seed)?;
        let round = |round: u64| {
            let (mut steps, mut seconds) = (0, 0.0);
            for (seed, puzzle) in (round << 32..).zip(&puzzles) {
                let outcome = solve::run(&*solver, puzzle, Budget::default(), seed)?;
                steps += outcome.steps;
                seconds += outcome.elapsed.as_secs_f64();
            }
            Ok(steps as f64 / seconds / 1e6)
        };
        let rates = (0..if args.quick { 1 } else { 5 }).map(round).collect::<Result<Vec<_>>>()?;
        println!("| {side}×{side}, {clues} clues | {} |", Spread::of(rates));
    }
    println!();
    Ok(())
}

/// The whole default study, charts included, on one thread and on two.
pub fn threads(args: &Args) -> Result<()> {
    let study = Study::new(Shape::NINE).seed(args.seed);
    let study = if args.quick { study.samples(10) } else { study };
    let sweep = |threads: usize| {
        let (pool, folder) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, tempfile::tempdir()?);
        pool.install(|| study.run(&folder, &()))?;
        Ok(())
    };
    let rounds = race(if args.quick { 1 } else { 3 }, [&|| sweep(1), &|| sweep(2)])?;
    let [one, two] = [0, 1].map(|job| Spread::of(rounds.iter().map(|round| round[job])).median);
    let ratio = Spread::of(rounds.iter().map(|[one, two]| one / two));
    println!("| Job | One thread, s | Two threads, s | Times as fast |\n|---|---|---|---|");
    println!("| The default sweep | {one:.1} | {two:.1} | {ratio} |\n");
    Ok(())
}
