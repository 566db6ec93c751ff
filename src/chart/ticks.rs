//! Round numbers for an axis, and how they are written.

use super::axis::Kind;

/// `digits` × 10^`power`, kept apart so that no label shows a rounding error.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i64,
    power: i32,
}

impl Decimal {
    fn value(self) -> f64 {
        self.digits as f64 * libm::exp10(self.power.into())
    }

    /// The power of ten of the leading digit, which zero lacks.
    fn magnitude(self) -> Option<i32> {
        Some(self.digits.unsigned_abs().checked_ilog10()? as i32 + self.power)
    }

    /// As in `12,500` or `0.025`.
    fn plain(self) -> String {
        let decimals = (-self.power).max(0) as usize;
        let mut text = format!("{:.decimals$}", self.value().abs());
        let whole = text.find('.').unwrap_or(text.len());
        for group in 1..=(whole - 1) / 3 {
            text.insert(whole - 3 * group, ',');
        }
        format!("{}{text}", self.sign())
    }

    /// As in `2.5×10⁸` or `10⁻⁶`.
    fn scientific(self) -> String {
        let Some(magnitude) = self.magnitude() else { return "0".into() };
        let digits = self.digits.unsigned_abs().to_string();
        let factor = match digits.trim_end_matches('0').split_at(1) {
            ("1", "") => String::new(),
            (first, "") => format!("{first}×"),
            (first, rest) => format!("{first}.{rest}×"),
        };
        const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
        let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
        let exponent: String = magnitude.to_string().chars().map(raise).collect();
        format!("{}{factor}10{exponent}", self.sign())
    }

    fn sign(self) -> &'static str {
        if self.digits < 0 { "−" } else { "" }
    }
}

/// The values at which an axis has grid lines, in rising order.
pub(super) struct Ticks {
    pub(super) labelled: Vec<(f64, String)>,
    pub(super) minor: Vec<f64>,
}

/// Ticks from `low` to `high`, with at most about `most` steps between the labelled ones.
pub(super) fn ticks(kind: Kind, low: f64, high: f64, most: usize) -> Ticks {
    let (major, minor) = match kind {
        Kind::Log => logarithmic(low, high, most),
        _ => (even(low, high, most, kind == Kind::Integer), Vec::new()),
    };
    let (shift, unit) = if kind == Kind::Share { (2, "%") } else { (0, "") };
    let shown = |tick: &Decimal| Decimal { power: tick.power + shift, ..*tick };
    // One notation serves the whole axis.
    let plain = major.iter().filter_map(|tick| shown(tick).magnitude()).all(|m| m.abs() <= 4)
        || (kind != Kind::Log && (1.0..1e7).contains(&low.abs().max(high.abs())));
    let label = |tick| if plain { shown(tick).plain() } else { shown(tick).scientific() } + unit;
    Ticks {
        labelled: major.iter().map(|tick| (tick.value(), label(tick))).collect(),
        minor: minor.into_iter().map(Decimal::value).collect(),
    }
}

/// The multiples of the least step, 1, 2 or 5 times a power of ten, that makes few enough.
fn even(low: f64, high: f64, most: usize, whole: bool) -> Vec<Decimal> {
    let least = ((high - low) / most as f64).max(if whole { 1.0 } else { 0.0 });
    let power = libm::log10(least).floor() as i32;
    let step = [1, 2, 5]
        .map(|digits| Decimal { digits, power })
        .into_iter()
        .find(|step| step.value() >= least)
        .unwrap_or(Decimal { digits: 1, power: power + 1 });
    let multiples = (low / step.value()).ceil() as i64..=(high / step.value()).floor() as i64;
    multiples.map(|n| Decimal { digits: n * step.digits, ..step }).collect()
}

/// The labelled and the minor ticks of a log axis.
fn logarithmic(low: f64, high: f64, most: usize) -> (Vec<Decimal>, Vec<Decimal>) {
    let (bottom, top) = (libm::log10(low), libm::log10(high));
    let decades = top - bottom;
    let pick = |digits: &[i64], stride: i32| -> Vec<Decimal> {
        (bottom.floor() as i32..=top.ceil() as i32)
            .filter(|power| power % stride == 0)
            .flat_map(|power| digits.iter().map(move |&digits| Decimal { digits, power }))
            .filter(|tick| (low..=high).contains(&tick.value()))
            .collect()
    };
    let every_digit = || pick(&[1, 2, 3, 4, 5, 6, 7, 8, 9], 1);

    if decades < 2.2 {
        let steps = pick(&[1, 2, 5], 1);
        if steps.len() < 3 && decades < 1.0 {
            return (even(low, high, most.min(6), false), Vec::new());
        }
        if steps.len() <= most {
            return (steps, every_digit());
        }
    }
    let few_enough = |stride: &i32| decades <= f64::from(*stride) * most as f64;
    let stride = [1, 2, 5, 10, 20, 50, 100].into_iter().find(few_enough).unwrap_or(200);
    let minor = match stride {
        1 if decades <= 8.0 => every_digit(),
        _ => pick(&[1], if stride % 5 == 0 { stride / 5 } else { 1 }),
    };
    (pick(&[1], stride), minor)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(kind: Kind, low: f64, high: f64) -> String {
        let labelled = ticks(kind, low, high, 8).labelled;
        labelled.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn even_axes_have_round_labels() {
        assert_eq!(labels(Kind::Linear, -0.12, 0.35), "−0.1 0.0 0.1 0.2 0.3");
        assert_eq!(labels(Kind::Linear, -1.0, 1.7e6), "0 500,000 1,000,000 1,500,000");
        assert_eq!(labels(Kind::Linear, -1.0, 1.7e9), "0 5×10⁸ 10⁹ 1.5×10⁹");
        assert_eq!(labels(Kind::Integer, 16.9, 19.1), "17 18 19");
        assert_eq!(labels(Kind::Share, -0.05, 1.05), "0% 20% 40% 60% 80% 100%");
    }

    #[test]
    fn a_log_axis_keeps_to_one_notation() {
        assert_eq!(labels(Kind::Log, 0.08, 2e3), "0.1 1 10 100 1,000");
        assert_eq!(labels(Kind::Log, 8.0, 2e6), "10¹ 10² 10³ 10⁴ 10⁵ 10⁶");
        assert_eq!(labels(Kind::Log, 1e-25, 2e40), "10⁻²⁰ 10⁻¹⁰ 10⁰ 10¹⁰ 10²⁰ 10³⁰ 10⁴⁰");
    }

    #[test]
    fn a_short_log_axis_labels_more_than_its_decades() {
        assert_eq!(labels(Kind::Log, 9.0, 110.0), "10 20 50 100");
        assert_eq!(labels(Kind::Log, 9e6, 6e7), "10⁷ 2×10⁷ 5×10⁷");
        assert_eq!(labels(Kind::Log, 305.0, 345.0), "310 320 330 340");
        assert_eq!(ticks(Kind::Log, 9.5, 110.0, 8).minor.len(), 10);
    }
}
