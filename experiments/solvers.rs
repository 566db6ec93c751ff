//! Which stochastic solver wins where, and by how much?
//!
//! It ranks by time: run it with `--threads 1` on an idle machine.

use std::process::ExitCode;
use std::time::Duration;

use montedoku::cli::Experiment;
use montedoku::solve::Budget;
use montedoku::study::{Finding, Study, Terms};
use montedoku::{Estimate, Result, Shape};

/// `weighted` deduces first by default, and the others do not, so it runs both ways.
const SOLVERS: [&str; 6] =
    ["anneal", "tempering", "genetic", "memetic", "weighted:propagate=none", "weighted"];

fn main() -> ExitCode {
    Experiment::main("solvers", "Which stochastic solver wins where, and by how much?", |lab| {
        contest(lab, 9, "planted", &[0, 10, 20, 26, 32, 40, 50], 300)?;
        contest(lab, 9, "unique", &[27, 30, 33, 36, 40, 45], 100)?;
        contest(lab, 16, "planted", &[0, 64, 96, 112, 128, 160], 30)?;
        contest(lab, 25, "planted", &[0, 188, 281, 344, 406], 12)
    })
}

fn contest(
    lab: &Experiment,
    side: usize,
    ensemble: &str,
    clues: &[usize],
    samples: u64,
) -> Result<()> {
    let shape = Shape::from_side(side)?;
    let study = Study::new(shape)
        .ensembles([ensemble])
        .clues(clues.iter().copied().step_by(lab.size(4, 1)))
        .solvers(SOLVERS)
        .samples(lab.size(2, samples))
        .budget(Budget::default().timeout(Duration::from_millis(lab.size(10, 500))));
    let name = format!("{ensemble}_{side}");
    let mut run = lab.sweep(&name, study)?;
    for ranking in run.compare(&Terms::default().tuning(false))?.rankings() {
        let place = match &ranking.points[..] {
            [point] => format!("{shape} {ensemble} with {} clues", point.clues),
            _ => format!("{shape} {ensemble}"),
        };
        for standing in &ranking.standings {
            let subject = format!("{} on {place}", standing.solver);
            lab.record("median seconds", &subject, standing.median);
            lab.record("share solved", &subject, standing.success_rate);
        }
        // Scores that hold a charge for unfinished runs order the solvers, but their ratio is no speed.
        for pair in &ranking.pairs {
            let subject = format!("{} against {} on {place}", pair.solver, pair.rival);
            match (pair.finding, pair.is_charged) {
                (Finding::Faster, false) => lab.record("times as fast", subject, pair.ratio),
                (Finding::Faster, true) => {
                    lab.record(
                        "ahead with some runs unfinished: p",
                        subject,
                        Estimate::exact(pair.p_holm),
                    );
                }
                _ => lab.record("no verdict: p", subject, Estimate::exact(pair.p_holm)),
            }
        }
    }
    run.summary().scores_chart().map_or(Ok(()), |chart| lab.chart(&name, &chart))
}
