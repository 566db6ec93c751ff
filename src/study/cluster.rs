//! Sweeps and estimates on other machines, which share no disk with this one.
//!
//! An order says all that a worker needs, and a delivery holds finished rows. Only this process
//! writes the folder, so a lost worker costs only its orders, which the cluster gives to another.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::execute::Held;
use super::points::Puzzles;
use super::task::{Bench, Destination, Task};
use super::{Census, Fieldwork, Ledger, Plan, Point, Progress, Run, Survey};
use crate::sample::rarity::{Chances, Effort};
use crate::sample::{Draw, Source, Supply};
use crate::solve::{self, Budget, Solver};
use crate::{Error, Grid, Result, Shape, measure};

/// Orders grow to take about this long, which makes a scheduler's own costs small.
const ORDER_TIME: Duration = Duration::from_millis(500);
const MOST_BLOCKS: usize = 4096;

/// Something that hands orders to [`fulfil`] elsewhere. It must deliver each exactly once.
pub(crate) trait Cluster {
    /// The orders that it can work on at once: at least 1.
    fn threads(&self) -> Result<usize>;
    fn submit(&self, order: String) -> Result<()>;
    /// A delivery, or `None` if none comes within a moment.
    fn collect(&self) -> Result<Option<String>>;
}

#[derive(Serialize, Deserialize)]
enum Order {
    Blocks {
        solvers: Vec<String>,
        measures: Vec<String>,
        budget: (Option<u64>, Option<Duration>),
        seed: u64,
        blocks: Vec<Block>,
    },
    Replica {
        box_label: String,
        sampler: String,
        /// The fewest clues, the starting count and the walkers.
        counts: [usize; 3],
        /// As the client's pilot chose it, so that no worker runs one.
        effort: Effort,
        seed: u64,
        number: usize,
    },
}

#[derive(Serialize, Deserialize)]
struct Block {
    box_label: String,
    /// The ensemble, the sampler and the pattern.
    names: [String; 3],
    clues: usize,
    /// The cells of the user's own puzzles, unless they are to be drawn.
    given: Option<Vec<Vec<u8>>>,
    task: Task,
}

#[derive(Serialize, Deserialize)]
struct Rows {
    lines: Vec<(Destination, String, u64)>,
    block_time: Duration,
}

/// A replica's number, and the bits of its chances: decimals need not come back the same.
type Replica = (usize, Vec<[u64; 2]>);

fn encode(message: &impl Serialize) -> Result<String> {
    serde_json::to_string(message).map_err(|error| Error::failure(error.to_string()))
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Error::failure(format!("a worker runs another build of montedoku than its client: {error}"))
    })
}

/// Keeps the cluster busy with `orders`, and shows `receive` each delivery.
fn circulate(
    cluster: &dyn Cluster,
    progress: &dyn Progress,
    mut orders: impl Iterator<Item = Order>,
    mut receive: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let mut away = 0;
    while !progress.should_stop() {
        for order in orders.by_ref().take((3 * cluster.threads()?).saturating_sub(away)) {
            cluster.submit(encode(&order)?)?;
            away += 1;
        }
        if away == 0 {
            return Ok(());
        }
        if let Some(delivery) = cluster.collect()? {
            receive(&delivery)?;
            away -= 1;
        }
    }
    Err(Error::interrupted())
}

impl Plan {
    /// [`Self::run`], on a cluster.
    pub(crate) fn run_on(
        &self,
        cluster: &dyn Cluster,
        dir: &Path,
        progress: &dyn Progress,
    ) -> Result<Run> {
        // Never 1, which would say that its runs were timed alone.
        self.run_by(dir, cluster.threads()?.max(2), progress, |bench, held| {
            let size = std::cell::Cell::new(1);
            let mut blocks = self.blocks(held).filter_map(|(held, block)| self.pack(held, block));
            let orders = std::iter::from_fn(|| {
                let blocks = Vec::from_iter(blocks.by_ref().take(size.get()));
                (!blocks.is_empty()).then(|| Order::Blocks {
                    solvers: self.solvers.iter().map(|solver| solver.name().to_owned()).collect(),
                    measures: self.measure_names().into_iter().map(str::to_owned).collect(),
                    budget: (self.budget.max_steps, self.budget.timeout),
                    seed: bench.seed,
                    blocks,
                })
            });
            bench.settle(circulate(cluster, progress, orders, |delivery| {
                let Rows { lines, block_time } = decode(delivery)?;
                let fitting = ORDER_TIME.div_duration_f64(block_time) as usize;
                size.set(fitting.clamp(1, MOST_BLOCKS.min(2 * size.get())));
                lines
                    .iter()
                    .try_for_each(|(file, line, n)| (bench.keep)(*file, line.as_bytes(), *n))
            }));
        })
    }

    fn pack(&self, held: &Held<'_>, block: u64) -> Option<Block> {
        let (task, point) = (self.task(held, block)?, held.cell.point.clone());
        let given = match &held.cell.puzzles {
            Puzzles::Drawn(_) => None,
            Puzzles::Given(members) => {
                Some(self.given(members, &task).map(|puzzle| puzzle.cells().to_vec()).collect())
            }
        };
        let (box_label, names) =
            (point.shape.box_label(), [point.ensemble, point.sampler, point.pattern]);
        Some(Block { box_label, names, clues: point.clues, given, task })
    }
}

impl Fieldwork {
    /// [`Self::run`], on a cluster.
    pub(crate) fn run_on(
        self,
        cluster: &dyn Cluster,
        ledger: &Ledger,
        progress: &dyn Progress,
    ) -> Result<Census> {
        self.run_by(Some(ledger), progress, |Self { rarity, seed, .. }, numbers, keep| {
            let orders = numbers.into_iter().map(|number| Order::Replica {
                box_label: rarity.shape.box_label(),
                sampler: rarity.sampler.name().to_owned(),
                counts: [rarity.down_to, rarity.start, rarity.walkers],
                effort: rarity.effort.clone(),
                seed: *seed,
                number,
            });
            circulate(cluster, progress, orders, |delivery| {
                let (number, bits): Replica = decode(delivery)?;
                let chances = bits.iter().map(|pair| pair.map(f64::from_bits));
                progress.advance(rarity.stages() as u64);
                keep(number, chances.map(|[unique, minimal]| Chances { unique, minimal }).collect())
            })
        })
    }
}

/// Choosing a method takes pilot runs, so a worker does it once for each point.
fn supply(point: &Point) -> Result<Arc<Supply>> {
    static KNOWN: LazyLock<Mutex<HashMap<Point, Arc<Supply>>>> = LazyLock::new(Mutex::default);
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(supply) = known().get(point) {
        return Ok(supply.clone());
    }
    let source = Source::new(point.shape).ensemble(&point.ensemble)?.sampler(&point.sampler)?;
    let supply = Arc::new(source.pattern(&point.pattern)?.clues(point.clues).prepare()?);
    Ok(known().entry(point.clone()).or_insert(supply).clone())
}

fn run_block(
    bench: &Bench<'_>,
    Block { box_label, names, clues, given, task }: Block,
) -> Result<()> {
    let shape = Shape::from_box_label(&box_label)?;
    let point = Point::new(shape, names.each_ref().map(String::as_str), clues);
    let draws = match given {
        Some(all) => all.into_iter().map(|cells| Grid::new(shape, cells).map(Draw::from)).collect(),
        None => bench.draw(&*supply(&point)?, &task),
    };
    bench.run(&point, task, draws?)
}

/// A worker's delivery for an order. `own` are the solvers that are not built in.
pub(crate) fn fulfil(
    order: &str,
    own: &[Arc<dyn Solver>],
    progress: &dyn Progress,
) -> Result<String> {
    match decode(order)? {
        Order::Blocks { solvers, measures, budget: (max_steps, timeout), seed, blocks } => {
            let solver = |name: &String| match own.iter().find(|own| own.name() == name) {
                Some(own) => Ok(own.clone()),
                None => solve::named(name).map(Arc::from),
            };
            let solvers = &solvers.iter().map(solver).collect::<Result<Vec<_>>>()?;
            let measures = measures.iter().map(|name| measure::named(name).map(Arc::from));
            let (measures, lines) =
                (&measures.collect::<Result<Vec<_>>>()?, Mutex::new(Vec::new()));
            let keep = |file, line: &[u8], results| {
                let line = String::from_utf8_lossy(line).into_owned();
                lines.lock().unwrap_or_else(PoisonError::into_inner).push((file, line, results));
                Ok(())
            };
            let (budget, failure) = (Budget { max_steps, timeout }, OnceLock::new());
            let bench = Bench { solvers, measures, budget, seed, keep: &keep, progress, failure };
            let (start, count) = (Instant::now(), blocks.len().max(1) as u32);
            blocks.into_iter().try_for_each(|block| bench.settle(run_block(&bench, block)));
            bench.outcome()?;
            let lines = lines.into_inner().unwrap_or_else(PoisonError::into_inner);
            encode(&Rows { lines, block_time: start.elapsed() / count })
        }
        Order::Replica { box_label, sampler, counts, effort, seed, number } => {
            let [down_to, start, walkers] = counts;
            let survey = Survey::new(Shape::from_box_label(&box_label)?, down_to);
            let mut survey = survey.walkers(walkers as u64).seed(seed);
            (survey.start, survey.sampler) = (Some(start), Some(sampler));
            let mut work = survey.prepare(str::to_owned, progress)?;
            work.rarity.effort = effort;
            let chances = work.replica(number, progress)?;
            let bits = chances.iter().map(|each| [each.unique, each.minimal].map(f64::to_bits));
            let replica: Replica = (number, bits.collect());
            encode(&replica)
        }
    }
}
