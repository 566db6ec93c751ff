//! A measure made from a function.

use super::{Measure, Reading};
use crate::solve::Meter;
use crate::{Grid, Rng};

/// A measure that is a plain function of the puzzle. One that needs a budget or chance implements
/// [`Measure`] itself.
///
/// ```
/// use montedoku::measure::{self, Custom, Reading};
///
/// let corner = Custom::new("corner", "Top left digit", |puzzle| match puzzle.cells()[0] {
///     0 => Reading::Undefined("blank".into()),
///     digit => Reading::Value(digit.into()),
/// });
/// assert_eq!(measure::take(&corner, &"3...............".parse()?, 0)?, Reading::Value(3.0));
/// # Ok::<(), montedoku::Error>(())
/// ```
pub struct Custom<F> {
    name: String,
    axis: String,
    is_share: bool,
    read: F,
}

impl<F: Fn(&Grid) -> Reading + Send + Sync> Custom<F> {
    /// `name` heads its column, and `axis` says what the number is, with its unit.
    pub fn new(name: impl Into<String>, axis: impl Into<String>, read: F) -> Self {
        Self { name: name.into(), axis: axis.into(), is_share: false, read }
    }

    /// Promises that every value lies from 0 to 1.
    #[must_use]
    pub fn share(self) -> Self {
        Self { is_share: true, ..self }
    }
}

impl<F: Fn(&Grid) -> Reading + Send + Sync> Measure for Custom<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn measure(&self, puzzle: &Grid, _: &mut Meter<'_>, _: &mut Rng) -> Reading {
        (self.read)(puzzle)
    }

    fn axis(&self) -> &str {
        &self.axis
    }

    fn is_share(&self) -> bool {
        self.is_share
    }
}
