//! Which files are meant, where they are and what their bytes are. Nothing else opens a file by
//! its path.
//!
//! A user names [`Input`]s. A [`Listing`] turns those into [`Source`]s, each one file or stream,
//! and so also knows whether an output would be among them. An [`Opened`] source gives its bytes.
//! `remote` says how objects are read, and `cloud` speaks to the stores that hold them.

mod blob;
#[cfg(feature = "stores")]
mod cloud;
mod compression;
mod filter;
mod input;
mod listing;
mod location;
mod open;
mod output;
mod output_folder;
mod remote;
mod source;

pub use blob::Blob;
pub use compression::{is_named_compressed, without_compression};
pub use filter::Filter;
pub use input::Input;
pub use listing::{Given, Listing, Selection, TableMark};
pub(crate) use location::{Location, Search};
pub use open::Opened;
pub use output::{Destination, FileId};
pub use output_folder::OutputFolder;
pub use remote::{Need, StorageOptions, read_ahead, refuse_url_as_output};
pub use source::{Source, stem};
