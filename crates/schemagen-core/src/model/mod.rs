//! The hub. Every format reads into these types and writes out of them, so that no format needs
//! to know another. They must therefore be rich enough to say what any of the formats can.

mod collation;
mod data_type;
mod holds;
mod schema;

pub use collation::Collation;
pub use data_type::{
    DataType, Decimal, Element, Interval, IntervalField, Length, MICROS, Spatial, Text,
};
pub(crate) use schema::pair_fields;
pub use schema::{Engine, Field, Metadata, Origin, Schema, Storage};
