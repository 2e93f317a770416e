//! The field list that `bq` takes as an argument.

use crate::grammar::bigquery_type::BigQueryType;
use crate::syntax::{Dialect, Parser};
use crate::{DataType, Field, Result, Schema, Trail};

pub(super) fn is_inline(text: &str) -> bool {
    let first = text.split(',').next().unwrap_or_default();
    first.contains(':') && !text.contains(['<', '`', '\'', '{', '['])
}

/// Reads `a:STRING,b:FLOAT`.
pub(super) fn read_inline(text: &str) -> Result<Schema> {
    let mut parser = Parser::new(text, Dialect::BigQuery);
    let mut fields = Vec::new();
    while fields.is_empty() || !parser.at_end() {
        let name = parser
            .text_before_colon(&[',', '\n'])
            .ok_or_else(|| parser.expected("`name:TYPE`", &Trail::ROOT))?;
        let (trail, start) = (&Trail::ROOT.field(name), parser.clone());
        parser.count_field(trail)?;
        let mut field = Field::new(name, DataType::Null);
        BigQueryType::read(&mut parser, trail)?
            .assign_to(&mut field)
            .map_err(|error| start.locate(error, trail))?;
        fields.push(field);
        if !parser.at_end() {
            parser.expect(",", trail)?;
        }
    }
    Ok(Schema::new(fields))
}
