//! The temperatures of replica exchange, which space themselves.

use crate::Rng;

/// The log ratio of neighbouring temperatures at first, and the most that it may become.
const GAP: (f64, f64) = (0.08, 0.7);

pub(super) struct Ladder {
    coldest: f64,
    target: f64,
    /// From the coldest up.
    gaps: Vec<Gap>,
}

#[derive(Clone, Copy)]
struct Gap {
    /// The log of the warmer temperature over the colder.
    width: f64,
    offers: u64,
    swaps: u64,
}

impl Ladder {
    /// A ladder whose gaps move until neighbours swap with the chance `target`.
    pub(super) fn new(rungs: usize, coldest: f64, target: f64) -> Self {
        Self { coldest, target, gaps: vec![Gap { width: GAP.0, offers: 0, swaps: 0 }; rungs - 1] }
    }

    /// From the coldest up.
    pub(super) fn temperatures(&self) -> Vec<f64> {
        let mut temperatures = vec![self.coldest];
        for gap in &self.gaps {
            temperatures.push(temperatures[temperatures.len() - 1] * libm::exp(gap.width));
        }
        temperatures
    }

    /// Whether the states at `rung` and the one above it, with these temperatures and costs, swap.
    ///
    /// The gap between them then moves by a gain that falls with each offer (Robbins and Monro).
    pub(super) fn offer(&mut self, rung: usize, pair: [(f64, u32); 2], rng: &mut Rng) -> bool {
        let [(cold, cold_cost), (warm, warm_cost)] = pair;
        let excess = f64::from(cold_cost) - f64::from(warm_cost);
        let chance = libm::exp(excess * (cold.recip() - warm.recip())).min(1.0);
        let (gap, swaps) = (&mut self.gaps[rung], rng.unit() < chance);
        gap.offers += 1;
        gap.swaps += u64::from(swaps);
        let gain = 0.5 / (gap.offers as f64 + 10.0).sqrt();
        gap.width = (gap.width * (1.0 + gain * (chance - self.target))).clamp(1e-6, GAP.1);
        swaps
    }

    /// The temperatures, and each gap's swaps out of its offers.
    pub(super) fn describe(&self) -> String {
        let temperatures = self.temperatures().into_iter().map(|each| format!(" {each:.3}"));
        let rates = self.gaps.iter().map(|gap| match gap.offers {
            0 => " -".to_owned(),
            offers => format!(" {:.2}", gap.swaps as f64 / offers as f64),
        });
        let offers = self.gaps.iter().map(|gap| gap.offers).min().unwrap_or(0);
        let [temperatures, rates]: [String; 2] = [temperatures.collect(), rates.collect()];
        format!("temperatures{temperatures}; swap rates{rates}; offers {offers}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cost of 60 independent two-state parts in equilibrium, whose mean is known.
    fn cost(temperature: f64, rng: &mut Rng) -> u32 {
        let excited = 1.0 / (1.0 + (1.0 / temperature).exp());
        (0..60).map(|_| u32::from(rng.unit() < excited)).sum()
    }

    #[test]
    fn gaps_reach_their_target_and_swaps_keep_the_cold_law() {
        for target in [0.2, 0.6] {
            let (mut ladder, mut rng, mut total) = (Ladder::new(2, 0.4, target), Rng::new(1), 0);
            for _ in 0..20_000 {
                let temperatures = ladder.temperatures();
                let pair =
                    [0, 1].map(|rung| (temperatures[rung], cost(temperatures[rung], &mut rng)));
                total += pair[usize::from(ladder.offer(0, pair, &mut rng))].1;
            }
            let Gap { offers, swaps, .. } = ladder.gaps[0];
            assert!((swaps as f64 / offers as f64 - target).abs() < 0.03, "{}", ladder.describe());
            // The standard error is 0.015. Swapping without regard to cost would add over 1.
            assert!((f64::from(total) / 20_000.0 - 60.0 / (1.0 + 2.5f64.exp())).abs() < 0.06);
        }
    }
}
