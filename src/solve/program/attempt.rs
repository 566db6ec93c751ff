//! One run of a program: its files, its process, and the judgement of its answer.

use std::ffi::OsString;
use std::fs::File;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::answer::{Answer, Claim};
use super::definition::Program;
use super::ended::Ended;
use super::exit::{delay_exit, is_exiting};
use super::template::{Input, Placeholder};
use crate::files::{cannot_read, cannot_write};
use crate::solve::propagation::Propagation;
use crate::solve::status::Status;
use crate::solve::{Budget, Stop, auto, exact, sat};
use crate::{Error, Grid, Result};

/// A program that was told its seconds has used them once this share is gone: some count whole ones.
const SPENT: f64 = 0.5;
/// What `exact` may spend on a claim that there is no solution, in nodes times cells.
const CHECKING: u64 = 50_000_000;

const GIVING_UP: &str = "a program that gives up prints `s UNKNOWN`";

/// What only a [`Program`]'s run has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ProgramReport {
    /// The processor time of the program, with all its threads and children.
    pub cpu_time: Duration,
    /// What it printed after `c seconds`.
    pub seconds: Option<f64>,
    /// What it printed after `c steps`, up to the budget.
    pub steps: Option<u64>,
}

pub(in crate::solve) struct Attempt {
    pub(in crate::solve) status: Status,
    pub(in crate::solve) solution: Option<Grid>,
    pub(in crate::solve) elapsed: Duration,
    pub(in crate::solve) note: Option<String>,
    pub(in crate::solve) is_deduced: Option<bool>,
    pub(in crate::solve) report: ProgramReport,
}

impl Program {
    /// Runs it on a puzzle whose clues do not clash. Its faults are statuses, not errors.
    pub(in crate::solve) fn attempt(
        &self,
        puzzle: &Grid,
        budget: Budget,
        seed: u64,
        stop: Stop<'_>,
    ) -> Result<Attempt> {
        if self.propagation == Propagation::None {
            return self.ask(puzzle, budget, seed, stop);
        }
        let start = Instant::now();
        let left = self.propagation.narrow(puzzle).map(|narrowed| narrowed.puzzle);
        let spent = start.elapsed();
        let mut attempt = match left {
            Some(left) if left.blanks().next().is_some() => {
                Attempt { is_deduced: Some(false), ..self.ask(&left, budget, seed, stop)? }
            }
            solution => Attempt {
                status: if solution.is_some() { Status::Solved } else { Status::Unsolvable },
                solution,
                elapsed: Duration::ZERO,
                note: None,
                is_deduced: Some(true),
                report: ProgramReport { steps: Some(0), ..ProgramReport::default() },
            },
        };
        attempt.elapsed += spent;
        attempt.report.cpu_time += spent;
        Ok(attempt)
    }

    fn ask(&self, puzzle: &Grid, budget: Budget, seed: u64, stop: Stop<'_>) -> Result<Attempt> {
        let (limit, max_steps) = (Self::time_limit(budget), budget.steps_or(self.default_steps()));
        let (template, _delay) = (&self.shared.template, delay_exit());
        let told = self.told.unwrap_or(limit);
        let stop: Stop<'_> = &|| stop() || is_exiting();
        let folder = tempfile::Builder::new().prefix("montedoku-").tempdir();
        let folder = folder.map_err(|error| cannot_write(&std::env::temp_dir(), &error))?;
        let path = |input| match input {
            Input::Puzzle(form) => folder.path().join(form.file_name()),
            Input::Formula => folder.path().join("puzzle.cnf"),
        };
        for input in template.inputs().unique_by(|&input| path(input)) {
            let text = match input {
                Input::Puzzle(form) => form.text(puzzle)?,
                Input::Formula => sat::dimacs(puzzle).into_bytes(),
            };
            std::fs::write(path(input), text)
                .map_err(|error| cannot_write(&path(input), &error))?;
        }
        let mut command = Command::new(&template.executable);
        command.args(template.arguments(|placeholder| match placeholder {
            Placeholder::File(input) => OsString::from(path(*input)),
            Placeholder::Seed => Self::seed(seed).to_string().into(),
            Placeholder::Seconds => told.as_secs_f64().to_string().into(),
            Placeholder::Steps => max_steps.to_string().into(),
            Placeholder::Size => puzzle.shape().side().to_string().into(),
            Placeholder::Parameter(key) => self.value(key).unwrap_or_default().into(),
        }));
        let stdin = path(template.stdin);
        command.stdin(File::open(&stdin).map_err(|error| cannot_read(&stdin, &error))?);

        let mut answer = Answer::new(puzzle, template.inputs().contains(&Input::Formula));
        let ended = self.shared.launcher.run(command, limit, stop, &mut |bytes| answer.add(bytes));
        self.check_unchanged()?;
        let ended = ended.map_err(|error| {
            let executable = template.executable.escape_debug();
            let hint =
                "a script needs a first line such as #!/usr/bin/env python3, with a Unix line end";
            Error::failure(format!("cannot run `{executable}`: {error}; {hint}"))
                .at(self.base_name())
        })?;
        let (status, cause) = match ended.status {
            Some(exit) => {
                answer.finish();
                let is_spent = self.has_spent(ended.wall_time.max(ended.cpu_time), told)
                    || answer.steps.map_or(
                        self.takes_steps() && answer.claim == Some(Claim::Unknown),
                        |steps| steps >= max_steps,
                    );
                judge(&answer, exit, puzzle, [is_spent, answer.steps > Some(max_steps)], stop)
            }
            None => {
                let cause = "it printed a solution, but was still running at the time limit";
                (Status::Exhausted, answer.grids.solution.is_some().then(|| cause.to_owned()))
            }
        };
        if stop() && status != Status::Solved {
            return Err(Error::interrupted());
        }
        let steps = answer.steps.map(|steps| steps.min(max_steps));
        Ok(Attempt {
            status,
            note: cause.map(|cause| with_output(cause, status, &answer, &ended)),
            solution: answer.grids.solution.filter(|_| status == Status::Solved),
            elapsed: ended.wall_time,
            is_deduced: None,
            report: ProgramReport { cpu_time: ended.cpu_time, seconds: answer.seconds, steps },
        })
    }

    /// Whether it was `told` its seconds, and has used them in this `time`.
    pub(super) fn has_spent(&self, time: Duration, told: Duration) -> bool {
        self.takes(&Placeholder::Seconds) && time.div_duration_f64(told) >= SPENT
    }

    /// Refuses to go on with another program than the one on record.
    fn check_unchanged(&self) -> Result<()> {
        let watched = self.shared.watched.read().expect("its writer cannot panic");
        let Some(file) = watched.iter().find(|file| file.has_changed()) else { return Ok(()) };
        let name = file.name.escape_debug();
        let cause = format!("`{name}` changed while it was in use; restore it, or start a new run");
        Err(Error::failure(cause).at(self.base_name()))
    }
}

/// The status of a program that ended by itself, and what there is to say of it. It may have
/// used its whole budget, or gone past its steps.
fn judge(
    Answer { grids, claim, .. }: &Answer<'_>,
    exit: ExitStatus,
    puzzle: &Grid,
    [is_spent, is_late]: [bool; 2],
    stop: Stop<'_>,
) -> (Status, Option<String>) {
    let is_answered = grids.solution.is_some() || *claim == Some(Claim::Unsolvable);
    // SAT solvers exit with 10 and 20, and some others with 1 when they give up.
    let is_orderly =
        |code| [0, 10, 20].contains(&code) || is_answered || *claim == Some(Claim::Unknown);
    if !exit.code().is_some_and(is_orderly) {
        return (Status::Crashed, Some(format!("it ended with {exit}")));
    }
    match (&grids.solution, claim, &grids.wrong) {
        // A built-in solver would have been stopped before it had this answer.
        _ if is_late => (Status::Exhausted, None),
        (Some(_), ..) => (Status::Solved, None),
        (_, Some(Claim::Unsolvable), _) => check_unsolvable(puzzle, stop),
        // A local search often prints its best grid when its budget ends.
        (_, None | Some(Claim::Unknown), _) if is_spent => (Status::Exhausted, None),
        (_, Some(Claim::Unknown), _) => (Status::Stuck, None),
        (.., Some(wrong)) => (Status::Wrong, Some(format!("{}; {GIVING_UP}", flaw(wrong, puzzle)))),
        (.., None) => {
            (Status::NoAnswer, Some(format!("it printed no full grid and no model; {GIVING_UP}")))
        }
    }
}

fn check_unsolvable(puzzle: &Grid, stop: Stop<'_>) -> (Status, Option<String>) {
    let budget = Budget::default().max_steps(CHECKING / puzzle.shape().cells() as u64);
    match auto::count_within(puzzle, 1, budget, stop) {
        exact::Tally { found: 1.., .. } => (Status::FalseUnsolvable, Some(Status::REFUTED.into())),
        exact::Tally { decided: true, .. } => (Status::Unsolvable, None),
        _ => (Status::Unsolvable, Some("`exact` could neither confirm nor refute this".into())),
    }
}

/// Why `grid` does not solve `puzzle`.
fn flaw(grid: &Grid, puzzle: &Grid) -> String {
    let side = puzzle.shape().side();
    let place = |cell: usize| format!("row {}, column {}", cell / side + 1, cell % side + 1);
    let changed = puzzle.filled().find(|&(cell, digit)| grid.cells()[cell] != digit);
    match (changed, grid.clash()) {
        (Some((cell, _)), _) => format!("its grid changes the clue in {}", place(cell)),
        (_, Some(clash)) => format!("in its grid, {clash}"),
        _ => "its model leaves a cell blank".to_owned(),
    }
}

fn with_output(mut note: String, status: Status, answer: &Answer<'_>, ended: &Ended) -> String {
    let errors = ended.errors.line();
    let is_unexplained =
        status == Status::NoAnswer || status == Status::Crashed && errors.is_none();
    if let Some(output) = answer.tail.line().filter(|_| is_unexplained) {
        note += &format!("; its output: {output}");
    }
    note + &errors.map_or_else(String::new, |errors| format!("; its error output: {errors}"))
}
