//! How data is cut into pieces for the threads, and what its folders say.

mod cuts;
mod partitions;
mod splitter;

use std::path::Path;

use schemagen_core::sources::{Input, Listing, Selection};
use schemagen_core::{Engine, Result};

pub(crate) use partitions::Partitions;
pub(crate) use splitter::{Piece, Splitter};

/// The data files that `engine` would read.
pub fn list<'a>(
    inputs: impl IntoIterator<Item = Input<'a>>,
    engine: Engine,
) -> Result<Listing<'a>> {
    let is_hidden =
        if engine == Engine::Spark { is_hidden } else { |name: &str| name.starts_with('.') };
    let takes_file = |_: &Path| true;
    Listing::new(inputs, Selection { noun: "data", is_hidden, takes_file, output_folder: None })
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with('_') && !name.contains('=')
}
