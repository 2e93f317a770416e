//! Schemas in files and streams.

mod input;
mod output;

#[cfg(feature = "compression")]
pub use input::decompressed;
pub use input::{files_under, is_hidden, is_named_compressed, peek, stem};
pub use output::{is_current, write_if_changed};
