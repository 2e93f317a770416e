//! From the model to `arrow_schema`.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_schema::{DataType as Arrow, Field as ArrowField, IntervalUnit, TimeUnit};
use serde_json::Value;

use super::{
    COLLATION, DESCRIPTION, EXTENSION_METADATA, EXTENSION_NAME, GOOGLE_GEOGRAPHY, GOOGLE_JSON,
    SPARK_METADATA, json_reader, stand_in,
};
use crate::grammar::marker::mark;
use crate::{
    DataType, Decimal, Engine, Error, Field, Interval, Length, Loss, LossKind, MICROS, Metadata,
    Result, Rows, Schema, Step, Trail, Written,
};

/// The levels of fields that Arrow C++, and so pyarrow, opens. A map takes two.
const MAX_LEVELS: usize = 125;

/// The schema as an `arrow_schema::Schema`.
pub fn to_arrow(schema: &Schema) -> Result<Written<arrow_schema::Schema>> {
    schema.check_limits()?;
    let mut writer = ToArrow {
        loosens: schema.rows == Rows::Inferred,
        losses: schema.losses_for(Engine::Typed),
    };
    let mut fields = Cow::Borrowed(&schema.fields);
    if schema.rows == Rows::Inferred {
        let (adapted, losses) = json_reader::adapt(schema);
        fields = Cow::Owned(adapted);
        writer.losses = losses;
    }
    let fields = writer.fields(&fields, &Trail::ROOT, 0)?;
    Ok(Written { output: arrow_schema::Schema::new(fields), losses: writer.losses })
}

struct ToArrow {
    /// Inference, like Spark's, never promises a list without nulls.
    loosens: bool,
    losses: Vec<Loss>,
}

/// Where a type stands.
#[derive(Clone, Copy)]
struct Nesting<'a> {
    trail: &'a Trail<'a>,
    level: usize,
    /// The field's metadata says what the innermost type was.
    is_marked: bool,
}

impl ToArrow {
    fn fields(
        &mut self,
        fields: &[Field],
        parent: &Trail,
        level: usize,
    ) -> Result<Vec<ArrowField>> {
        fields
            .iter()
            .map(|field| self.field(field, &parent.field(&field.name), level + 1))
            .collect()
    }

    fn field(&mut self, field: &Field, trail: &Trail, level: usize) -> Result<ArrowField> {
        // Only the innermost type matters to the marks, and a struct is costly to clone.
        let innermost =
            Some(field.data_type.innermost()).filter(|innermost| !innermost.is_nested());
        let mut marked = Field {
            metadata: field.metadata.clone(),
            ..Field::new("", innermost.cloned().unwrap_or(DataType::Null))
        };
        let is_marked = extension(&marked.data_type).is_none()
            && stand_in(&marked.data_type).is_some()
            && mark(&mut marked, stand_in);
        if let DataType::String(text) = &marked.data_type
            && let Some(collation) = &text.collation
        {
            marked.metadata.insert(COLLATION.into(), collation.name().into());
        }
        let mut arrow = self.part(
            &field.name,
            &field.data_type,
            field.nullable,
            Nesting { trail, level, is_marked },
        )?;
        self.drop_unfit_extension(&mut marked.metadata, &arrow, trail);
        let mut typed = Metadata::new();
        for (key, value) in marked.metadata {
            match value {
                Value::String(text) if key != DESCRIPTION && key != SPARK_METADATA => {
                    drop(arrow.metadata_mut().insert(key, text))
                }
                other => drop(typed.insert(key, other)),
            }
        }
        arrow
            .metadata_mut()
            .extend(field.description.clone().map(|description| (DESCRIPTION, description)));
        arrow
            .metadata_mut()
            .extend((!typed.is_empty()).then(|| (SPARK_METADATA, Value::from(typed).to_string())));
        Ok(arrow)
    }

    /// pyarrow refuses an extension type that it knows on any other storage type.
    fn drop_unfit_extension(&mut self, metadata: &mut Metadata, arrow: &ArrowField, trail: &Trail) {
        let Some(name) = metadata.get(EXTENSION_NAME).and_then(Value::as_str) else { return };
        let fits = match (name, arrow.data_type()) {
            ("arrow.uuid", Arrow::FixedSizeBinary(16)) | ("arrow.bool8", Arrow::Int8) => true,
            _ => !name.starts_with("arrow.") && !arrow.metadata().contains_key(EXTENSION_NAME),
        };
        if !fits {
            let what = format!("the extension type {name} is dropped");
            self.losses.push(Loss::new(
                LossKind::Attribute,
                trail,
                what,
                "its storage type has changed",
            ));
            metadata.remove(EXTENSION_NAME);
            metadata.remove(EXTENSION_METADATA);
        }
    }

    fn part(
        &mut self,
        name: &str,
        data_type: &DataType,
        nullable: bool,
        spot: Nesting,
    ) -> Result<ArrowField> {
        if spot.level > MAX_LEVELS {
            return Err(Error::unsupported(format!(
                "pyarrow opens at most {MAX_LEVELS} levels of nesting"
            ))
            .at(spot.trail));
        }
        let arrow = ArrowField::new(
            name,
            self.data_type(data_type, spot)?,
            nullable || *data_type == DataType::Null,
        );
        Ok(arrow.with_metadata(extension(data_type).unwrap_or_default()))
    }

    fn data_type(&mut self, data_type: &DataType, spot: Nesting) -> Result<Arrow> {
        let Nesting { trail, level, is_marked } = spot;
        if let Some(fitted) = stand_in(data_type) {
            if extension(data_type).is_none() {
                self.losses
                    .extend(Loss::of_stand_in(trail, data_type, &fitted, is_marked, "Arrow"));
            }
            return self.data_type(&fitted, spot);
        }
        Ok(match data_type {
            DataType::List(element) => {
                let spot =
                    Nesting { trail: &trail.step(Step::Element), level: level + 1, is_marked };
                Arrow::List(Arc::new(self.part(
                    "item",
                    &element.data_type,
                    element.nullable || self.loosens,
                    spot,
                )?))
            }
            DataType::Map(key, value) => {
                // Arrow's keys are never null, so they cannot be of the null type.
                let key = if **key == DataType::Null { &DataType::STRING } else { key };
                let key = self.part(
                    "key",
                    key,
                    false,
                    Nesting { trail: &trail.step(Step::Key), level: level + 2, is_marked: false },
                )?;
                let spot = Nesting { trail: &trail.step(Step::Value), level: level + 2, is_marked };
                let value =
                    self.part("value", &value.data_type, value.nullable || self.loosens, spot)?;
                Arrow::Map(
                    Arc::new(ArrowField::new(
                        "entries",
                        Arrow::Struct(vec![key, value].into()),
                        false,
                    )),
                    false,
                )
            }
            DataType::Struct(members) => Arrow::Struct(self.fields(members, trail, level)?.into()),
            DataType::String(text) if text.collation.is_some() && trail.is_in_key() => {
                self.losses.push(Loss::new(
                    LossKind::Attribute,
                    trail,
                    "the collation is dropped",
                    "Arrow has no collations",
                ));
                Arrow::Utf8
            }
            scalar => scalar_type(scalar),
        })
    }
}

/// The marks of Google's BigQuery client.
fn extension(data_type: &DataType) -> Option<arrow_schema::Metadata> {
    match data_type {
        DataType::Json => Some([(EXTENSION_NAME, GOOGLE_JSON)].into()),
        DataType::Geography => Some(
            [(EXTENSION_NAME, GOOGLE_GEOGRAPHY), (EXTENSION_METADATA, r#"{"encoding": "WKT"}"#)]
                .into(),
        ),
        _ => None,
    }
}

/// For a scalar that needs no stand-in.
fn scalar_type(data_type: &DataType) -> Arrow {
    let binary = |name| ArrowField::new(name, Arrow::Binary, false);
    match *data_type {
        DataType::Null => Arrow::Null,
        DataType::Boolean => Arrow::Boolean,
        DataType::Int8 => Arrow::Int8,
        DataType::Int16 => Arrow::Int16,
        DataType::Int32 => Arrow::Int32,
        DataType::Int64 => Arrow::Int64,
        DataType::UInt8 => Arrow::UInt8,
        DataType::UInt16 => Arrow::UInt16,
        DataType::UInt32 => Arrow::UInt32,
        DataType::UInt64 => Arrow::UInt64,
        DataType::Float16 => Arrow::Float16,
        DataType::Float32 => Arrow::Float32,
        DataType::Float64 => Arrow::Float64,
        DataType::Decimal(Decimal { precision: precision @ ..=38, scale }) => {
            Arrow::Decimal128(precision as u8, scale as i8)
        }
        DataType::Decimal(Decimal { precision, scale }) => {
            Arrow::Decimal256(precision as u8, scale as i8)
        }
        DataType::Binary(Length::Exactly(width)) => Arrow::FixedSizeBinary(width as i32),
        DataType::Binary(_) => Arrow::Binary,
        DataType::Date => Arrow::Date32,
        DataType::Time(digits @ ..=3) | DataType::SparkTime(digits @ ..=3) => {
            Arrow::Time32(unit(digits))
        }
        DataType::Time(digits) | DataType::SparkTime(digits) => Arrow::Time64(unit(digits)),
        DataType::Timestamp { precision, ref zone } => {
            Arrow::Timestamp(unit(precision), zone.as_deref().map(Arc::from))
        }
        DataType::Duration(digits) => Arrow::Duration(unit(digits)),
        DataType::Interval(Interval::Between(first, _)) if first.counts_months() => {
            Arrow::Interval(IntervalUnit::YearMonth)
        }
        DataType::Interval(Interval::Between(..)) => Arrow::Duration(unit(MICROS)),
        DataType::Interval(_) => Arrow::Interval(IntervalUnit::MonthDayNano),
        DataType::Variant => Arrow::Struct(
            vec![binary("value"), binary("metadata").with_metadata([("variant", "true")])].into(),
        ),
        DataType::Spatial(spatial) => {
            let srid = spatial.srid.map_or(-1, i64::from).to_string();
            let tags = [
                (if spatial.spherical { "geography" } else { "geometry" }, "true"),
                ("srid", &srid),
            ];
            Arrow::Struct(
                vec![
                    ArrowField::new("srid", Arrow::Int32, false),
                    binary("wkb").with_metadata(tags),
                ]
                .into(),
            )
        }
        _ => Arrow::Utf8,
    }
}

fn unit(digits: u8) -> TimeUnit {
    match digits {
        0 => TimeUnit::Second,
        1..=3 => TimeUnit::Millisecond,
        4..=6 => TimeUnit::Microsecond,
        _ => TimeUnit::Nanosecond,
    }
}
