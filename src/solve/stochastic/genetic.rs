//! `genetic`: a generational genetic algorithm whose genes are whole boxes.

use super::breeding::{self, Breeding, Generation, Member};
use super::genome::{Layout, Swap};
use super::{OpenBox, chance, pick};
use crate::cpu::Vectors;
use crate::setting::{Entry, Parameter, Setting};
use crate::solve::builtin::Profile;
use crate::solve::restarts::{self, Restarts};
use crate::solve::{Meter, Solver, Verdict, propagation};
use crate::{Grid, Result, Rng, Shape};

pub(in crate::solve) const ENTRY: Entry<dyn Solver> = Entry {
    name: "genetic",
    about: "A genetic algorithm on whole boxes. One step is one new individual evaluated.",
    parameters: &[
        Parameter { default: "20", ..breeding::POPULATION },
        Parameter { default: "1", ..breeding::ELITE },
        Parameter { default: "tournament", ..breeding::SELECTION },
        Parameter { default: "6", ..breeding::TOURNAMENT },
        Parameter { default: "uniform", ..breeding::CROSSOVER },
        Parameter { default: "0.9", ..breeding::CROSSOVER_RATE },
        Parameter { name: "mutation_rate", default: "1", about: "chance that a child mutates" },
        Parameter { name: "swaps", default: "1", about: "swaps within a box in a mutation" },
        Parameter {
            name: "restarts",
            default: "stale",
            about: "stale, none, fixed, luby or geometric",
        },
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
const PROFILE: Profile = Profile::stochastic("evaluations", |shape| match shape.side() {
    ..=9 => 50_000_000,
    _ => 10_000_000,
});

struct Genetic {
    breeding: Breeding,
    mutation_chance: u64,
    swaps: u32,
    patience: u64,
    restarts: Restarts,
}

impl Genetic {
    fn read(setting: &Setting<'_>) -> Result<Self> {
        let policies = [&[("stale", None)], &restarts::POLICIES[..]].concat();
        let policy = setting.choice("restarts", &policies)?;
        let goes_stale = setting.text("restarts") == "stale";
        Ok(Self {
            breeding: Breeding::read(setting)?,
            mutation_chance: chance(setting.number("mutation_rate", 0.0..=1.0)?),
            swaps: setting.number("swaps", 1..=1000)?,
            patience: if goes_stale { setting.number("patience", 1..=u64::MAX)? } else { u64::MAX },
            restarts: Restarts::under(policy, setting)?,
        })
    }

    fn breed(&self, puzzle: &Grid, vectors: Vectors, meter: &mut Meter, rng: &mut Rng) -> Verdict {
        let shape = puzzle.shape();
        let (clues, boxes) = (Layout::new(shape).clues(puzzle), OpenBox::all(puzzle));
        let [parents, children] = [(); 2].map(|()| self.breeding.generation(clues.len()));
        let mut pool = Pool { swaps: Swap::all(&boxes), clues, boxes, parents, children };
        self.restarts.run(meter, |meter| {
            vectors.run(
                #[inline(always)]
                || {
                    // A local copy stays in registers.
                    let mut stream = rng.clone();
                    let verdict = match shape {
                        // With the shape a constant, the compiler unrolls every loop over boxes.
                        Shape::NINE => self.evolve(Shape::NINE, &mut pool, meter, &mut stream),
                        _ => self.evolve(shape, &mut pool, meter, &mut stream),
                    };
                    *rng = stream;
                    verdict
                },
            )
        })
    }

    /// Evolves one population until it holds a solution, goes stale or runs out of steps.
    #[inline(always)]
    fn evolve(&self, shape: Shape, pool: &mut Pool, meter: &mut Meter, rng: &mut Rng) -> Verdict {
        let layout = Layout::new(shape);
        let words = layout.genome_words();
        let Pool { clues, boxes, swaps, parents, children } = pool;
        let (mut best, mut stale, mut founding) = (u32::MAX, 0, true);
        while stale < self.patience {
            stale += 1;
            let newborn = self.breeding.population - if founding { 0 } else { self.breeding.elite };
            for slot in 0..newborn {
                if !meter.step() {
                    return Verdict::Exhausted;
                }
                let child = &mut children.genomes[slot * words..][..words];
                if founding {
                    child.copy_from_slice(clues);
                    layout.fill(child, boxes, rng);
                } else {
                    let luck = rng.bits();
                    let pair = self.breeding.parents(parents, words, rng);
                    layout.cross(child, pair, self.breeding.boxes(shape, luck, rng));
                    if luck & 0xffff_ffff < self.mutation_chance {
                        for _ in 0..self.swaps {
                            layout.swap(child, swaps[pick(rng.bits() as u32, swaps.len())]);
                        }
                    }
                }
                let cost = layout.cost(child);
                children.members[slot] = Member::new(cost, slot);
                if cost < best {
                    (best, stale) = (cost, 0);
                    meter.record_cost(cost.into());
                    if cost == 0 {
                        return Verdict::Solved(layout.to_grid(child));
                    }
                    if swaps.is_empty() {
                        // The one way to fill the boxes fails, which is a proof.
                        return Verdict::Unsolvable;
                    }
                }
            }
            self.breeding.advance([parents, children], newborn, words);
            if meter.steps_to_trace() == 1
                && let Some(fittest) = parents.members.iter().min()
            {
                meter.record_cost(fittest.cost().into());
            }
            founding = false;
        }
        Verdict::Exhausted
    }
}

/// What a search allocates, kept across restarts.
struct Pool {
    clues: Vec<u64>,
    boxes: Vec<OpenBox>,
    swaps: Vec<Swap>,
    parents: Generation<u64>,
    children: Generation<u64>,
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
            seed: u64,
        ) {
            prop_assume!(puzzle.clash().is_none());
            let genetic = Genetic::read(&Setting::parse(&ENTRY, "genetic").unwrap()).unwrap();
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
