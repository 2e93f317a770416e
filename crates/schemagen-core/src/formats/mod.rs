//! What a schema is read from and written as. A format is a module with a `DESCRIPTOR`, and one
//! line in the list below, which serves detection, the command, Python and the builder.

#[cfg(feature = "arrow")]
mod arrow;
#[cfg(feature = "arrow")]
mod arrow_json;
#[cfg(feature = "avro")]
mod avro;
#[cfg(feature = "text")]
mod bigquery;
#[cfg(feature = "text")]
mod bigquery_ddl;
#[cfg(feature = "codegen")]
mod csharp;
#[cfg(feature = "delta")]
mod delta;
#[cfg(feature = "iceberg")]
mod iceberg;
#[cfg(feature = "json-schema")]
mod json_schema;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "codegen")]
mod pyspark;
#[cfg(feature = "codegen")]
pub mod rust;
mod spark;
#[cfg(feature = "text")]
mod spark_ddl;
#[cfg(feature = "text")]
mod spark_sql;
#[cfg(feature = "text")]
mod tree;

mod registry;

pub use registry::{Member, Package, WriteOptions, is_generated, place_in_package};
#[cfg(feature = "files")]
pub(crate) use registry::{Neighbours, is_named_as_part, table_marks};
#[cfg(feature = "files")]
pub use registry::{refuse_as_data, schema_files};

use self::registry::Descriptor;

macro_rules! formats {
    ($($(#[doc = $doc:literal])+ $(#[cfg($condition:meta)])? $variant:ident => $module:ident,)+) => {
        /// A schema format, or a language to generate.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[doc = $doc])+ $(#[cfg($condition)])? $variant,)+
        }

        impl Format {
            /// Every format whose feature is on. An engine's first is its own.
            pub const ALL: &[Self] = &[$($(#[cfg($condition)])? Self::$variant,)+];

            fn descriptor(self) -> &'static Descriptor {
                match self {
                    $($(#[cfg($condition)])? Self::$variant => &$module::DESCRIPTOR,)+
                }
            }
        }
    };
}

formats! {
    /// BigQuery's field list: JSON in any wrapper, YAML or inline.
    #[cfg(feature = "text")] BigQuery => bigquery,
    /// BigQuery's `CREATE TABLE`.
    #[cfg(feature = "text")] BigQueryDdl => bigquery_ddl,
    /// `StructType.json()`.
    Spark => spark,
    /// `StructType.toDDL`. `struct<…>`, Spark's scripts, `DESCRIBE` and `dtypes` are read too.
    #[cfg(feature = "text")] SparkDdl => spark_ddl,
    /// Spark's `CREATE TABLE`. It is read as [`SparkDdl`](Self::SparkDdl).
    #[cfg(feature = "text")] SparkSql => spark_sql,
    /// What `printSchema()` prints.
    #[cfg(feature = "text")] Tree => tree,
    /// An IPC stream with no batches. A file or a bare message is read too.
    #[cfg(feature = "arrow")] Arrow => arrow,
    /// Arrow's integration JSON. arrow-rs's serde form is read too.
    #[cfg(feature = "arrow")] ArrowJson => arrow_json,
    /// The footer of a Parquet file. It is only read.
    #[cfg(feature = "parquet")] Parquet => parquet,
    /// An `.avsc` file. A protocol, a registry's answer and a data file's header are read too.
    #[cfg(feature = "avro")] Avro => avro,
    /// Draft 2020-12. Drafts since 4, OpenAPI, and Singer's and Airbyte's catalogs are read too.
    #[cfg(feature = "json-schema")] JsonSchema => json_schema,
    /// A Delta table's folder. It is only read.
    #[cfg(feature = "delta")] Delta => delta,
    /// A bare Iceberg schema. A table's folder and its metadata files are read too.
    #[cfg(feature = "iceberg")] Iceberg => iceberg,
    /// serde structs.
    #[cfg(feature = "codegen")] Rust => rust,
    /// A Python module. Reading one needs the feature `pyspark`.
    #[cfg(feature = "codegen")] PySpark => pyspark,
    /// A class for Microsoft.Spark.
    #[cfg(feature = "codegen")] CSharp => csharp,
}
