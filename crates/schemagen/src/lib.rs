//! One schema for BigQuery, Spark, Arrow and your own code.
//!
//! ```
//! use schemagen::{Format, Schema};
//!
//! let schema = Schema::parse(r#"[{"name": "id", "type": "INTEGER", "mode": "REQUIRED"}]"#, None)?;
//! let written = Format::SparkDdl.write_text(&schema)?;
//! assert_eq!(written.output, "id BIGINT NOT NULL\n");
//! assert!(written.losses.is_empty());
//! # Ok::<(), schemagen::Error>(())
//! ```
//!
//! By default this reads and writes the text formats of BigQuery and Spark, and compares
//! schemas. `derive` adds the [`SparkSchema`] macro, and `full` all that the command line can do.

#[cfg(feature = "files")]
pub mod job;
mod spark_schema;

pub use schemagen_core::compare::{
    Change, ChangeKind, Diff, Merge, TableDiff, TableStatus, diff, diff_tables, merge,
};
pub use schemagen_core::passes::{Adjustments, Match, Renaming};
pub use schemagen_core::syntax::Dialect;
pub use schemagen_core::{
    Collation, Constraint, DataType, Decimal, Declaration, Element, Engine, Entry, Error,
    ErrorKind, Field, Format, Interval, IntervalField, Length, Loss, LossKind, LossReport,
    Metadata, Observations, Oddity, OptionForm, Partitioning, Path, Remedy, Rename, Result, Rows,
    Rule, Schema, Spatial, Step, Table, TableName, TableOption, Tables, Text, TimeUnit, Trail,
    TypeOverride, WriteOptions, Written, limits,
};
#[cfg(feature = "arrow")]
pub use schemagen_core::{from_arrow, to_arrow};
#[cfg(feature = "derive")]
pub use schemagen_derive::SparkSchema;
#[cfg(feature = "scan")]
pub use schemagen_scan as scan;

pub use spark_schema::SparkSchema;
#[doc(hidden)]
pub use spark_schema::support as __private;
