//! A module for each schema format. A reader gives the model; a writer first fits the model to
//! the types its target has, which is where losses arise, and then prints it.

#[cfg(feature = "arrow")]
pub mod arrow;
pub mod bigquery;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod spark;

mod detect;
mod document;
mod json_out;
mod marker;
#[cfg(feature = "files")]
mod read_file;
#[cfg(feature = "yaml")]
mod yaml;

use std::fmt;
use std::str::FromStr;

use crate::text::choose;
use crate::{Error, Result, Schema};

/// A format that a schema can be read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputFormat {
    /// A field list, as JSON in any wrapper, as YAML or inline.
    BigQuery,
    /// `CREATE TABLE`.
    BigQueryDdl,
    /// `StructType.json()`.
    Spark,
    /// `StructType.toDDL`, `struct<…>`, or Spark's `CREATE TABLE`.
    SparkDdl,
    /// What `printSchema()` prints.
    Tree,
    /// An IPC file, stream or bare message.
    Arrow,
    /// Arrow's integration JSON, or arrow-rs's serde form.
    ArrowJson,
    /// The footer of a Parquet file.
    Parquet,
}

impl InputFormat {
    /// Every format.
    pub const ALL: [Self; 8] = [
        Self::BigQuery,
        Self::BigQueryDdl,
        Self::Spark,
        Self::SparkDdl,
        Self::Tree,
        Self::Arrow,
        Self::ArrowJson,
        Self::Parquet,
    ];

    /// The name that `--from` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::BigQuery => "bigquery",
            Self::BigQueryDdl => "bigquery-ddl",
            Self::Spark => "spark",
            Self::SparkDdl => "spark-ddl",
            Self::Tree => "tree",
            Self::Arrow => "arrow",
            Self::ArrowJson => "arrow-json",
            Self::Parquet => "parquet",
        }
    }
}

impl fmt::Display for InputFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for InputFormat {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        choose("input format", word, &Self::ALL.map(|format| (format.name(), format)))
    }
}

impl Schema {
    /// Reads a schema from text, in the format given or else the one that the text looks like.
    pub fn parse(text: &str, format: Option<InputFormat>) -> Result<Self> {
        let schema = detect::read_text(text.trim_start_matches('\u{feff}'), format)?;
        schema.check_limits()?;
        Ok(schema)
    }
}

#[allow(dead_code, reason = "unused when every feature is on")]
pub(crate) fn feature_is_off(feature: &str) -> Error {
    Error::new(
        crate::ErrorKind::Usage,
        format!("reading this file needs schemagen's `{feature}` feature"),
    )
}
