//! The columns that Spark makes of `key=value` folders.

use std::collections::BTreeSet;
use std::path::Path;

use schemagen_core::compare::join_or_json;
use schemagen_core::{DataType, Field, MICROS};

use crate::values::{Moment, Numeral};

#[derive(Debug, Clone, Default)]
pub(crate) struct Partitions {
    pub columns: Vec<Field>,
    /// Each key with each of its values.
    pub values: BTreeSet<(String, String)>,
    /// Some file is in a folder that Spark does not enter by default.
    pub has_plain_folders: bool,
}

impl Partitions {
    pub fn of(sources: &[schemagen_core::sources::Source]) -> Self {
        let mut partitions = Self::default();
        for folder in sources.iter().filter_map(|source| source.relative().parent()) {
            partitions.add(folder);
        }
        partitions
    }

    fn add(&mut self, folder: &Path) {
        for name in folder {
            let name = name.to_string_lossy();
            let Some((key, value)) = name.split_once('=').filter(|(key, _)| !key.is_empty()) else {
                self.has_plain_folders = true;
                continue;
            };
            let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
            let (key, data_type) = (decode(key), type_of(&decode(value)));
            if data_type != DataType::Null {
                self.values.insert((key.to_string(), decode(value).into_owned()));
            }
            match self.columns.iter_mut().find(|column| column.name.eq_ignore_ascii_case(&key)) {
                Some(column) => column.data_type = join(&column.data_type, &data_type),
                None => self.columns.push(Field::new(key, data_type)),
            }
        }
    }
}

fn type_of(value: &str) -> DataType {
    let number = Numeral::parse(value.as_bytes());
    match (number, Moment::parse(value.as_bytes())) {
        _ if value == "__HIVE_DEFAULT_PARTITION__" => DataType::Null,
        _ if value.parse::<i32>().is_ok() => DataType::Int32,
        _ if value.parse::<i64>().is_ok() => DataType::Int64,
        (Some(number), _) if number.is_integer && number.whole() <= 38 => {
            DataType::decimal(number.whole(), 0)
        }
        (Some(_), _) => DataType::Float64,
        (_, Some(moment)) if moment.standard_type() == Some(DataType::Date) => DataType::Date,
        (_, Some(moment))
            if moment.standard_type() == Some(DataType::DATETIME) && value.contains(' ') =>
        {
            DataType::timestamp(MICROS)
        }
        _ => DataType::STRING,
    }
}

fn join(left: &DataType, right: &DataType) -> DataType {
    match (left, right, join_or_json(left, right)) {
        (DataType::Date, both @ DataType::Timestamp { .. }, _)
        | (both @ DataType::Timestamp { .. }, DataType::Date, _) => both.clone(),
        (.., DataType::Json) => DataType::STRING,
        (.., joined) => joined,
    }
}
