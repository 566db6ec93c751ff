//! The kind of run `search`: the unique puzzles with the highest or lowest value that it can find.
//!
//! It keeps a pool of the best puzzles so far, and in each round tries the neighbours of a few. The
//! pool and the seed decide the next round, so a saved pool goes on as if it had never stopped.
//! Its puzzles follow no law.

mod builder;
mod finalists;
mod folder;
mod found;
mod hardness;
mod identity;
mod kind;
mod moves;
mod objective;
mod pool;
mod request;
mod round;
mod run;

pub use self::builder::SearchStudy;
pub use self::found::Found;
pub(crate) use self::kind::{KIND, run_in_folder};
pub(crate) use self::request::Request;
pub(crate) use self::run::run;
