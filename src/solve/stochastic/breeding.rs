//! How the genetic algorithms choose parents and mix their boxes.

use super::{chance, pick};
use crate::setting::{Parameter, Setting};
use crate::{Result, Rng, Shape};

pub(super) const POPULATION: Parameter = parameter("population", "individuals in a generation");
pub(super) const ELITE: Parameter = parameter("elite", "the fittest, kept unchanged");
pub(super) const SELECTION: Parameter = parameter("selection", "tournament, roulette or rank");
pub(super) const TOURNAMENT: Parameter = parameter("tournament", "entrants (selection=tournament)");
pub(super) const CROSSOVER: Parameter = parameter("crossover", "uniform, point or bands");
pub(super) const CROSSOVER_RATE: Parameter =
    parameter("crossover_rate", "chance of a second parent");

/// Each solver gives it a default of its own.
const fn parameter(name: &'static str, about: &'static str) -> Parameter {
    Parameter { name, default: "", about }
}

/// How one generation gives the next.
pub(super) struct Breeding {
    pub(super) population: usize,
    pub(super) elite: usize,
    pub(super) selection: Selection,
    crossover: Crossover,
    crossover_chance: u64,
}

impl Breeding {
    pub(super) fn read(setting: &Setting<'_>) -> Result<Self> {
        let population = setting.number(POPULATION.name, 2..=10_000)?;
        Ok(Self {
            population,
            elite: setting.number(ELITE.name, 0..=population - 1)?,
            selection: Selection::read(setting)?,
            crossover: setting.choice(CROSSOVER.name, &Crossover::NAMES)?,
            crossover_chance: chance(setting.number(CROSSOVER_RATE.name, 0.0..=1.0)?),
        })
    }

    /// Two parents from a generation that [`Selection::prepare`] has readied.
    #[inline(always)]
    pub(super) fn parents(&self, members: &[Member], wheel: &[f64], rng: &mut Rng) -> [Member; 2] {
        [self.selection.select(members, wheel, rng), self.selection.select(members, wheel, rng)]
    }

    /// The set of boxes that the second parent gives. The top half of `luck` decides if it gives any.
    #[inline(always)]
    pub(super) fn boxes(&self, shape: Shape, luck: u64, rng: &mut Rng) -> u64 {
        self.crossover.boxes(shape, rng) * u64::from(luck >> 32 < self.crossover_chance)
    }
}

/// An individual's cost and its place in the population. The least is the fittest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Member(u64);

impl Member {
    #[inline]
    pub(super) fn new(cost: u32, slot: usize) -> Self {
        Self(u64::from(cost) << 32 | slot as u64)
    }

    #[inline]
    pub(super) fn cost(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub(super) fn slot(self) -> usize {
        self.0 as u32 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Selection {
    /// The fittest of this many, drawn with replacement.
    Tournament(u32),
    /// In proportion to 1 / (1 + cost).
    Roulette,
    /// In proportion to rank, the least fit having 1.
    Rank,
}

impl Selection {
    fn read(setting: &Setting<'_>) -> Result<Self> {
        let kinds =
            [("tournament", None), ("roulette", Some(Self::Roulette)), ("rank", Some(Self::Rank))];
        match setting.choice(SELECTION.name, &kinds)? {
            Some(selection) => Ok(selection),
            None => Ok(Self::Tournament(setting.number(TOURNAMENT.name, 1..=1000)?)),
        }
    }

    /// Readies a generation for [`Self::select`]: `wheel` gets the running total of weights.
    #[inline]
    pub(super) fn prepare(self, members: &mut [Member], wheel: &mut Vec<f64>) {
        wheel.clear();
        let mut total = 0.0;
        let mut add = |weight: f64| {
            total += weight;
            total
        };
        match self {
            Self::Tournament(_) => {}
            Self::Roulette => {
                wheel.extend(members.iter().map(|m| add(1.0 / f64::from(1 + m.cost()))))
            }
            Self::Rank => {
                members.sort_unstable();
                wheel.extend((1..=members.len()).rev().map(|rank| add(rank as f64)));
            }
        }
    }

    #[inline(always)]
    fn select(self, members: &[Member], wheel: &[f64], rng: &mut Rng) -> Member {
        let Self::Tournament(size) = self else {
            let target = rng.unit() * wheel[wheel.len() - 1];
            return members[wheel.partition_point(|&total| total < target)];
        };
        let mut winner = Member(u64::MAX);
        for _ in 0..size / 2 {
            let bits = rng.bits();
            let [a, b] = [bits, bits >> 32].map(|half| members[pick(half as u32, members.len())]);
            winner = winner.min(a.min(b));
        }
        if size % 2 == 1 {
            winner = winner.min(members[pick(rng.bits() as u32, members.len())]);
        }
        winner
    }
}

#[derive(Clone, Copy, Debug)]
enum Crossover {
    /// Each box from either parent.
    Uniform,
    /// The boxes before a random cut from one parent, and the rest from the other.
    Point,
    /// Each band from either parent.
    Bands,
}

impl Crossover {
    const NAMES: [(&str, Self); 3] =
        [("uniform", Self::Uniform), ("point", Self::Point), ("bands", Self::Bands)];

    /// The set of boxes that the second parent gives.
    #[inline(always)]
    fn boxes(self, shape: Shape, rng: &mut Rng) -> u64 {
        let bits = rng.bits();
        match self {
            Self::Uniform => bits,
            Self::Point => u64::MAX << (1 + pick(bits as u32, shape.side() - 1)),
            Self::Bands => {
                let band = (1 << shape.box_rows()) - 1;
                let chosen = (0..shape.box_columns()).filter(|index| bits >> index & 1 == 1);
                chosen.map(|index| band << (index * shape.box_rows())).sum()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_selection_has_its_stated_odds() {
        // By slot, whose costs are 3, 0 and 1.
        for (selection, odds) in [
            (Selection::Tournament(2), [1.0 / 9.0, 5.0 / 9.0, 3.0 / 9.0]),
            (Selection::Tournament(3), [1.0 / 27.0, 19.0 / 27.0, 7.0 / 27.0]),
            (Selection::Roulette, [1.0 / 7.0, 4.0 / 7.0, 2.0 / 7.0]),
            (Selection::Rank, [1.0 / 6.0, 3.0 / 6.0, 2.0 / 6.0]),
        ] {
            let mut members = [Member::new(3, 0), Member::new(0, 1), Member::new(1, 2)];
            let (mut wheel, mut rng, mut shares) = (Vec::new(), Rng::new(1), [0.0f64; 3]);
            selection.prepare(&mut members, &mut wheel);
            (0..100_000)
                .for_each(|_| shares[selection.select(&members, &wheel, &mut rng).slot()] += 1e-5);
            let close = shares.iter().zip(odds).all(|(share, odds)| (share - odds).abs() < 0.007);
            assert!(close, "{selection:?}: {shares:?}");
        }
    }

    #[test]
    fn crossovers_give_the_sets_of_boxes_that_they_promise() {
        let mut rng = Rng::new(1);
        let mut sets = |crossover: Crossover| -> Vec<u64> {
            let shape = Shape::from_side(4).unwrap();
            let seen: BTreeSet<u64> =
                (0..500).map(|_| crossover.boxes(shape, &mut rng) & 15).collect();
            seen.into_iter().collect()
        };
        assert_eq!(sets(Crossover::Uniform).len(), 16);
        assert_eq!(sets(Crossover::Point), [0b1000, 0b1100, 0b1110]);
        assert_eq!(sets(Crossover::Bands), [0b0000, 0b0011, 0b1100, 0b1111]);
    }
}
