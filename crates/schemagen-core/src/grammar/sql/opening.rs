//! How a text that is no script opens, which is what a bare list of columns is told by.

use super::statements::OTHER_STATEMENTS;
use super::{ROOT, read_columns};
use crate::grammar::bigquery_type::BigQueryType;
use crate::syntax::{Dialect, Parser, parse_type};

/// The last two are Python's.
const MORE_STATEMENTS: [&str; 10] =
    ["WITH", "DROP", "ALTER", "SET", "USE", "BEGIN", "EXPORT", "ASSERT", "IMPORT", "FROM"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// `struct<`.
    Struct,
    /// A name, and then a type.
    Column,
    /// A name, a colon and a type.
    ColumnWithColon,
    /// The first word of a statement.
    Statement,
    Other,
}

impl Opening {
    pub fn of(text: &str) -> Self {
        let spark = Parser::new(text, Dialect::Spark);
        if spark.sees("STRUCT <") {
            return Self::Struct;
        }
        // Only BigQuery's tokens pass a `#` comment.
        let is_sparks = spark.clone().name(ROOT).is_ok();
        let mut parser = if is_sparks { spark } else { Parser::new(text, Dialect::BigQuery) };
        let opens_statement =
            parser.sees_any(&OTHER_STATEMENTS) || parser.sees_any(&MORE_STATEMENTS);
        if parser.peek_word().parse::<u64>().is_ok() || parser.name(ROOT).is_err() {
            return Self::Other;
        }
        let has_colon = parser.eat(":");
        let is_whole = || {
            [Dialect::Spark, Dialect::BigQuery]
                .into_iter()
                .any(|dialect| read_columns(text, dialect).is_ok())
        };
        let is_column = if opens_statement {
            // A column may be called `select`, but `SELECT date` is a query.
            !parser.peek_word().contains(char::is_lowercase) && is_whole()
        } else {
            sees_type(&parser) || has_second_column(parser) || is_whole()
        };
        match (is_column, has_colon) {
            (false, _) if opens_statement => Self::Statement,
            (false, _) => Self::Other,
            (true, false) => Self::Column,
            (true, true) => Self::ColumnWithColon,
        }
    }
}

/// Whether a type comes next, perhaps misspelt, and after it something that may follow one. Prose
/// rarely has both.
fn sees_type(parser: &Parser) -> bool {
    const MARKS: [&str; 3] = [",", "<", "("];
    const CLAUSES: [&str; 6] =
        ["NOT NULL", "COMMENT", "OPTIONS", "COLLATE", "DEFAULT", "PRIMARY KEY"];
    let mut ahead = parser.clone();
    let word = ahead.word();
    let is_in_capitals = !word.contains(char::is_lowercase);
    let is_slip =
        word.len() > 3 && (is_in_capitals || ahead.at_end()) && BigQueryType::is_near_a_name(word);
    let ends_well = ahead.at_end() || ahead.sees_any(&MARKS) || ahead.sees_any(&CLAUSES);
    is_type_name(word) && is_in_capitals || (is_type_name(word) || is_slip) && ends_well
}

fn is_type_name(word: &str) -> bool {
    let needs_more = ["ARRAY", "MAP", "VARCHAR", "CHAR", "GEOMETRY"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(word));
    needs_more || parse_type(word, Dialect::Extended).is_ok() || BigQueryType::find(word).is_some()
}

/// Whether an unknown type comes next, and then a column whose type is known.
fn has_second_column(mut parser: Parser) -> bool {
    if parser.word().is_empty() || parser.sees("(") && parser.skip(ROOT).is_err() {
        return false;
    }
    let has_name = parser.eat(",") && parser.name(ROOT).is_ok();
    parser.eat(":");
    has_name && sees_type(&parser)
}
