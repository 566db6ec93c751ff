//! Writing CSV.

use super::outputs::Output;
use crate::{Error, Estimate, Result};

/// A table of results, with its file's name.
pub(crate) struct Sheet<'a> {
    pub(crate) file: &'a str,
    /// The names of the columns, between commas.
    pub(crate) header: String,
    pub(crate) rows: Vec<Vec<String>>,
}

impl Sheet<'_> {
    pub(crate) fn into_csv(self) -> Result<Vec<u8>> {
        let header = Vec::from_iter(self.header.split(',').map(str::to_owned));
        let rows = self.rows.into_iter().map(|row| row.into_iter().map(inert).collect());
        lines([header].into_iter().chain(rows))
    }

    pub(crate) fn into_output(self) -> Result<Output> {
        Ok((self.file.to_owned(), self.into_csv()?))
    }
}

/// Rows of one length as CSV.
pub(super) fn lines(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|error| Error::failure(error.to_string()))?;
    }
    writer.into_inner().map_err(|error| Error::failure(error.to_string()))
}

/// Keeps a spreadsheet from running a cell as a formula.
pub(super) fn inert(cell: String) -> String {
    if crate::format::write::is_formula(&cell) { format!("'{cell}") } else { cell }
}

/// A number to eight figures, which hide the last-bit differences between platforms. Whole numbers
/// and halves keep all of theirs.
pub(crate) fn number(number: f64) -> String {
    let rounded = format!("{number:.7e}").parse().unwrap_or(number);
    match number.abs() {
        ..1e18 if (2.0 * number).fract() == 0.0 => (number + 0.0).to_string(),
        1e-9..1e18 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// The value, the lower end and the upper end.
pub(super) fn interval(estimate: Estimate) -> Vec<String> {
    [estimate.value, estimate.low, estimate.high].map(number).into()
}

/// [`interval`], and whether the value is a lower bound.
pub(crate) fn bounded(estimate: Estimate) -> Vec<String> {
    [interval(estimate), vec![estimate.is_lower_bound.to_string()]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_stay_numbers_and_text_stays_text() {
        let numbers = [123_456_789.5, 1.0 / 3.0, -0.0, -2.5e-12, f64::NEG_INFINITY];
        let expected = ["123456789.5", "0.33333333", "0", "-2.5e-12", "-inf"];
        assert_eq!(numbers.map(number).map(inert), expected);
        assert_eq!(["-1+1", "=A1"].map(str::to_owned).map(inert), ["'-1+1", "'=A1"]);
    }
}
