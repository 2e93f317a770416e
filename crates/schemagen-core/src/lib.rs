//! One schema model, and a module for each format that reads into it and writes out of it.
//!
//! Most programs want the `schemagen-rs` crate, which re-exports this one.

pub mod compare;
pub mod formats;
pub mod limits;
pub mod passes;
#[cfg(feature = "files")]
pub mod sources;
pub mod text;

mod error;
mod loss;
mod model;
mod path;
mod sql;

pub use error::{Error, ErrorKind, Result};
pub use loss::{Loss, LossKind, LossReport, Written};
pub use model::*;
pub use path::{Path, Step, Trail};
