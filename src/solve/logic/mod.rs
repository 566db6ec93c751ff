//! Solving as a person does: named deductions, the simplest first, and never a guess.
//!
//! A [`Deducer`] holds a puzzle's pencil marks and applies a set of [`Techniques`]. Its methods have
//! no budget, and chains on a large board can keep them for minutes: to set one,
//! [`run`](super::run) the solver named `logic`.
//!
//! ```
//! use montedoku::solve::Status;
//! use montedoku::solve::logic::{Deducer, Techniques};
//!
//! let mut deducer = Deducer::new(&"123.............".parse()?, Techniques::SINGLES);
//! let first = deducer.step().expect("row 1 has one blank");
//! assert_eq!(first.to_string(), "Last cell: r1c4 is the only blank in row 1. So r1c4 is 4.");
//! assert_eq!(deducer.finish(), Status::Stuck);
//!
//! // A 3 in row 2, column 1 leaves only a 4 for the cell beside it.
//! let unlocked = deducer.add_clue(4, 3)?;
//! assert_eq!((unlocked[0].cell, unlocked[0].digit), (5, 4));
//! # Ok::<(), montedoku::Error>(())
//! ```

mod deducer;
mod deduction;
mod layout;
mod marks;
mod prose;
mod rules;
mod search;
mod selection;
mod solver;
mod technique;
mod words;
mod work_queue;

pub use deducer::Deducer;
pub use deduction::{Candidate, Deduction};
pub(crate) use search::Search;
pub use selection::Techniques;
pub(super) use solver::{HYBRID, LOGIC};
pub(crate) use solver::{default_max_steps, max_nodes};
pub use technique::Technique;
pub(crate) use words::{Words, list};
