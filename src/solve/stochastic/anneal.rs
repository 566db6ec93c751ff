//! `anneal`: simulated annealing by swaps within a box.

use super::landscape::Landscape;
use super::schedule::{Schedule, Thermostat, natural_temperature};
use crate::setting::{AUTO, Entry, Parameter, Setting};
use crate::solve::propagation::{self, Propagation};
use crate::solve::restarts::{self, Restarts};
use crate::solve::{Meter, Solver};
use crate::{Result, Rng};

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
    build,
};

/// The length of the random walk that measures the cost's standard deviation.
const SPREAD_PROPOSALS: u32 = 200;

fn build(setting: &Setting<'_>) -> Result<Box<dyn Solver>> {
    let schedule = Schedule::read(setting)?;
    let (restarts, propagation) = (Restarts::read_policy(setting)?, Propagation::read(setting)?);
    let auto = move |shape| match schedule.cooling {
        None => vec![("temperature", natural_temperature(shape).to_string())],
        Some(_) => Vec::new(),
    };
    Ok(super::PROPOSALS.solver_with(setting, auto, move |puzzle, meter, rng| {
        propagation.before(puzzle, meter, |narrowed, meter| {
            let mut state = Landscape::new(&narrowed.puzzle);
            restarts.run(meter, |meter| {
                state.randomise(meter, rng);
                if !state.is_rigid() {
                    follow(schedule, &mut state, meter, rng);
                }
                state.verdict()
            })
        })
    }))
}

/// Follows the schedule until the state is a solution or the meter ends.
fn follow(schedule: Schedule, state: &mut Landscape<'_>, meter: &mut Meter<'_>, rng: &mut Rng) {
    let (Schedule { temperature, cooling }, puzzle) = (schedule, state.puzzle);
    let Some(cooling) = cooling else {
        state.set_temperature(temperature.unwrap_or_else(|| natural_temperature(puzzle.shape())));
        state.traced_walk(u64::MAX, meter, rng);
        return;
    };
    let blanks = (puzzle.shape().cells() - puzzle.clues()) as u64;
    let epoch = cooling.epoch.unwrap_or(blanks * blanks);
    let start = temperature.unwrap_or_else(|| cost_spread(state, meter, rng));
    let mut thermostat = Thermostat::new(cooling, start);
    state.set_temperature(thermostat.temperature());
    while state.traced_walk(epoch, meter, rng) {
        thermostat.advance(state.cost());
        state.set_temperature(thermostat.temperature());
    }
}

/// The standard deviation of the cost along a random walk, whose proposals count as steps.
fn cost_spread(state: &mut Landscape<'_>, meter: &mut Meter<'_>, rng: &mut Rng) -> f64 {
    state.set_temperature(f64::INFINITY);
    let (mut sum, mut squares) = (0, 0);
    for _ in 0..SPREAD_PROPOSALS {
        state.traced_walk(1, meter, rng);
        sum += u64::from(state.cost());
        squares += u64::from(state.cost()).pow(2);
    }
    let count = u64::from(SPREAD_PROPOSALS);
    ((count * squares - sum * sum) as f64).sqrt() / count as f64
}
