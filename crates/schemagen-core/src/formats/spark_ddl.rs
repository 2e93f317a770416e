//! `StructType.toDDL`, read and written.

use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};
use crate::engines::spark::fit_unmarked;
use crate::grammar::sql::{Opening, read_table};
use crate::syntax::{Dialect, SPARK_DEFAULT, SparkColumns, is_one_expression};
use crate::{DataType, Engine, Loss, LossKind, Result, Schema, Trail, WriteOptions, Written};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "spark-ddl",
    engine: Some(Engine::Spark),
    extensions: &["ddl", "sql", "txt", "schema"],
    holds_data: false,
    reader: Some(Reader::Text { sniff, read }),
    writer: Some(Writer::new(&["ddl", "sql"], Render::Text(write))),
};

fn sniff(text: &SchemaText) -> Claim {
    match text.opening() {
        Opening::SparkTable => Claim::Sure,
        Opening::Struct | Opening::TypeInField => Claim::Likely,
        Opening::ColumnWithColon if has_pysparks_types(text.text) => Claim::Likely,
        Opening::ColumnWithColon | Opening::Table => Claim::Possible,
        Opening::Other => Claim::No,
    }
}

/// PySpark's `a: int` has a space and small letters, and BigQuery's `a:INT64` has neither.
fn has_pysparks_types(text: &str) -> bool {
    let is_pysparks =
        |typed: &str| typed.starts_with(' ') && typed.trim_start().starts_with(char::is_lowercase);
    text.split(':').skip(1).all(is_pysparks)
}

/// Reads `a BIGINT, b STRING`, `a: bigint`, `struct<a:bigint>` or a `CREATE TABLE`.
fn read(text: &SchemaText) -> Result<Schema> {
    Ok(read_table(text.text, Dialect::Spark)?.with_engine(Engine::Spark))
}

/// The schema as `StructType.toDDL` writes it, and a newline.
fn write(schema: &Schema, _: &WriteOptions) -> Result<Written> {
    let mut fitted = fit_unmarked(schema);
    let mut losses = std::mem::take(&mut fitted.losses);
    if fitted.fields.is_empty() {
        losses.push(Loss::new(
            LossKind::Unreadable,
            &Trail::ROOT,
            "the DDL is empty",
            "Spark parses no DDL without a column",
        ));
    }
    fitted.rewrite(|trail, field| {
        field.metadata.retain(|key, value| {
            let is_default = key == SPARK_DEFAULT
                && value.as_str().is_some_and(|text| is_one_expression(text, Dialect::Spark));
            losses.push(if is_default {
                Loss::new(
                    LossKind::Unreadable,
                    trail,
                    "has a DEFAULT",
                    "Spark takes a default in CREATE TABLE, but not in a schema string",
                )
            } else {
                Loss::of_metadata(trail, key, "Spark's DDL has no metadata")
            });
            is_default
        });
        field.rewrite_types(trail, |trail, data_type| {
            if let DataType::List(inner) | DataType::Map(_, inner) = data_type
                && !std::mem::replace(&mut inner.nullable, true)
            {
                losses.push(Loss::new(
                    LossKind::Attribute,
                    trail,
                    "may now hold nulls",
                    "Spark's DDL cannot forbid a null in an array or map",
                ));
            }
        });
    });
    Ok(Written { output: format!("{}\n", SparkColumns(&fitted.fields)), losses })
}
