//! Which files are meant, where they are and what their bytes are. Nothing else opens a file by
//! its path.
//!
//! A user names [`Input`]s. A [`Listing`] turns those into [`Source`]s, each one file or stream,
//! and so also knows whether an output would be among them. An [`Opened`] source gives its bytes.

#[cfg(feature = "avro")]
mod beside;
mod compression;
mod filter;
mod input;
mod listing;
mod open;
mod output;
mod output_folder;

#[cfg(feature = "avro")]
pub(crate) use beside::files_in;
pub use compression::{is_named_compressed, without_compression};
pub use filter::Filter;
pub use input::{Input, Source, stem};
pub use listing::{Listing, Selection};
pub use open::{Blob, Opened};
pub use output::{Destination, FileId};
pub use output_folder::OutputFolder;
