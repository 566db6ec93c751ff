//! Estimates along an axis: where they peak, and where they cross a level.

use super::{Estimate, TAIL, Z};
use crate::Rng;

const RESAMPLES: usize = 2000;
/// The least and the most that the points under the parabola lie below the highest, in logarithms.
/// More of them tame noise, and fewer follow a lopsided top.
const CROWN: (f64, f64) = (0.03, 0.3);
/// In a resample, an open end of an interval is this far away in logarithms.
const FAR: f64 = 20.0;

/// Estimates at points along an axis. Collect it from `(x, estimate)` pairs in any order.
#[derive(Clone, Debug)]
pub struct Curve(Vec<(f64, Estimate)>);

/// The highest part of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Peak {
    /// Where it is highest: at an end of the curve, if that does not turn.
    pub place: Estimate,
    /// Its height there.
    pub height: Estimate,
    /// Its full width at half that height; a lower bound, if the curve ends before it falls so far.
    pub width: Estimate,
}

impl FromIterator<(f64, Estimate)> for Curve {
    fn from_iter<I: IntoIterator<Item = (f64, Estimate)>>(points: I) -> Self {
        let mut points = Vec::from_iter(points);
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(points)
    }
}

pub(crate) fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * libm::log(1.0 - rng.unit())).sqrt() * libm::cos(std::f64::consts::TAU * rng.unit())
}

/// Where the line through `points` first comes down to `level`.
fn descent(points: impl IntoIterator<Item = (f64, f64)>, level: f64) -> Option<f64> {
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

/// The top of the least-squares parabola through at least three `points`, if it lies among them.
fn vertex(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / points.len() as f64
    };
    // On polynomials that are orthogonal over the points, each coefficient is one ratio.
    let centre = mean(&|x, _| x);
    let variance = mean(&|x, _| (x - centre).powi(2));
    let skew = mean(&|x, _| (x - centre).powi(3)) / variance;
    let square = |x: f64| (x - centre).powi(2) - skew * (x - centre) - variance;
    let slope = mean(&|x, y| (x - centre) * y) / variance;
    let bend = mean(&|x, y| square(x) * y) / mean(&|x, _| square(x).powi(2));
    let x = centre + (skew - slope / bend) / 2.0;
    let is_inside = bend < 0.0 && (points[0].0..=points[points.len() - 1].0).contains(&x);
    is_inside.then(|| (x, mean(&|_, y| y) + slope * (x - centre) + bend * square(x)))
}

/// The peak of some logarithms.
struct Summit {
    /// The place, the logarithm of the height and the width.
    figures: [f64; 3],
    /// Where the highest point is.
    top: f64,
    /// Whether the curve ends within the width.
    is_cut: bool,
}

fn summit(logs: &[(f64, f64)], crown: f64) -> Summit {
    let last = logs.len() - 1;
    let top = (0..=last).max_by(|&a, &b| logs[a].1.total_cmp(&logs[b].1)).unwrap_or(0);
    let is_high = |index: &usize| logs[*index].1 >= logs[top].1 - crown;
    let from = (0..top).rev().take_while(is_high).last().unwrap_or(top.saturating_sub(1));
    let to = (top + 1..=last).take_while(is_high).last().unwrap_or(last.min(top + 1));
    let fitted = (to - from >= 2).then(|| vertex(&logs[from..=to]));
    let (place, height) = fitted.flatten().unwrap_or(logs[top]);
    let half = height - std::f64::consts::LN_2;
    let left = descent(logs[..=top].iter().rev().copied(), half);
    let right = descent(logs[top..].iter().copied(), half);
    let width = right.unwrap_or(logs[last].0) - left.unwrap_or(logs[0].0);
    Summit { figures: [place, height, width], top: logs[top].0, is_cut: left.and(right).is_none() }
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

    /// The peak of a curve of independent, positive estimates: the top of a parabola through the
    /// logarithms that are within the length of its interval of the highest. Its intervals come
    /// from redrawing each estimate within its own, so they leave out what a coarse spacing of the
    /// points hides. That of the place also spans the points that could be the highest.
    ///
    /// A lower bound anywhere on the curve could be the peak, which opens the intervals.
    pub fn peak(&self) -> Peak {
        let log = |x: f64| libm::log(x.max(f64::MIN_POSITIVE));
        let known = self.0.iter().filter(|(_, estimate)| estimate.value.is_finite());
        let logs = Vec::from_iter(known.map(|&(x, estimate)| (x, estimate.map(log))));
        if logs.is_empty() {
            let unknown = Estimate::UNKNOWN;
            return Peak { place: unknown, height: unknown, width: unknown };
        }
        let top = logs.iter().map(|point| point.1).max_by(|a, b| a.value.total_cmp(&b.value));
        let crown = top.map_or(0.0, |top| top.high - top.low).clamp(CROWN.0, CROWN.1);
        let mut rng = Rng::new(0);
        let mut redraw = |&(x, Estimate { value, low, high, .. }): &(f64, Estimate)| {
            let deviate = normal(&mut rng) / Z;
            (x, value + deviate * if deviate < 0.0 { value - low } else { high - value }.min(FAR))
        };
        let resamples = Vec::from_iter(
            (0..RESAMPLES).map(|_| summit(&Vec::from_iter(logs.iter().map(&mut redraw)), crown)),
        );
        let Summit { figures, is_cut, .. } =
            summit(&Vec::from_iter(logs.iter().map(|(x, y)| (*x, y.value))), crown);
        let tail = (TAIL * RESAMPLES as f64) as usize;
        let span = |of: &dyn Fn(&Summit) -> f64| {
            let mut drawn = Vec::from_iter(resamples.iter().map(of));
            drawn.sort_unstable_by(f64::total_cmp);
            [drawn[tail], drawn[RESAMPLES - 1 - tail]]
        };
        let [mut place, height, mut width] = std::array::from_fn(|part| {
            // Noise lifts a maximum and narrows a peak, in a resample as it did in the data. So the
            // interval is as long on each side as the resamples reach on either.
            let (value, ends) = (figures[part], span(&|each| each.figures[part]));
            let reach = (value - ends[0]).max(ends[1] - value);
            Estimate::within(value, value - reach, value + reach)
        });
        // A parabola misplaces a lopsided top, however precise the points are.
        let [first, last] = span(&|each| each.top);
        (place.low, place.high) = (place.low.min(first), place.high.max(last));
        width.low = width.low.max(0.0);
        if resamples.iter().filter(|each| each.is_cut).count() > tail {
            width.high = f64::INFINITY;
        }
        let mut height =
            height.map(libm::exp).open_above(logs.iter().any(|(_, y)| y.is_lower_bound));
        if logs.iter().any(|(_, y)| y.high.is_infinite()) {
            let least = logs.iter().map(|(_, y)| y.low).fold(f64::NEG_INFINITY, f64::max);
            (height.low, height.high) = (libm::exp(least).min(height.value), f64::INFINITY);
        }
        let inside = |x: f64| x.clamp(logs[0].0, logs[logs.len() - 1].0);
        Peak { place: place.map(inside), height, width: width.open_above(is_cut) }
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
        let forward = |part: usize| descent(heights.iter().map(|(x, y)| (*x, y[part])), 0.0);
        let low = forward(1).filter(|_| heights[0].1[1] > 0.0);
        let high = descent(heights.iter().rev().map(|(x, y)| (*x, -y[2])), 0.0)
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
    use super::super::simulation::coverage;
    use super::super::{Blocks, wilson};
    use super::*;

    fn exact(points: impl IntoIterator<Item = (f64, f64)>) -> Curve {
        points.into_iter().map(|(x, y)| (x, Estimate::exact(y))).collect()
    }

    /// A bell of height 100 at 10.3, whose standard deviation is 3.
    fn bell(x: f64) -> f64 {
        100.0 * (-(x - 10.3).powi(2) / 18.0).exp()
    }

    const BELL: [f64; 3] = [10.3, 100.0, 7.0645];

    fn parts(peak: Peak) -> [Estimate; 3] {
        [peak.place, peak.height, peak.width]
    }

    #[test]
    fn an_exact_bell_gives_back_its_place_height_and_width() {
        let peak = exact((0..200).map(|x| f64::from(x) / 10.0).map(|x| (x, bell(x)))).peak();
        for (found, truth) in parts(peak).into_iter().zip(BELL) {
            assert!((found.value - truth).abs() < 2e-3 && found.high - found.low < 1e-6, "{found}");
        }
    }

    #[test]
    fn a_peak_is_covered_and_is_not_if_the_points_claim_too_much() {
        let covered = |claimed: f64| {
            let mut rng = Rng::new(1);
            let mut hits = [0; 3];
            for _ in 0..150 {
                let point = |x: f64| {
                    let log = bell(x).ln() + 0.08 * normal(&mut rng);
                    (x, Estimate::within(log, log - Z * claimed, log + Z * claimed).map(f64::exp))
                };
                let peak = Curve::from_iter((4..=17).map(f64::from).map(point)).peak();
                for ((hits, found), truth) in hits.iter_mut().zip(parts(peak)).zip(BELL) {
                    *hits += u32::from((found.low..=found.high).contains(&truth));
                }
            }
            hits
        };
        let (honest, bold) = (covered(0.08), covered(0.02));
        assert!(honest.iter().all(|&hits| hits >= 138), "{honest:?}");
        assert!(bold.iter().all(|&hits| hits < 130), "{bold:?}");
    }

    #[test]
    fn the_place_of_a_lopsided_top_is_not_claimed_too_finely() {
        let ramp = (0..=20).map(|x| (f64::from(x), 80.0 + f64::from(x)));
        let Peak { place, height, .. } = exact(ramp.chain([(21.0, 78.0), (22.0, 10.0)])).peak();
        assert!(place.low > 18.0 && place.high == 20.0, "{place}");
        assert!((height.value - 100.0).abs() < 3.0, "{height}");
    }

    #[test]
    fn a_curve_that_does_not_turn_or_is_censored_says_so() {
        let falling = exact([(0.0, 9.0), (1.0, 8.0), (2.0, 1.0)]).peak();
        assert_eq!((falling.place.value, falling.width.is_lower_bound), (0.0, true));
        let mut points = exact([(0.0, 1.0), (1.0, 50.0), (2.0, 50.0), (3.0, 1.0)]).0;
        points[1..3].iter_mut().for_each(|point| point.1 = point.1.open_above(true));
        let Peak { place, height, .. } = Curve(points).peak();
        assert!(height.is_lower_bound && height.low <= 50.001 && height.high.is_infinite());
        assert!(place.low < 1.2 && place.high > 1.8, "{place}");
        assert!(exact([]).peak().place.value.is_nan());
    }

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
