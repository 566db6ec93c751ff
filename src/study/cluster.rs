//! Sweeps and estimates on other machines, which share no disk with this one.
//!
//! An order says all that a worker needs, and a delivery holds finished rows. Only this process
//! writes the folder, so a lost worker costs only its orders, which the cluster gives to another.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::manifest::FORMAT;
use super::task::{Batch, Bench, Destination, Origin, Task};
use super::{Census, Fieldwork, Ledger, Plan, Point, Progress, Run, Survey, points, schedule};
use crate::sample::rarity::{Chances, Effort};
use crate::sample::{ENSEMBLES, PILOT_REVISION, SAMPLERS, Supply};
use crate::setting::{self, Entry};
use crate::solve::{self, Budget, Solver};
use crate::{Error, Grid, Result, Shape, measure};

/// Orders grow to take about this long, which makes a scheduler's own costs small.
const ORDER_TIME: Duration = Duration::from_millis(500);
const MOST_BATCHES: usize = 4096;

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
        batches: Vec<Packed>,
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

/// A [`Batch`] that can be sent.
#[derive(Serialize, Deserialize)]
struct Packed {
    box_label: String,
    /// The ensemble, the sampler and the pattern.
    names: [String; 3],
    clues: usize,
    /// The cells of the user's own puzzles by sample, unless they are to be drawn.
    given: Option<BTreeMap<u32, Vec<u8>>>,
    tasks: Vec<Task>,
    group_size: usize,
}

impl Packed {
    fn new(Batch { point, origin, tasks, group_size }: Batch<'_>) -> Self {
        let given = match origin {
            Origin::Drawn(_) => None,
            Origin::Given(all) => {
                Some(all.iter().map(|(&at, p)| (at, p.cells().to_vec())).collect())
            }
        };
        let Point { shape, ensemble, sampler, pattern, clues } = point.clone();
        let (box_label, names) = (shape.box_label(), [ensemble, sampler, pattern]);
        Self { box_label, names, clues, given, tasks, group_size }
    }

    /// Its point, and the supply of its puzzles if they are drawn.
    fn source(&self) -> Result<(Point, Option<Arc<Supply>>)> {
        let (shape, names) = (Shape::from_box_label(&self.box_label)?, self.names.each_ref());
        let point = Point::new(shape, names.map(String::as_str), self.clues);
        let supply = self.given.is_none().then(|| supply(&point)).transpose()?;
        Ok((point, supply))
    }

    fn unpack(self, (point, supply): &(Point, Option<Arc<Supply>>)) -> Result<Batch<'_>> {
        let puzzle = |(sample, cells)| Ok((sample, Grid::new(point.shape, cells)?));
        let origin = match supply {
            Some(supply) => Origin::Drawn(supply),
            None => {
                Origin::Given(self.given.into_iter().flatten().map(puzzle).collect::<Result<_>>()?)
            }
        };
        Ok(Batch { point, origin, tasks: self.tasks, group_size: self.group_size })
    }
}

#[derive(Serialize, Deserialize)]
struct Rows {
    lines: Vec<(Destination, String, u64)>,
    batch_time: Duration,
}

/// A replica's number, and the bits of its chances: decimals need not come back the same.
type Replica = (usize, Vec<[u64; 2]>);

/// The revision of every built-in part, and of the rows' format. A worker's must be its client's.
pub(crate) fn revisions() -> Result<BTreeMap<String, u32>> {
    fn of<T: ?Sized>(
        kind: &str,
        registry: &[Entry<T>],
        revision: fn(&T) -> u32,
    ) -> Result<Vec<(String, u32)>> {
        let one = |entry: &Entry<T>| {
            let part = setting::build(kind, registry, entry.name)?;
            Ok((format!("the {kind} `{}`", entry.name), revision(&part)))
        };
        registry.iter().map(one).collect()
    }
    let parts = [
        of("solver", solve::SOLVERS, |part| part.revision())?,
        of("measure", measure::MEASURES, |part| part.revision())?,
        of("ensemble", ENSEMBLES, |part| part.revision())?,
        of("sampler", SAMPLERS, |part| part.revision())?,
        vec![
            ("the run folder".to_owned(), FORMAT),
            ("splitting's pilot".to_owned(), PILOT_REVISION),
        ],
    ];
    Ok(parts.into_iter().flatten().collect())
}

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
        let threads = cluster.threads()?.max(2);
        self.run_by(dir, threads, progress, |bench, held| {
            let size = std::cell::Cell::new(1);
            let mut all = self.batches(held, threads).map(Packed::new);
            let orders = std::iter::from_fn(|| {
                let batches = Vec::from_iter(all.by_ref().take(size.get()));
                (!batches.is_empty()).then(|| Order::Blocks {
                    solvers: self.solvers.iter().map(|solver| solver.name().to_owned()).collect(),
                    measures: self.measure_names().into_iter().map(str::to_owned).collect(),
                    budget: (self.budget.max_steps, self.budget.timeout),
                    seed: bench.seed,
                    batches,
                })
            });
            bench.settle(circulate(cluster, progress, orders, |delivery| {
                let Rows { lines, batch_time } = decode(delivery)?;
                let fitting = ORDER_TIME.div_duration_f64(batch_time) as usize;
                size.set(fitting.clamp(1, MOST_BATCHES.min(2 * size.get())));
                lines
                    .iter()
                    .try_for_each(|(file, line, n)| (bench.keep)(*file, line.as_bytes(), *n))
            }));
        })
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
    let supply = Arc::new(points::supply(point)?);
    Ok(known().entry(point.clone()).or_insert(supply).clone())
}

/// A worker's delivery for an order. `own` are the solvers that are not built in.
pub(crate) fn fulfil(
    order: &str,
    own: &[Arc<dyn Solver>],
    progress: &dyn Progress,
) -> Result<String> {
    match decode(order)? {
        Order::Blocks { solvers, measures, budget: (max_steps, timeout), seed, batches } => {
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
            let sources = batches.iter().map(Packed::source).collect::<Result<Vec<_>>>()?;
            let (start, count) = (Instant::now(), batches.len().max(1) as u32);
            let batches = batches.into_iter().zip(&sources).map(|(each, from)| each.unpack(from));
            schedule::run(&bench, batches.collect::<Result<Vec<_>>>()?.into_iter());
            bench.outcome()?;
            let lines = lines.into_inner().unwrap_or_else(PoisonError::into_inner);
            encode(&Rows { lines, batch_time: start.elapsed() / count })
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
