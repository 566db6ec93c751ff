//! `estimate`: replicas of a rarity estimate, as a table and charts.

use std::path::Path;

use rayon::prelude::*;

use super::{Clues, Progress};
use crate::chart::{Axis, Chart, Point, Series};
use crate::rng::derive_seed;
use crate::sample::rarity::{Chances, Rarity, ln_choose};
use crate::sample::{cost_note, grid_count};
use crate::stats::{self, Measured};
use crate::{Result, Rng, files};

/// The files that [`Census::save`] writes.
pub(crate) const CENSUS_FILES: [&str; 5] =
    ["estimate.csv", "p_unique.svg", "p_unique.png", "counts.svg", "counts.png"];

const HEADER: &str = "clues,log10_p_unique,standard_error,log10_p_low,log10_p_high,minimal_share,minimal_share_error,\
    log10_unique_per_grid,log10_minimal_per_grid,minimal_standard_error,log10_minimal_low,log10_minimal_high,\
    log10_unique_puzzles,log10_minimal_puzzles,method,replicas,starved,effective_replicas,minimal_effective_replicas";

/// An interval needs about this many replicas of equal weight.
const ENOUGH_REPLICAS: f64 = 8.0;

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

/// How many puzzles are unique and minimal, from the full grid down.
pub(crate) struct Census {
    rarity: Rarity,
    replicas: usize,
    seed: u64,
    levels: Vec<Level>,
}

/// A binomial share. Half a try each way keeps its error above 0 where all tries agreed.
fn frequency(share: f64, tries: f64) -> Measured {
    let padded = (share * tries + 0.5) / (tries + 1.0);
    Measured {
        estimate: stats::wilson(share, tries),
        standard_error: (padded * (1.0 - padded) / tries).sqrt(),
    }
}

/// How many equal values would share a total as evenly as these do: (Σx)² / Σx².
fn effective_count(values: &[f64]) -> f64 {
    let total: f64 = values.iter().sum();
    if total == 0.0 {
        0.0
    } else {
        values.iter().map(|value| (value / total).powi(2)).sum::<f64>().recip()
    }
}

impl Census {
    pub(crate) fn run(
        rarity: Rarity,
        replicas: usize,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        cost_note(rarity.seconds.map(|seconds| seconds * replicas as f64))
            .inspect(|note| progress.note(note));
        progress.start(0, (replicas * rarity.stages()) as u64);
        let replica = |number: usize| {
            let mut rng = Rng::new(derive_seed(
                seed,
                &format!("replica/{}/{number}", rarity.shape.box_label()),
            ));
            rarity.replica(&mut rng, &|| progress.should_stop(), &|| progress.advance(1))
        };
        // One at a time, so that no thread is left with a queue of long ones.
        let results: Result<Vec<Vec<Chances>>> =
            (0..replicas).into_par_iter().with_max_len(1).map(replica).collect();
        progress.finish();
        let results = results?;

        let level = |clues: usize| {
            let (uniques, minimals): (Vec<f64>, Vec<f64>) =
                results.iter().map(|each| (each[clues].unique, each[clues].minimal)).unzip();
            let [mut unique, mut minimal] =
                [&uniques, &minimals].map(|values| Measured::mean(values));
            // Frequencies are binomial, which gives an interval even where all replicas agree.
            if clues > rarity.start {
                let tries = (replicas * rarity.tries()) as f64;
                [unique, minimal] =
                    [unique, minimal].map(|mean| frequency(mean.estimate.value, tries));
            }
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
        Ok(Self { rarity, replicas, seed, levels })
    }

    /// The CSV. What no replica saw is an empty cell, never 0.
    pub(crate) fn to_csv(&self) -> String {
        let cell = |number: f64| {
            if number.is_finite() { format!("{:.6}", number + 0.0) } else { String::new() }
        };
        let small =
            |number: f64| if number.is_finite() { format!("{number:.5e}") } else { String::new() };
        let log_grids =
            grid_count(self.rarity.shape).map_or(f64::NAN, |count| libm::log10(count as f64));
        let mut text = format!("{HEADER}\n");
        for Level { clues, unique, minimal, share, starved, effective, log_masks } in &self.levels {
            let logs = |measured: &Measured| {
                let estimate = measured.estimate;
                let high = if estimate.high > 0.0 { estimate.high.min(1.0) } else { f64::NAN };
                [estimate.value, estimate.low, high].map(libm::log10)
            };
            let ([p, p_low, p_high], [m, m_low, m_high]) =
                (logs(unique), logs(minimal).map(|log| log + log_masks));
            let (share, share_error) = if m.is_finite() { *share } else { (f64::NAN, f64::NAN) };
            let method = if *clues < self.rarity.start { "splitting" } else { "direct" };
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
                self.replicas,
                effective[0],
                effective[1]
            );
        }
        text
    }

    /// What a reader must know before trusting the rows that splitting made.
    pub(crate) fn warning(&self) -> Option<String> {
        // Where half the replicas' worth is lost, the tail is heavy enough that much may be unseen.
        let enough = ENOUGH_REPLICAS.max(self.replicas as f64 / 2.0);
        let thin = |which: usize, what: &str| {
            let is_thin = |level: &&Level| {
                let effective = level.effective[which];
                // No minimal puzzle seen is no estimate, and where they are many they follow `unique`.
                level.clues <= self.rarity.start
                    && effective < enough
                    && (which == 0 || effective > 0.0 && level.effective[0] >= enough)
            };
            let counts =
                Vec::from_iter(self.levels.iter().rev().filter(is_thin).map(|level| level.clues));
            (!counts.is_empty())
                .then(|| format!("{what} puzzles at {} clues", Clues::write(&counts)))
        };
        let thin = Vec::from_iter([thin(0, "unique"), thin(1, "minimal")].into_iter().flatten());
        (!thin.is_empty()).then(|| {
            format!(
                "the estimates of {} rest on fewer than {enough} replicas' worth of finds, so they are \
                 more often too low than too high and their errors are rough; raise --walkers or --replicas",
                thin.join(" and of ")
            )
        })
    }

    pub(crate) fn save(&self, dir: &Path) -> Result<()> {
        let Rarity { shape, walkers, start, sampler, .. } = &self.rarity;
        let caption = format!(
            "Size: {shape}; sampler: {}; {} independent replicas of {walkers} walkers; seed: {}. Frequencies down to \
             {start} clues and splitting below, with 95% intervals. Counts at which none was seen are left out.{}",
            sampler.name(),
            self.replicas,
            self.seed,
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
        files::replace(&dir.join(CENSUS_FILES[0]), self.to_csv().as_bytes())?;
        let charts = [
            ("p_unique", chart("The chance of one solution", "log₁₀ probability", |_| 0.0)),
            (
                "counts",
                chart("Puzzles in a grid", "log₁₀ puzzles per grid", |level| level.log_masks),
            ),
        ];
        charts.par_iter().try_for_each(|(name, chart)| chart.save(dir.join(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;
    use crate::sample::sampler;

    /// How many of 30 seeds give an interval that holds `truth`.
    fn covering(side: usize, grids: &str, clues: usize, start: Option<usize>, truth: f64) -> usize {
        let covers = |&seed: &u64| {
            let (shape, grids) = (Shape::from_side(side).unwrap(), sampler(grids).unwrap().into());
            let census =
                Census::run(Rarity::new(shape, grids, clues, start, 4).unwrap(), 16, seed, &())
                    .unwrap();
            let estimate = census.levels.last().unwrap().unique.estimate;
            (estimate.low..=estimate.high).contains(&truth)
        };
        (1..=30).filter(covers).count()
    }

    #[test]
    fn intervals_cover_the_known_values_directly_and_by_splitting() {
        for start in [None, Some(7)] {
            assert!(covering(4, "exact", 4, start, 25_728.0 / 524_160.0) >= 25);
        }
        for start in [None, Some(34)] {
            assert!(covering(9, "exact", 30, start, 0.010_155) >= 25);
        }
    }

    #[test]
    fn one_replica_that_carries_the_mean_counts_as_about_one() {
        assert_eq!([&[2.0; 4][..], &[0.0, 3.0], &[0.0; 2]].map(effective_count), [4.0, 1.0, 0.0]);
        assert!(effective_count(&[1e-200, 1e-200, 1e-198]) < 1.1);
    }

    #[test]
    fn a_frequency_of_one_still_has_an_error() {
        assert!((frequency(1.0, 1e4).standard_error / 7.07e-5 - 1.0).abs() < 0.01);
    }

    #[test]
    fn they_miss_when_the_grids_are_biased() {
        assert!(covering(4, "naive:keep=12:rounds=1", 4, None, 25_728.0 / 524_160.0) < 25);
    }
}
