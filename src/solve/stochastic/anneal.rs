//! `anneal`: simulated annealing by swaps within a box.

use super::landscape::{Landscape, Metropolis};
use super::schedule::{Schedule, Thermostat, natural_temperature};
use crate::setting::{AUTO, Entry, InForce, Parameter, Setting};
use crate::solve::propagation::{self, Propagation};
use crate::solve::restarts::{self, Restarts};
use crate::solve::{Meter, Solver, Verdict};
use crate::{Grid, Result, Rng, Shape};

pub(in crate::solve) const ENTRY: Entry<dyn Solver> = Entry {
    name: "anneal",
    about: "Simulated annealing. One step is one proposed swap of two blanks in a box.",
    parameters: &[
        Parameter {
            name: "schedule",
            default: "fixed",
            about: "fixed, geometric or reheat; a slow schedule measures itself, not the puzzle",
        },
        Parameter {
            name: "temperature",
            default: AUTO,
            about: "fixed: 0.7 / ln(side) by default; otherwise the starting one, by default the \
                    standard deviation of the cost",
        },
        Parameter {
            name: "cooling",
            default: "0.99",
            about: "factor on the temperature after each epoch (geometric, reheat)",
        },
        Parameter {
            name: "epoch",
            default: AUTO,
            about: "proposals in an epoch, by default blanks squared (geometric, reheat)",
        },
        Parameter { name: "floor", default: "0", about: "lowest temperature (geometric, reheat)" },
        Parameter {
            name: "patience",
            default: "20",
            about: "epochs with no change in cost before a reheat (reheat)",
        },
        restarts::POLICY,
        restarts::CUTOFF,
        propagation::parameter("none"),
    ],
    build: |setting| Ok(Box::new(Anneal::read(setting)?)),
};

/// The length of the random walk that measures the cost's standard deviation.
const SPREAD_PROPOSALS: u32 = 200;

struct Anneal {
    name: String,
    schedule: Schedule,
    restarts: Restarts,
    propagation: Propagation,
    in_force: InForce,
}

impl Anneal {
    fn read(setting: &Setting<'_>) -> Result<Self> {
        let schedule = Schedule::read(setting)?;
        let (restarts, propagation) =
            (Restarts::read_policy(setting)?, Propagation::read(setting)?);
        Ok(Self {
            name: setting.label(),
            schedule,
            restarts,
            propagation,
            in_force: setting.in_force(),
        })
    }

    /// Follows the schedule until the state is a solution or the meter ends.
    fn follow(
        &self,
        puzzle: &Grid,
        state: &mut Landscape<'_>,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) {
        let Schedule { temperature, cooling } = self.schedule;
        let Some(cooling) = cooling else {
            let temperature = temperature.unwrap_or_else(|| natural_temperature(puzzle.shape()));
            state.traced_walk(&Metropolis::at(temperature), u64::MAX, meter, rng);
            return;
        };
        let blanks = (puzzle.shape().cells() - puzzle.clues()) as u64;
        let epoch = cooling.epoch.unwrap_or(blanks * blanks);
        let start = temperature.unwrap_or_else(|| cost_spread(state, meter, rng));
        let mut thermostat = Thermostat::new(cooling, start);
        while state.traced_walk(&Metropolis::at(thermostat.temperature()), epoch, meter, rng) {
            thermostat.advance(state.cost());
        }
    }
}

/// The standard deviation of the cost along a random walk, whose proposals count as steps.
fn cost_spread(state: &mut Landscape<'_>, meter: &mut Meter<'_>, rng: &mut Rng) -> f64 {
    let accept_all = Metropolis::at(f64::INFINITY);
    let (mut sum, mut squares) = (0, 0);
    for _ in 0..SPREAD_PROPOSALS {
        state.traced_walk(&accept_all, 1, meter, rng);
        sum += u64::from(state.cost());
        squares += u64::from(state.cost()).pow(2);
    }
    let count = u64::from(SPREAD_PROPOSALS);
    ((count * squares - sum * sum) as f64).sqrt() / count as f64
}

impl Solver for Anneal {
    fn name(&self) -> &str {
        &self.name
    }

    fn steps(&self) -> &str {
        "proposals"
    }

    fn default_max_steps(&self, _: Shape) -> u64 {
        super::DEFAULT_PROPOSALS
    }

    fn settings(&self, shape: Shape) -> String {
        let fixed = ("temperature", natural_temperature(shape).to_string());
        self.in_force.describe(self.schedule.cooling.is_none().then_some(fixed).as_slice())
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict {
        self.propagation.before(puzzle, meter, |narrowed, meter| {
            let mut state = Landscape::new(&narrowed.puzzle);
            self.restarts.run(meter, |meter| {
                state.randomise(meter, rng);
                if !state.is_rigid() {
                    self.follow(&narrowed.puzzle, &mut state, meter, rng);
                }
                state.verdict()
            })
        })
    }
}
