//! Arrow's integration JSON, and the serde form of arrow-rs.

mod read;
mod write;

use arrow_schema::{IntervalUnit, TimeUnit};

use self::read::read;
use self::write::write;
use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "arrow-json",
    engine: None,
    extensions: &["json"],
    also_holds: Some("rows"),
    readers: &[Reader::Text { sniff, read: |text| read(text).map(Into::into) }],
    writer: Some(Writer::new(&["json"], Render::Text(write))),
};

const TIME_UNITS: [(&str, TimeUnit); 4] = [
    ("SECOND", TimeUnit::Second),
    ("MILLISECOND", TimeUnit::Millisecond),
    ("MICROSECOND", TimeUnit::Microsecond),
    ("NANOSECOND", TimeUnit::Nanosecond),
];
const INTERVAL_UNITS: [(&str, IntervalUnit); 3] = [
    ("YEAR_MONTH", IntervalUnit::YearMonth),
    ("DAY_TIME", IntervalUnit::DayTime),
    ("MONTH_DAY_NANO", IntervalUnit::MonthDayNano),
];

fn sniff(text: &SchemaText) -> Claim {
    let has_batches = text
        .json_root()
        .is_some_and(|root| root["batches"].is_array() && root["schema"].is_object());
    let is_arrows = |field: &serde_json::Value| {
        let has = |key| field.get(key).is_some();
        let is_serde_form =
            has("data_type") && has("nullable") && (has("dict_id") || has("metadata"));
        has("name") && (is_serde_form || field["type"]["name"].is_string())
    };
    if has_batches || text.json_fields().first().is_some_and(is_arrows) {
        Claim::Sure
    } else if text
        .json_fields()
        .iter()
        .any(|field| field.get("data_type").and(field.get("nullable")).is_some())
    {
        Claim::Possible
    } else {
        Claim::No
    }
}
