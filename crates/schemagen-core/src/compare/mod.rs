//! Schemas side by side: what changed between two, and what holds several.

mod join;

pub use join::join_or_json;
