//! The sizes past which input is refused.

use crate::{DataType, Error, ErrorKind, Result, Schema, Trail};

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

pub(crate) fn too_large() -> Error {
    let message = "larger than the limit of 256 MiB for a schema; for data, use `schemagen infer`";
    Error::new(ErrorKind::Limit, message)
}

impl Schema {
    /// Refuses a schema past [`MAX_DEPTH`] or [`MAX_FIELDS`].
    pub fn check_limits(&self) -> Result<()> {
        let mut fields = 0;
        self.try_visit(&mut |trail: &Trail, data_type, field| {
            fields += usize::from(field.is_some());
            if fields > MAX_FIELDS {
                return Err(too_many_fields().at(trail));
            }
            check_depth(trail, data_type)
        })
    }
}

fn check_depth(trail: &Trail, data_type: &DataType) -> Result<()> {
    if data_type.is_nested() && trail.depth() >= MAX_DEPTH {
        return Err(too_deep().at(trail));
    }
    Ok(())
}
