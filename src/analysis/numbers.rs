//! Numbers as people read them.

use crate::Estimate;

/// A number rounded to a whole one, with commas between thousands.
pub(crate) fn whole(number: f64) -> String {
    if number.is_infinite() {
        return "∞".to_owned();
    }
    let digits = format!("{:.0}", number.round());
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A number to about four figures, or whole if it is large.
pub(crate) fn figures(number: f64) -> String {
    let (sign, size) = (if number < 0.0 { "−" } else { "" }, number.abs());
    let digits = match size {
        _ if size.is_infinite() || size < 1e12 && (size >= 999.95 || size.fract() == 0.0) => {
            whole(size)
        }
        1e-3..1e3 => format!("{size:.0$}", (3.0 - size.log10().floor()) as usize),
        _ => format!("{size:.3e}"),
    };
    format!("{sign}{digits}")
}

/// A time to three figures, with its unit.
pub(crate) fn duration(seconds: f64) -> String {
    let units = [(1e9, "ns"), (1e6, "µs"), (1e3, "ms")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| seconds * scale < 999.5).unwrap_or((1.0, "s"));
    match seconds * scale {
        count if count == 0.0 || count.is_infinite() => whole(count),
        count @ ..9.995 => format!("{count:.2} {unit}"),
        count @ ..99.95 => format!("{count:.1} {unit}"),
        count => format!("{} {unit}", whole(count)),
    }
}

/// A share in percent, which shows 0% and 100% only when it is exactly that.
pub(crate) fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".to_owned(),
        100.0 => "100%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

pub(crate) fn with_interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    let bound = if estimate.is_lower_bound { "≥" } else { "" };
    format!("{bound}{} [{}, {}]", show(estimate.value), show(estimate.low), show(estimate.high))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_shares_never_round_to_certainty() {
        assert_eq!(
            [0.0, 999.5, 1234567.0, f64::INFINITY].map(whole),
            ["0", "1,000", "1,234,567", "∞"]
        );
        let shares = [0.0, 0.0001, 0.5, 0.9994, 0.9999, 1.0].map(percent);
        assert_eq!(shares, ["0%", "<0.1%", "50.0%", "99.9%", ">99.9%", "100%"]);
    }

    #[test]
    fn times_and_measures_keep_their_leading_figures() {
        let times = [0.0, 4.2e-8, 9.996e-4, 0.012_34, 1234.5, f64::INFINITY].map(duration);
        assert_eq!(times, ["0", "42.0 ns", "1.00 ms", "12.3 ms", "1,235 s", "∞"]);
        let numbers =
            [0.0, -0.012_345_6, 11.577, 999.96, 3e-7, 6.7e21, f64::NEG_INFINITY].map(figures);
        assert_eq!(numbers, ["0", "−0.01235", "11.58", "1,000", "3.000e-7", "6.700e21", "−∞"]);
    }
}
