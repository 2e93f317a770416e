//! Types and column lists as SQL text, in the three dialects that we read.
//!
//! The parser is our own because a general SQL parser takes no `NOT NULL` or `COMMENT` inside a
//! struct, and because the derive macro needs the type syntax without a long build.

mod bigquery_type;
mod columns;
mod print;
mod table;
mod tokens;
mod types;

use std::str::FromStr;

pub(crate) use bigquery_type::{BigQueryType, SQL_TYPE};
pub(crate) use columns::{SPARK_DEFAULT, is_one_expression};
pub(crate) use print::SparkColumns;
pub(crate) use table::List;
pub(crate) use tokens::Parser;

use crate::{DataType, Error, Result, Trail};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Spark,
    BigQuery,
    /// Spark's, with names for the types that Spark lacks.
    Extended,
}

/// Reads a text that holds one type and nothing else.
pub(crate) fn parse_type(text: &str, dialect: Dialect) -> Result<DataType> {
    let mut parser = Parser::new(text, dialect);
    // Errors inside a fragment have no place of their own: the caller knows where it stands.
    let parsed = parser
        .data_type(&Trail::ROOT)
        .and_then(|parsed| parser.expect_end(&Trail::ROOT).map(|()| parsed));
    parsed.map_err(|error| Error::new(error.kind(), error.message()))
}

impl FromStr for DataType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_type(text, Dialect::Extended)
    }
}
