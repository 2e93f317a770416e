//! How a SQL text opens, which is what its dialect is told by.

use crate::Trail;
use crate::syntax::{Dialect, Parser};

/// Clauses that BigQuery lacks.
const SPARK_CLAUSES: [&str; 8] = [
    "USING",
    "STORED AS",
    "ROW FORMAT",
    "PARTITIONED BY",
    "CLUSTERED BY",
    "LOCATION",
    "TBLPROPERTIES",
    "COMMENT",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// `CREATE TABLE`, with a clause that only Spark and Hive have.
    SparkTable,
    /// Any other `CREATE TABLE`.
    Table,
    /// `struct<`.
    Struct,
    /// A name, and then a word.
    TypeInField,
    /// A name, and then a colon.
    ColumnWithColon,
    Other,
}

impl Opening {
    pub fn of(text: &str) -> Self {
        // Only BigQuery's tokens pass a `#` comment.
        let mut statement = Parser::new(text, Dialect::BigQuery);
        if eat_create_table(&mut statement) {
            return if has_spark_clause(statement) { Self::SparkTable } else { Self::Table };
        }
        let spark = Parser::new(text, Dialect::Spark);
        if spark.sees("STRUCT <") {
            return Self::Struct;
        }
        let mut columns = if spark.clone().name(&Trail::ROOT).is_ok() { spark } else { statement };
        if columns.name(&Trail::ROOT).is_err() {
            Self::Other
        } else if columns.sees(":") {
            Self::ColumnWithColon
        } else if columns.peek_word().is_empty() {
            Self::Other
        } else {
            Self::TypeInField
        }
    }
}

/// Passes all up to the name of the table, if this is a `CREATE TABLE`.
pub(super) fn eat_create_table(parser: &mut Parser) -> bool {
    let mut ahead = parser.clone();
    while ahead.sees("DROP TABLE") || ahead.sees("USE") {
        while !ahead.eat(";") {
            if ahead.skip(&Trail::ROOT).is_err() {
                return false;
            }
        }
    }
    let is_create = ahead.eat("CREATE");
    for optional in ["OR REPLACE", "TEMP", "TEMPORARY", "EXTERNAL"] {
        ahead.eat(optional);
    }
    let is_table = is_create && ahead.eat("TABLE");
    if is_table {
        *parser = ahead;
    }
    is_table
}

fn has_spark_clause(mut rest: Parser) -> bool {
    let mut is_past_columns = false;
    while !(is_past_columns && SPARK_CLAUSES.iter().any(|clause| rest.sees(clause))) {
        is_past_columns |= rest.sees("(");
        // What follows these may be a column of any name.
        let is_bigquerys =
            ["PARTITION BY", "CLUSTER BY", "AS"].iter().any(|clause| rest.sees(clause));
        if is_bigquerys || rest.skip(&Trail::ROOT).is_err() {
            return false;
        }
    }
    true
}
