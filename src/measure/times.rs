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

/// How a column writes its times. `1,625` and `1.625` mean nothing alone, so all of it is looked at.
struct Notation {
    /// The seconds in one unit of a plain number.
    unit: f64,
    /// Whether `.`, and whether `,`, is the decimal mark in a time that leaves no doubt.
    is_decimal: [bool; 2],
    has_whole_numbers: bool,
    has_semicolons: bool,
}

const UNITS: [&str; 5] = ["s", "ms", "min", "m:ss", "h:mm:ss"];
const MARKS: [char; 2] = ['.', ','];

/// Whether the one mark in `field` may part its thousands, as well as start its decimals.
fn is_doubtful(field: &str) -> bool {
    let groups = field.split_once(MARKS).filter(|_| !field.contains(':'));
    groups.is_some_and(|(high, low)| {
        (1..=3).contains(&high.len())
            && !high.starts_with('0')
            && low.len() == 3
            && low.parse::<u16>().is_ok()
    })
}

impl Notation {
    fn of(fields: &[&str], unit: &str, delimiter: Option<u8>) -> Result<Self> {
        let name = unit.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let unit = match &*name {
            "" | "s" | "sec" | "secs" | "second" | "seconds" | "m:ss" | "mm:ss" | "min:s"
            | "min:sec" | "h:mm:ss" | "hh:mm:ss" => 1.0,
            "ms" | "milliseconds" => 1e-3,
            "min" | "mins" | "minute" | "minutes" => 60.0,
            _ => return Err(Error::unknown("unit of time", unit, &UNITS)),
        };
        // A spreadsheet takes a typed 5:03 for a time of day, and saves it as 05:03:00.
        let is_clock = |field: &&str| field.matches(':').count() == 2 && field.ends_with(":00");
        if fields.len() > 2 && fields.iter().all(is_clock) && !name.starts_with('h') {
            return Err(Error::input(
                "every time ends in `:00`, so a spreadsheet may have turned m:ss into h:mm:ss; write seconds, or put the unit h:mm:ss under the header",
            ));
        }
        let last_mark = |field: &&str| {
            field.chars().rfind(|c| MARKS.contains(c)).filter(|_| !is_doubtful(field))
        };
        Ok(Self {
            unit,
            is_decimal: MARKS.map(|mark| fields.iter().any(|field| last_mark(field) == Some(mark))),
            has_whole_numbers: fields.iter().any(|field| !field.contains(MARKS)),
            has_semicolons: delimiter == Some(b';'),
        })
    }

    fn seconds(&self, field: &str) -> Result<f64> {
        let shown: String = field.chars().take(40).flat_map(char::escape_debug).collect();
        let has_comma = field.contains(',');
        let (own, other) =
            (self.is_decimal[usize::from(has_comma)], self.is_decimal[usize::from(!has_comma)]);
        let is_usual = if has_comma {
            self.has_semicolons && !self.has_whole_numbers
        } else {
            !(self.has_semicolons && self.has_whole_numbers)
        };
        let number = match field.rsplit_once(MARKS) {
            Some((high, low)) if is_doubtful(field) && other && !own => format!("{high}{low}"),
            Some(_) if is_doubtful(field) && !own && !is_usual => {
                let cure =
                    "write the times with no mark between thousands, and one with two decimals";
                return Err(Error::input(format!(
                    "`{shown}` may have decimals or thousands; {cure}"
                )));
            }
            // With both marks, the first parts the thousands.
            Some((high, low)) if has_comma && field.contains('.') && is_doubtful(high) => {
                format!("{}.{low}", high.replace(MARKS, ""))
            }
            _ => field.replace(',', "."),
        };
        let sixtieths = |total: f64, part: &str| {
            let is_plain = part.find('.').unwrap_or(part.len()) == 2;
            let part = part.parse::<f64>().ok()?;
            (is_plain && (0.0..60.0).contains(&part)).then_some(60.0 * total + part)
        };
        let seconds = match Vec::from_iter(number.split(':'))[..] {
            [number] => number.parse().ok().map(|number: f64| number * self.unit),
            [first, ref rest @ ..] if rest.len() <= 2 => {
                let first = first.parse::<u32>().ok();
                first.and_then(|first| rest.iter().copied().try_fold(first.into(), sixtieths))
            }
            _ => None,
        };
        let cure = "write seconds above 0, as in 312.5 or 5:12";
        let seconds = seconds.filter(|seconds| (1e-9..1e12).contains(seconds));
        seconds.ok_or_else(|| Error::input(format!("`{shown}` is not a time: {cure}")))
    }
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
        let mut rows = Vec::new();
        while let Some(puzzle) = reader.next().transpose()? {
            rows.push((puzzle, reader.line(), reader.kept()[0].trim().to_owned()));
        }
        let (delimiter, units) = reader.table();
        let fields = Vec::from_iter(rows.iter().map(|(_, _, field)| field.as_str()));
        let notation = Notation::of(&fields, units.first().map_or("", String::as_str), delimiter);
        let notation = notation.map_err(|error| error.at(reader.name()))?;
        let (mut timed, mut index_of) = (Vec::<Self>::new(), HashMap::new());
        for (puzzle, line, field) in rows {
            let place = || format!("{}:{line}", reader.name());
            let seconds = notation.seconds(&field).map_err(|error| error.at(place()))?;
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
