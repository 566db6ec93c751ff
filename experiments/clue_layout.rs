//! At a fixed count, does it matter where the clues are, or which digits they are?

use std::process::ExitCode;

use montedoku::chart::{Axis, Chart, Series};
use montedoku::cli::Experiment;
use montedoku::study::{Row, Study, Summary};
use montedoku::{Estimate, Result, Shape};

/// `uniform` is what the others are compared with. `digits` evens out the digits, and not the cells.
const PATTERNS: [&str; 6] = ["uniform", "balanced", "digits", "half-turn", "mirror", "diagonal"];
const SINGLES: &str = "logic:techniques=singles";
const CLUES: usize = 32;

fn main() -> ExitCode {
    Experiment::main("clue_layout", "Does it matter where the clues are, or which digits?", |lab| {
        let study = Study::new(Shape::NINE).patterns(PATTERNS);
        let over_counts =
            study.clone().clues((28..=56).step_by(lab.size(14, 2))).solvers(["exact"]);
        let run = lab.sweep("uniqueness", over_counts.samples(lab.size(20, 10_000)))?;
        lab.chart("uniqueness", &run.summary().uniqueness_chart())?;
        for pattern in PATTERNS {
            let shares = run
                .summary()
                .only(|point, _| point.pattern == pattern)
                .curve("exact", |row| row.unique_share)?;
            lab.record("clues at which half are unique", pattern, shares.crossing(0.5));
        }

        let fixed = study.clues([CLUES]).solvers(["anneal", "backtrack", SINGLES]);
        let planted = lab.sweep("planted", fixed.clone().samples(lab.size(50, 40_000)))?;
        let unique = lab.sweep("unique", fixed.ensembles(["unique"]).samples(lab.size(5, 5000)))?;
        let (planted, unique) = (planted.summary(), unique.summary());
        let title = format!("The effect of a pattern at {CLUES} clues");
        let mut chart = Chart::dots(
            title,
            PATTERNS[1..].iter().copied(),
            Axis::log("With the pattern ÷ with uniform cells"),
        )
        .caption(format!(
            "9×9 puzzles from exact grids: {} planted and {} unique ones for each pattern; \
             seed: {}. 95% intervals. `digits` evens out how often each digit is a clue, \
             and `balanced` the clues in each row, column and box.",
            planted.rows()[0].puzzles,
            unique.rows()[0].puzzles,
            lab.seed
        ));
        type Figure = fn(&Row) -> Estimate;
        let figures: [(&str, &Summary, &str, Figure); 5] = [
            ("share unique (planted)", planted, "anneal", |row| row.unique_share),
            ("anneal's median (planted)", planted, "anneal", |row| row.median_steps),
            ("anneal's median (unique)", unique, "anneal", |row| row.median_steps),
            ("backtrack's mean (unique)", unique, "backtrack", |row| row.mean_steps),
            ("share that singles solve (unique)", unique, SINGLES, |row| row.success_rate),
        ];
        for (name, summary, solver, figure) in figures {
            let of = |pattern: &str| -> Result<Estimate> {
                Ok(summary
                    .only(|point, _| point.pattern == pattern)
                    .curve(solver, figure)?
                    .at(CLUES as f64))
            };
            lab.record(name, format!("uniform at {CLUES} clues"), of("uniform")?);
            let ratios = PATTERNS[1..].iter().map(|pattern| Ok(of(pattern)?.over(of("uniform")?)));
            chart = chart.series(Series::in_rows(name, ratios.collect::<Result<Vec<_>>>()?));
        }
        lab.chart("effects", &chart)
    })
}
