//! Turns any schema into one that a `StructType` can have.

use serde_json::Value;

use super::readable::report_unreadable;
use super::{COLLATIONS, COMMENT, DECLARED_TYPE, lengths};
use crate::grammar::marker::{SQL_TYPE, mark, unbounded};
use crate::lattice::join_or_json;
use crate::{
    DataType, Decimal, Engine, Field, Interval, IntervalField, Length, Loss, LossKind, MICROS,
    Rows, Schema, Trail,
};

/// Whether the format has metadata in which to keep a type that Spark lacks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Markers {
    Written,
    #[cfg_attr(
        not(feature = "text"),
        allow(dead_code, reason = "only those formats lack metadata")
    )]
    Dropped,
}

/// What a schema is for. A table takes more types than a reader of files does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Reading,
    #[cfg_attr(not(feature = "text"), allow(dead_code, reason = "only DDL defines a table"))]
    Table,
}

/// The schema as Spark would have it: every type is one of Spark's. What that cost is added to
/// the result's losses.
pub(super) fn fit(schema: &Schema, markers: Markers, used_for: Use) -> Schema {
    let mut fitted = schema.with_fields(schema.fields.clone());
    let mut losses = schema.losses_for(Engine::Spark);
    add_partitions(&mut fitted);
    fitted.allow_unstated_nulls();
    fitted.rewrite(|trail, field| fit_field(field, trail, schema, markers, &mut losses));
    report_unreadable(&fitted, used_for, &mut losses);
    fitted.with_losses(losses)
}

/// For a format that has no metadata to keep a type in.
#[cfg(feature = "text")]
pub(crate) fn fit_unmarked(schema: &Schema) -> Schema {
    fit(schema, Markers::Dropped, Use::Reading)
}

/// Also leaves only what DDL can say.
#[cfg(feature = "text")]
pub(crate) fn fit_for_ddl(schema: &Schema, used_for: Use) -> Schema {
    use crate::syntax::{Dialect, SPARK_DEFAULT, is_one_expression};
    let mut fitted = fit(schema, Markers::Dropped, used_for);
    let mut losses = std::mem::take(&mut fitted.losses);
    fitted.rewrite(|trail, field| {
        field.metadata.retain(|key, value| {
            let is_default = key == SPARK_DEFAULT
                && value.as_str().is_some_and(|text| is_one_expression(text, Dialect::Spark));
            let is_default = is_default && (used_for == Use::Reading || trail.depth() == 1);
            if !is_default {
                losses.push(Loss::of_metadata(trail, key, "Spark's DDL has no metadata"));
            } else if used_for == Use::Reading {
                let why = "Spark takes a default in CREATE TABLE, but not in a schema string";
                losses.push(Loss::new(LossKind::Unreadable, trail, "has a DEFAULT", why));
            }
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
    fitted.with_losses(losses)
}

/// Also leaves only the metadata and collations that Spark loads from JSON.
pub(crate) fn fit_for_json(schema: &Schema) -> Schema {
    let mut fitted = fit(schema, Markers::Written, Use::Reading);
    let mut losses = std::mem::take(&mut fitted.losses);
    fitted.rewrite(|trail, field| {
        fit_metadata(field, trail, &mut losses);
        field.rewrite_types(trail, |trail, data_type| {
            if let DataType::String(text) = data_type
                && text.length != Length::Any
                && let Some(collation) = text.collation.take()
            {
                let what = format!("the collation {collation} is dropped");
                let why = "Spark loads no collated char or varchar from JSON";
                losses.push(Loss::new(LossKind::Attribute, trail, what, why));
            }
        });
    });
    fitted.with_losses(losses)
}

/// Makes fields of the columns that a scan found in folders. A key that the rows have too stays where
/// it is, with a type that reads both.
pub(in crate::engines) fn add_partitions(schema: &mut Schema) {
    let Schema { fields, observed, .. } = schema;
    for partition in observed.iter_mut().flat_map(|observed| observed.partitions.drain(..)) {
        match fields.iter_mut().find(|field| field.name.eq_ignore_ascii_case(&partition.name)) {
            Some(field) => {
                field.data_type = join_or_json(&[&field.data_type, &partition.data_type])
            }
            None => fields.push(partition),
        }
    }
}

/// What Spark gets in place of a type that it lacks, or that only its own schemas may have.
pub(crate) fn stand_in(data_type: &DataType) -> Option<DataType> {
    Some(match data_type {
        DataType::UInt8 => DataType::Int16,
        DataType::UInt16 => DataType::Int32,
        DataType::UInt32 => DataType::Int64,
        DataType::UInt64 => DataType::decimal(20, 0),
        DataType::Float16 => DataType::Float32,
        DataType::Decimal(decimal) if decimal.precision > Decimal::SPARK_DIGITS => DataType::STRING,
        DataType::String(text) if !matches!(text.length, Length::AtMost(_)) => return None,
        DataType::String(_) | DataType::Binary(_) => return unbounded(data_type),
        DataType::Time(_)
        | DataType::Json
        | DataType::Geography
        | DataType::Interval(Interval::Mixed(_)) => DataType::STRING,
        DataType::SparkTime(10..) => DataType::STRING,
        DataType::Timestamp { zone: Some(_), .. } if *data_type != DataType::timestamp(MICROS) => {
            DataType::timestamp(MICROS)
        }
        DataType::Timestamp { zone: None, precision } if *precision != MICROS => DataType::DATETIME,
        DataType::Duration(_) => {
            DataType::Interval(Interval::Between(IntervalField::Day, IntervalField::Second))
        }
        DataType::Range(bound) => {
            DataType::range_as_struct(&stand_in(bound).unwrap_or_else(|| (**bound).clone()))
        }
        _ => return None,
    })
}

fn fit_field(
    field: &mut Field,
    trail: &Trail,
    schema: &Schema,
    markers: Markers,
    losses: &mut Vec<Loss>,
) {
    if markers == Markers::Dropped {
        field.metadata.remove(SQL_TYPE);
        field.metadata.remove(DECLARED_TYPE);
    }
    lengths::hide(field);
    if schema.rows == Rows::Encoded {
        field.rewrite_types(trail, |trail, data_type| losses.extend(as_stored(data_type, trail)));
    }
    // Inferred JSON is just a value of no one type, which a plain string reads.
    let is_plain =
        |data_type: &DataType| schema.rows == Rows::Inferred && *data_type == DataType::Json;
    let innermost = field.data_type.innermost();
    let needs_marker = stand_in(innermost).is_some() && !is_plain(innermost);
    let is_marked = markers == Markers::Written && needs_marker && mark(field, stand_in);
    let is_sparks_own = schema.engine == Some(Engine::Spark);

    field.rewrite_types(trail, |trail, data_type| {
        if is_sparks_own && matches!(data_type, DataType::Timestamp { precision: 7..=9, .. }) {
            return;
        }
        if let Some(fitted) = stand_in(data_type) {
            if !is_plain(data_type) {
                let is_carried = is_marked && !trail.is_in_key();
                losses.extend(Loss::of_stand_in(trail, data_type, &fitted, is_carried, "Spark"));
                losses.extend(Loss::of_zone(trail, data_type, "Spark"));
            }
            *data_type = fitted;
        }
    });
}

/// Turns a type that Spark cannot decode from Avro into the number that is stored.
fn as_stored(data_type: &mut DataType, trail: &Trail) -> Option<Loss> {
    let (stored, unit) = match data_type {
        DataType::Time(3) => (DataType::Int32, "in milliseconds"),
        DataType::Time(MICROS) => (DataType::Int64, "in microseconds"),
        DataType::Timestamp { precision: 9, .. } => (DataType::Int64, "in nanoseconds"),
        DataType::Decimal(decimal) if decimal.precision > Decimal::SPARK_DIGITS => {
            let why =
                "Spark's Avro reader fails on a decimal of over 38 digits; leave that field out";
            return Some(Loss::new(LossKind::Unreadable, trail, format!("is {data_type}"), why));
        }
        _ => return None,
    };
    let why = "Spark reads that from Avro only as it is stored";
    let loss =
        Loss::retyped(LossKind::Retyped, trail, data_type, &format!("{stored}, {unit}"), why);
    *data_type = stored;
    Some(loss)
}

fn fit_metadata(field: &mut Field, trail: &Trail, losses: &mut Vec<Loss>) {
    let is_taken = |key: &str| key == COLLATIONS || key == COMMENT && field.description.is_some();
    field.metadata.retain(|key, value| {
        if is_taken(key) {
            losses.push(Loss::of_metadata(trail, key, "Spark has its own use for that key"));
        } else if !is_loadable(value) {
            *value = value.to_string().into();
            let why = "Spark's metadata holds only 64-bit numbers and flat lists of one type";
            losses.push(Loss::new(
                LossKind::Attribute,
                trail,
                format!("`{key}` is written as JSON text"),
                why,
            ));
        }
        !is_taken(key)
    });
}

fn is_loadable(value: &Value) -> bool {
    let sort = |item: &Value| (std::mem::discriminant(item), item.is_f64());
    match value {
        Value::Number(number) => number.is_i64() || number.is_f64(),
        Value::Array(items) => items.iter().all(|item| {
            sort(item) == sort(&items[0])
                && !item.is_null()
                && !item.is_array()
                && is_loadable(item)
        }),
        Value::Object(members) => members.values().all(is_loadable),
        _ => true,
    }
}
