//! Tables as SQL text. The tokens and Spark's types are those of the model's `syntax`.
//!
//! `statements` finds what matters in a script, and `script` runs that: `create` reads each table
//! in the dialects that `dialect` allows, and `alter` changes it.

mod alter;
mod alter_column;
mod bare;
mod bigquery_column;
pub mod carried;
mod clauses;
mod column_paths;
mod columns;
mod constraints;
mod create;
mod dialect;
mod header;
mod names;
mod opening;
mod partitions;
pub mod quoting;
mod renaming;
mod script;
mod statements;
pub mod variables;

pub use alter::Alter;
pub use bare::read_columns;
#[cfg(feature = "files")]
pub use dialect::dialect_of;
pub use names::made_up_name;
pub use opening::Opening;
pub use partitions::spark_partitioning;
pub use script::read_script;
pub use statements::Script;

const ROOT: &crate::Trail = &crate::Trail::ROOT;
