//! The grammar of a type in Spark's dialect and in our extension of it.

use super::{Dialect, Parser};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::text::unknown;
use crate::{
    Collation, DataType, Decimal, Element, Error, Interval, IntervalField, Length, MICROS, Result,
    Spatial, Step, Text, Trail,
};

const SPARK_NAMES: &[&str] = &[
    "STRING",
    "BIGINT",
    "LONG",
    "INT",
    "INTEGER",
    "SMALLINT",
    "SHORT",
    "TINYINT",
    "BYTE",
    "DOUBLE",
    "FLOAT",
    "DECIMAL",
    "BOOLEAN",
    "BINARY",
    "DATE",
    "TIMESTAMP",
    "TIMESTAMP_NTZ",
    "TIME",
    "INTERVAL",
    "CHAR",
    "VARCHAR",
    "VARIANT",
    "VOID",
    "GEOMETRY",
    "GEOGRAPHY",
    "ARRAY",
    "MAP",
    "STRUCT",
];
const EXTENDED_NAMES: &[&str] = &[
    "JSON",
    "BIGNUMERIC",
    "RANGE",
    "DATETIME",
    "BYTES",
    "INT64",
    "FLOAT64",
    "UINT64",
    "DURATION",
    "TIME_OF_DAY",
];

const INTERVAL_FIELDS: [IntervalField; 6] = [
    IntervalField::Year,
    IntervalField::Month,
    IntervalField::Day,
    IntervalField::Hour,
    IntervalField::Minute,
    IntervalField::Second,
];

impl Parser<'_> {
    /// A whole type.
    pub fn data_type(&mut self, trail: &Trail) -> Result<DataType> {
        if self.open("ARRAY", trail)? {
            let element = self.element(&trail.step(Step::Element))?;
            Ok(DataType::List(element))
        } else if self.open("MAP", trail)? {
            let key = self.data_type(&trail.step(Step::Key))?;
            self.expect(",", trail)?;
            Ok(DataType::Map(Box::new(key), self.element(&trail.step(Step::Value))?))
        } else if self.open("STRUCT", trail)? {
            self.members(trail, Self::member).map(DataType::Struct)
        } else {
            self.scalar(trail)
        }
    }

    /// Passes `keyword <`, if that comes next and the nesting allows it.
    pub fn open(&mut self, keyword: &str, trail: &Trail) -> Result<bool> {
        if !self.eat(keyword) {
            return Ok(false);
        }
        if trail.depth() >= MAX_DEPTH {
            return Err(self.locate(too_deep(), trail));
        }
        self.expect("<", trail).map(|()| true)
    }

    fn element(&mut self, trail: &Trail) -> Result<Box<Element>> {
        let data_type = self.data_type(trail)?;
        let nullable = !self.eat("NOT NULL");
        self.expect(">", trail)?;
        Ok(Box::new(Element { data_type, nullable }))
    }

    fn scalar(&mut self, trail: &Trail) -> Result<DataType> {
        let start = self.clone();
        let extended = self.dialect == Dialect::Extended;
        let word = self.word();
        Ok(match word.to_ascii_uppercase().as_str() {
            "" => return Err(self.expected("a type", trail)),
            "VOID" | "NULL" => DataType::Null,
            "BOOLEAN" => DataType::Boolean,
            "TINYINT" | "BYTE" => DataType::Int8,
            "SMALLINT" | "SHORT" => DataType::Int16,
            "INT" | "INTEGER" => DataType::Int32,
            "BIGINT" | "LONG" => DataType::Int64,
            "FLOAT" | "REAL" => DataType::Float32,
            "DOUBLE" => {
                // Hive has this second word too.
                self.eat("PRECISION");
                DataType::Float64
            }
            "DECIMAL" | "DEC" | "NUMERIC" => {
                self.decimal(Decimal { precision: 10, scale: 0 }, trail)?
            }
            "STRING" if extended => self
                .length(trail)
                .and_then(|n| self.text(n.map_or(Length::Any, Length::AtMost), trail))?,
            "STRING" => self.text(Length::Any, trail)?,
            // Generators of DDL for many databases write this for Hive too.
            "VARCHAR" if self.eat("( MAX )") => self.text(Length::Any, trail)?,
            "VARCHAR" => {
                self.required_length(trail).and_then(|n| self.text(Length::Varchar(n), trail))?
            }
            "CHAR" | "CHARACTER" => {
                self.required_length(trail).and_then(|n| self.text(Length::Exactly(n), trail))?
            }
            "BINARY" if extended => {
                DataType::Binary(self.length(trail)?.map_or(Length::Any, Length::Exactly))
            }
            "BINARY" => DataType::BINARY,
            "DATE" => DataType::Date,
            "TIME" => DataType::SparkTime(self.second_digits(trail)?),
            "TIMESTAMP" if self.eat("WITHOUT TIME ZONE") => DataType::DATETIME,
            "TIMESTAMP" | "TIMESTAMP_LTZ" => self.instant(trail)?,
            "TIMESTAMP_NTZ" => {
                DataType::Timestamp { precision: self.second_digits(trail)?, zone: None }
            }
            "INTERVAL" => DataType::Interval(self.interval(trail)?),
            "VARIANT" => DataType::Variant,
            "GEOGRAPHY" if extended && !self.sees("(") => DataType::Geography,
            "GEOGRAPHY" => self.spatial(true, trail)?,
            "GEOMETRY" => self.spatial(false, trail)?,
            other => {
                let found = if extended { self.extension(other, trail)? } else { None };
                let known = [SPARK_NAMES, if extended { EXTENDED_NAMES } else { &[] }];
                found.ok_or_else(|| {
                    start.locate(Error::schema(unknown("type", word, &known.concat())), trail)
                })?
            }
        })
    }

    /// A type that Spark has no name for, or BigQuery's name for one that it has.
    fn extension(&mut self, name: &str, trail: &Trail) -> Result<Option<DataType>> {
        Ok(Some(match name {
            "BOOL" => DataType::Boolean,
            "INT64" => DataType::Int64,
            "UINT8" => DataType::UInt8,
            "UINT16" => DataType::UInt16,
            "UINT32" => DataType::UInt32,
            "UINT64" => DataType::UInt64,
            "FLOAT16" => DataType::Float16,
            "FLOAT64" => DataType::Float64,
            "BIGNUMERIC" | "BIGDECIMAL" => self.decimal(Decimal::BIGNUMERIC, trail)?,
            "BYTES" => DataType::Binary(self.length(trail)?.map_or(Length::Any, Length::AtMost)),
            "DATETIME" => DataType::DATETIME,
            "TIME_OF_DAY" => DataType::Time(self.second_digits(trail)?),
            "DURATION" => DataType::Duration(self.second_digits(trail)?),
            "JSON" => DataType::Json,
            "RANGE" => self.range(trail)?,
            _ => return Ok(None),
        }))
    }

    fn range(&mut self, trail: &Trail) -> Result<DataType> {
        self.expect("<", trail)?;
        let bound = if self.eat("DATE") {
            DataType::Date
        } else if self.eat("DATETIME") {
            DataType::DATETIME
        } else if self.eat("TIMESTAMP") {
            DataType::timestamp(MICROS)
        } else {
            return Err(self.expected("DATE, DATETIME or TIMESTAMP", trail));
        };
        self.expect(">", trail)?;
        Ok(DataType::Range(Box::new(bound)))
    }

    fn length(&mut self, trail: &Trail) -> Result<Option<u64>> {
        self.sees("(").then(|| self.required_length(trail)).transpose()
    }

    fn required_length(&mut self, trail: &Trail) -> Result<u64> {
        self.expect("(", trail)?;
        let length = self.number(trail)?;
        self.expect(")", trail).map(|()| length)
    }

    fn text(&mut self, length: Length, trail: &Trail) -> Result<DataType> {
        let mut collation = None;
        if self.eat("COLLATE") {
            // Spark also takes the qualified name.
            self.eat("SYSTEM . BUILTIN .");
            let start = self.clone();
            let name = if self.sees_string() { self.string(trail)? } else { self.name(trail)? };
            collation = Some(
                Collation::parse(&name)
                    .ok_or_else(|| start.expected("a collation such as UTF8_LCASE", trail))?,
            );
        }
        Ok(DataType::String(Text { length, collation }))
    }

    fn decimal(&mut self, default: Decimal, trail: &Trail) -> Result<DataType> {
        let start = self.clone();
        if !self.eat("(") {
            return Ok(DataType::Decimal(default));
        }
        let precision = self.number(trail)?;
        let scale = if self.eat(",") { self.number(trail)? } else { 0 };
        self.expect(")", trail)?;
        let limit = if self.dialect == Dialect::Extended {
            Decimal::MAX_DIGITS
        } else {
            Decimal::SPARK_DIGITS
        };
        if !(1..=limit).contains(&precision) || scale > precision {
            let message = format!(
                "decimal({precision},{scale}) needs a precision of 1 to {limit}, and no greater scale"
            );
            return Err(start.locate(Error::schema(message), trail));
        }
        Ok(DataType::decimal(precision, scale))
    }

    fn second_digits(&mut self, trail: &Trail) -> Result<u8> {
        let start = self.clone();
        let limit = if self.dialect == Dialect::Extended { 12 } else { 9 };
        match self.length(trail)? {
            None => Ok(MICROS),
            Some(digits) if digits <= limit => Ok(digits as u8),
            Some(_) => {
                Err(start
                    .locate(Error::schema(format!("a second has at most {limit} digits")), trail))
            }
        }
    }

    fn instant(&mut self, trail: &Trail) -> Result<DataType> {
        let precision = self.second_digits(trail)?;
        self.eat("WITH LOCAL TIME ZONE");
        if self.dialect == Dialect::Extended && self.eat("AT TIME ZONE") {
            return Ok(DataType::Timestamp { precision, zone: Some(self.string(trail)?) });
        }
        Ok(DataType::timestamp(precision))
    }

    fn interval(&mut self, trail: &Trail) -> Result<Interval> {
        if self.dialect == Dialect::Extended && self.sees("(") {
            return self.second_digits(trail).map(Interval::Mixed);
        }
        let field = |parser: &mut Self| {
            INTERVAL_FIELDS.into_iter().find(|field| parser.eat(&field.to_string()))
        };
        let Some(first) = field(self) else { return Ok(Interval::SparkCalendar) };
        if !self.eat("TO") {
            return Ok(Interval::Between(first, first));
        }
        let start = self.clone();
        let last = field(self)
            .filter(|last| *last > first && last.counts_months() == first.counts_months());
        last.map(|last| Interval::Between(first, last))
            .ok_or_else(|| start.expected("a finer field of the same family", trail))
    }

    /// Takes an SRID, as DDL has it, or the name of a reference system, as Spark's JSON has it.
    fn spatial(&mut self, spherical: bool, trail: &Trail) -> Result<DataType> {
        self.expect("(", trail)?;
        let named = [("OGC : CRS84", 4326), ("OGC : CRS83", 4269), ("OGC : CRS27", 4267)];
        let srid = match named.into_iter().find(|(name, _)| self.eat(name)) {
            Some((_, srid)) => Some(srid),
            None => {
                let _authority = self.eat("SRID :") || self.eat("EPSG :") || self.eat("ESRI :");
                if self.eat("ANY") { None } else { Some(self.number(trail)?) }
            }
        };
        self.eat(", SPHERICAL");
        self.expect(")", trail)?;
        Ok(DataType::Spatial(Spatial { spherical, srid }))
    }
}
