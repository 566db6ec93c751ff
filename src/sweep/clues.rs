//! Lists of clue counts: `22,26,30`, `20..40`, `0..60:2`, `40%..50%:1%`.

use std::collections::BTreeSet;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::board::MAX_SIDE;
use crate::{Error, Result, Shape};

/// Amounts are held in thousandths, so that a percentage rounds exactly.
const SCALE: u64 = 1000;

/// Clue counts that may still depend on the size of the board.
#[derive(Clone, Debug)]
pub(crate) struct Clues(Vec<Span>);

/// One clue count, or a percentage of the cells.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a clue count, or a percentage such as \"30%\"")]
pub(crate) enum ClueCount {
    Count(usize),
    Text(String),
}

impl ClueCount {
    pub(crate) fn on(&self, shape: Shape) -> Result<usize> {
        let counts = match self {
            Self::Count(count) => Clues::from_iter([*count]).on(shape)?,
            Self::Text(text) => text.parse::<Clues>()?.on(shape)?,
        };
        match counts[..] {
            [only] => Ok(only),
            _ => Err(Error::input("it takes one clue count, not a list or a range")),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Span {
    first: Amount,
    last: Amount,
    /// `None` for every count between.
    step: Option<Amount>,
}

#[derive(Clone, Copy, Debug)]
enum Amount {
    Count(u64),
    /// In thousandths of a percent.
    Percent(u64),
}

impl Amount {
    fn parse(text: &str) -> Option<Self> {
        let Some(percent) = text.trim().strip_suffix('%') else {
            return text.trim().parse::<u32>().ok().map(|count| Self::Count(count.into()));
        };
        let (whole, fraction) = percent.trim().split_once('.').unwrap_or((percent.trim(), ""));
        let digits = format!("{whole}{fraction:0<3}");
        let is_plain = !whole.is_empty() && fraction.len() <= 3;
        digits.parse::<u32>().ok().filter(|_| is_plain).map(|scaled| Self::Percent(scaled.into()))
    }

    /// In clues, times 100 × [`SCALE`].
    fn fine(self, shape: Shape) -> u64 {
        match self {
            Self::Count(count) => count * 100 * SCALE,
            Self::Percent(percent) => percent * shape.cells() as u64,
        }
    }
}

/// To the nearest clue, halves up.
fn round(fine: u64) -> usize {
    ((fine + 50 * SCALE) / (100 * SCALE)) as usize
}

impl Span {
    fn parse(text: &str) -> Option<Self> {
        let Some((first, rest)) = text.split_once("..") else {
            return Amount::parse(text).map(|only| Self { first: only, last: only, step: None });
        };
        let rest = rest.strip_prefix('=').unwrap_or(rest);
        let (last, step) = match rest.split_once(':') {
            Some((last, step)) => (last, Some(Amount::parse(step)?)),
            None => (rest, None),
        };
        Some(Self { first: Amount::parse(first)?, last: Amount::parse(last)?, step })
    }
}

impl FromStr for Clues {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let span = |part: &str| {
            Span::parse(part).ok_or_else(|| {
                Error::input(format!(
                    "`{}` is not a clue count or range; write 30, 20..40, 0..60:2 or 40%..50%:1%",
                    part.trim().escape_debug()
                ))
            })
        };
        text.split(',').map(span).collect::<Result<_>>().map(Self)
    }
}

impl FromIterator<usize> for Clues {
    fn from_iter<I: IntoIterator<Item = usize>>(counts: I) -> Self {
        let mut spans = Vec::new();
        for count in counts {
            let only = Amount::Count(count.min(u32::MAX as usize) as u64);
            spans.push(Span { first: only, last: only, step: None });
            // One count that fits no board is enough to refuse, and the range may be endless.
            if count > MAX_SIDE * MAX_SIDE {
                break;
            }
        }
        Self(spans)
    }
}

impl Clues {
    /// The counts on this shape, rising, each once.
    pub(crate) fn on(&self, shape: Shape) -> Result<Vec<usize>> {
        let ends = self.0.iter().map(|span| span.first.fine(shape).max(span.last.fine(shape)));
        ends.map(round).try_for_each(|most| shape.check_clues(most))?;
        self.up_to_full(shape)
    }

    /// [`Self::on`], passing over the counts that do not fit.
    pub(crate) fn up_to_full(&self, shape: Shape) -> Result<Vec<usize>> {
        let mut counts = BTreeSet::new();
        for span in &self.0 {
            let (first, last) = (span.first.fine(shape), span.last.fine(shape));
            let (low, high) = (round(first), round(last));
            if first > last {
                let cure = format!("write {high}..{low}");
                return Err(Error::input(format!("the range {low}..{high} is empty; {cure}")));
            }
            let fits = |count: &usize| *count <= shape.cells();
            match span.step.map(|step| step.fine(shape)) {
                None => counts.extend((low..=high).take_while(fits)),
                Some(0) => return Err(Error::input("a range's step must be more than 0")),
                Some(step) => counts.extend(
                    (0..=(last - first) / step).map(|n| round(first + n * step)).take_while(fits),
                ),
            }
        }
        if counts.is_empty() {
            return Err(Error::input("there are no clue counts; give at least one"));
        }
        Ok(counts.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn on(side: usize, text: &str) -> Result<Vec<usize>> {
        text.parse::<Clues>()?.on(Shape::from_side(side)?)
    }

    #[test]
    fn lists_ranges_and_percentages_give_their_counts() {
        for (side, text, counts) in [
            (9, "30, 22,26,22", &[22, 26, 30][..]),
            (9, "20..23", &[20, 21, 22, 23]),
            (9, "0..7:3,81", &[0, 3, 6, 81]),
            (9, "50%", &[41]),
            (25, "40%..44%:2%", &[250, 263, 275]),
            (25, "0.08%,0.079%", &[0, 1]),
            (10, "14.5%,28.5%", &[15, 29]),
            (4, "40%..50%:1%", &[6, 7, 8]),
            (4, "75%..100%", &[12, 13, 14, 15, 16]),
        ] {
            assert_eq!(on(side, text).unwrap(), counts, "{text}");
        }
    }

    #[test]
    fn what_cannot_be_met_is_refused() {
        for (text, cause) in [
            ("82", "the most is 81"),
            ("0..4000000000", "the most is 81"),
            ("101%", "82 clues do not fit"),
            ("40..20", "write 20..40"),
            ("0..9:0", "more than 0"),
            ("20-40", "`20-40` is not"),
            ("20,", "`` is not"),
            ("-1", "`-1` is not"),
            ("2.5", "`2.5` is not"),
            ("%", "`%` is not"),
        ] {
            let message = on(9, text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
        assert!(Clues::from_iter(0..).on(Shape::NINE).is_err());
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn written_counts_read_back(counts in prop::collection::btree_set(0..=81usize, 1..70)) {
            let counts: Vec<usize> = counts.into_iter().collect();
            prop_assert_eq!(on(9, &crate::lists::ranges(&counts)).unwrap(), counts);
        }

        #[test]
        fn any_text_is_refused_or_fits_the_board(text in "[0-9.:,%= ]{0,14}") {
            prop_assert!(on(64, &text).map_or(true, |counts| counts.iter().all(|&n| n <= 4096)));
        }
    }
}
