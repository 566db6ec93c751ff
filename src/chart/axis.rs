//! What an axis shows.

/// The label and kind of an axis. Its range comes from the data.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Linear,
    Integer,
    Log,
    Share,
}

impl Axis {
    /// An evenly spaced axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear }
    }

    /// An evenly spaced axis with ticks only at whole numbers.
    pub fn integer(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Integer }
    }

    /// A logarithmic axis. Zero and below get a row of their own, beyond a break in the axis.
    pub fn log(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Log }
    }

    /// An axis that shows 0 to 1 as 0% to 100%, and grows for values outside them.
    pub fn share(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Share }
    }
}
