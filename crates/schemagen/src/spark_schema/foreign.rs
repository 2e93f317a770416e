//! The types of other crates, each behind the feature of its name.

#[cfg(feature = "bigdecimal")]
plain!(crate::DataType::STRING => bigdecimal::BigDecimal);

#[cfg(feature = "rust_decimal")]
plain!(crate::DataType::STRING => rust_decimal::Decimal);

#[cfg(feature = "uuid")]
plain!(crate::DataType::STRING => uuid::Uuid);

#[cfg(feature = "indexmap")]
mod for_indexmap {
    use crate::__private::{list, map};

    around!(map => [K, T, S] indexmap::IndexMap<K, T, S>);
    around!(list => [T, S] indexmap::IndexSet<T, S>);
}

#[cfg(feature = "chrono")]
mod for_chrono {
    use schemagen_core::MICROS;

    use crate::{DataType, Element, SparkSchema};

    plain!(DataType::Date => chrono::NaiveDate);
    plain!(DataType::Time(MICROS) => chrono::NaiveTime);
    plain!(DataType::DATETIME => chrono::NaiveDateTime);
    plain!(DataType::STRING => chrono::Weekday, chrono::Month);
    // Seconds and nanoseconds.
    plain!(DataType::list(DataType::Int64, false) => chrono::TimeDelta);

    impl<Zone: chrono::TimeZone> SparkSchema for chrono::DateTime<Zone> {
        fn element() -> Element {
            Element { data_type: DataType::timestamp(MICROS), nullable: false }
        }
    }
}

#[cfg(feature = "jiff")]
mod for_jiff {
    use schemagen_core::MICROS;

    use crate::DataType;

    plain!(DataType::timestamp(MICROS) => jiff::Timestamp);
    plain!(DataType::Date => jiff::civil::Date);
    plain!(DataType::Time(MICROS) => jiff::civil::Time);
    plain!(DataType::DATETIME => jiff::civil::DateTime);
    // Spark reads neither `[Europe/Oslo]` nor ISO 8601 durations.
    plain!(DataType::STRING => jiff::ZonedDateTime, jiff::Span, jiff::SignedDuration);
}

#[cfg(feature = "time")]
mod for_time {
    use schemagen_core::MICROS;

    use crate::DataType;

    /// time writes text only if some crate in the build has turned on its `serde-human-readable`.
    /// Otherwise it writes arrays of numbers.
    fn if_text(text: DataType, otherwise: DataType) -> DataType {
        if serde_json::to_value(time::Date::MIN).is_ok_and(|written| written.is_string()) {
            text
        } else {
            otherwise
        }
    }

    fn parts() -> DataType {
        DataType::list(DataType::Int64, false)
    }

    plain!(if_text(DataType::timestamp(MICROS), parts()) => time::OffsetDateTime);
    plain!(if_text(DataType::DATETIME, parts()) => time::PrimitiveDateTime);
    plain!(if_text(DataType::Date, parts()) => time::Date);
    plain!(if_text(DataType::Time(MICROS), parts()) => time::Time);
    plain!(if_text(DataType::STRING, parts()) => time::Duration, time::UtcOffset);
    plain!(if_text(DataType::STRING, DataType::UInt8) => time::Weekday, time::Month);
}

#[cfg(feature = "serde_json")]
mod for_serde_json {
    use crate::__private::{json, with_nullable};
    use crate::{DataType, Element, SparkSchema};

    plain!(DataType::Json => serde_json::Number, serde_json::Map<String, serde_json::Value>);

    impl SparkSchema for serde_json::Value {
        fn element() -> Element {
            with_nullable(json(), true)
        }
    }

    impl SparkSchema for serde_json::value::RawValue {
        fn element() -> Element {
            serde_json::Value::element()
        }
    }
}
