//! Do solvers find some clue counts harder than others?

use std::process::ExitCode;

use montedoku::Shape;
use montedoku::cli::Experiment;
use montedoku::study::Study;

fn main() -> ExitCode {
    Experiment::main("difficulty", "How does difficulty vary with clue count?", |args| {
        let study = Study::new(Shape::NINE)
            .ensembles(["planted"])
            .clues((0..=60).step_by(if args.quick { 6 } else { 1 }))
            .solvers(["anneal", "genetic", "backtrack"])
            .samples(if args.quick { 40 } else { 2000 })
            .seed(args.seed);
        let run = study.run(&args.out, args.progress())?;
        args.show(run.summary())
    })
}
