//! `chain`: the knock-out chain, corrected so that its stationary law is uniform.
//!
//! A step empties some cells and refills them in one random dive, which proposes a completion with
//! probability 1 / W. Accepting with min(1, W_new / W_old) makes the flow between any two grids
//! equal both ways, so the uniform law is stationary. A knock-out of the whole board can propose
//! any grid, so it is the only stationary law. A dead end or a refusal is a step like any other.
//! A random symmetry, a move of its own that keeps the law, comes before each grid is returned.

mod dive;
mod knockout;

use self::dive::Diver;
use self::knockout::KnockOut;
use super::{Grids, Sampler};
use crate::board::scramble;
use crate::setting::{AUTO, Entry, InForce, Parameter, Setting};
use crate::solve::Stop;
use crate::{Error, Grid, Result, Rng, Shape};

pub(super) const ENTRY: Entry<dyn Sampler> = Entry {
    name: "chain",
    about: "Knock out, refill, and accept by a Metropolis-Hastings rule. Uniform in the limit. \
            One step is one proposal, accepted or not.",
    parameters: &[
        Parameter { name: "burn_in", default: AUTO, about: "steps before the first grid" },
        Parameter { name: "thin", default: AUTO, about: "steps between grids" },
        Parameter {
            name: "knockout",
            default: "mixed",
            about: "mixed (rows, columns and digits), or for study one alone: rows, columns, \
                    digits or cells",
        },
        Parameter {
            name: "keep",
            default: AUTO,
            about: "cells kept, by default a quarter (knockout=cells)",
        },
        Parameter {
            name: "accept",
            default: "metropolis",
            about: "metropolis, or all: BIASED, a negative control",
        },
    ],
    build: |setting| Ok(Box::new(Chain::read(setting)?)),
};

/// The default mix. Lines mix fastest for their cost, and `Cells` slowest at every size.
const MIXED: [KnockOut; 5] =
    [KnockOut::Rows, KnockOut::Rows, KnockOut::Columns, KnockOut::Columns, KnockOut::Digits];

/// The chain with every default.
pub(super) fn standard(shape: Shape) -> impl Grids {
    Walk::new(shape, Plan::default())
}

struct Chain {
    name: String,
    plan: Plan,
    in_force: InForce,
}

/// The parameters, with `None` where the default rule applies.
#[derive(Clone, Copy, Default)]
struct Plan {
    burn_in: Option<u64>,
    thin: Option<u64>,
    only: Option<KnockOut>,
    keep: Option<usize>,
    accept_all: bool,
}

impl Plan {
    /// The slowest observable measured has an autocorrelation time of at most a quarter of the
    /// cells (13 steps on 6×6). This is over 2.5 of those, which leaves a correlation below 0.01.
    fn thin(self, shape: Shape) -> u64 {
        self.thin.unwrap_or((shape.cells() as u64 * 2 / 3).max(40))
    }

    /// The start's order fades by a factor of e every ninth of the cells or sooner.
    fn burn_in(self, shape: Shape) -> u64 {
        self.burn_in.unwrap_or((shape.cells() as u64 * 2).max(120))
    }

    fn keep(self, shape: Shape) -> usize {
        self.keep.unwrap_or(shape.cells() / 4)
    }
}

impl Chain {
    fn read(setting: &Setting<'_>) -> Result<Self> {
        let kinds = [
            ("mixed", None),
            ("cells", Some(KnockOut::Cells)),
            ("digits", Some(KnockOut::Digits)),
            ("rows", Some(KnockOut::Rows)),
            ("columns", Some(KnockOut::Columns)),
        ];
        let only = setting.choice("knockout", &kinds)?;
        let plan = Plan {
            burn_in: setting.number_or_auto("burn_in", 0..=1_000_000_000)?,
            thin: setting.number_or_auto("thin", 1..=1_000_000_000)?,
            only,
            keep: match only {
                Some(KnockOut::Cells) => setting.number_or_auto("keep", 0..=4096)?,
                _ => None,
            },
            accept_all: setting.choice("accept", &[("metropolis", false), ("all", true)])?,
        };
        Ok(Self { name: setting.label(), plan, in_force: setting.in_force() })
    }
}

impl Sampler for Chain {
    fn name(&self) -> &str {
        &self.name
    }

    fn revision(&self) -> u32 {
        1
    }

    fn settings(&self, shape: Shape) -> String {
        self.in_force.describe(&[
            ("burn_in", self.plan.burn_in(shape).to_string()),
            ("thin", self.plan.thin(shape).to_string()),
            ("keep", self.plan.keep(shape).to_string()),
        ])
    }

    fn warning(&self, shape: Shape) -> Option<&'static str> {
        let (plan, standard) = (self.plan, Plan::default());
        if plan.accept_all {
            Some("is biased: its grids are not uniform")
        } else if plan.only.is_some() {
            Some("uses one kind of knock-out, which may not mix: its grids may be far from uniform")
        } else if plan.burn_in(shape) < standard.burn_in(shape) {
            Some("has less than the default burn-in: its first grids may be far from uniform")
        } else if plan.thin(shape) < standard.thin(shape) {
            Some("is thinned less than the default: one chain's grids are correlated")
        } else {
            None
        }
    }

    fn check(&self, shape: Shape) -> Result<()> {
        super::check_keep(&self.name, self.plan.keep(shape), shape)
    }

    fn start(&self, shape: Shape) -> Box<dyn Grids> {
        Box::new(Walk::new(shape, self.plan))
    }
}

/// One running chain.
struct Walk {
    plan: Plan,
    grid: Grid,
    burnt_in: bool,
    holes: Vec<usize>,
    diver: Diver,
}

impl Walk {
    fn new(shape: Shape, plan: Plan) -> Self {
        let grid = Grid::shifted_rows(shape);
        let diver = Diver::new(&grid);
        Self { plan, grid, burnt_in: false, holes: Vec::new(), diver }
    }

    fn step(&mut self, rng: &mut Rng) {
        let knockout = self.plan.only.unwrap_or_else(|| MIXED[rng.below(MIXED.len())]);
        knockout.choose(&self.grid, self.plan.keep(self.grid.shape()), &mut self.holes, rng);
        self.diver.aim(&self.holes);
        let Some(new) = self.diver.propose(&self.grid, rng) else { return };
        if self.plan.accept_all || rng.unit() < libm::exp(new - self.diver.retrace(&self.grid)) {
            self.diver.commit(&mut self.grid);
        }
    }
}

impl Grids for Walk {
    fn next(&mut self, rng: &mut Rng, stop: Stop<'_>) -> Result<Grid> {
        let shape = self.grid.shape();
        let steps = if self.burnt_in { self.plan.thin(shape) } else { self.plan.burn_in(shape) };
        self.burnt_in = true;
        for step in 0..steps {
            if step % 64 == 0 && stop() {
                return Err(Error::interrupted());
            }
            self.step(rng);
        }
        self.grid = scramble(&self.grid, rng);
        Ok(self.grid.clone())
    }
}
