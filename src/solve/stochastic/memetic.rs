//! `memetic`: a genetic algorithm in which every child is annealed before it is judged.

use super::breeding::{self, Breeding, Member};
use super::landscape::{Landscape, Metropolis};
use super::schedule::natural_temperature;
use crate::setting::{AUTO, Entry, InForce, Parameter, Setting};
use crate::solve::propagation::{self, Propagation};
use crate::solve::restarts::{self, Restarts};
use crate::solve::{Meter, Solver, Verdict};
use crate::{Grid, Result, Rng, Shape};

pub(in crate::solve) const ENTRY: Entry<dyn Solver> = Entry {
    name: "memetic",
    about: "A genetic algorithm on whole boxes whose children are annealed. One step is one \
            proposed swap of two blanks in a box.",
    parameters: &[
        Parameter { default: "6", ..breeding::POPULATION },
        Parameter { default: "0", ..breeding::ELITE },
        Parameter { default: "tournament", ..breeding::SELECTION },
        Parameter { default: "2", ..breeding::TOURNAMENT },
        Parameter { default: "bands", ..breeding::CROSSOVER },
        Parameter { default: "0.5", ..breeding::CROSSOVER_RATE },
        Parameter {
            name: "temperature",
            default: AUTO,
            about: "of a child's walk, by default 0.7 / ln(side); 0 is local search",
        },
        Parameter {
            name: "walk",
            default: AUTO,
            about: "proposals for each child, by default 16 a cell times the generation's number",
        },
        restarts::POLICY,
        restarts::CUTOFF,
        propagation::parameter("none"),
    ],
    build: |setting| Ok(Box::new(Memetic::read(setting)?)),
};

struct Memetic {
    name: String,
    breeding: Breeding,
    temperature: Option<f64>,
    walk: Option<u64>,
    restarts: Restarts,
    propagation: Propagation,
    in_force: InForce,
}

#[derive(Default)]
struct Generation {
    members: Vec<Member>,
    /// By slot.
    digits: Vec<Vec<u8>>,
}

impl Generation {
    fn add(&mut self, cost: u32, digits: &[u8]) {
        self.members.push(Member::new(cost, self.digits.len()));
        self.digits.push(digits.to_vec());
    }
}

impl Memetic {
    fn read(setting: &Setting<'_>) -> Result<Self> {
        Ok(Self {
            name: setting.label(),
            breeding: Breeding::read(setting)?,
            temperature: setting.number_or_auto("temperature", 0.0..=1e6)?,
            walk: setting.number_or_auto("walk", 1..=u64::MAX)?,
            restarts: Restarts::read_policy(setting)?,
            propagation: Propagation::read(setting)?,
            in_force: setting.in_force(),
        })
    }

    fn temperature(&self, shape: Shape) -> f64 {
        self.temperature.unwrap_or_else(|| natural_temperature(shape))
    }

    /// Short walks suit easy puzzles and long ones hard puzzles, so by default they grow.
    fn walk(&self, shape: Shape, generation: u64) -> u64 {
        self.walk.unwrap_or(16 * shape.cells() as u64 * generation)
    }

    /// Evolves one population until a child is a solution or the meter ends.
    fn evolve(
        &self,
        shape: Shape,
        child: &mut Landscape<'_>,
        meter: &mut Meter<'_>,
        rng: &mut Rng,
    ) -> Verdict {
        let rule = Metropolis::at(self.temperature(shape));
        let (mut parents, mut wheel) = (Generation::default(), Vec::new());
        for generation in 1.. {
            let (mut children, elite) =
                (Generation::default(), self.breeding.elite.min(parents.members.len()));
            for _ in elite..self.breeding.population {
                if parents.members.is_empty() {
                    child.randomise(meter, rng);
                } else {
                    let pair = self.breeding.parents(&parents.members, &wheel, rng);
                    let his = self.breeding.boxes(shape, rng.bits(), rng);
                    child.cross(pair.map(|parent| &*parents.digits[parent.slot()]), his);
                }
                if child.is_rigid()
                    || !child.traced_walk(&rule, self.walk(shape, generation), meter, rng)
                {
                    return child.verdict();
                }
                children.add(child.cost(), child.digits());
            }
            // The elite take the last slots and so lose ties, which lets the search cross plateaus.
            parents.members.sort_unstable();
            for member in &parents.members[..elite] {
                children.add(member.cost(), &parents.digits[member.slot()]);
            }
            parents = children;
            self.breeding.selection.prepare(&mut parents.members, &mut wheel);
        }
        Verdict::Exhausted
    }
}

impl Solver for Memetic {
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
        self.in_force.describe(&[("temperature", self.temperature(shape).to_string())])
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict {
        self.propagation.before(puzzle, meter, |narrowed, meter| {
            let mut child = Landscape::new(&narrowed.puzzle);
            self.restarts.run(meter, |meter| self.evolve(puzzle.shape(), &mut child, meter, rng))
        })
    }
}
