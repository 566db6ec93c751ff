//! The share of observations that are true.

use statrs::function::beta::beta_reg;

use super::blocks::{Blocks, design_effect};
use super::estimate::{Estimate, TAIL, TOLERANCE, Z};

/// The most observations of one outcome that count as few.
const FEW: f64 = 20.0;

impl Blocks<bool> {
    /// The share that are true, with Wilson's interval.
    pub fn share(&self) -> Estimate {
        if self.values().is_empty() { Estimate::UNKNOWN } else { share(self, usize::MAX) }
    }
}

/// Wilson's interval on the effective number of observations, which is at most `units`.
///
/// The cap is for repeats: many runs on few puzzles say nothing of a rare kind of puzzle.
pub(crate) fn share(blocks: &Blocks<bool>, units: usize) -> Estimate {
    let count = blocks.values().len() as f64;
    let value = blocks.values().iter().filter(|&&hit| hit).count() as f64 / count;
    wilson(value, (count / design_effect(blocks, |&hit| f64::from(hit) - value)).min(units as f64))
}

/// Wilson's interval for a share `value` of this many independent observations.
///
/// Where an outcome was seen only a few times, Wilson's overstates how common it must be, and covers
/// as little as 84%. That end is then Clopper and Pearson's exact one.
pub(super) fn wilson(value: f64, observations: f64) -> Estimate {
    let pull = Z * Z / observations;
    let half = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    let least = |share: f64| {
        let (seen, wilsons) = (share * observations, (share + pull / 2.0) / (1.0 + pull) - half);
        match seen {
            0.0 => 0.0,
            _ if seen <= FEW + TOLERANCE => exact_low(seen, observations, wilsons),
            _ => wilsons,
        }
    };
    Estimate::within(value, least(value), 1.0 - least(1.0 - value))
}

/// The share at which `seen` or more of the `observations` have the chance [`TAIL`], or `most` if
/// that is less. It bisects, since the library's inverse overflows on millions of observations.
fn exact_low(seen: f64, observations: f64, most: f64) -> f64 {
    let (mut low, mut high) = (0.0f64, most.max(0.0));
    for _ in 0..32 {
        let middle = low.midpoint(high);
        let is_plausible = beta_reg(seen, observations - seen + 1.0, middle) > TAIL;
        if is_plausible { high = middle } else { low = middle }
    }
    high
}

/// The greatest share of a population that can be of a kind that none of these `blocks` has shown.
pub(crate) fn unseen_share(blocks: usize) -> f64 {
    Z * Z / (blocks as f64 + Z * Z)
}

#[cfg(test)]
mod tests {
    use super::super::simulation::{blocks, coverage, unblocked};
    use super::*;
    use crate::Rng;

    fn hits(hits: usize, of: usize, repeats: usize) -> Blocks<bool> {
        (0..of).map(|block| vec![block < hits; repeats]).collect()
    }

    #[test]
    fn it_matches_newcombes_examples() {
        // Statistics in Medicine 17 (1998), 857-872. 0.1684 and 0.0009 are his exact ends.
        for (hit, of, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1684), (1, 29, 0.0009, 0.1718)]
        {
            let estimate = share(&hits(hit, of, 1), of);
            assert!((estimate.low - low).abs() < 1e-4 && (estimate.high - high).abs() < 1e-4);
        }
    }

    #[test]
    fn one_in_many_has_poissons_lower_end() {
        for count in [1e4, 1e7, 1e9] {
            assert!((wilson(1.0 / count, count).low * count - 0.025_318).abs() < 1e-5, "{count}");
        }
    }

    #[test]
    fn it_covers_every_share_however_rare() {
        use statrs::distribution::{Binomial, Discrete};
        for count in [20u32, 50, 100, 400] {
            let of = |hits| wilson(f64::from(hits) / f64::from(count), count.into());
            let intervals = Vec::from_iter((0..=count).map(of));
            for rare in (1..400).map(|step| f64::from(step) / 20.0 / f64::from(count)) {
                for truth in [rare, 1.0 - rare] {
                    let law = Binomial::new(truth, count.into()).unwrap();
                    let holding =
                        (0..).zip(&intervals).filter(|(_, e)| (e.low..=e.high).contains(&truth));
                    let covered: f64 = holding.map(|(hits, _)| law.pmf(hits)).sum();
                    assert!(covered >= 0.93, "{truth} of {count}: {covered}");
                }
            }
        }
    }

    #[test]
    fn copies_of_an_observation_add_nothing() {
        for hit in [0, 7, 20] {
            let (once, copied) = (share(&hits(hit, 20, 1), 20), share(&hits(hit, 20, 9), 180));
            assert!((once.low - copied.low).abs() < 1e-12);
            assert!((once.high - copied.high).abs() < 1e-12);
        }
    }

    #[test]
    fn it_covers_on_correlated_blocks_where_ignoring_them_does_not() {
        let draw = |rng: &mut Rng| blocks(30, 10, 0.6, rng).map(|&value| value < 0.8416);
        assert!((0.93..0.985).contains(&coverage(0.8, |rng| share(&draw(rng), 300))));
        assert!(coverage(0.8, |rng| share(&unblocked(&draw(rng)), 300)) < 0.8);
    }
}
