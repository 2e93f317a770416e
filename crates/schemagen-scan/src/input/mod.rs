//! Which data an engine would read, what its folders say, and how it is cut into pieces.

mod cuts;
mod partitions;
mod splitter;

use schemagen_core::engines::Layout;
use schemagen_core::sources::{Input, Listing, Selection, Source};
use schemagen_core::{Engine, Result};

pub(crate) use partitions::Partitions;
pub(crate) use splitter::{Piece, Splitter};

/// The data files that `engine` would read.
pub(crate) fn list<'a>(
    inputs: impl IntoIterator<Item = Input<'a>>,
    engine: Engine,
) -> Result<Listing<'a>> {
    let is_hidden = Box::new(move |name: &str| engine.rules().skips(name));
    Listing::new(
        inputs,
        Selection { noun: "data", is_hidden, takes_file: |_| true, output_folder: None },
    )
}

/// What the name of a file and those of its folders say of it.
fn layout_by_name(source: &Source) -> Layout {
    let path = source.relative();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut folders = path.parent().into_iter().flatten();
    Layout {
        has_hidden_name: is_named_file(source)
            && (name.starts_with('.') || name.starts_with('_') && !name.contains('=')),
        has_plain_folders: folders
            .any(|folder| partitions::key_and_value(&folder.to_string_lossy()).is_none()),
        ..Layout::default()
    }
}

/// A name with no extension, such as `/dev/fd/3`, is not likely to be the one that is loaded.
fn is_named_file(source: &Source) -> bool {
    source.is_regular_file() && source.relative().extension().is_some()
}
