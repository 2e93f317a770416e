//! Spark's three spellings of a `StructType`: JSON, DDL and the tree of `printSchema()`.

mod ddl;
mod fit;
mod json_read;
mod json_write;
mod readable;
mod tree;

pub use ddl::{read_ddl, write_ddl};
pub use fit::{fit, fit_for_json};
pub(super) use json_read::read;
pub use json_write::{stored_metadata, type_name, write};
pub use tree::{read_tree, write_tree};

const COMMENT: &str = "comment";
const COLLATIONS: &str = "__COLLATIONS";
