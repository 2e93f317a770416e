//! `StructType.toDDL`, read and written. Spark's scripts and printed results are read too.

mod describe;
mod dtypes;
mod grid;

use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};
use crate::engines::spark::{Use, fit_for_ddl};
use crate::grammar::sql::{Opening, Script, read_columns, read_script};
use crate::syntax::{Dialect, SparkColumns};
use crate::{Engine, Loss, LossKind, Result, Schema, Tables, Trail, WriteOptions, Written};

/// The heading of what `SHOW CREATE TABLE` prints.
const STATEMENT_HEADING: [&str; 1] = ["createtab_stmt"];

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "spark-ddl",
    engine: Some(Engine::Spark),
    extensions: &["ddl", "sql", "hql", "txt", "schema"],
    also_holds: None,
    readers: &[Reader::Text { sniff, read }],
    writer: Some(Writer::new(&["ddl", "sql"], Render::Text(write))),
};

fn sniff(text: &SchemaText) -> Claim {
    if bordered_statement(text).is_some()
        || describe::has_heading(text.text) && text.script().is_none()
    {
        return Claim::Sure;
    }
    match text.opening() {
        _ if text.script().is_some() => Claim::Possible,
        _ if dtypes::is_dtypes(text.text) || describe::is_aligned(text.text) => Claim::Likely,
        Opening::Struct | Opening::Column => Claim::Likely,
        Opening::ColumnWithColon if has_pysparks_types(text.text) => Claim::Likely,
        Opening::ColumnWithColon => Claim::Possible,
        Opening::Statement | Opening::Other => Claim::No,
    }
}

fn bordered_statement(text: &SchemaText) -> Option<String> {
    let heading = grid::heading(text.text, &STATEMENT_HEADING)?;
    Some(grid::only_cell(text.text, heading)).filter(|statement| !statement.trim().is_empty())
}

/// PySpark's `a: int` has a space and small letters, and BigQuery's `a:INT64` has neither.
fn has_pysparks_types(text: &str) -> bool {
    let is_pysparks =
        |typed: &str| typed.starts_with(' ') && typed.trim_start().starts_with(char::is_lowercase);
    text.split(':').skip(1).all(is_pysparks)
}

fn read(text: &SchemaText) -> Result<Tables> {
    if let Some(statement) = bordered_statement(text) {
        return Ok(read_script(&Script::of(&statement, true), Some(Dialect::Spark)));
    } else if let Some(script) = text.script() {
        return Ok(read_script(script, text.is_format_named.then_some(Dialect::Spark)));
    }
    let schema = if describe::has_heading(text.text) {
        describe::read(text.text)
    } else if dtypes::is_dtypes(text.text) {
        dtypes::read(text.text)
    } else {
        match read_columns(text.text, Dialect::Spark) {
            Err(_) if describe::is_aligned(text.text) => describe::read(text.text),
            outcome => outcome,
        }
    };
    Ok(schema?.with_engine(Engine::Spark).into())
}

/// The schema as `StructType.toDDL` writes it, and a newline.
fn write(schema: &Schema, _: &WriteOptions) -> Result<Written> {
    let mut fitted = fit_for_ddl(schema, Use::Reading);
    let mut losses = std::mem::take(&mut fitted.losses);
    if fitted.fields.is_empty() {
        losses.push(Loss::new(
            LossKind::Unreadable,
            &Trail::ROOT,
            "the DDL is empty",
            "Spark parses no DDL without a column",
        ));
    }
    Ok(Written { output: format!("{}\n", SparkColumns(&fitted.fields)), losses })
}
