//! `StructType.toDDL`, read and written.

use super::fit::fit_unmarked;
use crate::sql::{Dialect, List, Parser, SPARK_DEFAULT, SparkColumns, is_one_expression};
use crate::{DataType, Loss, LossKind, Origin, Result, Schema, Trail, Written};

/// Reads `a BIGINT, b STRING`, `a: bigint`, `struct<a:bigint>` or a `CREATE TABLE`.
pub fn read_ddl(text: &str) -> Result<Schema> {
    let root = &Trail::ROOT;
    let mut parser = Parser::new(text, Dialect::Spark);
    let fields = if parser.eat("STRUCT <") {
        parser.members(root)?
    } else if parser.eat_create_table() {
        parser.table()?
    } else {
        parser.columns(List::Bare)?
    };
    parser.expect_end(root)?;
    Ok(Schema::with_origin(Origin::Spark, fields))
}

/// The schema as `StructType.toDDL` writes it, and a newline.
pub fn write_ddl(schema: &Schema) -> Result<Written> {
    let mut fitted = fit_unmarked(schema)?;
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
