//! The hub. Every format reads into these types and writes out of them, so that no format needs
//! to know another. They must therefore be rich enough to say what any of the formats can.
//!
//! It is a crate of its own because the derive macro needs it, and nothing else. Most programs
//! want `schemagen-rs`, which re-exports it.

pub mod lattice;
pub mod limits;
pub mod syntax;
pub mod text;

mod collation;
mod data_type;
mod error;
mod field;
mod path;
mod remedy;
mod rename;

pub use collation::Collation;
pub use data_type::{
    DataType, Decimal, Element, Interval, IntervalField, Length, MICROS, Spatial, Text,
};
pub use error::{Error, ErrorKind, Result};
pub use field::{Field, Metadata, group_fields};
pub use path::{Path, Step, Trail};
pub use remedy::{Remedy, TypeOverride};
pub use rename::Rename;
