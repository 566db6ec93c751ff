//! Quantiles and curves that assume nothing of a censored run but that it would have gone on.
//!
//! Kaplan-Meier takes censoring to be independent of length. That fails for times under a budget in
//! steps, and for a pool of several kinds of puzzle. Under one common limit the two agree.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::blocks::{Blocks, design_effect};
use super::estimate::{TAIL, TOLERANCE, floor};
use super::select::nth_least;
use super::{End, Estimate, Run, share};

/// The ranks, from 1, of the order statistics of `runs` independent values that bracket a quantile.
/// Where there are too few to bound it, a rank is 0 or `runs + 1`.
pub(super) fn bracket(level: f64, runs: u64) -> (u64, u64) {
    let below = Binomial::new(level, runs).expect("a level is a probability");
    let first = |holds: &dyn Fn(u64) -> bool| {
        let (mut low, mut high) = (0, runs);
        while low < high {
            let middle = low.midpoint(high);
            if holds(middle) { high = middle } else { low = middle + 1 }
        }
        low
    };
    (first(&|rank| below.cdf(rank) > TAIL), first(&|rank| below.sf(rank) <= TAIL) + 1)
}

/// The least of `values` that a `share` of them do not exceed.
fn reaching(values: impl ExactSizeIterator<Item = f64> + Clone, share: f64) -> f64 {
    let rank = (share * values.len() as f64).ceil() as usize;
    match rank {
        0 => f64::NEG_INFINITY,
        _ if rank > values.len() => f64::INFINITY,
        _ => nth_least(values, rank - 1),
    }
}

/// The quantile of `values`: midway between two, where exactly that share lies below.
pub(super) fn quantile_of(values: impl ExactSizeIterator<Item = f64> + Clone, level: f64) -> f64 {
    reaching(values.clone(), level - TOLERANCE).midpoint(reaching(values, level + TOLERANCE))
}

/// A quantile of run lengths, with the exact interval on the effective number of runs, which is at
/// most `units`. The value and the lower end take censored runs to finish where they were stopped;
/// the upper end takes them never to finish.
pub(crate) fn quantile(runs: &Blocks<Run>, level: f64, units: usize) -> Estimate {
    let floor = floor(runs.values().iter().map(|run| run.length));
    let taking = |is_finished_when_stopped: bool| {
        let length =
            |run: &Run| if is_finished_when_stopped { run.at_least() } else { run.at_most() };
        let lengths = || runs.values().iter().map(length);
        let (value, count) = (quantile_of(lengths(), level), lengths().len() as f64);
        let below = lengths().filter(|&each| each <= value).count() as f64 / count;
        let effect = design_effect(runs, |run| f64::from(length(run) <= value) - below);
        let effective = (count / effect + TOLERANCE).min(units as f64).max(1.0) as u64;
        let (low, high) = bracket(level, effective);
        let at = |rank: u64| reaching(lengths(), rank as f64 / effective as f64 - TOLERANCE);
        Estimate::within(value, at(low).clamp(floor, value), at(high).max(value))
    };
    let least = taking(true);
    if runs.values().iter().all(|run| run.end != End::Censored) {
        return least;
    }
    let most = taking(false);
    Estimate { high: most.high, is_lower_bound: most.value > least.value, ..least }
}

/// The share of runs known to finish within `length`. The upper end adds those stopped before it.
pub(crate) fn finished_by(runs: &Blocks<Run>, length: f64, units: usize) -> Estimate {
    let is_open = |run: &Run| run.end == End::Censored && run.length < length;
    let known = share(&runs.map(|run| run.at_most() <= length), units);
    if !runs.values().iter().any(is_open) {
        return known;
    }
    let possible = share(&runs.map(|run| run.at_most() <= length || is_open(run)), units);
    Estimate { high: possible.high, is_lower_bound: true, ..known }
}

impl Blocks<f64> {
    /// The median, with the exact interval between order statistics. It is unknown if a value is
    /// not finite.
    pub fn median(&self) -> Estimate {
        let runs = self.map(|&length| Run { length, end: End::Finished });
        if self.are_numbers() { quantile(&runs, 0.5, usize::MAX) } else { Estimate::UNKNOWN }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Survival;
    use super::super::simulation::{blocks, coverage, cut, ladder, unblocked};
    use super::*;
    use crate::Rng;

    #[test]
    fn under_one_budget_it_agrees_with_kaplan_meier() {
        let whole = [(100, 1, 1e9), (25, 7, 1e9)];
        let censored = [(25, 1, 20.0), (25, 1, 15.0), (25, 1, 10.0), (20, 1, 10.5)];
        for (count, repeats, budget) in whole.into_iter().chain(censored) {
            let runs = ladder(count, repeats, budget);
            assert_eq!(quantile(&runs, 0.5, usize::MAX), Survival::new(&runs).quantile(0.5));
        }
    }

    #[test]
    fn the_last_percentile_needs_368_puzzles_for_an_upper_end() {
        let high = |count, units| quantile(&ladder(count, 1, 1e9), 0.99, units).high;
        assert_eq!([high(367, 367), high(368, 368)], [f64::INFINITY, 368.0]);
        assert_eq!(high(5000, 50), f64::INFINITY);
    }

    #[test]
    fn it_covers_where_the_slow_runs_are_stopped_first_and_kaplan_meier_does_not() {
        // The slower half is cut off at once, so the runs that remain are no sample of it.
        let draw = |rng: &mut Rng| {
            blocks(200, 1, 0.0, rng).map(|&log| cut(log.exp(), if log > 0.0 { 0.2 } else { 9.0 }))
        };
        let quartile = (-0.674_49f64).exp();
        assert!(coverage(quartile, |rng| quantile(&draw(rng), 0.25, 200)) > 0.95);
        assert!(coverage(quartile, |rng| Survival::new(&draw(rng)).quantile(0.25)) < 0.5);
    }

    #[test]
    fn quantiles_and_curves_cover_on_correlated_blocks_where_ignoring_them_does_not() {
        let draw = |rng: &mut Rng| blocks(30, 10, 0.6, rng).map(|log| cut(log.exp(), 2.0));
        type Estimator = fn(&Blocks<Run>) -> Estimate;
        let estimates: [(f64, Estimator); 2] =
            [(1.0, |runs| quantile(runs, 0.5, 300)), (0.5, |runs| finished_by(runs, 1.0, 300))];
        for (truth, estimate) in estimates {
            assert!((0.935..0.99).contains(&coverage(truth, |rng| estimate(&draw(rng)))));
            assert!(coverage(truth, |rng| estimate(&unblocked(&draw(rng)))) < 0.8);
        }
    }

    #[test]
    fn past_the_budget_a_curve_is_a_lower_bound() {
        let at = |length| finished_by(&ladder(20, 1, 10.0), length, 20);
        assert_eq!((at(10.0).value, at(10.0).is_lower_bound), (0.5, false));
        assert_eq!((at(15.0).value, at(15.0).high, at(15.0).is_lower_bound), (0.5, 1.0, true));
    }
}
