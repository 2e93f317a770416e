//! The scalar types that Avro has, or that come back from a mark.

use crate::{
    DataType, Decimal, Interval, IntervalField, Length, Loss, LossKind, MICROS, Text, Trail,
};

pub(super) fn fit(data_type: &DataType) -> DataType {
    let bounded = |length: Length| {
        let limit = length.limit().filter(|limit| (1..=i64::MAX as u64).contains(limit));
        limit.map_or(Length::Any, Length::AtMost)
    };
    match data_type {
        DataType::Int8 | DataType::Int16 | DataType::UInt8 | DataType::UInt16 => DataType::Int32,
        DataType::UInt32 => DataType::Int64,
        DataType::UInt64 => DataType::decimal(20, 0),
        DataType::Float16 => DataType::Float32,
        DataType::String(text) => {
            DataType::String(Text { length: bounded(text.length), ..text.clone() })
        }
        DataType::Binary(Length::Exactly(1..=0x7fff_ffff)) => data_type.clone(),
        DataType::Binary(length) => DataType::Binary(bounded(*length)),
        // Spark reads `time-millis` as a bare number.
        DataType::Time(_) | DataType::SparkTime(_) => DataType::Time(MICROS),
        DataType::Timestamp { precision, zone } => DataType::Timestamp {
            precision: match precision {
                ..=3 => 3,
                7..=9 => 9,
                // BigQuery's own, which a mark gives back.
                10.. if zone.is_some() => 12,
                _ => MICROS,
            },
            zone: zone.as_ref().map(|_| "UTC".to_owned()),
        },
        DataType::Duration(_) => {
            DataType::Interval(Interval::Between(IntervalField::Day, IntervalField::Second))
        }
        DataType::Interval(Interval::Mixed(_) | Interval::SparkCalendar) => {
            DataType::Interval(Interval::Mixed(MICROS))
        }
        DataType::Variant => DataType::Json,
        DataType::Spatial(_) if DataType::Geography.holds(data_type) => DataType::Geography,
        DataType::Spatial(_) => DataType::BINARY,
        DataType::Range(bound) => DataType::Range(Box::new(fit(bound))),
        _ => data_type.clone(),
    }
}

/// Like [`fit`], with what that costs.
pub(super) fn fit_reporting(
    data_type: &DataType,
    trail: &Trail,
    losses: &mut Vec<Loss>,
) -> DataType {
    let fitted = fit(data_type);
    losses.extend(Loss::of_zone(trail, data_type, "Avro"));
    match fitted.second_digits() {
        kept if kept < data_type.second_digits() || kept > Some(9) => {
            losses.push(Loss::finer_than_micros(trail, data_type, "Avro's type for it"));
        }
        Some(9) => {
            let why = "nanoseconds need Avro 1.12, and BigQuery loads them as a number";
            losses.push(Loss::new(LossKind::Version, trail, format!("is {data_type}"), why));
        }
        _ if fitted.as_decimal().is_some_and(|digits| digits.precision > Decimal::SPARK_DIGITS) => {
            let why = "Spark's Avro reader fails on a decimal of over 38 digits";
            losses.push(Loss::new(LossKind::Data, trail, format!("is {data_type}"), why));
        }
        _ if !fitted.holds(data_type) => {
            losses.push(Loss::retyped(
                LossKind::Retyped,
                trail,
                data_type,
                &fitted,
                "Avro lacks the type",
            ));
        }
        _ => {}
    }
    fitted
}
