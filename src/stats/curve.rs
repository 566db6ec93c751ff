//! Estimates along an axis, and where they cross a level.

use super::Estimate;

/// Estimates at points along an axis. Collect it from `(x, estimate)` pairs in any order.
#[derive(Clone, Debug)]
pub struct Curve(Vec<(f64, Estimate)>);

impl FromIterator<(f64, Estimate)> for Curve {
    fn from_iter<I: IntoIterator<Item = (f64, Estimate)>>(points: I) -> Self {
        let mut points = Vec::from_iter(points);
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(points)
    }
}

/// Where the line through `points` first comes down to `level`.
pub(super) fn first_crossing(
    points: impl IntoIterator<Item = (f64, f64)>,
    level: f64,
) -> Option<f64> {
    let mut last: Option<(f64, f64)> = None;
    for (x, y) in points {
        if y <= level {
            let back = |(before, above): (f64, f64)| {
                let share = if above.is_finite() { (level - y) / (above - y) } else { 0.0 };
                x + (before - x) * if share.is_finite() { share } else { 1.0 }
            };
            return Some(last.map_or(x, back));
        }
        last = Some((x, y));
    }
    None
}

impl Curve {
    /// Its points, in order of x.
    pub fn points(&self) -> &[(f64, Estimate)] {
        &self.0
    }

    /// The estimate at exactly `x`, or [`Estimate::UNKNOWN`] if there is none.
    pub fn at(&self, x: f64) -> Estimate {
        self.0.iter().find(|point| point.0 == x).map_or(Estimate::UNKNOWN, |point| point.1)
    }

    /// Where a curve that rises or falls crosses `level`, on straight lines between its points. The
    /// interval spans every x whose band holds the level. It is unknown unless the first and last
    /// values lie on different sides.
    pub fn crossing(&self, level: f64) -> Estimate {
        let known = Vec::from_iter(self.0.iter().filter(|(_, y)| y.value.is_finite()));
        let sign = match known[..] {
            [first, .., last] if (first.1.value - level) * (last.1.value - level) < 0.0 => {
                (first.1.value - level).signum()
            }
            _ => return Estimate::UNKNOWN,
        };
        // Each point's value, nearer end and further end, as heights above the level at the start.
        let heights = Vec::from_iter(known.iter().map(|&&(x, y)| {
            let [value, a, b] = [y.value, y.low, y.high].map(|each| sign * (each - level));
            (x, [value, a.min(b), a.max(b)])
        }));
        let forward = |part: usize| first_crossing(heights.iter().map(|(x, y)| (*x, y[part])), 0.0);
        let low = forward(1).filter(|_| heights[0].1[1] > 0.0);
        let high = first_crossing(heights.iter().rev().map(|(x, y)| (*x, -y[2])), 0.0)
            .filter(|_| heights[heights.len() - 1].1[2] < 0.0);
        Estimate::within(
            forward(0).unwrap_or(f64::NAN),
            low.unwrap_or(f64::NEG_INFINITY),
            high.unwrap_or(f64::INFINITY),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::super::simulation::{coverage, exact};
    use super::super::{Blocks, share::wilson};
    use super::*;

    #[test]
    fn a_crossing_is_interpolated_and_covered() {
        assert_eq!(exact([(0.0, 1.0), (4.0, 0.0)]).crossing(0.75), Estimate::exact(1.0));
        assert_eq!(exact([(0.0, 0.0), (4.0, 1.0)]).crossing(0.75), Estimate::exact(3.0));
        assert!(exact([(0.0, 1.0), (4.0, 0.8)]).crossing(0.75).value.is_nan());
        let vague = Curve::from_iter([(0.0, wilson(0.6, 10.0)), (1.0, wilson(0.4, 10.0))]);
        assert_eq!(vague.crossing(0.5).to_string(), "0.5 (-inf to inf)");
        let covered = coverage(4.4, |rng| {
            let share = |x: f64| {
                let chance = 1.0 / (1.0 + (4.4 - x).exp());
                (x, Blocks::singly((0..100).map(|_| rng.unit() < chance)).share())
            };
            Curve::from_iter((0..9).map(f64::from).map(share)).crossing(0.5)
        });
        assert!(covered > 0.94, "{covered}");
    }
}
