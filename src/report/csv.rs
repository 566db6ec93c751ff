//! Tables of results as CSV. A row is a tuple, whose nested tuples and lists fill several cells.

use serde::{Serialize, Serializer};

use crate::Estimate;
use crate::format::write::inert;
use crate::job::csv_lines;

/// `header` has the names of the columns, between commas.
///
/// # Panics
/// If a row has another number of cells.
pub(crate) fn table(header: &str, rows: impl IntoIterator<Item = impl Serialize>) -> String {
    guarded(header, &csv_lines(rows).expect("rows are of one length"))
}

/// The header, and then `lines` with no cell that a spreadsheet would run.
fn guarded(header: &str, lines: &[u8]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header.split(',')).expect("memory takes any text");
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(lines).records() {
        let row = row.expect("it has just been written");
        writer
            .write_record(row.iter().map(|cell| inert(cell).into_owned()))
            .expect("a row has a cell for each column");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any text"))
        .expect("it was made of text")
}

/// A number to eight figures, which hide the last-bit differences between platforms. Whole numbers
/// and halves keep all of theirs.
#[derive(Clone, Copy)]
pub(crate) struct Number(pub(crate) f64);

/// A number with so many decimals.
#[derive(Clone, Copy)]
pub(crate) struct Fixed(pub(crate) f64, pub(crate) usize);

/// A number with an exponent and so many decimals.
#[derive(Clone, Copy)]
pub(crate) struct Scientific(pub(crate) f64, pub(crate) usize);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (number, rounded) = (self.0, format!("{:.7e}", self.0).parse().unwrap_or(self.0));
        match number.abs() {
            ..1e18 if (2.0 * number).fract() == 0.0 => serializer.collect_str(&(number + 0.0)),
            1e-9..1e18 => serializer.collect_str(&rounded),
            _ => serializer.collect_str(&format_args!("{rounded:e}")),
        }
    }
}

impl Serialize for Fixed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:.1$}", self.0, self.1))
    }
}

impl Serialize for Scientific {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:.1$e}", self.0, self.1))
    }
}

/// The value, the lower end and the upper end.
pub(super) fn interval(estimate: Estimate) -> [Number; 3] {
    [estimate.value, estimate.low, estimate.high].map(Number)
}

/// [`interval`], and whether the value is a lower bound.
pub(crate) fn bounded(estimate: Estimate) -> ([Number; 3], bool) {
    (interval(estimate), estimate.is_lower_bound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_stay_numbers_and_text_stays_text() {
        let numbers = [123_456_789.5, 1.0 / 3.0, -0.0, -2.5e-12, f64::NEG_INFINITY].map(Number);
        let text = table("a,b,c,d,e,f,g,h", [(numbers, "-1+1", ("=A1", "x,y"))]);
        assert_eq!(
            text,
            "a,b,c,d,e,f,g,h\n123456789.5,0.33333333,0,-2.5e-12,-inf,'-1+1,'=A1,\"x,y\"\n"
        );
    }
}
