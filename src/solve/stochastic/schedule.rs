//! Annealing's temperature over time.

use super::landscape::Landscape;
use crate::setting::Setting;
use crate::solve::Meter;
use crate::{Result, Rng, Shape};

/// The fixed temperature for a shape, whatever the clue count.
///
/// A defect costs 2 and has about side³ places to be, so the temperature below which a solution
/// outweighs its defects falls as 2 / (3 ln side). Just above it, defects move fastest: hotter,
/// the blank board is the hardest puzzle, and colder, the search freezes.
pub(super) fn natural_temperature(shape: Shape) -> f64 {
    // Rounded, so that the figure in `study.toml` is the one that was used.
    (700.0 / libm::log(shape.side() as f64)).round() / 1000.0
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cooling {
    factor: f64,
    floor: f64,
    /// Proposals at each temperature; `None` for the square of the number of blanks.
    epoch: Option<u64>,
    /// The epochs that may end on the same cost before a reheat; `None` never reheats.
    patience: Option<u64>,
}

impl Cooling {
    pub(super) fn read(setting: &Setting<'_>, reheats: bool) -> Result<Self> {
        Ok(Self {
            factor: setting.number("cooling", 0.0..=1.0)?,
            floor: setting.number("floor", 0.0..=1e6)?,
            epoch: setting.number_or_auto("epoch", 1..=u64::MAX)?,
            patience: reheats.then(|| setting.number("patience", 1..=u64::MAX)).transpose()?,
        })
    }

    /// Cools from `start` until the state is a solution or the meter ends.
    pub(super) fn run(self, start: f64, state: &mut Landscape, meter: &mut Meter, rng: &mut Rng) {
        let blanks = (state.puzzle.shape().cells() - state.puzzle.clues()) as u64;
        let mut thermostat = self.thermostat(start);
        state.set_temperature(start.max(self.floor));
        while state.traced_walk(self.epoch.unwrap_or(blanks * blanks), meter, rng) {
            state.set_temperature(thermostat(state.cost()));
        }
    }

    /// Is told the cost at the end of each epoch, and gives the temperature for the next.
    fn thermostat(self, start: f64) -> impl FnMut(u32) -> f64 {
        let (mut temperature, mut last_cost, mut unchanged) = (start, None, 0);
        move |cost| {
            unchanged = if last_cost.replace(cost) == Some(cost) { unchanged + 1 } else { 0 };
            temperature *= self.factor;
            if self.patience == Some(unchanged) {
                (temperature, last_cost, unchanged) = (start, None, 0);
            }
            temperature.max(self.floor)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn temperatures(floor: f64, patience: Option<u64>, costs: &[u32]) -> Vec<f64> {
        let cooling = Cooling { factor: 0.5, floor, epoch: None, patience };
        costs.iter().copied().map(cooling.thermostat(8.0)).collect()
    }

    #[test]
    fn geometric_cooling_stops_at_its_floor() {
        assert_eq!(temperatures(0.75, None, &[5; 5]), [4.0, 2.0, 1.0, 0.75, 0.75]);
    }

    #[test]
    fn a_reheat_follows_a_frozen_cost() {
        let costs = [9, 9, 4, 4, 4, 4];
        assert_eq!(temperatures(0.0, Some(2), &costs), [4.0, 2.0, 1.0, 0.5, 8.0, 4.0]);
    }
}
