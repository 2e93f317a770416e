//! Schemas side by side: what changed between two, and what holds several.

mod change;
mod clauses;
mod diff;
mod merge;
mod merger;
mod order;
mod renames;
mod tables;

pub use change::{Change, ChangeKind, Diff, TableDiff, TableStatus};
pub use diff::diff;
pub use merge::{Merge, merge};
pub use tables::diff_tables;
