//! A [`Schema`], and one home for each rule about it: [`formats`] read and write it, [`engines`]
//! say what a system accepts, [`passes`] change it, and [`compare`] puts several side by side.
//!
//! Most programs want the `schemagen-rs` crate, which re-exports this one.

pub mod compare;
pub mod engines;
pub mod formats;
pub mod parallel;
pub mod passes;
#[cfg(feature = "files")]
pub mod sources;
pub mod values;

mod grammar;
mod loss;
mod schema;
mod tables;

pub use engines::Engine;
pub use formats::{Format, WriteOptions};
#[cfg(feature = "arrow")]
pub use grammar::arrow::{from_arrow, to_arrow};
pub use loss::{Loss, LossKind, LossReport, Written};
pub use schema::{
    Constraint, Declaration, Observations, Oddity, OptionForm, Partitioning, Rows, Rule, Schema,
    Table, TableName, TableOption, TimeUnit,
};
pub use schemagen_model::*;
#[cfg(feature = "files")]
pub use tables::Merging;
pub use tables::{Entry, Tables};
