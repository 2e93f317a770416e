//! Schemas side by side: what changed between two, and what holds several.

mod change;
mod diff;
mod merge;
mod merger;
mod order;

pub use change::{Change, ChangeKind, Diff};
pub use diff::diff;
pub use merge::{Merge, merge};
