//! Iceberg's scalar types: their names, and which of them holds each of ours.

use crate::engines::spark;
use crate::grammar::spatial::{DEFAULT_SYSTEM, spatial_type};
use crate::text::unknown;
use crate::{DataType, Decimal, Error, Length, Loss, LossKind, MICROS, Result, Spatial, Trail};

/// The value of a field in the rows from before it was added, and in new rows that lack it.
pub(crate) const DEFAULTS: [&str; 2] = ["initial-default", "write-default"];

fn plain_types() -> [(&'static str, DataType); 15] {
    [
        ("boolean", DataType::Boolean),
        ("int", DataType::Int32),
        ("long", DataType::Int64),
        ("float", DataType::Float32),
        ("double", DataType::Float64),
        ("string", DataType::STRING),
        ("binary", DataType::BINARY),
        ("date", DataType::Date),
        ("time", DataType::Time(MICROS)),
        ("timestamp", DataType::DATETIME),
        ("timestamptz", DataType::timestamp(MICROS)),
        ("timestamp_ns", DataType::Timestamp { precision: 9, zone: None }),
        ("timestamptz_ns", DataType::timestamp(9)),
        ("variant", DataType::Variant),
        ("unknown", DataType::Null),
    ]
}

/// What the type does not say of that name is added to `losses`.
pub(crate) fn parse(text: &str, trail: &Trail, losses: &mut Vec<Loss>) -> Result<DataType> {
    let (name, inside) = match text.split_once(['(', '[']) {
        Some((name, rest)) => (name, rest.trim_end().strip_suffix([')', ']'])),
        None => (text, Some("")),
    };
    let name = name.trim().to_ascii_lowercase();
    let arguments = inside.map(|inside| {
        Vec::from_iter(inside.split(',').map(str::trim).filter(|one| !one.is_empty()))
    });
    let plain = plain_types();
    let known = match (name.as_str(), arguments.as_deref()) {
        ("uuid", Some([])) => {
            losses.push(Loss::retyped(
                LossKind::Attribute,
                trail,
                &name,
                &DataType::STRING,
                "a UUID is converted as its text",
            ));
            Some(DataType::STRING)
        }
        ("decimal", Some([precision, scale])) => (precision.parse().ok().zip(scale.parse().ok()))
            .filter(|(precision, scale)| {
                (1..=Decimal::SPARK_DIGITS).contains(precision) && scale <= precision
            })
            .map(|(precision, scale)| DataType::decimal(precision, scale)),
        ("fixed", Some([length])) => length
            .parse()
            .ok()
            .filter(|length| *length > 0)
            .map(|length| DataType::Binary(Length::Exactly(length))),
        ("geometry" | "geography", Some(arguments)) if arguments.len() < 3 => {
            let argument = |at: usize| arguments.get(at).map(|text| text.trim_matches(['\'', '"']));
            let edges = (name == "geography").then(|| argument(1).unwrap_or("spherical"));
            Some(spatial_type(argument(0), edges, trail, losses))
        }
        (_, Some([])) => {
            plain.iter().find(|(own, _)| *own == name).map(|(_, data_type)| data_type.clone())
        }
        _ => None,
    };
    known.ok_or_else(|| Error::schema(unknown("type", text, &plain.map(|(name, _)| name))))
}

/// The name of one of Iceberg's own types.
pub(crate) fn spell(data_type: &DataType) -> String {
    match data_type {
        DataType::Decimal(decimal) => format!("decimal({}, {})", decimal.precision, decimal.scale),
        DataType::Binary(Length::Exactly(length)) => format!("fixed[{length}]"),
        DataType::Spatial(Spatial { spherical, srid }) => {
            let system = srid
                .filter(|srid| *srid != 4326)
                .map_or(DEFAULT_SYSTEM.to_owned(), |srid| format!("srid:{srid}"));
            match (spherical, system == DEFAULT_SYSTEM) {
                (false, true) => "geometry".to_owned(),
                (false, false) => format!("geometry({system})"),
                (true, true) => "geography".to_owned(),
                (true, false) => format!("geography({system}, spherical)"),
            }
        }
        _ => (plain_types().iter().find(|(_, own)| own == data_type))
            .map_or_else(|| data_type.to_string(), |(name, _)| name.to_string()),
    }
}

/// The type of Iceberg's that takes the place of a scalar.
pub(super) fn stand_in(data_type: &DataType) -> DataType {
    match data_type {
        DataType::Int8 | DataType::Int16 | DataType::UInt8 => DataType::Int32,
        DataType::Binary(Length::Exactly(1..=0x7fff_ffff)) => data_type.clone(),
        DataType::Time(_) | DataType::SparkTime(_) => DataType::Time(MICROS),
        DataType::Timestamp { precision: 7..=9, zone } => {
            DataType::Timestamp { precision: 9, zone: zone.as_ref().map(|_| "UTC".to_owned()) }
        }
        DataType::String(_) | DataType::Duration(_) | DataType::Interval(_) => DataType::STRING,
        DataType::Spatial(Spatial { srid: None, .. }) => DataType::BINARY,
        _ => spark::stand_in(data_type).unwrap_or_else(|| data_type.clone()),
    }
}
