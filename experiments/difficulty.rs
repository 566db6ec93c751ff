//! How does difficulty vary with clue count, and how much of the answer is the ensemble?

use std::process::ExitCode;

use montedoku::cli::Experiment;
use montedoku::study::{Study, Summary};
use montedoku::{Result, Shape};

const LOGIC: &str = "logic:techniques=basic";

fn main() -> ExitCode {
    Experiment::main("difficulty", "How does difficulty vary with clue count?", |lab| {
        headline(lab)?;
        ensembles(lab)
    })
}

fn headline(lab: &Experiment) -> Result<()> {
    let solvers = ["anneal", "genetic", "backtrack"];
    let study = Study::new(Shape::NINE).clues((0..=60).step_by(lab.size(6, 1))).solvers(solvers);
    let run = lab.sweep("headline", study.samples(lab.size(20, 2000)))?;
    for solver in solvers {
        let medians = run.summary().curve(solver, |row| row.median_steps)?;
        let (peak, subject) = (medians.peak(), format!("{solver} on planted"));
        let finding = if peak.is_in_range { "hardest clue count" } else { "no peak in the range" };
        lab.record(finding, &subject, peak.place);
        lab.record("median steps there", &subject, peak.height);
        lab.record("that over the blank board's", &subject, peak.height.over(medians.at(0.0)));
        let finished = run.summary().curve(solver, |row| row.success_rate)?;
        lab.record("share finished at 14 clues", &subject, finished.at(14.0));
    }
    lab.chart("difficulty", &run.summary().difficulty_chart())
}

fn ensembles(lab: &Experiment) -> Result<()> {
    let wide = |fewest| Vec::from_iter((fewest..30).chain((30..=44).step_by(2)));
    let mut runs = Vec::new();
    for (ensemble, clues) in [
        ("planted", wide(18)),
        ("unique", wide(21)),
        ("minimal", Vec::from_iter(21..=27)),
        ("dug", wide(22)),
    ] {
        let study = Study::new(Shape::NINE)
            .ensembles([ensemble])
            .clues(lab.size(vec![25], clues))
            .solvers(["anneal", "backtrack", LOGIC]);
        let run = lab.sweep(ensemble, study.samples(lab.size(6, 600)))?;
        for solver in ["anneal", "backtrack"] {
            let medians = run.summary().curve(solver, |row| row.median_steps)?;
            let subject = format!("{solver} on {ensemble}");
            lab.record("median steps at 25 clues", &subject, medians.at(25.0));
            let ratio = medians.at(27.0).over(medians.at(22.0));
            lab.record("median steps at 27 clues over 22", &subject, ratio);
        }
        let solved = run.summary().curve(LOGIC, |row| row.success_rate)?;
        let subject = format!("logic on {ensemble}");
        lab.record("share solved at 25 clues", &subject, solved.at(25.0));
        let gain = solved.at(27.0).minus(solved.at(22.0));
        lab.record("share solved at 27 clues less 22", &subject, gain);
        runs.push(run);
    }
    let all = Summary::overlay(&runs);
    let of = |wanted: &str| all.only(|_, solver| solver == wanted);
    for solver in ["anneal", "backtrack"] {
        let title = format!("Difficulty for {solver}, by ensemble: 9×9 puzzles");
        lab.chart(solver, &of(solver).difficulty_chart().title(title))?;
    }
    let title = "Solved by deduction up to fish and wings, by ensemble: 9×9";
    lab.chart("logic", &of(LOGIC).success_chart().title(title))
}
