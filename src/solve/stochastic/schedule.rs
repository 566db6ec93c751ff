//! Annealing's temperature over time.

use crate::setting::Setting;
use crate::{Result, Shape};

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
pub(super) struct Schedule {
    /// The fixed or the starting temperature; `None` leaves it to the schedule's rule.
    pub(super) temperature: Option<f64>,
    /// `None` for a fixed temperature.
    pub(super) cooling: Option<Cooling>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cooling {
    factor: f64,
    floor: f64,
    /// Proposals at each temperature; `None` for the square of the number of blanks.
    pub(super) epoch: Option<u64>,
    /// The epochs that may end on the same cost before a reheat; `None` never reheats.
    patience: Option<u64>,
}

impl Schedule {
    pub(super) fn read(setting: &Setting<'_>) -> Result<Self> {
        let kinds = [("fixed", None), ("geometric", Some(false)), ("reheat", Some(true))];
        let cooling = setting.choice("schedule", &kinds)?.map(|reheats| -> Result<Cooling> {
            Ok(Cooling {
                factor: setting.number("cooling", 0.0..=1.0)?,
                floor: setting.number("floor", 0.0..=1e6)?,
                epoch: setting.number_or_auto("epoch", 1..=u64::MAX)?,
                patience: reheats.then(|| setting.number("patience", 1..=u64::MAX)).transpose()?,
            })
        });
        let temperature = setting.number_or_auto("temperature", 0.0..=1e6)?;
        Ok(Self { temperature, cooling: cooling.transpose()? })
    }
}

/// One pass through a [`Cooling`] schedule.
pub(super) struct Thermostat {
    cooling: Cooling,
    start: f64,
    temperature: f64,
    last_cost: Option<u32>,
    unchanged: u64,
}

impl Thermostat {
    pub(super) fn new(cooling: Cooling, start: f64) -> Self {
        Self { cooling, start, temperature: start, last_cost: None, unchanged: 0 }
    }

    pub(super) fn temperature(&self) -> f64 {
        self.temperature.max(self.cooling.floor)
    }

    /// Ends an epoch that left the state at `cost`.
    pub(super) fn advance(&mut self, cost: u32) {
        let frozen = self.last_cost.replace(cost) == Some(cost);
        self.unchanged = if frozen { self.unchanged + 1 } else { 0 };
        self.temperature *= self.cooling.factor;
        if self.cooling.patience == Some(self.unchanged) {
            *self = Self::new(self.cooling, self.start);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn temperatures(floor: f64, patience: Option<u64>, costs: &[u32]) -> Vec<f64> {
        let mut thermostat =
            Thermostat::new(Cooling { factor: 0.5, floor, epoch: None, patience }, 8.0);
        let after = |&cost| {
            thermostat.advance(cost);
            thermostat.temperature()
        };
        costs.iter().map(after).collect()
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
