//! What is done with the list of formats: telling them apart, and calling their readers and writers.

mod descriptor;
mod detect;
#[cfg(feature = "files")]
mod files;
mod foreign;
mod format;
mod schema_text;

pub use descriptor::WriteOptions;
pub(super) use descriptor::{Claim, Descriptor, Reader, Render, Writer};
#[cfg(feature = "files")]
pub use files::{SchemaFile, refuse_as_data, schema_files};
pub(super) use schema_text::SchemaText;
