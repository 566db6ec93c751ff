//! Random grids, and random puzzles made from them.
//!
//! A *sampler* draws full grids. An *ensemble* is a law over the puzzles with a given number of
//! clues, in the cells that a *pattern* admits, and given any *conditions* on its measures. A [`Source`] is one of each on one shape. Each
//! ensemble picks a *method* for its clue count, and never one with another law.
//!
//! ```
//! use montedoku::{Shape, sample::Source};
//!
//! let source = Source::new(Shape::NINE).ensemble("unique")?.clues(40);
//! let puzzles = source.draw(3, 7)?;
//! assert!(puzzles.iter().all(|puzzle| montedoku::solve::exact::count(puzzle, 2) == 1));
//! # Ok::<(), montedoku::Error>(())
//! ```

mod condition;
pub(crate) mod counting;
mod digging;
mod ensembles;
mod forecast;
mod grids;
mod guarantee;
mod markov;
mod method;
mod pattern;
pub(crate) mod rarity;
mod share;
mod source;
mod splitting;
mod swap;
pub(crate) mod tail;

pub(crate) use self::condition::{LEVELS, Level, parse_number, split_label};
pub(crate) use self::ensembles::{ENSEMBLES, Ensemble, ensemble, is_built_in};
pub use self::ensembles::{FullGrids, OwnEnsemble};
pub(crate) use self::forecast::cost_note;
pub use self::grids::{KnockOutChain, Refill, grid_count};
pub(crate) use self::grids::{SAMPLERS, Sampler, default_chain, default_sampler, sampler};
pub(crate) use self::guarantee::Guarantee;
pub(crate) use self::markov::Subject;
pub(crate) use self::method::Draw;
pub(crate) use self::pattern::{PATTERNS, Pattern, names_file, spelt_out};
pub use self::source::Source;
pub(crate) use self::source::Supply;
pub(crate) use self::splitting::PILOT_REVISION;
