//! Types as SQL text, and the tokens that the grammars of whole tables share with them.
//!
//! The parser is our own because a general SQL parser takes no `NOT NULL` or `COMMENT` inside a
//! struct, and because the derive macro needs the type syntax without a long build.

mod blanks;
mod columns;
mod print;
mod strings;
mod tokens;
mod types;

use std::str::FromStr;

pub use blanks::{Tags, template_length};
pub use columns::{SPARK_DEFAULT, is_one_expression};
pub use print::{Quoted, SparkColumns};
pub use tokens::Parser;

use crate::{DataType, Error, Result, Trail};

/// A flavour of SQL.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Dialect {
    /// Spark's and Hive's.
    Spark,
    /// BigQuery's. Only its tokens are read here.
    BigQuery,
    /// Spark's, with names for the types that Spark lacks.
    Extended,
}

/// Reads a text that holds one type and nothing else.
pub fn parse_type(text: &str, dialect: Dialect) -> Result<DataType> {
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
