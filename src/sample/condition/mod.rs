//! An ensemble given that some measures lie in ranges.

mod conditions;
mod level;
mod method;
mod range;

pub(crate) use self::conditions::{Conditions, split_label};
pub(crate) use self::level::{LEVELS, Level};
pub(super) use self::method::restricted;
pub(crate) use self::range::parse_number;
