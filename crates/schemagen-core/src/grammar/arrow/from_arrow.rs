//! From `arrow_schema` to the model.

use arrow_schema::{DataType as Arrow, Field as ArrowField, IntervalUnit};
use serde_json::Value;

use super::{
    COLLATION, DESCRIPTION, EXTENSION_METADATA, EXTENSION_NAME, GOOGLE_GEOGRAPHY, GOOGLE_JSON,
    SPARK_METADATA, digits, stand_in,
};
use crate::grammar::marker::restore;
use crate::limits::{MAX_DEPTH, too_deep};
use crate::{
    Collation, DataType, Error, Field, Interval, IntervalField, Length, Loss, LossKind, Metadata,
    Result, Schema, Spatial, Step, Trail,
};

/// Reads an `arrow_schema::Schema`. Physical encodings read as the type of their values.
pub fn from_arrow(schema: &arrow_schema::Schema) -> Result<Schema> {
    let mut reader = FromArrow { losses: Vec::new() };
    for key in schema.metadata().keys() {
        reader.losses.push(Loss::of_metadata(
            &Trail::ROOT,
            key,
            "only the metadata of fields is converted",
        ));
    }
    let fields = schema
        .fields()
        .iter()
        .map(|field| reader.field(field, &Trail::ROOT))
        .collect::<Result<_>>()?;
    let schema = Schema::new(fields).with_losses(reader.losses);
    schema.check_limits().map(|()| schema)
}

struct FromArrow {
    losses: Vec<Loss>,
}

impl FromArrow {
    fn field(&mut self, arrow: &ArrowField, parent: &Trail) -> Result<Field> {
        let mut field = self.unnamed(arrow, &parent.field(arrow.name()))?;
        field.name.clone_from(arrow.name());
        if let Some(Value::String(name)) = field.metadata.get(COLLATION)
            && let (Some(collation), DataType::String(text)) =
                (Collation::parse(name), field.data_type.innermost_mut())
        {
            text.collation = Some(collation);
            field.metadata.remove(COLLATION);
        }
        restore(&mut field, stand_in);
        Ok(field)
    }

    fn unnamed(&mut self, arrow: &ArrowField, trail: &Trail) -> Result<Field> {
        // Nulls in a run-end array are in its values.
        let has_null_runs =
            matches!(arrow.data_type(), Arrow::RunEndEncoded(_, values) if values.is_nullable());
        let mut field = Field::new("", self.data_type(arrow.data_type(), trail)?)
            .with_nullable(arrow.is_nullable() || has_null_runs);
        field.metadata = arrow
            .metadata()
            .iter()
            .map(|(key, value)| (key.clone(), value.as_str().into()))
            .collect();
        field.description = take_text(&mut field.metadata, DESCRIPTION);
        if let Some(Ok(spark)) =
            arrow.metadata().get(SPARK_METADATA).map(|json| serde_json::from_str::<Metadata>(json))
        {
            field.metadata.remove(SPARK_METADATA);
            field.metadata.extend(spark);
        }
        field.description = field.description.or_else(|| take_text(&mut field.metadata, "comment"));
        apply_extension(&mut field);
        Ok(field)
    }

    /// A list's element or a map's key or value, for which the model has only a type.
    fn part(&mut self, arrow: &ArrowField, trail: &Trail) -> Result<Field> {
        let part = self.unnamed(arrow, trail)?;
        let keys = part
            .metadata
            .keys()
            .map(String::as_str)
            .chain(part.description.as_ref().map(|_| DESCRIPTION));
        self.losses.extend(
            keys.map(|key| Loss::of_metadata(trail, key, "only named fields keep their metadata")),
        );
        Ok(part)
    }

    fn data_type(&mut self, arrow: &Arrow, trail: &Trail) -> Result<DataType> {
        if arrow.is_nested() && trail.depth() >= MAX_DEPTH {
            return Err(too_deep().at(trail));
        }
        let invalid =
            |what: &str| Error::schema(format!("this Arrow type is invalid: {what}")).at(trail);
        Ok(match arrow {
            Arrow::Null => DataType::Null,
            Arrow::Boolean => DataType::Boolean,
            Arrow::Int8 => DataType::Int8,
            Arrow::Int16 => DataType::Int16,
            Arrow::Int32 => DataType::Int32,
            Arrow::Int64 => DataType::Int64,
            Arrow::UInt8 => DataType::UInt8,
            Arrow::UInt16 => DataType::UInt16,
            Arrow::UInt32 => DataType::UInt32,
            Arrow::UInt64 => DataType::UInt64,
            Arrow::Float16 => DataType::Float16,
            Arrow::Float32 => DataType::Float32,
            Arrow::Float64 => DataType::Float64,
            Arrow::Decimal32(precision, scale)
            | Arrow::Decimal64(precision, scale)
            | Arrow::Decimal128(precision, scale)
            | Arrow::Decimal256(precision, scale) => {
                decimal(*precision, *scale).ok_or_else(|| invalid("a decimal of no digits"))?
            }
            Arrow::Utf8 | Arrow::LargeUtf8 | Arrow::Utf8View => DataType::STRING,
            Arrow::Binary | Arrow::LargeBinary | Arrow::BinaryView => DataType::BINARY,
            Arrow::FixedSizeBinary(width) => DataType::Binary(Length::Exactly(
                u64::try_from(*width).map_err(|_| invalid("a negative width"))?,
            )),
            Arrow::Date32 | Arrow::Date64 => DataType::Date,
            Arrow::Time32(unit) | Arrow::Time64(unit) => DataType::Time(digits(*unit)),
            Arrow::Timestamp(unit, zone) => DataType::Timestamp {
                precision: digits(*unit),
                zone: zone.as_deref().and_then(zone_name),
            },
            Arrow::Duration(unit) => DataType::Duration(digits(*unit)),
            Arrow::Interval(IntervalUnit::YearMonth) => {
                DataType::Interval(Interval::Between(IntervalField::Year, IntervalField::Month))
            }
            Arrow::Interval(IntervalUnit::DayTime) => DataType::Interval(Interval::Mixed(3)),
            Arrow::Interval(IntervalUnit::MonthDayNano) => DataType::Interval(Interval::Mixed(9)),
            Arrow::Dictionary(_, values) => self.data_type(values, trail)?,
            Arrow::RunEndEncoded(_, values) => self.data_type(values.data_type(), trail)?,
            Arrow::List(item)
            | Arrow::LargeList(item)
            | Arrow::ListView(item)
            | Arrow::LargeListView(item)
            | Arrow::FixedSizeList(item, _) => {
                if let Arrow::FixedSizeList(_, size) = arrow {
                    let what = format!("the fixed size of {size} is dropped");
                    self.losses.push(Loss::new(
                        LossKind::Attribute,
                        trail,
                        what,
                        "a list is converted without its size",
                    ));
                }
                let element = self.part(item, &trail.step(Step::Element))?;
                DataType::list(element.data_type, element.nullable)
            }
            Arrow::Map(entries, has_sorted_keys) => {
                if *has_sorted_keys {
                    let what = "the promise that its keys are sorted is dropped";
                    self.losses.push(Loss::new(
                        LossKind::Attribute,
                        trail,
                        what,
                        "a map is converted without an order",
                    ));
                }
                let pair =
                    if let Arrow::Struct(pair) = entries.data_type() { &pair[..] } else { &[] };
                let [key, value] = pair else {
                    return Err(invalid("a map's entries need a key and a value"));
                };
                let (key, value) = (
                    self.part(key, &trail.step(Step::Key))?,
                    self.part(value, &trail.step(Step::Value))?,
                );
                DataType::map(key.data_type, value.data_type, value.nullable)
            }
            Arrow::Struct(members) => {
                let members: Vec<_> = members
                    .iter()
                    .map(|member| self.field(member, trail))
                    .collect::<Result<_>>()?;
                pyspark_type(&members).unwrap_or(DataType::Struct(members))
            }
            Arrow::Union(members, _) => {
                let what = "becomes a struct in which one field is set";
                self.losses.push(Loss::new(
                    LossKind::Reshaped,
                    trail,
                    what,
                    "only Arrow has unions",
                ));
                let members = members
                    .iter()
                    .map(|(_, member)| Ok(self.field(member, trail)?.with_nullable(true)));
                DataType::Struct(members.collect::<Result<_>>()?)
            }
        })
    }
}

fn take_text(metadata: &mut Metadata, key: &str) -> Option<String> {
    let text = metadata.get(key)?.as_str()?.to_owned();
    metadata.remove(key);
    Some(text)
}

fn apply_extension(field: &mut Field) {
    let name = field.metadata.get(EXTENSION_NAME).and_then(Value::as_str).unwrap_or_default();
    let innermost = field.data_type.innermost_mut();
    *innermost = match (name, &*innermost) {
        (GOOGLE_JSON | "arrow.json", DataType::String(_)) => DataType::Json,
        (GOOGLE_GEOGRAPHY, DataType::String(_)) => DataType::Geography,
        ("google:sqlType:datetime", DataType::Timestamp { zone: None, .. }) => innermost.clone(),
        ("google:sqlType:interval", DataType::Interval(_)) => {
            DataType::Interval(Interval::Mixed(crate::MICROS))
        }
        ("arrow.bool8", DataType::Int8) => DataType::Boolean,
        ("google:sqlType:range", DataType::Struct(bounds))
            if let Some(range) = range_of(bounds) =>
        {
            range
        }
        // One that is shredded has more members.
        ("arrow.parquet.variant" | "parquet.variant", DataType::Struct(members))
            if members.iter().any(|member| member.name == "metadata") =>
        {
            DataType::Variant
        }
        _ => return,
    };
    drop_extension(field);
}

/// For a field whose type now says what its extension did.
pub fn drop_extension(field: &mut Field) {
    field.metadata.remove(EXTENSION_NAME);
    field.metadata.remove(EXTENSION_METADATA);
}

fn range_of(bounds: &[Field]) -> Option<DataType> {
    let [start, end] = bounds else { return None };
    let is_bound = [DataType::Date, DataType::DATETIME, DataType::timestamp(crate::MICROS)]
        .contains(&start.data_type);
    (is_bound && start.data_type == end.data_type)
        .then(|| DataType::Range(start.data_type.clone().into()))
}

/// PySpark writes variants and spatial values as structs with a tag on one member.
fn pyspark_type(members: &[Field]) -> Option<DataType> {
    let [_, tagged] = members else { return None };
    let has = |tag| tagged.metadata.get(tag).is_some_and(|value| value == "true");
    match tagged.name.as_str() {
        "metadata" if has("variant") => Some(DataType::Variant),
        "wkb" if has("geometry") || has("geography") => {
            let srid = tagged.metadata.get("srid")?.as_str()?.parse().ok();
            Some(DataType::Spatial(Spatial { spherical: has("geography"), srid }))
        }
        _ => None,
    }
}

/// Arrow's scale may be negative, or greater than the precision.
fn decimal(precision: u8, scale: i8) -> Option<DataType> {
    let (precision, shift) = (u16::from(precision), u16::from(scale.unsigned_abs()));
    (precision > 0).then(|| {
        if scale < 0 {
            DataType::decimal(precision + shift, 0)
        } else {
            DataType::decimal(precision.max(shift), shift)
        }
    })
}

fn zone_name(zone: &str) -> Option<String> {
    match zone {
        "" => None,
        "+00:00" | "Z" | "Etc/UTC" | "utc" => Some("UTC".to_owned()),
        other => Some(other.to_owned()),
    }
}
