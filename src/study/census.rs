//! What the replicas of a survey found, as a table and charts.

use std::path::Path;

use super::outputs;

use super::Clues;
use super::survey::Fieldwork;
use crate::chart::{Axis, Chart, Point, Series};
use crate::sample::grid_count;
use crate::sample::rarity::{Chances, Rarity, ln_choose};
use crate::stats::{Measured, effective_count};
use crate::{Estimate, Result};

/// The files that [`Census::save`] writes.
pub(super) const CENSUS_FILES: [&str; 5] =
    ["estimate.csv", "p_unique.svg", "p_unique.png", "counts.svg", "counts.png"];

const HEADER: &str = "clues,log10_p_unique,standard_error,log10_p_low,log10_p_high,minimal_share,minimal_share_error,\
    log10_unique_per_grid,log10_minimal_per_grid,minimal_standard_error,log10_minimal_low,log10_minimal_high,\
    log10_unique_puzzles,log10_minimal_puzzles,method,replicas,starved,effective_replicas,minimal_effective_replicas";

/// One clue count's estimates, as chances for a planted puzzle.
struct Level {
    clues: usize,
    unique: Measured,
    minimal: Measured,
    /// The share of unique puzzles that are minimal, and its standard error.
    share: (f64, f64),
    /// The replicas that found no unique puzzle.
    starved: usize,
    /// The [`effective_count`] of the replicas, for unique and for minimal puzzles.
    effective: [f64; 2],
    /// The base-10 logarithm of the number of sets of cells.
    log_masks: f64,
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
/// [`Survey`](super::Survey) found.
pub struct Census {
    work: Fieldwork,
    levels: Vec<Level>,
}

/// The mean of the replicas' chances, whose interval stops at 1 unless it is open.
fn mean_chance(values: &[f64], jump: f64) -> Measured {
    let mut mean = Measured::mean_allowing(values, jump);
    if mean.estimate.high.is_finite() || mean.estimate.value == 1.0 {
        mean.estimate.high = mean.estimate.high.min(1.0);
    }
    mean
}

impl Census {
    /// `results` has what [`Fieldwork::replica`] gave for each replica, in order.
    pub(crate) fn new(work: Fieldwork, results: &[Vec<Chances>]) -> Self {
        let (rarity, replicas) = (&work.rarity, work.replicas);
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
            Level {
                clues,
                unique,
                minimal,
                share: Measured::ratio(&minimals, &uniques),
                starved,
                effective: [&uniques, &minimals].map(|values| effective_count(values)),
                log_masks,
            }
        };
        let levels = (rarity.down_to..=rarity.shape.cells()).rev().map(level).collect();
        Self { work, levels }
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

    /// The table that `montedoku estimate` prints. What no replica saw is an empty cell, never 0,
    /// and an open end is `inf` or `-inf`.
    pub fn to_csv(&self) -> String {
        let cell = |number: f64| {
            if number.is_nan() { String::new() } else { format!("{:.6}", number + 0.0) }
        };
        let small =
            |number: f64| if number.is_finite() { format!("{number:.5e}") } else { String::new() };
        let log_grids =
            grid_count(self.work.rarity.shape).map_or(f64::NAN, |count| libm::log10(count as f64));
        let mut text = format!("{HEADER}\n");
        for Level { clues, unique, minimal, share, starved, effective, log_masks } in &self.levels {
            let logs = |measured: &Measured| {
                let Estimate { value, low, high, .. } = measured.estimate;
                let [value, low] = if value > 0.0 { [value, low] } else { [f64::NAN; 2] };
                [value, low, high].map(libm::log10)
            };
            let ([p, p_low, p_high], [m, m_low, m_high]) =
                (logs(unique), logs(minimal).map(|log| log + log_masks));
            let (share, share_error) = if m.is_finite() { *share } else { (f64::NAN, f64::NAN) };
            let method = if *clues < self.work.rarity.start { "splitting" } else { "direct" };
            let cells = [
                [
                    cell(p),
                    small(unique.log10_error()),
                    cell(p_low),
                    cell(p_high),
                    small(share),
                    small(share_error),
                ],
                [
                    cell(p + log_masks),
                    cell(m),
                    small(minimal.log10_error()),
                    cell(m_low),
                    cell(m_high),
                    cell(p + log_masks + log_grids),
                ],
            ];
            text += &format!(
                "{clues},{},{},{method},{},{starved},{:.1},{:.1}\n",
                cells.as_flattened().join(","),
                cell(m + log_grids),
                self.work.replicas,
                effective[0],
                effective[1]
            );
        }
        text
    }

    /// Names the estimates whose intervals have no upper end, if there are any.
    pub fn warning(&self) -> Option<String> {
        let open = |what: &str, is_open: fn(&Level) -> bool| {
            let levels = self.levels.iter().rev().filter(|level| is_open(level));
            let counts = Vec::from_iter(levels.map(|level| level.clues));
            (!counts.is_empty())
                .then(|| format!("{what} puzzles at {} clues", Clues::write(&counts)))
        };
        let unique = open("unique", |level| level.unique.estimate.high.is_infinite());
        // No minimal puzzle seen is no estimate, and where they are many they follow `unique`.
        let minimal = open("minimal", |level| {
            let Estimate { value, high, .. } = level.minimal.estimate;
            value > 0.0 && high.is_infinite() && level.unique.estimate.high.is_finite()
        });
        let open = Vec::from_iter(unique.into_iter().chain(minimal));
        (!open.is_empty()).then(|| {
            format!(
                "a few replicas carry the estimates of {}, so those may be far too low and their \
                 intervals have no upper end; raise --replicas or --walkers",
                open.join(" and of ")
            )
        })
    }

    /// Writes `estimate.csv`, and the charts `p_unique` and `counts`, into `dir`.
    ///
    /// # Errors
    /// If the folder cannot be written, or one of those files is the user's.
    pub fn save(&self, dir: impl AsRef<Path>) -> Result<()> {
        let dir = dir.as_ref();
        let Rarity { shape, walkers, start, sampler, .. } = &self.work.rarity;
        let most = self.work.rarity.most_walkers();
        let walkers =
            if most > *walkers { format!("{walkers} to {most}") } else { most.to_string() };
        let caption = format!(
            "Size: {shape}; sampler: {}; {} independent replicas of {walkers} walkers; seed: {}. Frequencies down to \
             {start} clues and splitting below, with 95% intervals. Counts at which none was seen are left out.{}",
            sampler.name(),
            self.work.replicas,
            self.work.seed,
            self.warning().map_or_else(String::new, |warning| format!(" Warning: {warning}."))
        );
        let series = |name: &str, pick: fn(&Level) -> Measured, log_scale: fn(&Level) -> f64| {
            let points =
                self.levels.iter().filter(|level| pick(level).estimate.value > 0.0).map(|level| {
                    let (estimate, shift) = (pick(level).estimate, log_scale(level));
                    let [value, low, high] = [estimate.value, estimate.low, estimate.high]
                        .map(|x| libm::log10(x) + shift);
                    Point::new(level.clues as f64, value).interval(low, high)
                });
            Series::new(name, points)
        };
        // Logarithms on a linear axis: a large board's counts overflow any other.
        let chart = |title: &str, label: &str, log_scale: fn(&Level) -> f64| {
            Chart::new(
                format!("{title}: {shape} planted puzzles"),
                Axis::integer("Clues"),
                Axis::linear(label),
            )
            .series(series("unique", |level| level.unique, log_scale))
            .series(series("minimal", |level| level.minimal, log_scale))
            .caption(&caption)
        };
        let charts = [
            ("p_unique", chart("The chance of one solution", "log₁₀ probability", |_| 0.0)),
            (
                "counts",
                chart("Puzzles in a grid", "log₁₀ puzzles per grid", |level| level.log_masks),
            ),
        ];
        let mut all = outputs::drawn(&charts)?;
        all.push((CENSUS_FILES[0].to_owned(), self.to_csv().into_bytes()));
        outputs::save(dir, &all)
    }
}
