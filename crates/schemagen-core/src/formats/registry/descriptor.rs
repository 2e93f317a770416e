//! All that a format says of itself.
#![cfg_attr(not(feature = "delta"), allow(dead_code, reason = "the other formats use the rest"))]

use super::SchemaText;
use super::package::Packager;
use crate::{Engine, Result, Schema, Tables, Written};

pub(crate) struct Descriptor {
    /// What `--from` and `--to` take.
    pub name: &'static str,
    /// The engine that loads data under a schema of this format.
    pub engine: Option<Engine>,
    /// How the names of its files end, by which a folder's are found.
    pub extensions: &'static [&'static str],
    /// What else its files may hold, so that a schema must never be written over one.
    pub also_holds: Option<&'static str>,
    /// One for its text and then one for its binary files or its folders, as far as it has those.
    pub readers: &'static [Reader],
    pub writer: Option<Writer>,
}

#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Text {
        sniff: fn(&SchemaText) -> Claim,
        read: fn(&SchemaText) -> Result<Tables>,
    },
    #[cfg(feature = "files")]
    Binary {
        /// Whether the first bytes are this format's mark.
        sniff: fn(&[u8]) -> bool,
        read: fn(crate::sources::Opened) -> Result<Schema>,
        /// How the names end of the files of which a folder is one table, if it has such.
        part_extensions: &'static [&'static str],
    },
    #[cfg(feature = "files")]
    Folder {
        mark: crate::sources::TableMark,
        read: fn(&crate::sources::Location) -> Result<Schema>,
    },
}

/// How sure a format is that a text is its own. The readers are tried in this order, surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Claim {
    No,
    Possible,
    Likely,
    /// No other format is tried, even if the user names one.
    Sure,
}

pub(crate) struct Writer {
    /// The extensions that ask for this format in `-o`. The first is given to new files.
    pub extensions: &'static [&'static str],
    pub render: Render,
    /// What to call a file or a folder, so that a module can be imported.
    pub file_stem: fn(&str) -> String,
    /// The name that a file declares, if it must differ from those of the files beside it.
    pub declared_name: Option<fn(&Schema, &WriteOptions) -> Option<String>>,
    /// How its files form a package, if they are source code.
    pub package: Option<Packager>,
}

pub(crate) enum Render {
    Text(fn(&Schema, &WriteOptions) -> Result<Written>),
    Binary(fn(&Schema) -> Result<Written<Vec<u8>>>),
}

impl Writer {
    /// A writer whose files may have any names.
    pub const fn new(extensions: &'static [&'static str], render: Render) -> Self {
        Self { extensions, render, file_stem: str::to_owned, declared_name: None, package: None }
    }
}

/// Names and derives, for the formats that have them.
#[derive(Debug, Clone, Default)]
pub struct WriteOptions {
    /// The table, root struct, Python variable or C# class, exactly.
    pub name: Option<String>,
    /// Any text, such as a file's stem, to make a name of if there is none.
    pub table: Option<String>,
    /// For C# and Avro.
    pub namespace: Option<String>,
    /// For Rust: more derives for every struct.
    pub derives: Vec<String>,
}
