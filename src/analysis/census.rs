//! What the replicas of an estimate found.

use crate::Estimate;
use crate::lists::ranges;
use crate::sample::rarity::{Chances, Rarity, ln_choose};
use crate::stats::{Measured, effective_count};

/// One clue count's estimates, as chances for a planted puzzle.
pub(crate) struct Level {
    pub(crate) clues: usize,
    pub(crate) unique: Measured,
    pub(crate) minimal: Measured,
    /// The share of unique puzzles that are minimal, and its standard error.
    pub(crate) share: (f64, f64),
    /// The replicas that found no unique puzzle.
    pub(crate) starved: usize,
    /// The [`effective_count`] of the replicas, for unique and for minimal puzzles.
    pub(crate) effective: [f64; 2],
    /// The base-10 logarithm of the number of sets of cells.
    pub(crate) log_masks: f64,
}

/// How rare unique and minimal puzzles are at one clue count. Where no replica saw one, the value is 0.
/// Where a few replicas carry an estimate, its upper end is infinite.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CensusRow {
    /// The number of clues.
    pub clues: usize,
    /// The chance that a planted puzzle has one solution.
    pub unique: Estimate,
    /// The chance that it also has no spare clue.
    pub minimal: Estimate,
    /// The base-10 logarithm of the number of sets of cells, which turns a chance into puzzles per
    /// grid.
    pub log10_cell_sets: f64,
}

/// How many puzzles are unique and minimal, from the full grid down: what a
/// [`RarityStudy`](crate::study::RarityStudy) found.
pub struct Census {
    pub(crate) rarity: Rarity,
    pub(crate) replicas: usize,
    pub(crate) seed: u64,
    pub(crate) levels: Vec<Level>,
}

/// The mean of the replicas' chances, whose interval stops at 1 unless it is open.
pub(super) fn mean_chance(values: &[f64], jump: f64) -> Measured {
    let mut mean = Measured::mean_allowing(values, jump);
    if mean.estimate.high.is_finite() || mean.estimate.value == 1.0 {
        mean.estimate.high = mean.estimate.high.min(1.0);
    }
    mean
}

impl Census {
    /// `results` has each replica's chances, by clue count.
    pub(crate) fn new(rarity: Rarity, seed: u64, results: &[Vec<Chances>]) -> Self {
        let replicas = results.len();
        let average = |values: &[f64]| values.iter().sum::<f64>() / replicas as f64;
        let unique_at =
            |clues: usize| average(&Vec::from_iter(results.iter().map(|each| each[clues].unique)));
        let level = |clues: usize| {
            let (uniques, minimals): (Vec<f64>, Vec<f64>) =
                results.iter().map(|each| (each[clues].unique, each[clues].minimal)).unzip();
            let [unique, minimal] = [&uniques, &minimals].map(|values| {
                // Frequencies are binomial, which gives an interval even where all replicas agree.
                if clues > rarity.start {
                    Measured::frequency(average(values), (replicas * rarity.tries()) as f64)
                } else {
                    mean_chance(values, rarity.one_family(clues, unique_at))
                }
            });
            let starved = uniques.iter().filter(|&&chance| chance == 0.0).count();
            let log_masks = ln_choose(rarity.shape.cells(), clues) / std::f64::consts::LN_10;
            let share = Measured::ratio(&minimals, &uniques);
            let effective = [&uniques, &minimals].map(|values| effective_count(values));
            Level { clues, unique, minimal, share, starved, effective, log_masks }
        };
        let levels = (rarity.down_to..=rarity.shape.cells()).rev().map(level).collect();
        Self { rarity, replicas, seed, levels }
    }

    /// A row for each clue count, falling. The rows share their replicas, so their errors are
    /// correlated.
    pub fn rows(&self) -> Vec<CensusRow> {
        let row = |level: &Level| CensusRow {
            clues: level.clues,
            unique: level.unique.estimate,
            minimal: level.minimal.estimate,
            log10_cell_sets: level.log_masks,
        };
        self.levels.iter().map(row).collect()
    }

    /// Names the estimates whose intervals have no upper end, if there are any.
    pub fn warning(&self) -> Option<String> {
        let open = |what: &str, is_open: fn(&Level) -> bool| {
            let levels = self.levels.iter().rev().filter(|level| is_open(level));
            let counts = Vec::from_iter(levels.map(|level| level.clues));
            (!counts.is_empty()).then(|| format!("{what} puzzles at {} clues", ranges(&counts)))
        };
        let unique = open("unique", |level| {
            level.unique.estimate.value > 0.0 && level.unique.estimate.high.is_infinite()
        });
        let unseen = open("unique", |level| level.unique.estimate.value == 0.0).map(|puzzles| {
            format!("no replica found {puzzles}: there may be none, or it takes more --replicas or --walkers")
        });
        // No minimal puzzle seen is no estimate, and where they are many they follow `unique`.
        let minimal = open("minimal", |level| {
            let Estimate { value, high, .. } = level.minimal.estimate;
            value > 0.0 && high.is_infinite() && level.unique.estimate.high.is_finite()
        });
        let open = Vec::from_iter(unique.into_iter().chain(minimal));
        let few = (!open.is_empty()).then(|| {
            format!(
                "a few replicas carry the estimates of {}, so those may be far too low and their \
                 intervals have no upper end; raise --replicas or --walkers",
                open.join(" and of ")
            )
        });
        few.into_iter().chain(unseen).reduce(|few, unseen| format!("{few}; and {unseen}"))
    }
}
