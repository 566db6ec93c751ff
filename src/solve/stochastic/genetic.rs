//! `genetic`: a generational genetic algorithm whose genes are whole parts, such as boxes.

use std::ops::Range;

use super::breeding::{self, Breeding, Generation};
use super::cell_genome::Cells;
use super::genome::{Encoding, Layout, Swap};
#[cfg(target_arch = "x86_64")]
use super::nine_genome::Nine;
use super::selection::Member;
use super::{OpenPart, chance, is_tuned, pick};
use crate::cpu::Vectors;
use crate::setting::{Entry, Parameter, Setting};
use crate::solve::builtin::Profile;
use crate::solve::restarts::{self, Restarts};
use crate::solve::{Meter, Solver, Verdict, propagation};
use crate::{Grid, Result, Rng, Shape};

pub(in crate::solve) const ENTRY: Entry<dyn Solver> = Entry {
    name: "genetic",
    about: "A genetic algorithm on whole boxes (or regions, or rows). One step is one new \
            individual evaluated.",
    parameters: &[
        Parameter { default: "20", ..breeding::POPULATION },
        Parameter { default: "1", ..breeding::ELITE },
        Parameter { default: "tournament", ..breeding::SELECTION },
        Parameter { default: "6", ..breeding::TOURNAMENT },
        Parameter { default: "uniform", ..breeding::CROSSOVER },
        Parameter { default: "0.9", ..breeding::CROSSOVER_RATE },
        Parameter { name: "mutation_rate", default: "1", about: "chance that a child mutates" },
        Parameter { name: "swaps", default: "1", about: "swaps within a gene in a mutation" },
        restarts::STALE_POLICY,
        Parameter {
            name: "patience",
            default: "500",
            about: "generations with no new best before a restart (restarts=stale)",
        },
        restarts::CUTOFF,
        propagation::parameter("none"),
    ],
    build: |setting| {
        let (genetic, auto) = (Genetic::read(setting)?, |_| Vec::new());
        PROFILE.after_propagation(setting, auto, move |narrowed, meter, rng| {
            genetic.breed(&narrowed.puzzle, Vectors::best(), meter, rng)
        })
    },
};

// An evaluation's cost grows with the board, so this is a few seconds on each.
const PROFILE: Profile = Profile {
    revision: 2,
    ..Profile::stochastic("evaluations", |shape| match shape.side() {
        _ if !is_tuned(shape) => 1_000_000_000 / shape.cells().max(81) as u64,
        ..=9 => 50_000_000,
        _ => 10_000_000,
    })
};

struct Genetic {
    breeding: Breeding,
    mutation_chance: u64,
    swaps: u32,
    patience: u64,
    restarts: Restarts,
}

impl Genetic {
    fn read(setting: &Setting<'_>) -> Result<Self> {
        let (restarts, goes_stale) = Restarts::read_or_stale(setting)?;
        Ok(Self {
            breeding: Breeding::read(setting)?.by_table(),
            mutation_chance: chance(setting.number("mutation_rate", 0.0..=1.0)?),
            swaps: setting.number("swaps", 1..=1000)?,
            patience: if goes_stale { setting.number("patience", 1..=u64::MAX)? } else { u64::MAX },
            restarts,
        })
    }

    fn breed(&self, puzzle: &Grid, vectors: Vectors, meter: &mut Meter, rng: &mut Rng) -> Verdict {
        let shape = puzzle.shape();
        #[cfg(target_arch = "x86_64")]
        if let Some(nine) = Nine::new(shape, vectors) {
            return Pool::new(self, || nine, puzzle, vectors).search(meter, rng);
        }
        match shape {
            // With the shape a constant, the compiler unrolls every loop over boxes.
            Shape::NINE => {
                Pool::new(self, || Layout::new(Shape::NINE), puzzle, vectors).search(meter, rng)
            }
            Shape::SIXTEEN => {
                Pool::new(self, || Layout::new(Shape::SIXTEEN), puzzle, vectors).search(meter, rng)
            }
            _ if is_tuned(shape) => {
                let layout = Layout::new(shape);
                Pool::new(self, || layout, puzzle, vectors).search(meter, rng)
            }
            _ => {
                let cells = Cells::new(shape);
                Pool::new(self, || cells, puzzle, vectors).search(meter, rng)
            }
        }
    }
}

/// The most children that are made before any is evaluated. In two short loops the processor works
/// on several children at once.
const BROOD: usize = 32;

/// A search on one puzzle. What it allocates is kept across restarts.
struct Pool<'a, E: Encoding, F> {
    genetic: &'a Genetic,
    /// Each loop makes the encoding for itself, so that the compiler sees a constant one as such.
    encode: F,
    vectors: Vectors,
    clues: Vec<E::Word>,
    parts: Vec<OpenPart>,
    swaps: Vec<Swap>,
    parents: Generation<E::Word>,
    children: Generation<E::Word>,
}

impl<'a, E: Encoding, F: Fn() -> E + Copy> Pool<'a, E, F> {
    fn new(genetic: &'a Genetic, encode: F, puzzle: &Grid, vectors: Vectors) -> Self {
        let (clues, parts) = (encode().clues(puzzle), OpenPart::all(puzzle));
        let [parents, children] = [(); 2].map(|()| genetic.breeding.generation(clues.len()));
        Self { genetic, encode, vectors, swaps: Swap::all(&parts), clues, parts, parents, children }
    }

    fn search(mut self, meter: &mut Meter, rng: &mut Rng) -> Verdict {
        self.genetic.restarts.run(meter, |meter| self.evolve(meter, rng))
    }

    /// Evolves one population until it holds a solution, goes stale or runs out of steps.
    fn evolve(&mut self, meter: &mut Meter, rng: &mut Rng) -> Verdict {
        let Genetic { breeding, patience, .. } = self.genetic;
        let (mut best, mut stale, mut founding) = (u32::MAX, 0, true);
        while stale < *patience {
            let newborn = breeding.population - if founding { 0 } else { breeding.elite };
            // A founder is dear, and on an easy puzzle one of the first may be a solution.
            let (brood, before) = (if founding { 1 } else { BROOD }, best);
            let mut slots = 0..0;
            while slots.end < newborn {
                slots = slots.end..newborn.min(slots.end + brood);
                if founding {
                    self.found(slots.start, rng);
                } else {
                    self.cross(slots.clone(), rng);
                }
                if let Some(verdict) = self.evaluate(slots.clone(), &mut best, meter) {
                    return verdict;
                }
            }
            self.vectors.run(
                #[inline(always)]
                || {
                    let words = (self.encode)().genome_words();
                    breeding.advance([&mut self.parents, &mut self.children], newborn, words);
                },
            );
            if meter.steps_to_trace() == 1
                && let Some(fittest) = self.parents.members.iter().min()
            {
                meter.record_cost(fittest.cost().into());
            }
            (stale, founding) = (if best < before { 0 } else { stale + 1 }, false);
        }
        Verdict::Exhausted
    }

    fn found(&mut self, slot: usize, rng: &mut Rng) {
        let child = &mut self.children.genomes[slot * self.clues.len()..][..self.clues.len()];
        child.copy_from_slice(&self.clues);
        (self.encode)().fill(child, &mut self.parts, rng);
    }

    /// Makes the children in these slots, by crossover and mutation.
    fn cross(&mut self, slots: Range<usize>, rng: &mut Rng) {
        let (&Genetic { mutation_chance, swaps: count, .. }, swaps) = (self.genetic, &*self.swaps);
        let (breeding, parents, encode) = (&self.genetic.breeding, &self.parents, self.encode);
        let genomes = &mut self.children.genomes[..];
        self.vectors.run(
            #[inline(always)]
            move || {
                // A local copy stays in registers.
                let (encoding, mut stream) = (encode(), rng.clone());
                let words = encoding.genome_words();
                for child in genomes[slots.start * words..slots.end * words].chunks_exact_mut(words)
                {
                    let pair = breeding.parents(parents, words, &mut stream);
                    encoding.cross(
                        child,
                        pair,
                        breeding.parts_at_once(encoding.shape(), &mut stream),
                    );
                    let luck = stream.bits();
                    if luck >> 32 < mutation_chance {
                        encoding.swap(child, swaps[pick(luck as u32, swaps.len())]);
                        for _ in 1..count {
                            encoding.swap(child, swaps[pick(stream.bits() as u32, swaps.len())]);
                        }
                    }
                }
                *rng = stream;
            },
        );
    }

    /// Takes a step for each of these children, and lowers `best`. Gives a verdict if that ends the
    /// attempt.
    fn evaluate(
        &mut self,
        slots: Range<usize>,
        best: &mut u32,
        meter: &mut Meter,
    ) -> Option<Verdict> {
        self.vectors.run(
            #[inline(always)]
            || {
                let (encoding, Generation { members, genomes, .. }) =
                    ((self.encode)(), &mut self.children);
                let words = encoding.genome_words();
                let children = genomes[slots.start * words..slots.end * words].chunks_exact(words);
                for ((slot, member), child) in slots.clone().zip(&mut members[slots]).zip(children)
                {
                    if !meter.step() {
                        return Some(Verdict::Exhausted);
                    }
                    let cost = encoding.cost(child);
                    *member = Member::new(cost, slot);
                    if cost < *best {
                        *best = cost;
                        meter.record_cost(cost.into());
                        if cost == 0 {
                            return Some(Verdict::Solved((self.encode)().to_grid(child)));
                        }
                        if self.swaps.is_empty() {
                            // The one way to fill the parts fails, which is a proof.
                            return Some(Verdict::Unsolvable);
                        }
                    }
                }
                None
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rng;
    use crate::solve::NEVER;
    use crate::testing::{any_planted, damaged_puzzle, seeded};

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn the_vector_and_plain_paths_breed_alike(
            puzzle in prop_oneof![any_planted(25, 0.0..0.8), damaged_puzzle(Shape::NINE, 0..=60)],
            label in prop::sample::select(&[
                "genetic",
                "genetic:population=70:elite=3:crossover=bands:swaps=2",
                "genetic:selection=roulette:crossover=point:mutation_rate=0.5",
            ]),
            seed: u64,
        ) {
            prop_assume!(puzzle.clash().is_none());
            let genetic = Genetic::read(&Setting::parse(&ENTRY, label).unwrap()).unwrap();
            let at = |vectors| {
                let (mut meter, mut rng) = (Meter::new(3000, None, NEVER), Rng::new(seed));
                let verdict = genetic.breed(&puzzle, vectors, &mut meter, &mut rng);
                (verdict, meter.steps(), meter.best_cost(), rng.bits())
            };
            let ends = Vec::from_iter(Vectors::all().map(at));
            prop_assert!(ends.iter().all(|end| *end == ends[0]));
        }
    }
}
