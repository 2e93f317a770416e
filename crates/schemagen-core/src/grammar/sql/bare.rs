//! A list of columns with no `CREATE TABLE` around it.

use super::ROOT;
use super::bigquery_column::bigquery_column;
use super::columns::forget_binary_collations;
use crate::syntax::{Dialect, Parser};
use crate::{Result, Schema};

/// Reads a text that is columns alone or, for Spark, `struct<…>`.
pub fn read_columns(text: &str, dialect: Dialect) -> Result<Schema> {
    let (mut parser, mut schema) = (Parser::new(text, dialect), Schema::default());
    if dialect == Dialect::Spark && parser.eat("STRUCT <") {
        schema.fields = parser.members(ROOT, Parser::member)?;
    } else {
        loop {
            schema.fields.push(match dialect {
                Dialect::BigQuery => bigquery_column(&mut parser, ROOT, &mut schema.losses)?,
                _ => parser.column(ROOT)?,
            });
            let has_comma = parser.eat(",");
            if parser.eat(";") || parser.at_end() {
                break;
            } else if !has_comma {
                return Err(parser.expected("`,`", ROOT));
            }
        }
    }
    parser.expect_end(ROOT)?;
    schema.losses.extend(super::columns::judge_tags(&parser)?);
    // Spark's `toDDL` writes one only where the user did.
    if dialect == Dialect::BigQuery {
        forget_binary_collations(&mut schema);
    }
    Ok(schema)
}
