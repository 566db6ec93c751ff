//! Diagnostics of Markov chains, after Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
//!
//! Each function takes one series for each chain, all of one length and at least 8 long.

use statrs::distribution::{ContinuousCDF, Normal};

use super::order::quantile_of;
use super::ranks::weight_below;

/// What some chains' draws of one observable say.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Diagnosis {
    pub(crate) mean: f64,
    /// Of the mean, allowing for autocorrelation.
    pub(crate) standard_error: f64,
    /// The integrated autocorrelation time: draws for each independent one.
    pub(crate) autocorrelation_time: f64,
    /// The effective sample size of the rank-normalised draws.
    pub(crate) bulk_size: f64,
    /// The larger of the rank-normalised split R-hats of the draws and of their spread.
    pub(crate) r_hat: f64,
}

/// `None` if the observable never varied, which says nothing of mixing.
pub(crate) fn diagnose(chains: &[Vec<f64>]) -> Option<Diagnosis> {
    let all = chains.concat();
    let (mean, variance) = moments(&all);
    let halves = split(chains);
    if halves.iter().flatten().all(|&draw| draw == halves[0][0]) {
        return None;
    }
    let draws = halves.concat();
    let median = quantile_of(draws.iter().copied(), 0.5);
    let folded: Vec<Vec<f64>> =
        halves.iter().map(|half| half.iter().map(|draw| (draw - median).abs()).collect()).collect();
    let (normal, time, count) =
        (normalise(&halves), autocorrelation_time(&halves), draws.len() as f64);
    Some(Diagnosis {
        mean,
        standard_error: (variance * time / count).sqrt(),
        autocorrelation_time: time,
        bulk_size: count / autocorrelation_time(&normal),
        // `max` passes over the NaN of a spread that never varies.
        r_hat: r_hat(&normal).max(r_hat(&normalise(&folded))),
    })
}

/// The mean and the unbiased variance.
pub(super) fn moments(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, squares / (values.len() - 1) as f64)
}

/// Each chain's two halves, so that drift shows as disagreement.
fn split(chains: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let half = chains[0].len() / 2;
    let halves = chains.iter().flat_map(|chain| [&chain[..half], &chain[chain.len() - half..]]);
    halves.map(<[f64]>::to_vec).collect()
}

/// The normal scores of the pooled ranks, ties sharing their mean rank.
fn normalise(chains: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let below = weight_below(&chains.concat(), |_| 1.0);
    let count = below.len() as f64;
    let score = |below: &f64| Normal::standard().inverse_cdf((below + 0.125) / (count + 0.25));
    below.chunks(chains[0].len()).map(|chain| chain.iter().map(score).collect()).collect()
}

/// The mean variance within chains, and the estimate that adds the variance between them.
fn variances(chains: &[Vec<f64>]) -> (f64, f64) {
    let length = chains[0].len() as f64;
    let (means, each): (Vec<f64>, Vec<f64>) = chains.iter().map(|chain| moments(chain)).unzip();
    let within = moments(&each).0;
    (within, within * (length - 1.0) / length + moments(&means).1)
}

fn r_hat(chains: &[Vec<f64>]) -> f64 {
    let (within, pooled) = variances(chains);
    (pooled / within).sqrt()
}

/// By Geyer's initial monotone sequence, on autocorrelations that count chains' disagreement.
fn autocorrelation_time(chains: &[Vec<f64>]) -> f64 {
    let (length, (within, pooled)) = (chains[0].len(), variances(chains));
    let centre = |chain: &Vec<f64>| -> Vec<f64> {
        let mean = moments(chain).0;
        chain.iter().map(|draw| draw - mean).collect()
    };
    let centred: Vec<Vec<f64>> = chains.iter().map(centre).collect();
    let count = (length * chains.len()) as f64;
    let correlation = |lag: usize| {
        let products =
            centred.iter().flat_map(|chain| chain.iter().zip(&chain[lag..]).map(|(a, b)| a * b));
        if lag == 0 { 1.0 } else { 1.0 - (within - products.sum::<f64>() / count) / pooled }
    };
    let (mut time, mut least) = (-1.0, f64::INFINITY);
    for lag in (0..length - 1).step_by(2) {
        let (even, odd) = (correlation(lag), correlation(lag + 1));
        if even + odd <= 0.0 || lag + 4 >= length {
            time += even.max(0.0);
            break;
        }
        least = least.min(even + odd);
        time += 2.0 * least;
    }
    time.max(1.0 / count.log10())
}

#[cfg(test)]
mod tests {
    use super::super::simulation::normal;
    use super::*;
    use crate::Rng;

    /// Four stationary AR(1) chains of unit variance, whose autocorrelation time is known.
    fn autoregressive(memory: f64, length: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
        let chain = |_| {
            let mut value = normal(rng);
            let next = |_| {
                value = memory * value + (1.0 - memory * memory).sqrt() * normal(rng);
                value
            };
            (0..length).map(next).collect()
        };
        (0..4).map(chain).collect()
    }

    #[test]
    fn an_autoregressive_series_gets_its_known_time_size_and_error() {
        for memory in [0.0, 0.5, 0.9] {
            let time = (1.0 + memory) / (1.0 - memory);
            let found = diagnose(&autoregressive(memory, 50_000, &mut Rng::new(1))).unwrap();
            assert!((found.autocorrelation_time / time - 1.0).abs() < 0.12, "{found:?}");
            assert!((found.bulk_size * time / 200_000.0 - 1.0).abs() < 0.12, "{found:?}");
            let error = (time / 200_000.0).sqrt();
            assert!((found.standard_error / error - 1.0).abs() < 0.06, "{found:?}");
            assert!(found.r_hat < 1.003, "{found:?}");
        }
    }

    #[test]
    fn r_hat_sees_a_chain_that_is_shifted_or_narrow_and_chains_that_all_drift() {
        let faults: [fn(usize, usize, f64) -> f64; 3] = [
            |chain, _, draw| draw + f64::from(chain == 0),
            |chain, _, draw| if chain == 0 { draw / 3.0 } else { draw },
            |_, step, draw| draw + step as f64 / 500.0,
        ];
        for fault in faults {
            let mut chains = autoregressive(0.3, 1000, &mut Rng::new(1));
            for (index, chain) in chains.iter_mut().enumerate() {
                for (step, draw) in chain.iter_mut().enumerate() {
                    *draw = fault(index, step, *draw);
                }
            }
            assert!(diagnose(&chains).unwrap().r_hat > 1.05);
        }
    }

    #[test]
    fn a_constant_says_nothing_and_chains_stuck_apart_say_the_worst() {
        assert!(diagnose(&[vec![3.0; 20], vec![3.0; 20]]).is_none());
        assert!(diagnose(&[vec![3.0; 20], vec![4.0; 20]]).unwrap().r_hat > 100.0);
    }
}
