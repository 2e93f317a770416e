//! A scalar type as BigQuery spells it, in a field list, in DDL or in a marker.

use std::fmt;

use crate::engines::TypeInField;
use crate::grammar::marker::SQL_TYPE;
use crate::syntax::{Dialect, Parser};
use crate::text::unknown;
use crate::{DataType, Decimal, Error, Field, Interval, Length, MICROS, Result, Text, Trail};

/// The name that `bq show` prints, then its aliases. Where DDL has another name, that is the first alias.
const NAMES: &[&[&str]] = &[
    &["STRING"],
    &["INTEGER", "INT64", "INT", "SMALLINT", "BIGINT", "TINYINT", "BYTEINT"],
    &["FLOAT", "FLOAT64", "DOUBLE"],
    &["BOOLEAN", "BOOL"],
    &["RECORD", "STRUCT"],
    &["NUMERIC", "DECIMAL"],
    &["BIGNUMERIC", "BIGDECIMAL"],
    &["TIMESTAMP"],
    &["DATE"],
    &["TIME"],
    &["DATETIME"],
    &["BYTES"],
    &["JSON"],
    &["GEOGRAPHY"],
    &["INTERVAL"],
    &["RANGE"],
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BigQueryType {
    /// As `bq show` prints it.
    pub name: &'static str,
    /// The greatest length, or the precision.
    pub size: Option<u64>,
    pub scale: Option<u64>,
    /// What a range is of.
    pub bound: Option<&'static str>,
}

impl BigQueryType {
    fn bare(name: &'static str) -> Self {
        Self { name, size: None, scale: None, bound: None }
    }

    pub fn find(word: &str) -> Option<Self> {
        let names =
            NAMES.iter().find(|names| names.iter().any(|name| name.eq_ignore_ascii_case(word)));
        names.map(|names| Self::bare(names[0]))
    }

    pub fn named(word: &str) -> Result<Self> {
        Self::find(word).ok_or_else(|| Error::schema(unknown("type", word, &NAMES.concat())))
    }

    /// Reads a type with any parameters, such as `NUMERIC(10, 2)`.
    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser::new(text, Dialect::BigQuery);
        let parsed = Self::read(&mut parser, &Trail::ROOT)
            .and_then(|parsed| parser.expect_end(&Trail::ROOT).map(|()| parsed));
        parsed.map_err(|error| Error::schema(error.message()))
    }

    /// Whether a text starts with a type's name.
    pub fn opens(text: &str) -> bool {
        text.trim_start()
            .split(|c: char| !c.is_alphanumeric())
            .next()
            .and_then(Self::find)
            .is_some()
    }

    /// Whether `word` is a type's name, or a slip away from one.
    #[cfg(feature = "text")]
    pub fn is_near_a_name(word: &str) -> bool {
        crate::text::nearest(word, NAMES.concat()).is_some()
    }

    /// Reads the type, with its parameters, that comes next.
    pub fn read(parser: &mut Parser, trail: &Trail) -> Result<Self> {
        if parser.peek_word().is_empty() {
            return Err(parser.expected("a type", trail));
        }
        let mut parsed =
            Self::named(parser.peek_word()).map_err(|error| parser.locate(error, trail))?;
        parser.word();
        if parsed.name == "RANGE" && parser.eat("<") {
            parsed = parsed.of(parser.peek_word()).map_err(|error| parser.locate(error, trail))?;
            parser.word();
            parser.expect(">", trail)?;
        } else if parser.eat("(") {
            parsed.size = Some(parser.number(trail)?);
            if parser.eat(",") {
                parsed.scale = Some(parser.number(trail)?);
            }
            parser.expect(")", trail)?;
        }
        Ok(parsed)
    }

    /// This range, with bounds of the named type.
    pub fn of(self, bound: &str) -> Result<Self> {
        let bounds = ["DATE", "DATETIME", "TIMESTAMP"].map(|name| (name, name));
        let bound = crate::text::choose("range element type", bound, &bounds)
            .map_err(|error| Error::schema(error.message()))?;
        Ok(Self { bound: Some(bound), ..self })
    }

    pub fn to_model(self) -> Result<DataType> {
        let length = self.size.map_or(Length::Any, Length::AtMost);
        Ok(match (self.name, self.size, self.scale) {
            ("STRING", None | Some(1..), None) => {
                DataType::String(Text { length, collation: None })
            }
            ("BYTES", None | Some(1..), None) => DataType::Binary(length),
            ("NUMERIC", ..) => self.decimal(Decimal::NUMERIC)?,
            ("BIGNUMERIC", ..) => self.decimal(Decimal::BIGNUMERIC)?,
            ("TIMESTAMP", None | Some(6), None) => DataType::timestamp(MICROS),
            ("TIMESTAMP", Some(12), None) => DataType::timestamp(12),
            ("INTEGER", None, None) => DataType::Int64,
            ("FLOAT", None, None) => DataType::Float64,
            ("BOOLEAN", None, None) => DataType::Boolean,
            ("DATE", None, None) => DataType::Date,
            ("TIME", None, None) => DataType::Time(MICROS),
            ("DATETIME", None, None) => DataType::DATETIME,
            ("JSON", None, None) => DataType::Json,
            ("GEOGRAPHY", None, None) => DataType::Geography,
            ("INTERVAL", None, None) => DataType::Interval(Interval::Mixed(MICROS)),
            ("RANGE", None, None) => {
                let bound =
                    self.bound.ok_or_else(|| Error::schema("a RANGE needs its element type"))?;
                DataType::Range(Box::new(Self::bare(bound).to_model()?))
            }
            ("RECORD", ..) => return Err(Error::schema("a RECORD needs its fields")),
            _ => {
                return Err(Error::schema(format!(
                    "{self} is not a valid type: its parameters do not apply"
                )));
            }
        })
    }

    fn decimal(self, bare: Decimal) -> Result<DataType> {
        let (max_scale, max_whole) = (u64::from(bare.scale), u64::from(bare.whole_digits()));
        match (self.size, self.scale.unwrap_or(0)) {
            (None, _) if self.scale.is_none() => Ok(DataType::Decimal(bare)),
            (Some(precision), scale)
                if scale <= max_scale
                    && (scale.max(1)..=scale + max_whole).contains(&precision) =>
            {
                Ok(DataType::decimal(precision as u16, scale as u16))
            }
            _ => Err(Error::schema(format!(
                "{} needs a scale of 0 to {max_scale} and a precision from the scale to {max_whole} more",
                self.name
            ))),
        }
    }

    /// The narrowest BigQuery type of the same sort, if `data_type` is a scalar that has one.
    pub fn for_model(data_type: &DataType) -> Option<Self> {
        let sized = |name, length: Length| Self {
            size: length.limit().filter(|limit| (1..=i64::MAX as u64).contains(limit)),
            ..Self::bare(name)
        };
        Some(match data_type {
            DataType::Boolean => Self::bare("BOOLEAN"),
            DataType::Decimal(_) | DataType::UInt64 => {
                return Self::for_decimal(data_type.as_decimal()?);
            }
            _ if data_type.integer_range().is_some() => Self::bare("INTEGER"),
            DataType::Float16 | DataType::Float32 | DataType::Float64 => Self::bare("FLOAT"),
            DataType::Null => Self::bare("STRING"),
            DataType::String(text) => sized("STRING", text.length),
            DataType::Binary(length) => sized("BYTES", *length),
            DataType::Date => Self::bare("DATE"),
            DataType::Time(_) | DataType::SparkTime(_) => Self::bare("TIME"),
            DataType::Timestamp { zone: None, .. } => Self::bare("DATETIME"),
            DataType::Timestamp { precision, .. } => {
                Self { size: (*precision > 9).then_some(12), ..Self::bare("TIMESTAMP") }
            }
            DataType::Duration(_) | DataType::Interval(_) => Self::bare("INTERVAL"),
            DataType::Json | DataType::Variant => Self::bare("JSON"),
            _ if DataType::Geography.holds(data_type) => Self::bare("GEOGRAPHY"),
            DataType::Range(bound) => {
                return Self::bare("RANGE").of(Self::for_model(bound)?.name).ok();
            }
            _ => return None,
        })
    }

    fn for_decimal(decimal: Decimal) -> Option<Self> {
        let (name, bare) = [("NUMERIC", Decimal::NUMERIC), ("BIGNUMERIC", Decimal::BIGNUMERIC)]
            .into_iter()
            .find(|(_, bare)| bare.holds(decimal))?;
        if decimal == bare {
            return Some(Self::bare(name));
        }
        // BigQuery's pages disagree on whether the precision may equal the scale.
        let size = decimal.precision.max(decimal.scale + 1);
        Some(Self {
            size: Some(size.into()),
            scale: Some(decimal.scale.into()),
            ..Self::bare(name)
        })
    }

    /// The type in a field's marker, whether or not it still fits the field.
    pub fn marked_on(field: &Field) -> Option<Self> {
        Self::parse(field.metadata.get(SQL_TYPE)?.as_str()?).ok()
    }

    /// The type in a field's marker, if it is a spelling of the field's innermost type.
    pub fn still_marked_on(field: &Field) -> Option<Self> {
        Self::marked_on(field).filter(|marked| marked.spells(field.data_type.innermost()))
    }

    fn spells(self, data_type: &DataType) -> bool {
        self.to_model().is_ok_and(|model| model == *data_type)
    }

    /// How to write a type: as its field once spelt it, or else in the usual way.
    pub fn for_column(column: TypeInField) -> Option<Self> {
        let marked = column.field.and_then(Self::marked_on);
        marked
            .filter(|marked| marked.spells(column.data_type))
            .or_else(|| Self::for_model(column.data_type))
    }

    /// Like [`for_column`](Self::for_column), for a field's innermost type.
    pub fn for_field(field: &Field) -> Option<Self> {
        Self::for_column(TypeInField { data_type: field.data_type.innermost(), field: Some(field) })
    }

    /// Makes this the innermost type of `field`, and marks a spelling that the model alone would
    /// not give back, such as `BIGNUMERIC(10, 2)`.
    pub fn assign_to(self, field: &mut Field) -> Result<()> {
        let mut model = self.to_model()?;
        if matches!(model, DataType::Decimal(_)) && Self::for_model(&model) != Some(self) {
            field.metadata.insert(SQL_TYPE.into(), self.to_string().into());
        } else {
            field.metadata.remove(SQL_TYPE);
        }
        let innermost = field.data_type.innermost_mut();
        if let (DataType::String(new), DataType::String(old)) = (&mut model, &mut *innermost) {
            new.collation = old.collation.take();
        }
        *innermost = model;
        Ok(())
    }
}

/// As DDL writes it.
impl fmt::Display for BigQueryType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.name {
            "INTEGER" => "INT64",
            "FLOAT" => "FLOAT64",
            "BOOLEAN" => "BOOL",
            other => other,
        })?;
        match (self.size, self.scale, self.bound) {
            (Some(size), Some(scale), _) => write!(f, "({size}, {scale})"),
            (Some(size), None, _) => write!(f, "({size})"),
            (None, _, Some(bound)) => write!(f, "<{bound}>"),
            (None, _, None) => Ok(()),
        }
    }
}
