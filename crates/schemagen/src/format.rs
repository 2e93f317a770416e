//! Everything that a schema can be written as.

use std::fmt;
use std::str::FromStr;

use schemagen_core::formats::{bigquery, spark};
use schemagen_core::text::choose;

use crate::{Engine, Error, ErrorKind, Result, Schema, Written};

/// A schema format, or a language to generate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// The JSON field list that `bq` takes.
    BigQuery,
    /// `CREATE TABLE`.
    BigQueryDdl,
    /// `StructType.json()`.
    Spark,
    /// `StructType.toDDL`.
    SparkDdl,
    /// What `printSchema()` prints.
    Tree,
    /// An IPC stream with no batches. Needs the feature `arrow`.
    Arrow,
    /// Arrow's integration JSON. Needs the feature `arrow`.
    ArrowJson,
    /// serde structs. Needs the feature `codegen`.
    Rust,
    /// A Python module. Needs the feature `codegen`.
    PySpark,
    /// A class for Microsoft.Spark. Needs the feature `codegen`.
    CSharp,
}

/// Names and derives, for the formats that have them.
#[derive(Debug, Clone, Default)]
pub struct WriteOptions {
    /// The table, root struct, Python variable or C# class, exactly.
    pub name: Option<String>,
    /// Any text, such as a file's stem, to make a name of if there is none.
    pub table: Option<String>,
    /// For C#.
    pub namespace: Option<String>,
    /// For Rust: more derives for every struct.
    pub derives: Vec<String>,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 10] = [
        Self::BigQuery,
        Self::BigQueryDdl,
        Self::Spark,
        Self::SparkDdl,
        Self::Tree,
        Self::Arrow,
        Self::ArrowJson,
        Self::Rust,
        Self::PySpark,
        Self::CSharp,
    ];

    /// The name that `--to` takes.
    pub fn name(self) -> &'static str {
        self.name_and_extension().0
    }

    /// The usual extension of a file in this format.
    pub fn extension(self) -> &'static str {
        self.name_and_extension().1
    }

    /// The engine that loads data under a schema of this format.
    pub fn engine(self) -> Option<Engine> {
        match self {
            Self::BigQuery | Self::BigQueryDdl => Some(Engine::BigQuery),
            Self::Spark | Self::SparkDdl | Self::Tree | Self::PySpark | Self::CSharp => {
                Some(Engine::Spark)
            }
            Self::Arrow | Self::ArrowJson | Self::Rust => None,
        }
    }

    /// What to call a file or folder in this format, so that a module can be imported.
    #[cfg(feature = "files")]
    pub(crate) fn file_stem(self, stem: &str) -> String {
        match self {
            #[cfg(feature = "codegen")]
            Self::Rust => schemagen_codegen::rust::module_name(stem),
            #[cfg(feature = "codegen")]
            Self::PySpark => schemagen_codegen::pyspark::module_name(stem),
            _ => stem.to_owned(),
        }
    }

    fn name_and_extension(self) -> (&'static str, &'static str) {
        match self {
            Self::BigQuery => ("bigquery", "json"),
            Self::BigQueryDdl => ("bigquery-ddl", "sql"),
            Self::Spark => ("spark", "json"),
            Self::SparkDdl => ("spark-ddl", "ddl"),
            Self::Tree => ("tree", "txt"),
            Self::Arrow => ("arrow", "arrows"),
            Self::ArrowJson => ("arrow-json", "json"),
            Self::Rust => ("rust", "rs"),
            Self::PySpark => ("pyspark", "py"),
            Self::CSharp => ("csharp", "cs"),
        }
    }

    /// The bytes of a file in this format.
    pub fn write(self, schema: &Schema, options: &WriteOptions) -> Result<Written<Vec<u8>>> {
        match self {
            #[cfg(feature = "arrow")]
            Self::Arrow => schemagen_core::formats::arrow::write(schema),
            _ => Ok(self.write_text_with(schema, options)?.map(String::into_bytes)),
        }
    }

    /// The text of any format but [`Arrow`](Self::Arrow), with the default names.
    pub fn write_text(self, schema: &Schema) -> Result<Written> {
        self.write_text_with(schema, &WriteOptions::default())
    }

    /// The text of any format but [`Arrow`](Self::Arrow).
    pub fn write_text_with(self, schema: &Schema, options: &WriteOptions) -> Result<Written> {
        let (name, table) = (options.name.as_deref(), options.table.as_deref());
        match self {
            Self::BigQuery => bigquery::write(schema),
            Self::BigQueryDdl => {
                let made_up = table
                    .unwrap_or("my_table")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
                bigquery::write_ddl(schema, name.unwrap_or(&made_up))
            }
            Self::Spark => spark::write(schema),
            Self::SparkDdl => spark::write_ddl(schema),
            Self::Tree => spark::write_tree(schema),
            #[cfg(feature = "arrow")]
            Self::ArrowJson => schemagen_core::formats::arrow::write_json(schema),
            #[cfg(feature = "codegen")]
            Self::Rust => {
                let WriteOptions { name, table, derives, .. } = options.clone();
                schemagen_codegen::rust::generate(
                    schema,
                    &schemagen_codegen::rust::Options {
                        name,
                        table,
                        derives,
                        ..Default::default()
                    },
                )
            }
            #[cfg(feature = "codegen")]
            Self::PySpark => schemagen_codegen::pyspark::generate(schema, name),
            #[cfg(feature = "codegen")]
            Self::CSharp => schemagen_codegen::csharp::generate(
                schema,
                schemagen_codegen::csharp::Options {
                    name,
                    table,
                    namespace: options.namespace.as_deref(),
                },
            ),
            _ => Err(Error::new(
                ErrorKind::Usage,
                format!("{self} is not text, or its feature is off"),
            )),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        if word.eq_ignore_ascii_case("parquet") {
            return Err(Error::new(
                ErrorKind::Usage,
                "parquet can be read but not written; did you mean `arrow`?",
            ));
        }
        choose("format", word, &Self::ALL.map(|format| (format.name(), format)))
    }
}
