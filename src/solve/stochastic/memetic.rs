//! `memetic`: a genetic algorithm in which every child is annealed before it is judged.

use super::breeding::{self, Breeding};
use super::landscape::Landscape;
use super::schedule::natural_temperature;
use super::selection::Member;
use crate::setting::{AUTO, Entry, Parameter, Setting};
use crate::solve::restarts::{self, Restarts};
use crate::solve::{Meter, Solver, Verdict, propagation};
use crate::{Result, Rng};

pub(in crate::solve) const ENTRY: Entry<dyn Solver> = Entry {
    name: "memetic",
    about: "A genetic algorithm on whole boxes (or regions, or rows) whose children are annealed. \
            One step is one proposed swap of two blanks in one of those.",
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
    build,
};

fn build(setting: &Setting<'_>) -> Result<Box<dyn Solver>> {
    let memetic = Memetic {
        breeding: Breeding::read(setting)?,
        temperature: setting.number_or_auto("temperature", 0.0..=1e6)?,
        walk: setting.number_or_auto("walk", 1..=u64::MAX)?,
    };
    let restarts = Restarts::read(setting)?;
    let auto = |shape| vec![("temperature", natural_temperature(shape).to_string())];
    super::PROPOSALS.after_propagation(setting, auto, move |narrowed, meter, rng| {
        let mut child = Landscape::new(&narrowed.puzzle);
        restarts.run(meter, |meter| memetic.evolve(&mut child, meter, rng))
    })
}

struct Memetic {
    breeding: Breeding,
    temperature: Option<f64>,
    walk: Option<u64>,
}

impl Memetic {
    /// Evolves one population until a child is a solution or the meter ends.
    fn evolve(&self, child: &mut Landscape<'_>, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict {
        let (shape, breeding) = (child.puzzle.shape(), &self.breeding);
        child.set_temperature(self.temperature.unwrap_or_else(|| natural_temperature(shape)));
        let cells = shape.cells();
        let [mut parents, mut children] = [(); 2].map(|()| breeding.generation(cells));
        for generation in 1.. {
            let newborn = breeding.population - if generation == 1 { 0 } else { breeding.elite };
            // Short walks suit easy puzzles and long ones hard puzzles, so by default they grow.
            let walk = self.walk.unwrap_or(16 * cells as u64 * generation);
            for slot in 0..newborn {
                if generation == 1 {
                    child.randomise(meter, rng);
                } else {
                    let pair = breeding.parents(&parents, cells, rng);
                    child.cross(pair, breeding.parts(shape, rng.bits(), rng));
                }
                if child.is_rigid() || !child.traced_walk(walk, meter, rng) {
                    return child.verdict();
                }
                children.genomes[slot * cells..][..cells].copy_from_slice(child.digits());
                children.members[slot] = Member::new(child.cost(), slot);
            }
            breeding.advance([&mut parents, &mut children], newborn, cells);
        }
        Verdict::Exhausted
    }
}
