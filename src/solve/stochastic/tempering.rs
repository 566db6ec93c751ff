//! `tempering`: replica exchange. Copies of annealing's state walk at different temperatures, and
//! neighbours trade places, so a state that is stuck can warm up, wander and come back.

use super::ladder::Ladder;
use super::landscape::Landscape;
use super::schedule::natural_temperature;
use crate::setting::{AUTO, Entry, Parameter, Setting};
use crate::solve::restarts::{self, Restarts};
use crate::solve::{Meter, Solver, Verdict, propagation};
use crate::{Result, Rng, Shape};

pub(in crate::solve) const ENTRY: Entry<dyn Solver> = Entry {
    name: "tempering",
    about: "Replica exchange on a ladder that spaces itself; `solve` notes its temperatures and \
            swap rates. One step is one proposed swap of two blanks, in any replica.",
    parameters: &[
        Parameter { name: "replicas", default: "4", about: "rungs of the ladder" },
        Parameter {
            name: "temperature",
            default: AUTO,
            about: "the coldest, by default 0.63 / ln(side)",
        },
        Parameter {
            name: "swap_rate",
            default: "0.7",
            about: "the chance of a swap that each gap is tuned to",
        },
        Parameter {
            name: "interval",
            default: AUTO,
            about: "proposals in each replica between swaps, by default 16 a cell",
        },
        restarts::POLICY,
        restarts::CUTOFF,
        propagation::parameter("none"),
    ],
    build,
};

fn build(setting: &Setting<'_>) -> Result<Box<dyn Solver>> {
    let replicas = setting.number("replicas", 2..=64)?;
    let coldest = setting.number_or_auto("temperature", 0.001..=1e6)?;
    let swap_rate = setting.number("swap_rate", 0.01..=0.99)?;
    let interval = setting.number_or_auto("interval", 1..=u64::MAX)?;
    let restarts = Restarts::read(setting)?;
    let coldest =
        move |shape| coldest.unwrap_or((900.0 * natural_temperature(shape)).round() / 1000.0);
    let interval = move |shape: Shape| interval.unwrap_or(16 * shape.cells() as u64);
    let auto = move |shape| {
        vec![("temperature", coldest(shape).to_string()), ("interval", interval(shape).to_string())]
    };
    super::PROPOSALS.after_propagation(setting, auto, move |narrowed, meter, rng| {
        let shape = narrowed.puzzle.shape();
        let mut states = vec![Landscape::new(&narrowed.puzzle); replicas];
        let mut ladder = Ladder::new(replicas, coldest(shape), swap_rate);
        let verdict = restarts
            .run(meter, |meter| exchange(&mut states, &mut ladder, interval(shape), meter, rng));
        meter.set_note(ladder.describe());
        verdict
    })
}

/// One attempt from random states, which are in order of temperature.
fn exchange(
    states: &mut [Landscape<'_>],
    ladder: &mut Ladder,
    interval: u64,
    meter: &mut Meter<'_>,
    rng: &mut Rng,
) -> Verdict {
    for state in &mut *states {
        state.randomise(meter, rng);
        if state.cost() == 0 || state.is_rigid() {
            return state.verdict();
        }
    }
    // Even and odd gaps take turns, which carries a state along the ladder faster than chance would.
    let mut parity = 0;
    loop {
        let temperatures = ladder.temperatures();
        for (rung, (state, &temperature)) in states.iter_mut().zip(&temperatures).enumerate() {
            // The trace follows the coldest rung.
            let walk = if rung == 0 { Landscape::traced_walk } else { Landscape::walk::<true> };
            state.set_temperature(temperature);
            if !walk(state, interval, meter, rng) {
                if state.cost() == 0 {
                    meter.record_cost(0);
                }
                return state.verdict();
            }
        }
        for rung in (parity..states.len() - 1).step_by(2) {
            let pair = [rung, rung + 1].map(|rung| (temperatures[rung], states[rung].cost()));
            if ladder.offer(rung, pair, rng) {
                states.swap(rung, rung + 1);
            }
        }
        parity ^= 1;
    }
}
