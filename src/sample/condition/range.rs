//! One condition: `rating=6.5..7.5`.

use std::fmt;
use std::sync::Arc;

use crate::measure::{self, Measure, Reading};
use crate::{Error, Result};

/// That a measure lies in a range, which includes its ends.
#[derive(Clone)]
pub(super) struct Condition {
    pub(super) measure: Arc<dyn Measure>,
    low: f64,
    high: f64,
}

/// The measure with this label, among the caller's `own` or those built in.
fn measure_named(label: &str, own: &[Arc<dyn Measure>]) -> Result<Arc<dyn Measure>> {
    let own = own.iter().find(|own| own.name() == label.trim()).cloned();
    own.map_or_else(|| measure::named(label).map(Arc::from), Ok)
}

pub(crate) fn parse_number(text: &str) -> Result<f64> {
    let number = text.trim().replace('_', "").parse().ok().filter(|number: &f64| !number.is_nan());
    number.ok_or_else(|| {
        Error::input(format!("`{}` is not a number, such as 6.5", text.trim().escape_debug()))
    })
}

impl Condition {
    /// The label of its measure and the text of its range.
    pub(super) fn parts(text: &str) -> Result<(&str, &str)> {
        let is_range = |(measure, range): &(&str, &str)| {
            !measure.trim_end().ends_with(['<', '>', '!', '='])
                && !["", ".."].contains(&range.trim())
                && !range.contains("...")
        };
        text.rsplit_once('=').filter(is_range).ok_or_else(|| {
            Error::input(
                "write MEASURE=LOW..HIGH, as in rating=6.5..7.5; rating=9.. and rating=..2.3 leave \
                 an end open",
            )
        })
    }

    pub(super) fn parse(text: &str, own: &[Arc<dyn Measure>]) -> Result<Self> {
        let (label, range) = Self::parts(text)?;
        let (low, high) = range.split_once("..").unwrap_or((range, range));
        let end =
            |text: &str, open| if text.trim().is_empty() { Ok(open) } else { parse_number(text) };
        let ends = end(low, f64::NEG_INFINITY).and_then(|low| Ok((low, end(high, f64::INFINITY)?)));
        let (low, high) = ends.map_err(|error| error.at("the range after the last `=`"))?;
        let is_range = low <= high && low < f64::INFINITY && high > f64::NEG_INFINITY;
        Error::unless(is_range && (low.is_finite() || high.is_finite()), || {
            "the range must have a finite end, and its lower end goes first".to_owned()
        })?;
        let measure = measure_named(label, own)?;
        let (name, (least, most)) = (measure.name(), measure.range().into_inner());
        Error::unless(high >= least, || format!("no puzzle has it: `{name}` is at least {least}"))?;
        Error::unless(low <= most, || {
            format!("no puzzle can be shown to have it: `{name}` tells values only up to {most}")
        })?;
        Ok(Self { measure, low, high })
    }

    /// How far a `reading` is from showing that it holds, and whether a full reading might show it.
    pub(super) fn distance(&self, reading: &Reading) -> (f64, bool) {
        let Some(number) = reading.number() else { return (f64::INFINITY, reading.is_cut_short()) };
        let distance = (self.low - number).max(number - self.high).max(0.0);
        let is_shown = number > self.high || (number >= self.low && self.high.is_infinite());
        match reading.is_cut_short() && !is_shown {
            true => (distance.max(f64::MIN_POSITIVE), true),
            false => (distance, false),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: f64| if end.is_finite() { (end + 0.0).to_string() } else { String::new() };
        write!(f, "{}={}", self.measure.name(), end(self.low))?;
        if self.low < self.high { write!(f, "..{}", end(self.high)) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_lower_bound_meets_a_condition_only_if_it_proves_it() {
        let verdict = |text, reading| {
            let (distance, is_undecided) = Condition::parse(text, &[]).unwrap().distance(&reading);
            (distance == 0.0, is_undecided)
        };
        assert_eq!(verdict("rating=9..", Reading::AtLeast(9.5)), (true, false));
        assert_eq!(verdict("rating=9..9.4", Reading::AtLeast(9.5)), (false, false));
        assert_eq!(verdict("rating=9..11", Reading::AtLeast(9.5)), (false, true));
        assert_eq!(verdict("rating=9..", Reading::AtLeast(8.0)), (false, true));
        assert_eq!(verdict("rating=9..11", Reading::Value(11.0)), (true, false));
        assert_eq!(verdict("rating=..2", Reading::Undefined("no solution".into())), (false, false));
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn a_condition_is_refused_or_reads_back_as_itself(
            text in "(clues|solutions:limit=9|singles) ?[=<]=?( ?-?[0-9]{0,2}[.e,]?[0-9]?|inf)(\\.{1,3}[0-9]{0,2}\\.?[0-9]?)?",
        ) {
            let Ok(first) = Condition::parse(&text, &[]) else { return Ok(()) };
            let again = Condition::parse(&first.to_string(), &[]).unwrap();
            prop_assert_eq!((again.low, again.high), (first.low, first.high));
        }
    }
}
