//! Quantiles of run lengths, some of them censored, from the Kaplan-Meier curve.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::{Estimate, TAIL, design_effect};

/// Rounding in the product of a curve's factors stays far below this.
const SLACK: f64 = 1e-9;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Finished,
    /// It was stopped, and would have finished later.
    Censored,
    /// It would never finish, however long it ran.
    Failed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) length: f64,
    pub(crate) end: End,
}

/// One length at which runs finished.
struct Event {
    length: f64,
    /// The estimated share of runs that finish by this length.
    finished: f64,
    /// One over the number of runs known to go on past this length.
    weight: f64,
    /// Greenwood's sum up to here.
    greenwood: f64,
}

/// The Kaplan-Meier estimate of the law of run lengths.
pub(crate) struct Survival<'a> {
    blocks: &'a [Vec<Run>],
    count: usize,
    events: Vec<Event>,
    /// The greatest length observed: past it the curve says nothing.
    horizon: f64,
}

impl Run {
    /// The length up to which it is known not to have finished earlier.
    fn watched(self) -> f64 {
        if self.end == End::Failed { f64::INFINITY } else { self.length }
    }
}

impl<'a> Survival<'a> {
    /// There must be at least one run.
    pub(crate) fn new(blocks: &'a [Vec<Run>]) -> Self {
        let mut runs = blocks.concat();
        runs.sort_unstable_by(|a, b| a.watched().total_cmp(&b.watched()));
        let (mut at_risk, mut surviving, mut greenwood) = (runs.len() as f64, 1.0, 0.0);
        let mut events = Vec::new();
        for tied in runs.chunk_by(|a, b| a.watched() == b.watched()) {
            let finished = tied.iter().filter(|run| run.end == End::Finished).count() as f64;
            if finished > 0.0 {
                let weight = 1.0 / (at_risk - finished);
                surviving *= (at_risk - finished) / at_risk;
                greenwood += finished / at_risk * weight;
                events.push(Event {
                    length: tied[0].length,
                    finished: 1.0 - surviving,
                    weight,
                    greenwood,
                });
            }
            at_risk -= tied.len() as f64;
        }
        let horizon = runs.iter().map(|run| run.length).fold(0.0, f64::max);
        Self { blocks, count: runs.len(), events, horizon }
    }

    /// The least length by which a share `level` of runs finish; midway to the next if exactly that
    /// share do, so that without censoring the median is the usual one.
    ///
    /// The interval is the exact one between order statistics, on the effective number of runs.
    pub(crate) fn quantile(&self, level: f64) -> Estimate {
        let index = self.first_reaching(level - SLACK);
        let length = |index: usize| self.events.get(index).map(|event| event.length);
        let value = length(index).map(|at| {
            let next = length(self.first_reaching(level + SLACK));
            next.map_or(at, |next| at.midpoint(next))
        });

        let runs = (self.effective_runs(index) + SLACK).max(1.0) as u64;
        let below = Binomial::new(level, runs).expect("a level is a probability");
        // The ranks, from 1, of the order statistics that bracket the quantile.
        let low_rank = first_rank(runs, |rank| below.cdf(rank) > TAIL);
        let high_rank = first_rank(runs, |rank| below.sf(rank) <= TAIL) + 1;
        let at_rank = |rank: u64| length(self.first_reaching(rank as f64 / runs as f64 - SLACK));
        Estimate {
            value: value.unwrap_or(self.horizon),
            low: if low_rank == 0 { 0.0 } else { at_rank(low_rank).unwrap_or(self.horizon) },
            high: at_rank(high_rank).unwrap_or(f64::INFINITY).max(value.unwrap_or(f64::INFINITY)),
            is_lower_bound: value.is_none(),
        }
    }

    fn first_reaching(&self, share: f64) -> usize {
        self.events.partition_point(|event| event.finished < share)
    }

    /// How many independent, uncensored runs would pin the curve as well at event `index`.
    fn effective_runs(&self, index: usize) -> f64 {
        // Where the curve has reached 1, or stopped short, its last spread is the nearest evidence.
        let usable =
            self.events.iter().take(index + 1).take_while(|event| event.weight.is_finite());
        let events = &self.events[..usable.count()];
        let influence = |run: &Run| {
            let passed = &events[..events.partition_point(|event| event.length <= run.watched())];
            passed.last().map_or(0.0, |last| {
                let finished_here = run.end == End::Finished && last.length == run.length;
                (if finished_here { last.weight } else { 0.0 }) - last.greenwood
            })
        };
        let influences: Vec<Vec<f64>> =
            self.blocks.iter().map(|block| block.iter().map(influence).collect()).collect();
        let uncensored = match events.get(index) {
            Some(event) => event.finished / (1.0 - event.finished) / event.greenwood,
            None => {
                self.blocks.iter().flatten().filter(|run| self.informs(run, index)).count() as f64
            }
        };
        (uncensored * (1.0 + SLACK)).min(self.count as f64) / design_effect(&influences)
    }

    /// Whether a run was not cut off before event `index`, or before the horizon if there is none.
    fn informs(&self, run: &Run, index: usize) -> bool {
        let length = self.events.get(index).map_or(self.horizon, |event| event.length);
        run.end != End::Censored || run.length >= length
    }
}

/// The least rank in `0..=runs` from which `holds` is true.
fn first_rank(runs: u64, holds: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (0, runs);
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::super::simulation::{blocks, coverage, normal, unblocked};
    use super::*;
    use crate::Rng;

    fn cut(length: f64, budget: f64) -> Run {
        Run {
            length: length.min(budget),
            end: if length <= budget { End::Finished } else { End::Censored },
        }
    }

    /// Lengths 1 to `count`, each a block of `repeats` copies.
    fn ladder(count: u32, repeats: usize, budget: f64) -> Vec<Vec<Run>> {
        (1..=count).map(|length| vec![cut(length.into(), budget); repeats]).collect()
    }

    fn parts(blocks: &[Vec<Run>], level: f64) -> (f64, f64, f64, bool) {
        let Estimate { value, low, high, is_lower_bound } = Survival::new(blocks).quantile(level);
        (low, value, high, is_lower_bound)
    }

    #[test]
    fn uncensored_runs_get_the_textbook_order_statistics() {
        assert_eq!(parts(&ladder(100, 1, 1e9), 0.5), (40.0, 50.5, 61.0, false));
        assert_eq!(parts(&ladder(25, 1, 1e9), 0.5), (8.0, 13.0, 18.0, false));
        assert_eq!(parts(&ladder(6, 1, 1e9), 0.5), (1.0, 3.5, 6.0, false));
        assert_eq!(parts(&ladder(5, 1, 1e9), 0.5), (0.0, 3.0, f64::INFINITY, false));
        assert_eq!(parts(&ladder(100, 1, 1e9), 0.9), (84.0, 90.5, 96.0, false));
    }

    #[test]
    fn copies_of_a_run_add_nothing() {
        assert_eq!(parts(&ladder(25, 7, 1e9), 0.5), parts(&ladder(25, 1, 1e9), 0.5));
    }

    #[test]
    fn a_budget_hides_only_what_lies_past_it() {
        assert_eq!(parts(&ladder(25, 1, 20.0), 0.5), (8.0, 13.0, 18.0, false));
        assert_eq!(parts(&ladder(25, 1, 15.0), 0.5), (8.0, 13.0, f64::INFINITY, false));
        assert_eq!(parts(&ladder(25, 1, 10.0), 0.5), (8.0, 10.0, f64::INFINITY, true));
        assert_eq!(parts(&ladder(25, 1, 0.5), 0.5), (0.5, 0.5, f64::INFINITY, true));
    }

    #[test]
    fn a_failed_run_is_slower_than_any_other() {
        let mut runs = ladder(5, 1, 1e9);
        (0..2).for_each(|block| runs[block][0].end = End::Failed);
        assert_eq!(parts(&runs, 0.5).1, 5.0);
    }

    #[test]
    fn the_curve_matches_the_classic_leukaemia_example() {
        // The 6-MP arm of Freireich and others (1963), in weeks.
        let finished = [6, 6, 6, 7, 10, 13, 16, 22, 23].map(|week| (week, End::Finished));
        let censored =
            [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35].map(|week| (week, End::Censored));
        let run = |&(week, end): &(i32, End)| vec![Run { length: week.into(), end }];
        let blocks: Vec<Vec<Run>> = finished.iter().chain(&censored).map(run).collect();
        let survival = Survival::new(&blocks);
        let last = survival.events.last().unwrap();
        assert!((1.0 - last.finished - 0.4482).abs() < 1e-4);
        assert!(((1.0 - last.finished) * last.greenwood.sqrt() - 0.1346).abs() < 1e-4);
        assert_eq!(survival.quantile(0.5).value, 23.0);
    }

    #[test]
    fn it_covers_under_blocks_and_random_censoring_where_ignoring_blocks_does_not() {
        let draw = |rng: &mut Rng| -> Vec<Vec<Run>> {
            let logs = blocks(30, 10, 0.6, rng);
            let mut run = |log: &f64| cut(log.exp(), (1.0 + normal(rng)).exp());
            logs.iter().map(|block| block.iter().map(&mut run).collect()).collect()
        };
        let median = |blocks: &[Vec<Run>]| Survival::new(blocks).quantile(0.5);
        assert!((0.935..0.99).contains(&coverage(1.0, |rng| median(&draw(rng)))));
        assert!(coverage(1.0, |rng| median(&unblocked(&draw(rng)))) < 0.8);
    }
}
