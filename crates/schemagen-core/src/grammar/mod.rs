//! What several formats have in common. No format imports another; they meet here.

#[cfg(feature = "arrow")]
pub mod arrow;
#[cfg(feature = "avro")]
pub mod avro;
pub mod bigquery_type;
pub mod document;
pub mod expressions;
pub mod json_out;
#[cfg(feature = "json-schema")]
pub mod key_order;
#[cfg(feature = "linked")]
pub mod linked;
pub mod marker;
#[cfg(feature = "parquet")]
pub mod parquet;
mod seek;
#[cfg(feature = "codegen")]
pub mod source_code;
#[cfg(any(feature = "parquet", feature = "iceberg"))]
pub mod spatial;
#[cfg(feature = "text")]
pub mod sql;
pub mod struct_type;
#[cfg(feature = "yaml")]
mod yaml;
