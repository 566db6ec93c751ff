//! `steps`: what a puzzle costs a solver, whichever way round it is put.

use super::builtin::NO_SOLUTION;
use super::{Measure, Reading, play};
use crate::board::scramble;
use crate::parse::parse_count;
use crate::setting::{AUTO, Entry, OTHERS, Parameter, Setting};
use crate::solve::{self, Budget, Meter, Solver, Status};
use crate::{Error, Grid, Result, Rng};

pub(super) const ENTRY: Entry<dyn Measure> = Entry {
    name: "steps",
    about: "A solver's mean steps over several runs, each with its own seed and a random \
            orientation of the puzzle. A lower bound if any run ends unsolved.",
    parameters: &[
        Parameter { name: "solver", default: "exact", about: "A built-in solver." },
        Parameter { name: "runs", default: "20", about: "The runs that are averaged." },
        Parameter {
            name: "max_steps",
            default: AUTO,
            about: "The budget of each run. By default it is the solver's own.",
        },
        Parameter {
            name: OTHERS,
            default: "VALUE",
            about: "Any parameter of the solver, as in steps:solver=anneal:temperature=0.3.",
        },
    ],
    build: |setting| Ok(Box::new(Steps::new(setting)?)),
};

struct Steps {
    name: String,
    axis: String,
    solver: Box<dyn Solver>,
    runs: usize,
    budget: Budget,
}

impl Steps {
    fn new(setting: &Setting<'_>) -> Result<Self> {
        let name = setting.text("solver");
        let solver = solve::named(&format!("{name}{}", setting.others())).map_err(|error| {
            let cure = "a program or a solver of your own gives its steps in a sweep";
            if solve::is_built_in(name) { error } else { Error::input(format!("{error}; {cure}")) }
        })?;
        let budget = match setting.text("max_steps") {
            AUTO => Budget::default(),
            text => Budget::default().max_steps(
                parse_count(text, 1..=Budget::UNLIMITED).map_err(|error| error.at("max_steps"))?,
            ),
        };
        let axis = format!("Mean {} of {}", solver.steps(), solver.name());
        let runs = setting.number("runs", 2..=100_000)?;
        Ok(Self { name: setting.label(), axis, solver, runs, budget })
    }
}

impl Measure for Steps {
    fn name(&self) -> &str {
        &self.name
    }

    fn axis(&self) -> &str {
        &self.axis
    }

    fn revision(&self) -> u32 {
        self.solver.revision()
    }

    fn measure(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Reading {
        if puzzle.clash().is_some() {
            return Reading::Undefined(NO_SOLUTION.to_owned());
        }
        let (mut steps, mut is_cut) = (Vec::new(), false);
        for _ in 0..self.runs {
            let twin = scramble(puzzle, rng);
            match solve::run_until(&*self.solver, &twin, self.budget, rng.bits(), meter.stop) {
                Ok(run) if run.status == Status::Unsolvable => {
                    return Reading::Undefined(NO_SOLUTION.to_owned());
                }
                Ok(run) => {
                    is_cut |= run.status != Status::Solved;
                    steps.push(run.steps as f64);
                }
                Err(error) => return Reading::Undefined(error.to_string()),
            }
        }
        match play::mean(&steps) {
            Reading::Estimate { value, .. } if is_cut => Reading::AtLeast(value),
            estimate => estimate,
        }
    }
}
