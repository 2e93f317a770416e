//! Rust structs from `build.rs`: see [`Builder`].

mod builder;
mod exact_floats;

pub use builder::Builder;
pub use schemagen_core::{Error, ErrorKind, Path, Remedy, Result, Step, TypeOverride};
