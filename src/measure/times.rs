//! Files of people's solving times.

use std::collections::HashMap;
use std::path::Path;

use crate::format::{Options, Reader};
use crate::{Error, Grid, Result};

/// A puzzle, and how long people took on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timed {
    /// The puzzle.
    pub puzzle: Grid,
    /// The mean of the times in its rows.
    pub seconds: f64,
    /// The line that first has it.
    pub(crate) line: u64,
    pub(crate) rows: u32,
}

fn parse_time(field: &str) -> Result<f64> {
    field.trim().parse().ok().filter(|seconds| (1e-9..1e12).contains(seconds)).ok_or_else(|| {
        let shown: String = field.chars().take(40).flat_map(char::escape_debug).collect();
        Error::input(format!("`{shown}` is not a time: write seconds above 0, as in 312.5"))
    })
}

impl Timed {
    /// The distinct puzzles of a CSV or JSON file that has a column `mean_seconds` or `seconds`.
    ///
    /// # Errors
    /// If a puzzle or a time cannot be read, or the puzzles differ in size.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let options = Self::keeping(Options::default(), None, "the times");
        Self::gather(&mut Reader::open(path.as_ref())?.options(options))
    }

    /// `options`, with the column of times. `flag` is what would name it.
    pub(crate) fn keeping(options: Options, column: Option<&str>, flag: &'static str) -> Options {
        let names = column.map_or(vec!["mean_seconds", "seconds"], |column| vec![column]);
        options.keep_first_of(names.into_iter().map(str::to_owned).collect(), flag)
    }

    /// All that is left of a reader whose options came from [`Self::keeping`].
    pub(crate) fn gather(reader: &mut Reader<'_>) -> Result<Vec<Self>> {
        let (mut timed, mut index_of) = (Vec::<Self>::new(), HashMap::new());
        while let Some(puzzle) = reader.next().transpose()? {
            let (line, place) = (reader.line(), || format!("{}:{}", reader.name(), reader.line()));
            let seconds = parse_time(&reader.kept()[0]).map_err(|error| error.at(place()))?;
            let (shape, first) =
                (puzzle.shape(), timed.first().map_or(&puzzle, |t| &t.puzzle).shape());
            if shape.side() != first.side() {
                let cause = format!("a {shape} puzzle among {first} ones; fit each size by itself");
                return Err(Error::input(cause).at(place()));
            }
            let index = *index_of.entry(puzzle.clone()).or_insert_with(|| {
                timed.push(Self { puzzle, seconds: 0.0, line, rows: 0 });
                timed.len() - 1
            });
            timed[index].seconds += seconds;
            timed[index].rows += 1;
        }
        timed.iter_mut().for_each(|each| each.seconds /= f64::from(each.rows));
        Ok(timed)
    }
}
