//! Writes Arrow's integration JSON.

use arrow_schema::{DataType as Arrow, Field as ArrowField, TimeUnit};

use super::{INTERVAL_UNITS, TIME_UNITS};
use crate::grammar::arrow::to_arrow;
use crate::grammar::json_out::Json;
use crate::{Result, Schema, WriteOptions, Written};

/// The schema as integration JSON with no batches.
pub(super) fn write(schema: &Schema, _: &WriteOptions) -> Result<Written> {
    let Written { output, losses } = to_arrow(schema)?;
    let fields = Json::Array(output.fields().iter().map(|child| field(child)).collect());
    let file = Json::Object(vec![
        ("schema", Json::Object(vec![("fields", fields)])),
        ("batches", Json::Array(Vec::new())),
    ]);
    Ok(Written { output: file.to_text()?, losses })
}

fn field(of: &ArrowField) -> Json<'_> {
    let children = match of.data_type() {
        Arrow::List(child) | Arrow::Map(child, _) => vec![field(child)],
        Arrow::Struct(children) => children.iter().map(|child| field(child)).collect(),
        _ => Vec::new(),
    };
    let (name, mut parameters) = data_type(of.data_type());
    parameters.insert(0, ("name", Json::Text(name)));
    let mut members = vec![
        ("name", Json::Text(of.name())),
        ("nullable", Json::of(of.is_nullable())),
        ("type", Json::Object(parameters)),
        ("children", Json::Array(children)),
    ];
    if !of.metadata().is_empty() {
        let pairs = of.metadata().iter().map(|(key, value)| {
            Json::Object(vec![("key", Json::Text(key)), ("value", Json::Text(value))])
        });
        members.push(("metadata", Json::Array(pairs.collect())));
    }
    Json::Object(members)
}

/// The name and the parameters of each type that `to_arrow` gives.
fn data_type(of: &Arrow) -> (&'static str, Vec<(&str, Json<'_>)>) {
    let unit = |unit: &TimeUnit| ("unit", Json::Text(name_in(&TIME_UNITS, unit)));
    let bits = || ("bitWidth", Json::of(8 * of.primitive_width().unwrap_or_default()));
    let float = |precision| ("floatingpoint", vec![("precision", Json::Text(precision))]);
    match of {
        Arrow::Null => ("null", vec![]),
        Arrow::Boolean => ("bool", vec![]),
        _ if of.is_integer() => {
            ("int", vec![("isSigned", Json::of(of.is_signed_integer())), bits()])
        }
        Arrow::Float16 => float("HALF"),
        Arrow::Float32 => float("SINGLE"),
        Arrow::Float64 => float("DOUBLE"),
        Arrow::Decimal128(precision, scale) | Arrow::Decimal256(precision, scale) => (
            "decimal",
            vec![("precision", Json::of(*precision)), ("scale", Json::of(*scale)), bits()],
        ),
        Arrow::Binary => ("binary", vec![]),
        Arrow::FixedSizeBinary(width) => ("fixedsizebinary", vec![("byteWidth", Json::of(*width))]),
        Arrow::Date32 => ("date", vec![("unit", Json::Text("DAY"))]),
        Arrow::Time32(of) | Arrow::Time64(of) => ("time", vec![unit(of), bits()]),
        Arrow::Timestamp(of, zone) => (
            "timestamp",
            [unit(of)]
                .into_iter()
                .chain(zone.as_deref().map(|zone| ("timezone", Json::Text(zone))))
                .collect(),
        ),
        Arrow::Duration(of) => ("duration", vec![unit(of)]),
        Arrow::Interval(of) => {
            ("interval", vec![("unit", Json::Text(name_in(&INTERVAL_UNITS, of)))])
        }
        Arrow::List(_) => ("list", vec![]),
        Arrow::Map(..) => ("map", vec![("keysSorted", Json::of(false))]),
        Arrow::Struct(_) => ("struct", vec![]),
        _ => ("utf8", vec![]),
    }
}

fn name_in<T: PartialEq>(names: &[(&'static str, T)], unit: &T) -> &'static str {
    names.iter().find(|(_, known)| known == unit).map_or("", |(name, _)| name)
}
