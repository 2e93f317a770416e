//! Avro's scalars and ours: its logical types, and the marks that BigQuery and Spark add.

use serde_json::Value;

use super::{Avro, Body, Kind, Type};
use crate::grammar::bigquery_type::BigQueryType;
use crate::grammar::marker::SQL_TYPE;
use crate::{Collation, DataType, Decimal, Interval, Length, MICROS, Metadata};

pub const COLLATION: &str = "collation";
const LOGICAL_TYPE: &str = "logicalType";
/// Spark's mark on the number that stands for one of its intervals.
const CATALYST_TYPE: &str = "spark.sql.catalyst.type";
/// The digits that BigQuery's own Avro gives a `BIGNUMERIC`, whose first digit is only partly there.
const BIGNUMERIC: Decimal = Decimal { precision: 77, scale: 38 };

/// Each logical type of time, with its base and its type here.
fn times() -> [(&'static str, &'static str, DataType); 9] {
    let local = |precision| DataType::Timestamp { precision, zone: None };
    [
        ("date", "int", DataType::Date),
        ("time-millis", "int", DataType::Time(3)),
        ("time-micros", "long", DataType::Time(MICROS)),
        ("timestamp-millis", "long", DataType::timestamp(3)),
        ("timestamp-micros", "long", DataType::timestamp(MICROS)),
        ("timestamp-nanos", "long", DataType::timestamp(9)),
        ("local-timestamp-millis", "long", local(3)),
        ("local-timestamp-micros", "long", local(MICROS)),
        ("local-timestamp-nanos", "long", local(9)),
    ]
}

impl Avro {
    /// Those of a named type are in its definition.
    pub fn properties<'a>(&'a self, of: &'a Type) -> &'a Metadata {
        self.named(of).map_or(&of.properties, |named| &named.properties)
    }

    pub fn logical_name<'a>(&'a self, of: &'a Type) -> Option<&'a str> {
        self.properties(of).get(LOGICAL_TYPE)?.as_str()
    }

    /// The type that a valid logical type gives. Avro ignores any other.
    pub fn logical_type(&self, of: &Type) -> Option<DataType> {
        let name = self.logical_name(of)?;
        if name != "decimal" {
            let is_it = |time: &(_, _, _)| (time.0, time.1) == (name, self.branch_name(of));
            return times().into_iter().find(is_it).map(|time| time.2);
        }
        let most_digits = match (&of.kind, self.named(of).map(|named| &named.body)) {
            (Kind::Primitive("bytes"), _) => f64::INFINITY,
            (_, Some(Body::Fixed(size))) => (8.0 * *size as f64 - 1.0) * std::f64::consts::LOG10_2,
            _ => return None,
        };
        let digits = |value: &Value| u16::try_from(value.as_u64()?).ok();
        let precision = digits(self.properties(of).get("precision")?)?;
        let scale = self.properties(of).get("scale").map_or(Some(0), digits)?;
        let is_valid = precision >= scale.max(1) && f64::from(precision) <= most_digits;
        is_valid.then_some(DataType::decimal(precision, scale))
    }

    /// Our type for a primitive, an enum or a fixed.
    pub fn to_scalar(&self, of: &Type) -> DataType {
        let plain = match (self.logical_type(of), self.named(of).map(|named| &named.body)) {
            (Some(DataType::Decimal(BIGNUMERIC)), _) => DataType::Decimal(Decimal::BIGNUMERIC),
            (Some(DataType::Decimal(decimal)), _) if decimal.precision > Decimal::MAX_DIGITS => {
                DataType::BINARY
            }
            (Some(logical), _) => logical,
            (None, Some(Body::Fixed(size @ 1..))) => DataType::Binary(Length::Exactly(*size)),
            (None, Some(Body::Fixed(_))) => DataType::BINARY,
            (None, Some(_)) => return DataType::STRING,
            (None, None) => match of.kind {
                Kind::Primitive("boolean") => DataType::Boolean,
                Kind::Primitive("int") => DataType::Int32,
                Kind::Primitive("long") => DataType::Int64,
                Kind::Primitive("float") => DataType::Float32,
                Kind::Primitive("double") => DataType::Float64,
                Kind::Primitive("bytes") => DataType::BINARY,
                Kind::Primitive(_) => DataType::STRING,
                _ => DataType::Null,
            },
        };
        let mark = |key| of.properties.get(key).and_then(Value::as_str);
        let of_bigquery =
            mark(SQL_TYPE).and_then(|text| BigQueryType::parse(text).ok()?.to_model().ok());
        let of_spark = mark(CATALYST_TYPE).and_then(|text| text.parse::<DataType>().ok());
        let is_stood_in_for = |marked: &DataType| stand_in(marked).as_ref() == Some(&plain);
        let mut marked =
            of_bigquery.into_iter().chain(of_spark).find(is_stood_in_for).unwrap_or(plain);
        if let DataType::String(text) = &mut marked {
            text.collation = mark(COLLATION).and_then(Collation::parse);
        }
        marked
    }
}

/// What Avro has in place of a type that comes back from a mark.
fn stand_in(data_type: &DataType) -> Option<DataType> {
    Some(match data_type {
        DataType::String(text) if matches!(text.length, Length::AtMost(_)) => DataType::STRING,
        DataType::Binary(Length::AtMost(_)) => DataType::BINARY,
        DataType::Json | DataType::Geography | DataType::Interval(Interval::Mixed(_)) => {
            DataType::STRING
        }
        DataType::Interval(Interval::Between(first, _)) if first.counts_months() => DataType::Int32,
        DataType::Interval(Interval::Between(..)) => DataType::Int64,
        DataType::Timestamp { precision: 10.., zone: Some(_) } => DataType::timestamp(MICROS),
        _ => return None,
    })
}

/// Avro's type for a scalar that its engine has fitted, and that needs no name.
pub fn from_scalar(data_type: &DataType) -> Type {
    let mut properties = Metadata::new();
    let mut set = |key: &str, value: Value| properties.insert(key.to_owned(), value);
    let stand_in = stand_in(data_type);
    if let DataType::Interval(Interval::Between(..)) = data_type {
        set(CATALYST_TYPE, data_type.to_string().to_lowercase().into());
    } else if let Some(marker) = stand_in.as_ref().and(BigQueryType::for_model(data_type)) {
        set(SQL_TYPE, marker.to_string().into());
    }
    if let DataType::String(crate::Text { collation: Some(collation), .. }) = data_type {
        set(COLLATION, collation.name().into());
    }
    let base = match stand_in.as_ref().unwrap_or(data_type) {
        DataType::Null => return Kind::Null.into(),
        DataType::Boolean => "boolean",
        DataType::Int32 => "int",
        DataType::Int64 => "long",
        DataType::Float32 => "float",
        DataType::Float64 => "double",
        DataType::Binary(_) => "bytes",
        DataType::Decimal(decimal) => {
            let decimal = if *decimal == Decimal::BIGNUMERIC { BIGNUMERIC } else { *decimal };
            set(LOGICAL_TYPE, "decimal".into());
            set("precision", decimal.precision.into());
            set("scale", decimal.scale.into());
            "bytes"
        }
        other => match times().into_iter().find(|time| time.2 == *other) {
            Some((name, base, _)) => {
                set(LOGICAL_TYPE, name.into());
                base
            }
            None => "string",
        },
    };
    Type { kind: Kind::Primitive(base), properties }
}
