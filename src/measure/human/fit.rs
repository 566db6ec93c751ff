//! Fitting the model by least squares on the logarithm of time, and cross-validating it.

use std::iter::zip;

use super::{ENTRY, MAX_COEFFICIENT, NAMES, TERMS, Terms, log_seconds, means, play, terms};
use crate::measure::builtin::Work;
use crate::measure::play::PLAYS;
use crate::measure::stream;
use crate::solve::{Meter, NEVER};
use crate::stats::spearman;
use crate::{Error, Estimate, Grid, Result, Rng, Shape};

pub(crate) const FOLDS: usize = 10;
const MIN_PUZZLES: usize = 2 * FOLDS;
/// A term is left out if the earlier ones explain all but this share of its sum of squares.
const REDUNDANT: f64 = 1e-9;

/// A puzzle's terms, and the logarithm of its time.
type Observation = (Terms, f64);

pub(crate) struct Fit {
    /// The measure with the coefficients fitted on every puzzle.
    pub(crate) label: String,
    /// Between each time and its prediction by a fit on the other folds.
    pub(crate) spearman: Estimate,
    /// The coefficients that the puzzles say nothing of, which are 0.
    pub(crate) unfitted: Vec<&'static str>,
}

/// The terms that the measure, with its default plays and this seed, finds in `puzzle`.
pub(crate) fn terms_of(puzzle: &Grid, seed: u64) -> Result<Terms> {
    let plays = ENTRY.parameters.iter().find(|parameter| parameter.name == PLAYS.name);
    let plays = plays.and_then(|plays| plays.default.parse().ok()).expect("the entry lists it");
    let (mut meter, mut rng) = (Meter::unlimited(NEVER), stream(ENTRY.name, puzzle, seed));
    let sums = play(puzzle, plays, &mut Work::new(&mut meter, puzzle.shape(), 1), &mut rng);
    sums.map(|sums| terms(means(&sums))).map_err(|reason| {
        let cause = reason.split(';').next().unwrap_or(reason);
        Error::input(format!("the model has no value for this puzzle ({cause}); remove the row"))
    })
}

/// Fits the positive `seconds` of distinct puzzles of one size. `seed` deals them into folds.
pub(crate) fn fit(shape: Shape, terms: &[Terms], seconds: &[f64], seed: u64) -> Result<Fit> {
    if terms.len() < MIN_PUZZLES {
        return Err(Error::input(format!(
            "a fit needs at least {MIN_PUZZLES} different puzzles, not {}",
            terms.len()
        )));
    }
    let logs = seconds.iter().map(|&seconds| libm::log(seconds));
    let mut data: Vec<Observation> = terms.iter().copied().zip(logs).collect();
    let coefficients = least_squares(data.iter());
    Rng::new(seed).shuffle(&mut data);
    let times = Vec::from_iter(data.iter().map(|(_, time)| *time));
    let spearman = spearman(zip(held_out_predictions(&data), times)).ok_or_else(|| {
        Error::input("every puzzle has the same time, so there is nothing to fit")
    })?;

    let (mut label, mut unfitted) = (ENTRY.name.to_owned(), Vec::new());
    for (name, coefficient) in NAMES.into_iter().zip(coefficients) {
        if coefficient.is_some_and(|coefficient| coefficient.abs() > MAX_COEFFICIENT) {
            return Err(Error::input(format!(
                "`{name}` comes out beyond ±{MAX_COEFFICIENT}; check the times, or add puzzles \
                 that differ more"
            )));
        }
        label += &format!(":{name}={:.3}", coefficient.unwrap_or(0.0));
        unfitted.extend(coefficient.is_none().then_some(name));
    }
    if shape != Shape::NINE {
        label += &format!(":size={}", shape.side());
    }
    Ok(Fit { label, spearman, unfitted })
}

/// Each observation's prediction by a fit on the folds that it is not in.
fn held_out_predictions(data: &[Observation]) -> Vec<f64> {
    let models: [Terms; FOLDS] = std::array::from_fn(|fold| {
        let others = data.iter().enumerate().filter(|(index, _)| index % FOLDS != fold);
        least_squares(others.map(|(_, observation)| observation)).map(|c| c.unwrap_or(0.0))
    });
    data.iter().zip(models.iter().cycle()).map(|((terms, _), m)| log_seconds(m, terms)).collect()
}

/// Gauss-Jordan elimination on the normal equations. A redundant term gets no coefficient.
fn least_squares<'a>(data: impl Iterator<Item = &'a Observation>) -> [Option<f64>; TERMS] {
    let mut rows = [[0.0; TERMS + 1]; TERMS];
    for (terms, time) in data {
        for (row, term) in rows.iter_mut().zip(terms) {
            row.iter_mut().zip(terms.iter().chain([time])).for_each(|(sum, x)| *sum += term * x);
        }
    }
    let (sums, mut is_used) = (rows, [false; TERMS]);
    for term in 0..TERMS {
        let pivot = rows[term];
        is_used[term] = pivot[term] > REDUNDANT * sums[term][term];
        for other in (0..TERMS).filter(|&other| is_used[term] && other != term) {
            let factor = rows[other][term] / pivot[term];
            rows[other].iter_mut().zip(pivot).for_each(|(sum, x)| *sum -= factor * x);
        }
    }
    std::array::from_fn(|term| is_used[term].then(|| rows[term][TERMS] / rows[term][term]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::simulation::normal;

    fn noise(count: usize, rng: &mut Rng) -> Vec<Observation> {
        (0..count).map(|_| ([1.0, normal(rng), normal(rng), normal(rng)], normal(rng))).collect()
    }

    #[test]
    fn exact_data_give_back_their_coefficients_and_a_constant_term_gets_none() {
        let mut data = noise(30, &mut Rng::new(1));
        for (terms, time) in &mut data {
            terms[2] = 0.7;
            *time = log_seconds(&[2.0, -1.5, 0.0, 0.25], terms);
        }
        let rounded = least_squares(data.iter()).map(|c| c.map(|c| (c * 1e9).round() / 1e9));
        assert_eq!(rounded, [Some(2.0), Some(-1.5), None, Some(0.25)]);
    }

    #[test]
    fn on_pure_noise_held_out_predictions_show_no_skill_where_fitted_ones_do() {
        let (mut rng, mut held_out, mut fitted) = (Rng::new(1), 0.0, 0.0);
        for _ in 0..200 {
            let data = noise(30, &mut rng);
            let times = Vec::from_iter(data.iter().map(|(_, time)| *time));
            let model = least_squares(data.iter()).map(Option::unwrap);
            let own = Vec::from_iter(data.iter().map(|(terms, _)| log_seconds(&model, terms)));
            held_out +=
                spearman(zip(held_out_predictions(&data), times.clone())).unwrap().value / 200.0;
            fitted += spearman(zip(own, times)).unwrap().value / 200.0;
        }
        assert!(held_out < 0.0 && fitted > 0.2, "{held_out} {fitted}");
    }
}
