//! Whether a string is a date or a time.

use schemagen_core::engines::{Effect, Reading};
use schemagen_core::values::{Literal, Moment};
use schemagen_core::{DataType, Engine, MICROS};

use super::tally::Traits;

pub(super) fn classify(text: &[u8], reading: &Reading, like_spark: bool) -> Traits {
    let judge = |data_type: &DataType| {
        Engine::Spark.rules().judge_with(reading, data_type, Literal::String(text))
    };
    if like_spark {
        // Spark infers a timestamp for all that it reads as one, even if it reads it wrongly.
        let is_read =
            judge(&DataType::timestamp(MICROS)).is_none_or(|misfit| misfit.effect != Effect::Nulls);
        return if is_read { Traits::INSTANT_TEXT } else { Traits::PLAIN_TEXT };
    }
    let formats = [&reading.date_format, &reading.timestamp_format, &reading.local_time_format];
    if formats.iter().any(|format| format.is_some()) {
        let types = [DataType::Date, DataType::timestamp(MICROS), DataType::DATETIME];
        let fits = |data_type: &&DataType| {
            reading.format_for(data_type).is_some() && judge(data_type).is_none()
        };
        if let Some(data_type) = types.iter().find(fits) {
            let is_standard =
                Moment::parse(text).and_then(Moment::standard_type).as_ref() == Some(data_type);
            return if is_standard {
                of_standard(data_type, text)
            } else {
                of_type(data_type).with(Traits::OWN_FORMAT)
            };
        }
    }
    // A format takes the place of the usual form.
    match Moment::parse(text).and_then(Moment::standard_type) {
        Some(data_type) if reading.format_for(&data_type).is_none() => {
            of_standard(&data_type, text)
        }
        _ => Traits::PLAIN_TEXT,
    }
}

fn of_standard(data_type: &DataType, text: &[u8]) -> Traits {
    of_type(data_type).with(if text.ends_with(b"UTC") { Traits::ZONE_NAME } else { Traits::NONE })
}

fn of_type(data_type: &DataType) -> Traits {
    match data_type {
        DataType::Date => Traits::DATE_TEXT,
        DataType::Timestamp { zone: None, .. } => Traits::LOCAL_TIME_TEXT,
        _ => Traits::INSTANT_TEXT,
    }
}
