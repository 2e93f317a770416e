//! The Rust type of each scalar, and what it needs.

use std::collections::BTreeSet;

use crate::{DataType, MICROS};

/// A part of the `wire` module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    Codec,
    OrEmpty,
    Option,
    List,
    Map,
    Integer,
    Float,
    Decimal,
    Bytes,
    Timestamp,
    DateTime,
    Time,
}

/// A crate, or a feature of one, that generated code needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Crate {
    Base64,
    BigDecimal,
    Chrono,
    Schemagen,
    /// Without it, serde_json may read a float as its neighbour.
    ExactFloats,
    RawJson,
}

impl Crate {
    pub fn dependency_lines(needed: &BTreeSet<Self>) -> Vec<String> {
        let pick = |choices: &[(Self, &'static str)]| {
            Vec::from_iter(
                choices.iter().filter(|(name, _)| needed.contains(name)).map(|choice| choice.1),
            )
        };
        let mut lines = pick(&[
            (Self::Base64, r#"base64 = "0.23""#),
            (Self::BigDecimal, r#"bigdecimal = "0.4""#),
            (Self::Chrono, r#"chrono = { version = "0.4", features = ["serde"] }"#),
            (
                Self::Schemagen,
                r#"# and schemagen-rs, from its path or git URL, with the feature "derive""#,
            ),
        ]);
        lines.push(r#"serde = { version = "1", features = ["derive"] }"#);
        let json = match &pick(&[
            (Self::ExactFloats, "float_roundtrip"),
            (Self::RawJson, "raw_value"),
        ])[..]
        {
            [] => r#"serde_json = "1""#.to_owned(),
            features => format!(r#"serde_json = {{ version = "1", features = {features:?} }}"#),
        };
        let mut lines: Vec<_> = lines.into_iter().map(str::to_owned).chain([json]).collect();
        lines.sort_by_key(|line| line.starts_with('#'));
        lines
    }
}

/// The outermost part of a Rust type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outer {
    Vec,
    /// One of serde_json's types, which can hold a null.
    Json,
    Other,
}

pub(super) struct RustScalar {
    pub rust: &'static str,
    pub helper: Option<Helper>,
    pub crates: &'static [Crate],
    /// The derive gives this same type back, with no attribute and no feature.
    pub is_self_evident: bool,
}

pub(super) const RAW_JSON: RustScalar = RustScalar {
    rust: "Box<serde_json::value::RawValue>",
    helper: None,
    crates: &[Crate::RawJson],
    is_self_evident: false,
};

/// `is_lenient` asks for numbers that may also be strings, as in BigQuery's export, or `-0`.
pub(super) fn scalar(data_type: &DataType, is_lenient: bool) -> RustScalar {
    let plain = |rust| RustScalar { rust, helper: None, crates: &[], is_self_evident: true };
    let other = |rust, helper, crates| RustScalar { rust, helper, crates, is_self_evident: false };
    let in_micros = |helper| Some(helper).filter(|_| data_type.second_digits() <= Some(MICROS));
    match data_type {
        DataType::Boolean => plain("bool"),
        DataType::Int8 => plain("i8"),
        DataType::Int16 => plain("i16"),
        DataType::Int32 => plain("i32"),
        DataType::Int64 if is_lenient => other("i64", Some(Helper::Integer), &[]),
        DataType::Int64 => plain("i64"),
        DataType::UInt8 => plain("u8"),
        DataType::UInt16 => plain("u16"),
        DataType::UInt32 => plain("u32"),
        DataType::UInt64 => plain("u64"),
        DataType::Float16 => other("f32", None, &[]),
        DataType::Float32 => plain("f32"),
        DataType::Float64 if is_lenient => other("f64", Some(Helper::Float), &[Crate::ExactFloats]),
        DataType::Float64 => RustScalar { crates: &[Crate::ExactFloats], ..plain("f64") },
        DataType::Decimal(_) => other(
            "bigdecimal::BigDecimal",
            Some(Helper::Decimal),
            &[Crate::BigDecimal, Crate::RawJson],
        ),
        DataType::Binary(_) => other("Vec<u8>", Some(Helper::Bytes), &[Crate::Base64]),
        DataType::Null | DataType::Json | DataType::Variant => {
            other("serde_json::Value", None, &[Crate::ExactFloats])
        }
        // chrono stops at nanoseconds.
        _ if data_type.second_digits() > Some(9) => other("String", None, &[]),
        DataType::Date => other("chrono::NaiveDate", None, &[Crate::Chrono]),
        DataType::Time(_) | DataType::SparkTime(_) => {
            other("chrono::NaiveTime", in_micros(Helper::Time), &[Crate::Chrono])
        }
        DataType::Timestamp { zone: None, .. } => {
            other("chrono::NaiveDateTime", in_micros(Helper::DateTime), &[Crate::Chrono])
        }
        DataType::Timestamp { .. } => {
            other("chrono::DateTime<chrono::Utc>", in_micros(Helper::Timestamp), &[Crate::Chrono])
        }
        _ => RustScalar { is_self_evident: *data_type == DataType::STRING, ..plain("String") },
    }
}
