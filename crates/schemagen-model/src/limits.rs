//! The sizes past which input is refused.

use crate::{Error, ErrorKind};

/// Levels of struct, list and map, the root included.
pub const MAX_DEPTH: usize = 200;
/// Fields in one schema, nested ones included.
pub const MAX_FIELDS: usize = 1_000_000;
/// Bytes in one schema file.
pub const MAX_SCHEMA_BYTES: u64 = 256 << 20;

/// The error for nesting past [`MAX_DEPTH`].
pub fn too_deep() -> Error {
    Error::new(ErrorKind::Limit, format!("nested deeper than the limit of {MAX_DEPTH} levels"))
}

/// The error for a schema past [`MAX_FIELDS`].
pub fn too_many_fields() -> Error {
    Error::new(ErrorKind::Limit, "more fields than the limit of 1,000,000")
}

/// The error for a file past [`MAX_SCHEMA_BYTES`].
pub fn too_large() -> Error {
    Error::new(ErrorKind::Limit, "larger than the limit of 256 MiB for a schema")
}
