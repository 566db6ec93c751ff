//! What a comparison is of.

use itertools::Itertools;

use crate::analysis::unfinished::have_steps;
use crate::lists::{distinct, ranges};
use crate::setting::base_name;
use crate::sweep::observations::{Observation, Observations};
use crate::sweep::{Clues, Point, grid};
use crate::{Error, Result};

/// What the length of a run is counted in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// The processor time of the run itself, which other work on the machine hardly changes.
    #[default]
    CpuSeconds,
    /// Time by the wall clock, which includes any wait for a processor.
    Seconds,
    /// Steps, which a seed repeats exactly, but which differ by solver.
    Steps,
}

impl Effort {
    /// The one whose column in `trials.csv` has this name.
    pub(crate) fn named(name: &str) -> Result<Self> {
        let all = [Self::CpuSeconds, Self::Seconds, Self::Steps];
        let found = all.into_iter().find(|effort| effort.name() == name.replace('-', "_"));
        found.ok_or_else(|| Error::unknown("unit", name, &all.map(Self::name)))
    }

    #[inline(always)]
    pub(crate) fn of(self, run: &Observation) -> f64 {
        match self {
            Self::CpuSeconds => run.cpu_seconds,
            Self::Seconds => run.seconds,
            Self::Steps => run.steps as f64,
        }
    }

    /// What a length of 0 counts as, where it needs a logarithm.
    pub(crate) fn least(self) -> f64 {
        match self {
            Self::CpuSeconds | Self::Seconds => 1e-9,
            Self::Steps => 1.0,
        }
    }

    /// For people.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::CpuSeconds => "processor seconds",
            Self::Seconds => "wall-clock seconds",
            Self::Steps => "steps",
        }
    }

    /// Its column in `trials.csv`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::CpuSeconds => "cpu_seconds",
            Self::Seconds => "seconds",
            Self::Steps => "steps",
        }
    }
}

/// The choices of [`Run::compare`](crate::study::Run::compare). The default is every solver at
/// every clue count, by processor time, with tuning. Rows of format 1 have no processor time, so
/// the default for them is the wall clock.
#[derive(Clone, Debug)]
#[must_use]
pub struct Terms {
    pub(crate) effort: Option<Effort>,
    pub(crate) solvers: Vec<String>,
    pub(crate) clues: Option<Clues>,
    pub(crate) tunes: bool,
}

impl Default for Terms {
    fn default() -> Self {
        Self { effort: None, solvers: Vec::new(), clues: None, tunes: true }
    }
}

impl Terms {
    /// Sets what lengths are counted in.
    pub fn by(self, effort: Effort) -> Self {
        Self { effort: Some(effort), ..self }
    }

    /// Keeps to these solvers. `anneal` picks every setting of `anneal`, unless the run has one
    /// of just that name.
    pub fn solvers(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { solvers: labels.into_iter().map(Into::into).collect(), ..self }
    }

    /// Keeps to these clue counts.
    pub fn clues(self, counts: impl IntoIterator<Item = usize>) -> Self {
        Self { clues: Some(counts.into_iter().collect()), ..self }
    }

    /// With tuning, a solver that has several settings is ranked at the one that does best on half
    /// of the puzzles, and all are reported on the other half. Without, every setting is ranked.
    pub fn tuning(self, tunes: bool) -> Self {
        Self { tunes, ..self }
    }

    pub(crate) fn choose_effort<'a>(
        &self,
        groups: impl Iterator<Item = (&'a (Point, String), &'a Observations)> + Clone,
    ) -> Result<Effort> {
        if self.effort == Some(Effort::Steps)
            && let Some(((point, solver), _)) = groups.clone().find(|(_, runs)| !have_steps(runs))
        {
            return Err(Error::input(format!(
                "`{}` has runs with no steps, as on {} with {} clues; compare by time, leave it out \
                 with --solvers, or have it print `c steps N`",
                solver.escape_debug(),
                point.shape,
                point.clues
            )));
        }
        match (
            self.effort,
            groups.flat_map(|(_, runs)| runs.iter()).any(|run| run.cpu_seconds.is_nan()),
        ) {
            (Some(Effort::CpuSeconds), true) => Err(Error::input(
                "some of its rows are of format 1, which has no cpu_seconds; compare --by seconds, \
                 or sweep into a new folder",
            )),
            (None, true) => Ok(Effort::Seconds),
            (effort, _) => Ok(effort.unwrap_or_default()),
        }
    }

    pub(crate) fn choose_solvers<'a>(&self, present: &[&'a str]) -> Result<Vec<&'a str>> {
        let mut wanted: Vec<&str> = Vec::new();
        for label in self.solvers.iter().map(|label| label.trim()) {
            let is_plain = present.contains(&label);
            for label in if is_plain { vec![label.to_owned()] } else { grid::expand([label])? } {
                let before = wanted.len();
                wanted.extend(present.iter().filter(|name| **name == label));
                if wanted.len() == before {
                    wanted.extend(present.iter().filter(|name| base_name(name) == label));
                }
                if wanted.len() == before {
                    return Err(Error::unknown("solver", &label, present));
                }
            }
        }
        let is_wanted = |name: &&str| wanted.is_empty() || wanted.contains(name);
        Ok(present.iter().copied().filter(is_wanted).collect())
    }

    pub(crate) fn choose_points<'a>(&self, mut points: Vec<&'a Point>) -> Result<Vec<&'a Point>> {
        let Some(clues) = &self.clues else { return Ok(points) };
        let present = points.iter().map(|point| point.clues).sorted().dedup().collect_vec();
        let shapes = distinct(points.iter().map(|point| point.shape));
        // Counts that are too many for a small board may still suit a larger one.
        clues.on(shapes[shapes.len() - 1])?;
        points.retain(|at| clues.up_to_full(at.shape).is_ok_and(|on| on.contains(&at.clues)));
        if points.is_empty() {
            let cause = format!("it has none of those clue counts; it has {}", ranges(&present));
            return Err(Error::input(cause));
        }
        Ok(points)
    }
}
