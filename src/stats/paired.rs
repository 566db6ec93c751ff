//! The bootstrap over blocks, for a mean or a paired difference, and Holm's correction.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::estimate::{Estimate, TAIL, TOLERANCE, student};
use super::tail::Moments;
use crate::Rng;

/// Blocks are dealt into at most this many batches, which are as independent as they are. The
/// bootstrap's cost then does not grow with the data.
const BATCHES: usize = 100;
const RESAMPLES: usize = 2000;
/// No approximation is to be trusted this far out.
const LEAST_P: f64 = 1e-12;

/// The totals of some logarithms by batch of blocks.
#[derive(Clone, Debug)]
pub(crate) struct Totals {
    batches: Vec<Batch>,
    /// The same values by the period in which they were measured. Times that are measured together
    /// share the state of the machine, and dealing them into batches would hide that.
    periods: Vec<Batch>,
    /// How far unseen long runs could move their mean.
    unseen: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Batch {
    sum: f64,
    count: f64,
}

/// A mean, and the evidence that it is not 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TestResult {
    pub(crate) estimate: Estimate,
    /// Two-sided.
    pub(crate) p: f64,
}

/// The mean of the values in some batches, and its standard error.
fn mean_and_error(batches: &[Batch]) -> (f64, f64) {
    let (sum, count) = batches.iter().fold((0.0, 0.0), |(s, c), b| (s + b.sum, c + b.count));
    let (mean, n) = (sum / count, batches.len() as f64);
    let squares: f64 = batches.iter().map(|batch| (batch.sum - mean * batch.count).powi(2)).sum();
    (mean, (squares * n / (n - 1.0)).sqrt() / count)
}

impl Totals {
    /// Of blocks that each come with the number of their period, which must be small. There must be
    /// a block, and none may be empty.
    pub(crate) fn by_period(
        blocks: impl IntoIterator<Item = (usize, impl IntoIterator<Item = f64>)>,
    ) -> Self {
        let (mut batches, mut periods, mut means) = (Vec::new(), Vec::new(), Moments::default());
        for (index, (period, block)) in blocks.into_iter().enumerate() {
            batches.extend((index < BATCHES).then(Batch::default));
            periods.resize(periods.len().max(period + 1), Batch::default());
            let (sum, count) = block.into_iter().fold((0.0, 0.0), |(s, c), x| (s + x, c + 1.0));
            for batch in [&mut batches[index % BATCHES], &mut periods[period]] {
                *batch = Batch { sum: batch.sum + sum, count: batch.count + count };
            }
            means.add(sum / count);
        }
        periods.retain(|period| period.count > 0.0);
        Self { batches, periods, unseen: means.unseen_in_logs() }
    }

    pub(crate) fn mean(&self) -> f64 {
        mean_and_error(&self.batches).0
    }

    /// The totals of the differences from `other`, whose values pair off with these.
    pub(crate) fn minus(&self, other: &Self) -> Self {
        let differences = |these: &[Batch], others: &[Batch]| {
            these.iter().zip(others).map(|(a, b)| Batch { sum: a.sum - b.sum, ..*a }).collect()
        };
        let batches = differences(&self.batches, &other.batches);
        let periods = differences(&self.periods, &other.periods);
        Self { batches, periods, unseen: self.unseen - other.unseen }
    }

    /// If the periods differ more than the batches explain: the standard error that they show, and
    /// the law of the mean over it. `error` is the batches'.
    fn drift(&self, error: f64) -> Option<(f64, StudentsT)> {
        let (_, whole) = (self.periods.len() > 1).then(|| mean_and_error(&self.periods))?;
        let explained = (whole > error).then(|| (error / whole).powi(2))?;
        // From the batches' degrees of freedom to the periods', as the excess takes over.
        let [batches, periods] = [&self.batches, &self.periods].map(|all| all.len() as f64 - 1.0);
        let freedom = 1.0 / (explained.powi(2) / batches + (1.0 - explained.powi(2)) / periods);
        Some((whole, StudentsT::new(0.0, 1.0, freedom).ok()?))
    }

    /// The chance of a total this far from 0, if each batch's sign were a coin's.
    fn by_flipping(&self) -> f64 {
        let total = |signs: u128| {
            let signed =
                |(at, batch): (usize, &Batch)| [batch.sum, -batch.sum][(signs >> at & 1) as usize];
            self.batches.iter().enumerate().map(signed).sum::<f64>().abs()
        };
        let (mut rng, seen) = (Rng::new(0), total(0) * (1.0 - TOLERANCE));
        let mut coins = || u128::from(rng.bits()) << 64 | u128::from(rng.bits());
        let beyond = (0..RESAMPLES).filter(|_| total(coins()) >= seen).count();
        // Two of the ways for the coins to fall give this very total, however few are tried.
        let leaning = self.batches.iter().filter(|batch| batch.sum != 0.0).count() as i32;
        (beyond as f64 / RESAMPLES as f64).max(0.5f64.powi(leaning - 1))
    }

    /// The symmetric bootstrap-t interval and test. The same totals always give the same answer.
    ///
    /// Neither is let claim more than Student's t would, which also resolves chances too small for
    /// the resamples. Nor is the chance below that of the sign-flip test, which is exact for a
    /// solver against itself. Both allow for any drift from one period to the next.
    pub(crate) fn test(&self) -> TestResult {
        let (batches, n) = (&self.batches, self.batches.len());
        let (value, error) = mean_and_error(batches);
        let within = |reach: f64, p: f64| {
            let (low, high) =
                (value - reach + self.unseen.min(0.0), value + reach + self.unseen.max(0.0));
            let p = p.max(self.by_flipping()).clamp(LEAST_P, 1.0);
            TestResult { estimate: Estimate::within(value, low, high), p }
        };
        let Ok(law) = StudentsT::new(0.0, 1.0, (n - 1) as f64) else {
            return within(f64::INFINITY, 1.0);
        };
        if error == 0.0 {
            return within(0.0, 0.0);
        }
        let (mut rng, mut drawn) = (Rng::new(0), batches.clone());
        let resample = |_| {
            drawn.fill_with(|| batches[rng.below(n)]);
            let (mean, error) = mean_and_error(&drawn);
            // A resample with no spread bounds nothing.
            if error > 0.0 { (mean - value).abs() / error } else { f64::INFINITY }
        };
        let mut pivots: Vec<f64> = (0..RESAMPLES).map(resample).collect();
        // Unseen runs may take the mean towards 0, and the test must agree with the interval.
        let pivot = (value.abs() + (self.unseen * value.signum()).min(0.0)).max(0.0) / error;
        let beyond = pivots.iter().filter(|&&each| each >= pivot).count() as f64;
        let rank = ((1.0 - 2.0 * TAIL) * RESAMPLES as f64) as usize;
        let critical = pivots.select_nth_unstable_by(rank, f64::total_cmp).1.max(student(n));
        let (reach, p) = (critical * error, (beyond / RESAMPLES as f64).max(2.0 * law.sf(pivot)));
        let Some((whole, law)) = self.drift(error) else { return within(reach, p) };
        let reach = reach.max(law.inverse_cdf(1.0 - TAIL) * whole);
        within(reach, p.max(2.0 * law.sf(pivot * error / whole)))
    }
}

/// Holm's adjusted p-values: rejecting those up to a level errs anywhere with at most that chance.
///
/// They are among `hypotheses` in all, of which the rest have not been tested.
pub(crate) fn holm(chances: &[f64], hypotheses: usize) -> Vec<f64> {
    let mut order = Vec::from_iter(0..chances.len());
    order.sort_by(|&a, &b| chances[a].total_cmp(&chances[b]));
    let (mut adjusted, mut most) = (vec![0.0; chances.len()], 0.0f64);
    for (rank, index) in order.into_iter().enumerate() {
        most = most.max(chances[index] * (hypotheses - rank) as f64);
        adjusted[index] = most.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::super::Blocks;
    use super::super::simulation::{blocks, coverage, unblocked};
    use super::*;

    fn test(values: &Blocks<f64>) -> TestResult {
        Totals::by_period(values.iter().map(|block| (0, block.to_vec()))).test()
    }

    #[test]
    fn it_covers_skewed_values_in_correlated_blocks_where_ignoring_them_does_not() {
        let draw = |rng: &mut Rng| blocks(20, 4, 0.8, rng).map(|log| (0.7 * log).exp());
        let truth = 0.245f64.exp();
        assert!((0.93..0.975).contains(&coverage(truth, |rng| test(&draw(rng)).estimate)));
        assert!(coverage(truth, |rng| test(&unblocked(&draw(rng))).estimate) < 0.8);
    }

    #[test]
    fn periods_cover_a_drifting_machine_where_batches_do_not_and_cost_a_steady_one_little() {
        // 20 spells of 20 values, which share this much of their variance.
        let totals = |shared: f64, periods: usize, rng: &mut Rng| {
            let values = blocks(20, 20, shared, rng).values().to_vec();
            Totals::by_period((0..).zip(values).map(|(at, value)| (at * periods / 400, [value])))
        };
        for shared in [0.0, 0.1, 0.9] {
            let covered = coverage(0.0, |rng| totals(shared, 10, rng).test().estimate);
            assert!((0.93..0.985).contains(&covered), "{shared}: {covered}");
        }
        assert!(coverage(0.0, |rng| totals(0.9, 1, rng).test().estimate) < 0.6);
    }

    #[test]
    fn a_score_and_a_ratio_are_covered_where_long_runs_are_rare_and_the_bootstrap_alone_fails() {
        // One run in 30 is e^4 times as long, so a fifth of the samples have none.
        let logs = |rng: &mut Rng| {
            let log = |_| [0.1 * rng.unit().ln().powi(2) + 4.0 * f64::from(rng.below(30) == 0)];
            Totals::by_period((0..50).map(log).map(|block| (0, block)))
        };
        let (truth, steady) = (0.2 + 4.0 / 30.0, Totals::by_period([(0, [0.0]); 50]));
        assert!(coverage(-truth, |rng| steady.minus(&logs(rng)).test().estimate) > 0.93);
        assert!(coverage(truth, |rng| Totals { unseen: 0.0, ..logs(rng) }.test().estimate) < 0.93);
    }

    #[test]
    fn batching_many_blocks_keeps_the_textbook_width() {
        let values = blocks(40_000, 1, 0.0, &mut Rng::new(1));
        let Estimate { value, low, high, .. } = test(&values).estimate;
        assert!((value - values.values().iter().sum::<f64>() / 40_000.0).abs() < 1e-12);
        // The standard error of the width, from 100 batches, is 7%.
        assert!(((high - low) / (2.0 * 1.984 / 200.0) - 1.0).abs() < 0.21);
    }

    #[test]
    fn few_blocks_that_differ_prove_nothing_however_alike_they_are() {
        let p = |differing: usize, equal: usize| {
            test(&(0..differing + equal).map(|at| [f64::from(at < differing)]).collect()).p
        };
        assert_eq!([p(1, 0), p(0, 50)], [1.0, 1.0]);
        assert!((0.0625..0.08).contains(&p(5, 0)) && (0.031_25..0.045).contains(&p(6, 0)));
        assert!(p(5, 95) >= 0.0625 && p(30, 70) < 1e-3);
    }

    #[test]
    fn holm_steps_down_and_never_reverses_an_order() {
        let adjusted = holm(&[0.04, 0.005, 0.03, 0.01, 0.6], 5);
        assert_eq!(holm(&[0.25, 0.125], 4), [0.75, 0.5]);
        let expected = [0.09, 0.025, 0.09, 0.04, 0.6];
        assert!(adjusted.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{adjusted:?}");
    }
}
