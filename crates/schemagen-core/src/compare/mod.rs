//! Schemas side by side: what changed between two, and what holds several.

mod change;
mod diff;
mod join;
mod merge;

pub use change::{Change, ChangeKind, Diff};
pub use diff::diff;
pub use join::join_or_json;
pub use merge::merge;
