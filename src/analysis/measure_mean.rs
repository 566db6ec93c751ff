//! The interval for a measure's mean, which must allow for a kind of puzzle that was not drawn.
//!
//! Most puzzles of a point often have one value, so a sample can show little spread or none. A t
//! interval is then far too short.

use crate::Estimate;
use crate::stats::{self, Blocks};

/// What is known of a measure's values before any is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Range {
    /// The point settles it.
    Fixed,
    /// From 0 to 1.
    Share,
    Unknown,
}

/// There must be a value.
pub(crate) fn mean(blocks: &Blocks<f64>, range: Range) -> Estimate {
    let (values, plain) = (blocks.values(), stats::mean(blocks));
    let (mean, agree) = (plain.value, values.iter().all(|&value| value == values[0]));
    let is_binary = values.iter().all(|&value| value == 0.0 || value == 1.0);
    let unseen = stats::unseen_share(blocks.count());
    let (low, high) = match range {
        Range::Fixed => (mean, mean),
        // Counts that are all 0 or all 1 are no sign of a share.
        _ if is_binary && (range == Range::Share || !agree) => {
            return stats::share(&blocks.map(|&value| value == 1.0), values.len());
        }
        Range::Share => {
            let kept = (1.0 - unseen) * mean;
            (plain.low.min(kept).max(0.0), plain.high.max(kept + unseen).min(1.0))
        }
        Range::Unknown if agree || plain.low == plain.high => {
            let is_signed = values.iter().any(|&value| value < 0.0);
            let low = if is_signed { f64::NEG_INFINITY } else { (1.0 - unseen) * mean };
            (low.min(plain.low), f64::INFINITY)
        }
        Range::Unknown => return blocks.mean(),
    };
    Estimate { low, high, ..plain }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::stats::simulation::coverage;

    #[test]
    fn values_that_agree_bound_only_what_their_range_does() {
        // Wilson's upper end for none in 100 is 0.037.
        for (value, range, expected) in [
            (30.0, Range::Fixed, [30.0, 30.0]),
            (1.0, Range::Share, [0.963, 1.0]),
            (0.0, Range::Share, [0.0, 0.037]),
            (0.1, Range::Share, [0.096, 0.133]),
            (1.0, Range::Unknown, [0.963, f64::INFINITY]),
            (0.1, Range::Unknown, [0.096, f64::INFINITY]),
            (-2.0, Range::Unknown, [f64::NEG_INFINITY, f64::INFINITY]),
        ] {
            let Estimate { low, high, .. } = mean(&Blocks::from_iter([[value]; 100]), range);
            assert_eq!([low, high].map(|end| (end * 1000.0).round() / 1000.0), expected, "{value}");
        }
    }

    #[test]
    fn a_heavy_tailed_measure_is_covered() {
        // A Pareto law of index 1.25, whose mean is 5.
        let sample = |rng: &mut Rng| Blocks::singly((0..400).map(|_| rng.unit().powf(-0.8)));
        assert!(coverage(5.0, |rng| mean(&sample(rng), Range::Unknown)) > 0.93);
        assert!(coverage(5.0, |rng| stats::mean(&sample(rng))) < 0.85);
    }

    #[test]
    fn it_covers_where_few_puzzles_differ_and_the_t_interval_does_not() {
        type Draw = fn(&mut Rng) -> f64;
        let laws: [(Range, f64, Draw); 3] = [
            (Range::Share, 0.99, |rng| if rng.unit() < 0.02 { rng.unit() } else { 1.0 }),
            (Range::Share, 0.02, |rng| f64::from(rng.unit() < 0.02)),
            (Range::Unknown, 1.02, |rng| if rng.unit() < 0.01 { 3.0 } else { 1.0 }),
        ];
        for (range, truth, draw) in laws {
            let sample = |rng: &mut Rng| Blocks::from_iter((0..100).map(|_| [draw(rng)]));
            let covered = coverage(truth, |rng| mean(&sample(rng), range));
            let plain = coverage(truth, |rng| stats::mean(&sample(rng)));
            assert!(covered > 0.93 && plain < 0.9, "{truth}: {covered}, {plain}");
        }
    }
}
