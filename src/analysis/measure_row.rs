//! The statistics of one measure at one point.

use super::measure_mean::{self, Range};
use crate::Estimate;
use crate::stats::{self, Blocks, End, Run};
use crate::sweep::readings::{Entry, Found};
use crate::sweep::{Point, Record};

/// One measure's statistics at one point. Intervals treat only blocks as independent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeasureRow {
    /// The kind of puzzle.
    pub point: Point,
    /// The measure, with any parameters that the user set.
    pub measure: String,
    /// The number of puzzles measured.
    pub puzzles: u64,
    /// The puzzles that have no such value. The mean and median leave them out.
    pub undefined: u64,
    /// The puzzles whose value is only a lower bound.
    pub at_least: u64,
    /// The mean, if any puzzle has a value. One lower bound leaves its interval no upper end, and
    /// so do a heavy tail and values that all agree, unless the measure is a share.
    pub mean: Option<Estimate>,
    /// The median, if any puzzle has a value.
    pub median: Option<Estimate>,
    pub(crate) blocks: u64,
    /// Whether several blocks have values, and all are the same.
    pub(crate) values_agree: bool,
    /// The puzzles whose value is a Monte Carlo estimate.
    pub(crate) estimated: u64,
    pub(crate) defined_share: Estimate,
    /// Which of a summary's runs it is from.
    pub(crate) origin: usize,
}

impl MeasureRow {
    /// `entries` are in order of sample. `None` if none has been measured yet.
    pub(crate) fn new(
        point: Point,
        measure: String,
        entries: &[Entry],
        record: &Record,
    ) -> Option<Self> {
        let blocks = entries.chunk_by(|a, b| a.block == b.block);
        let taken = |entry: &Entry| (entry.found != Found::NotYet).then_some(entry.found);
        let found = Blocks::from_iter(blocks.clone().map(|block| block.iter().filter_map(taken)));
        let value = |entry: &Entry| match entry.found {
            Found::NotYet | Found::Undefined => None,
            Found::Value(length) | Found::Estimate(length) => {
                Some(Run { length, end: End::Finished })
            }
            Found::AtLeast(length) => Some(Run { length, end: End::Censored }),
        };
        let values = Blocks::from_iter(blocks.map(|block| block.iter().filter_map(value)));
        let with = |kind: fn(&&Found) -> bool| found.values().iter().filter(kind).count() as u64;
        let (puzzles, defined) = (found.values().len(), values.values().len());
        let at_least = with(|found| matches!(found, Found::AtLeast(_)));
        let range = match record.measures.get(&measure) {
            _ if measure == "clues" => Range::Fixed,
            Some(part) if part.is_share => Range::Share,
            _ => Range::Unknown,
        };
        let mean = || {
            measure_mean::mean(&values.map(|value| value.length), range).open_above(at_least > 0)
        };
        (puzzles > 0).then(|| Self {
            point,
            measure,
            puzzles: puzzles as u64,
            undefined: (puzzles - defined) as u64,
            at_least,
            mean: (defined > 0).then(mean),
            median: (defined > 0).then(|| stats::quantile(&values, 0.5, defined)),
            blocks: found.count() as u64,
            values_agree: values.count() > 1
                && values.values().is_sorted_by(|a, b| a.length == b.length),
            estimated: with(|found| matches!(found, Found::Estimate(_))),
            defined_share: stats::share(&found.map(|&found| found != Found::Undefined), puzzles),
            origin: 0,
        })
    }

    /// Whether its mean lacks an upper end, though no value is a lower bound.
    pub(crate) fn is_open(&self) -> bool {
        self.mean.is_some_and(|mean| mean.high.is_infinite() && !mean.is_lower_bound)
    }

    /// Whether that is because its values have no spread to go on.
    pub(crate) fn is_unanimous(&self) -> bool {
        self.values_agree && self.is_open()
    }
}
