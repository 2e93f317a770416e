//! Tells the text formats apart by their content.

use serde_json::Value;

use super::document::Document;
use super::{InputFormat, bigquery, spark};
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sql::{Dialect, Parser};
use crate::{Error, Result, Schema};

type Reader = fn(&str) -> Result<Schema>;

pub(super) fn read_text(text: &str, format: Option<InputFormat>) -> Result<Schema> {
    if text.len() as u64 > MAX_SCHEMA_BYTES {
        return Err(too_large());
    }
    if text.trim().is_empty() {
        return Err(Error::schema("the input is empty"));
    }
    let is_json = text.trim_start().starts_with(['{', '[']);
    match format {
        None | Some(InputFormat::BigQuery | InputFormat::Spark | InputFormat::ArrowJson)
            if is_json =>
        {
            read_json(text, format)
        }
        None => read_plain(text),
        Some(InputFormat::BigQuery) if create_table(text).is_some() => bigquery::read_ddl(text),
        Some(InputFormat::BigQuery) if is_yaml(text) => bigquery::read(&Document::yaml(text)?),
        Some(InputFormat::BigQuery) if is_inline(text) => bigquery::read_inline(text),
        Some(InputFormat::BigQuery | InputFormat::BigQueryDdl) => bigquery::read_ddl(text),
        Some(InputFormat::Spark) if !is_tree(text) => spark::read_ddl(text),
        Some(InputFormat::SparkDdl) => spark::read_ddl(text),
        Some(InputFormat::Spark | InputFormat::Tree) => spark::read_tree(text),
        Some(other) => Err(Error::schema(format!("this text is not in the {other} format"))),
    }
}

fn read_json(text: &str, format: Option<InputFormat>) -> Result<Schema> {
    let document = Document::json(text)?;
    match (json_format(&document.root), format) {
        // Much of a Spark schema is also a valid field list, with other meanings.
        (Some(found), Some(named)) if found != named => Err(Error::schema(format!(
            "this is a schema in the {found} format, not {named}; `schemagen convert` detects it"
        ))),
        (Some(InputFormat::Spark), _) | (_, Some(InputFormat::Spark)) => spark::read(&document),
        #[cfg(feature = "arrow")]
        (Some(InputFormat::ArrowJson), _) | (_, Some(InputFormat::ArrowJson)) => {
            super::arrow::read_json(&document)
        }
        #[cfg(not(feature = "arrow"))]
        (Some(InputFormat::ArrowJson), _) | (_, Some(InputFormat::ArrowJson)) => {
            Err(super::feature_is_off("arrow"))
        }
        _ => bigquery::read(&document),
    }
}

/// The format that a JSON document is sure to be. The wrappers are shared, so this looks in a field.
fn json_format(root: &Value) -> Option<InputFormat> {
    let fields = [root, &root["fields"], &root["schema"]["fields"]]
        .into_iter()
        .find(|fields| fields.is_array())?;
    let has = |key| fields[0].get(key).is_some();
    if root["batches"].is_array()
        || has("data_type") && has("nullable")
        || has("children")
        || fields[0]["type"].get("name").is_some()
    {
        Some(InputFormat::ArrowJson)
    } else if has("mode") {
        Some(InputFormat::BigQuery)
    } else if root["type"] == "struct" || has("nullable") && has("metadata") {
        Some(InputFormat::Spark)
    } else {
        None
    }
}

fn read_plain(text: &str) -> Result<Schema> {
    if let Some(rest) = create_table(text) {
        if rest.has_spark_clause() {
            spark::read_ddl(text)
        } else {
            either(text, bigquery::read_ddl, spark::read_ddl)
        }
    } else if is_tree(text) {
        spark::read_tree(text)
    } else if is_yaml(text) {
        // A comment in Spark's DDL may hold any lines, so DDL that parses is DDL.
        spark::read_ddl(text).or_else(|_| bigquery::read(&Document::yaml(text)?))
    } else if is_inline(text) {
        // PySpark's `a: int` has a space and small letters, and BigQuery's `a:INT64` has neither.
        let is_pysparks = |typed: &str| {
            typed.starts_with(' ') && typed.trim_start().starts_with(char::is_lowercase)
        };
        if text.split(':').skip(1).all(is_pysparks) {
            either(text, spark::read_ddl, bigquery::read_inline)
        } else {
            either(text, bigquery::read_inline, spark::read_ddl)
        }
    } else {
        either(text, spark::read_ddl, bigquery::read_ddl).map_err(|error| {
            let mut start = Parser::new(text, Dialect::Spark);
            let opens_like_ddl = start.sees("STRUCT <")
                || start.name(&crate::Trail::ROOT).is_ok() && !start.peek_word().is_empty();
            if opens_like_ddl || start.sees(":") { error } else { unrecognised(text) }
        })
    }
}

fn unrecognised(text: &str) -> Error {
    let names = InputFormat::ALL.map(InputFormat::name).join(", ");
    let start = crate::text::shortened(text.trim_start().lines().next().unwrap_or_default(), 20);
    Error::schema(format!(
        "this is not a schema in any known format: none of {names} starts with `{start}`"
    ))
}

/// Reads a text that two dialects share. If neither takes it, the one that got further says why.
fn either(text: &str, likelier: Reader, other: Reader) -> Result<Schema> {
    likelier(text).or_else(|first| {
        let place = |error: &Error| (error.line(), error.column());
        other(text).map_err(|second| if place(&second) > place(&first) { second } else { first })
    })
}

/// What follows `CREATE TABLE`, if the text is such a statement.
fn create_table(text: &str) -> Option<Parser<'_>> {
    let mut parser = Parser::new(text, Dialect::BigQuery);
    parser.eat_create_table().then_some(parser)
}

fn is_tree(text: &str) -> bool {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).take(3).any(|line| {
        line == "root" || line.trim_start_matches(['#', '/', '*', '-', ' ']).starts_with("|--")
    })
}

fn is_yaml(text: &str) -> bool {
    text.lines()
        .map(str::trim)
        .any(|line| line.starts_with("- ") || line == "-" || line.starts_with("fields: ["))
}

fn is_inline(text: &str) -> bool {
    let first = text.split(',').next().unwrap_or_default();
    first.contains(':') && !text.contains(['<', '`', '\''])
}
