//! How often the intervals of `estimate` hold the true value, over seeded repeats of whole runs.
//!
//! `cargo test --test suite coverage_estimate -- --ignored --nocapture` prints each row's share.

use montedoku::study::{CensusRow, RarityStudy};
use montedoku::{Estimate, Shape};
use statrs::distribution::{Binomial, DiscreteCDF};

const REQUIRED: f64 = 0.93;

/// Every 4×4 puzzle from 4 clues up: the (grid, set of cells) pairs, and the unique and the minimal
/// puzzles. From 13 clues up all are unique.
const FOUR: [[u32; 3]; 9] = [
    [524_160, 25_728, 25_728],
    [1_257_984, 284_160, 58_368],
    [2_306_304, 1_041_408, 1536],
    [3_294_720, 2_141_184, 0],
    [3_706_560, 2_961_024, 0],
    [3_294_720, 2_958_336, 0],
    [2_306_304, 2_204_928, 0],
    [1_257_984, 1_239_552, 0],
    [524_160, 522_624, 0],
];

/// log₁₀ P(unique) on 6×6 from 8 clues up, by enumeration.
const SIX: [f64; 4] = [-5.81383, -3.74983, -2.56934, -1.81528];

/// The exact chances of a unique and of a minimal puzzle, where they are known.
type Exact = fn(usize) -> [Option<f64>; 2];

type Column = fn(&CensusRow) -> Estimate;

fn exact_4x4(clues: usize) -> [Option<f64>; 2] {
    let [all, unique, minimal] = FOUR.get(clues - 4).unwrap_or(&[1, 1, 0]).map(f64::from);
    [Some(unique / all), Some(minimal / all)]
}

fn exact_6x6(clues: usize) -> [Option<f64>; 2] {
    let unique = SIX.get(clues - 8).map(|&log| 10f64.powf(log));
    [unique, unique.filter(|_| clues == 8)]
}

/// Runs `study` with each seed and checks every row, for unique and for minimal puzzles.
///
/// Where no exact value is known, a run is held to the mean of the others, which is unbiased. One
/// row's share is too noisy to be held to 93% itself, so it must not be significantly below, and
/// the rows together must reach it. Rows whose chance is 0 or 1 must be covered but do not count.
fn check(name: &str, study: &RarityStudy, seeds: u64, exact: Exact) -> Vec<Vec<CensusRow>> {
    let runs =
        Vec::from_iter((1..=seeds).map(|seed| study.clone().seed(seed).run(&()).unwrap().rows()));
    let least = Binomial::new(REQUIRED, seeds).unwrap().inverse_cdf(0.02) as usize;
    let kinds: [(&str, Column); 2] = [("unique", |row| row.unique), ("minimal", |row| row.minimal)];
    let mut faults = Vec::new();
    for (which, (kind, of)) in kinds.into_iter().enumerate() {
        let mut shares = Vec::new();
        for (index, CensusRow { clues, .. }) in runs[0].iter().enumerate() {
            let estimates = Vec::from_iter(runs.iter().map(|rows| of(&rows[index])));
            let total: f64 = estimates.iter().map(|each| each.value).sum();
            let others = |own: &Estimate| (total - own.value) / (seeds - 1) as f64;
            let truth = |own: &Estimate| exact(*clues)[which].unwrap_or(others(own));
            let covers = |each: &&Estimate| (each.low..=each.high).contains(&truth(each));
            let covered = estimates.iter().filter(covers).count();
            if covered < least {
                faults.push(format!("{kind} at {clues} clues: {covered} of {seeds}"));
            }
            if total > 0.0 && total < seeds as f64 {
                let open = estimates.iter().filter(|each| each.high.is_infinite()).count();
                println!(
                    "{name}, {kind}, {clues} clues: {covered} of {seeds} cover, {open} are open"
                );
                shares.push(covered as f64 / seeds as f64);
            }
        }
        let share = shares.iter().sum::<f64>() / shares.len() as f64;
        println!("{name}, {kind}, all rows: {share:.3}");
        if share < REQUIRED {
            faults.push(format!("{kind} in all: {share}"));
        }
    }
    assert!(faults.is_empty(), "{name}: {faults:?}");
    runs
}

/// No run may buy its coverage with a wide interval for P(unique).
fn assert_tight(runs: &[Vec<CensusRow>], ratio: f64) {
    let widest =
        runs.iter().flatten().map(|row| row.unique.high / row.unique.low).fold(1.0, f64::max);
    println!("the widest interval of P(unique) spans a factor of {widest:.3}");
    assert!(widest < ratio);
}

fn study(side: usize, down_to: usize) -> RarityStudy {
    RarityStudy::new(Shape::from_side(side).unwrap(), down_to)
}

#[test]
#[ignore = "slow"]
fn default_runs_on_4x4_cover_every_row() {
    assert_tight(&check("4×4", &study(4, 4), 300, exact_4x4), 1.08);
}

#[test]
#[ignore = "slow"]
fn default_runs_on_6x6_cover_every_row() {
    assert_tight(&check("6×6", &study(6, 8), 60, exact_6x6), 1.3);
}

#[test]
#[ignore = "slow"]
fn runs_of_few_walkers_on_6x6_cover_every_row() {
    check("6×6 with 10 walkers", &study(6, 8).walkers(10), 300, exact_6x6);
}
