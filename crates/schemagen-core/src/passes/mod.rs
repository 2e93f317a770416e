//! Options that turn one model into another before it is written.

mod matching;
mod set;

pub use matching::Match;
pub use set::TypeOverride;
