//! The share of observations that are true.

use super::{Blocks, Estimate, Z, design_effect};

/// Wilson's interval on the effective number of observations, which is at most `units`.
///
/// The cap is for repeats: many runs on few puzzles say nothing of a rare kind of puzzle.
pub(crate) fn share(blocks: &Blocks<bool>, units: usize) -> Estimate {
    let count = blocks.values().len() as f64;
    let value = blocks.values().iter().filter(|&&hit| hit).count() as f64 / count;
    wilson(value, (count / design_effect(blocks, |&hit| f64::from(hit) - value)).min(units as f64))
}

/// Wilson's interval for a share `value` of this many independent observations.
pub(crate) fn wilson(value: f64, observations: f64) -> Estimate {
    let pull = Z * Z / observations;
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let half = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Estimate {
        value,
        low: if value == 0.0 { 0.0 } else { centre - half },
        high: if value == 1.0 { 1.0 } else { centre + half },
        is_lower_bound: false,
    }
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
        // Statistics in Medicine 17 (1998), 857-872.
        for (hit, of, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let estimate = share(&hits(hit, of, 1), of);
            assert!((estimate.low - low).abs() < 1e-4 && (estimate.high - high).abs() < 1e-4);
        }
    }

    #[test]
    fn copies_of_an_observation_add_nothing() {
        for hit in [0, 7, 20] {
            let (once, copied) = (share(&hits(hit, 20, 1), 20), share(&hits(hit, 20, 9), 180));
            assert!(
                (once.low - copied.low).abs() < 1e-12 && (once.high - copied.high).abs() < 1e-12
            );
        }
    }

    #[test]
    fn it_covers_on_correlated_blocks_where_ignoring_them_does_not() {
        let draw = |rng: &mut Rng| blocks(30, 10, 0.6, rng).map(|&value| value < 0.8416);
        assert!((0.93..0.985).contains(&coverage(0.8, |rng| share(&draw(rng), 300))));
        assert!(coverage(0.8, |rng| share(&unblocked(&draw(rng)), 300)) < 0.8);
    }
}
