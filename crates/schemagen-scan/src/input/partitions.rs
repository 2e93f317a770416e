//! The columns that `key=value` folders give.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use schemagen_core::lattice::Values;
use schemagen_core::sources::Source;
use schemagen_core::values::{Moment, Numeral};
use schemagen_core::{DataType, Decimal, Engine, Field, MICROS};

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// In the order in which the keys first come.
#[derive(Debug, Clone, Default)]
pub(crate) struct Partitions(Vec<Partition>);

#[derive(Debug, Clone)]
pub(crate) struct Partition {
    pub key: String,
    /// All but null.
    values: BTreeSet<String>,
}

impl Partitions {
    pub fn of(sources: &[Source]) -> Self {
        let mut partitions = Self::default();
        let folders: Vec<_> =
            sources.iter().filter_map(|source| source.relative().parent()).collect();
        for name in folders.chunk_by(|a, b| a == b).flat_map(|same| same[0]) {
            if let Some((key, value)) = key_and_value(&name.to_string_lossy()) {
                partitions.add(key, value);
            }
        }
        partitions
    }

    fn add(&mut self, key: &str, value: &str) {
        let [key, value] = [key, value].map(|text| percent_decode_str(text).decode_utf8_lossy());
        let partition = match self.0.iter().position(|known| known.key.eq_ignore_ascii_case(&key)) {
            Some(position) => &mut self.0[position],
            None => self.0.push_mut(Partition { key: key.into_owned(), values: BTreeSet::new() }),
        };
        if value != NULL {
            partition.values.insert(value.into_owned());
        }
    }

    /// The folders from which `engine` fills the column of this name.
    pub fn for_column(&self, name: &str, engine: Engine) -> Option<&Partition> {
        let found = self.0.iter().find(|partition| partition.key.eq_ignore_ascii_case(name));
        found.filter(|_| engine.rules().reads_partition_folders())
    }

    pub fn columns(&self) -> Vec<Field> {
        self.0.iter().map(|partition| Field::new(&partition.key, partition.data_type())).collect()
    }
}

impl Partition {
    /// The values that `engine` does not read under a type.
    pub fn misfits(&self, data_type: &DataType, engine: Engine) -> Vec<&String> {
        let fitted = engine.rules().fit_type(data_type);
        self.values
            .iter()
            .filter(|value| !engine.rules().takes_partition_value(&fitted, value))
            .collect()
    }

    /// The narrowest type that holds `column` and under which `engine` reads every value.
    pub fn wider_type(&self, column: &DataType, engine: Engine) -> DataType {
        let types = Values::of_all([column, &self.data_type()]).types();
        let is_right = |wider: &DataType| {
            engine.rules().reads(wider, column) && self.misfits(wider, engine).is_empty()
        };
        types.into_iter().find(is_right).unwrap_or(DataType::STRING)
    }

    fn data_type(&self) -> DataType {
        let mut types: Vec<_> = self.values.iter().map(|value| type_of(value)).collect();
        // The name of a folder is read as a timestamp even if it has no time.
        if types.contains(&DataType::timestamp(MICROS)) {
            types.retain(|data_type| *data_type != DataType::Date);
        }
        Values::of_all(&types).types().into_iter().next().unwrap_or(DataType::STRING)
    }
}

pub(super) fn key_and_value(folder: &str) -> Option<(&str, &str)> {
    folder.split_once('=').filter(|(key, _)| !key.is_empty())
}

fn type_of(value: &str) -> DataType {
    let moment_type = Moment::parse(value.as_bytes()).and_then(Moment::standard_type);
    match (Numeral::parse(value.as_bytes()), moment_type) {
        _ if value.parse::<i32>().is_ok() => DataType::Int32,
        _ if value.parse::<i64>().is_ok() => DataType::Int64,
        (Some(number), _) if number.is_integer && number.whole() <= Decimal::SPARK_DIGITS => {
            DataType::decimal(number.whole(), 0)
        }
        (Some(_), _) => DataType::Float64,
        (_, Some(DataType::Date)) => DataType::Date,
        (_, Some(DataType::Timestamp { zone: None, .. })) if value.contains(' ') => {
            DataType::timestamp(MICROS)
        }
        _ => DataType::STRING,
    }
}
