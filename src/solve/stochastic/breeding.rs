//! How the genetic algorithms make one generation from another.

use super::selection::{MOST_MEMBERS, Member, Selection, Wheel};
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

fn read_selection(setting: &Setting<'_>) -> Result<Selection> {
    let kinds = [
        ("tournament", None),
        ("roulette", Some(&Selection::Roulette)),
        ("rank", Some(&Selection::Rank)),
    ];
    match setting.choice(SELECTION.name, &kinds)? {
        Some(selection) => Ok(selection.clone()),
        None => Ok(Selection::Tournament(setting.number(TOURNAMENT.name, 1..=1000)?)),
    }
}

/// How one generation gives the next.
pub(super) struct Breeding {
    pub(super) population: usize,
    pub(super) elite: usize,
    selection: Selection,
    crossover: Crossover,
    crossover_chance: u64,
}

impl Breeding {
    pub(super) fn read(setting: &Setting<'_>) -> Result<Self> {
        let population = setting.number(POPULATION.name, 2..=MOST_MEMBERS)?;
        Ok(Self {
            population,
            elite: setting.number(ELITE.name, 0..=population - 1)?,
            selection: read_selection(setting)?,
            crossover: setting.choice(CROSSOVER.name, &Crossover::NAMES)?,
            crossover_chance: chance(setting.number(CROSSOVER_RATE.name, 0.0..=1.0)?),
        })
    }

    /// The same odds with fewer random numbers, for a solver whose children cost little: a parent's
    /// rank is drawn from a table, where the odds depend on nothing else.
    pub(super) fn by_table(self) -> Self {
        Self { selection: self.selection.by_table(self.population), ..self }
    }

    /// A generation whose genomes each have this many `words`.
    pub(super) fn generation<T: Clone + Default>(&self, words: usize) -> Generation<T> {
        let members = vec![Member::default(); self.population];
        Generation { members, genomes: vec![T::default(); self.population * words], wheel: None }
    }

    /// The genomes of two parents.
    #[inline(always)]
    pub(super) fn parents<'a, T>(
        &self,
        from: &'a Generation<T>,
        words: usize,
        rng: &mut Rng,
    ) -> [&'a [T]; 2] {
        let [first, second] = self.selection.couple(&from.members, &from.wheel, rng);
        [from.genome(first, words), from.genome(second, words)]
    }

    /// Makes the children parents, once the fittest parents fill the slots past the `newborn`.
    /// The elite take the last slots and so lose ties, which lets the search cross plateaus.
    #[inline(always)]
    pub(super) fn advance<T: Copy>(
        &self,
        [parents, children]: [&mut Generation<T>; 2],
        newborn: usize,
        words: usize,
    ) {
        let elite = self.population - newborn;
        match self.selection {
            // They were sorted to be parents.
            Selection::Table(_) | Selection::Rank => {}
            _ if elite > 1 => parents.members.sort_unstable(),
            _ => parents.members[0] = *parents.members.iter().min().expect("there are members"),
        }
        for (slot, &member) in (newborn..).zip(&parents.members[..elite]) {
            children.genomes[slot * words..][..words]
                .copy_from_slice(parents.genome(member, words));
            children.members[slot] = Member::new(member.cost(), slot);
        }
        std::mem::swap(parents, children);
        parents.wheel = self.selection.wheel(&mut parents.members);
    }

    /// The set of parts that the second parent gives. The top half of `luck` decides if it gives any.
    #[inline(always)]
    pub(super) fn parts(&self, shape: Shape, luck: u64, rng: &mut Rng) -> u128 {
        let mut bits = u128::from(rng.bits());
        if shape.is_wide() {
            bits |= u128::from(rng.bits()) << 64;
        }
        self.parts_by(shape, luck, bits)
    }

    /// [`Self::parts`] from one random number, where half of it has a bit for each part.
    #[inline(always)]
    pub(super) fn parts_at_once(&self, shape: Shape, rng: &mut Rng) -> u128 {
        let luck = rng.bits();
        match shape.side() {
            ..=32 => self.parts_by(shape, luck, (luck as u32).into()),
            _ => self.parts(shape, luck, rng),
        }
    }

    #[inline(always)]
    fn parts_by(&self, shape: Shape, luck: u64, bits: u128) -> u128 {
        self.crossover.parts(shape, bits) * u128::from(luck >> 32 < self.crossover_chance)
    }
}

pub(super) struct Generation<T> {
    pub(super) members: Vec<Member>,
    /// By slot.
    pub(super) genomes: Vec<T>,
    wheel: Wheel,
}

impl<T> Generation<T> {
    #[inline(always)]
    fn genome(&self, member: Member, words: usize) -> &[T] {
        &self.genomes[member.slot() * words..][..words]
    }
}

#[derive(Clone, Copy, Debug)]
enum Crossover {
    /// Each part from either parent.
    Uniform,
    /// The parts before a random cut from one parent, and the rest from the other.
    Point,
    /// Each band from either parent. Without boxes, each part is a band.
    Bands,
}

impl Crossover {
    const NAMES: [(&str, Self); 3] =
        [("uniform", Self::Uniform), ("point", Self::Point), ("bands", Self::Bands)];

    /// The set of parts that the second parent gives. `bits` are random: 32, or one for each part.
    #[inline(always)]
    fn parts(self, shape: Shape, bits: u128) -> u128 {
        match self {
            Self::Uniform => bits,
            Self::Point => u128::MAX << (1 + pick(bits as u32, shape.side() - 1)),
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
    fn crossovers_give_the_sets_of_boxes_that_they_promise() {
        let mut rng = Rng::new(1);
        let mut sets = |crossover: Crossover| -> Vec<u128> {
            let shape = Shape::from_side(4).unwrap();
            let seen: BTreeSet<u128> =
                (0..500).map(|_| crossover.parts(shape, rng.bits().into()) & 15).collect();
            seen.into_iter().collect()
        };
        assert_eq!(sets(Crossover::Uniform).len(), 16);
        assert_eq!(sets(Crossover::Point), [0b1000, 0b1100, 0b1110]);
        assert_eq!(sets(Crossover::Bands), [0b0000, 0b0011, 0b1100, 0b1111]);
    }
}
