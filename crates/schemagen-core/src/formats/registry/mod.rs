//! What is done with the list of formats: telling them apart, and calling their readers and writers.

mod descriptor;
mod detect;
#[cfg(feature = "files")]
mod files;
mod foreign;
mod format;
#[cfg(feature = "files")]
pub(crate) mod neighbours;
mod package;
#[cfg(feature = "files")]
mod parts;
mod schema_text;
pub(super) mod signs;

pub use descriptor::WriteOptions;
pub(super) use descriptor::{Claim, Descriptor, Reader, Render, Writer};
#[cfg(feature = "files")]
pub use files::{refuse_as_data, schema_files};
#[cfg(feature = "files")]
pub(crate) use neighbours::{Neighbours, Place};
pub use package::{Member, Package, is_generated, place_in_package};
#[cfg(feature = "codegen")]
pub(super) use package::{Packager, folders_of};
pub(super) use schema_text::SchemaText;
#[cfg(feature = "files")]
pub(crate) use {files::table_marks, parts::is_named_as_part};
