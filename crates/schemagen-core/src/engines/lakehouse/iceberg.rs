//! The changes that an Iceberg table takes with no rewrite.

use super::iceberg_types::{DEFAULTS, parse, spell, stand_in};
use super::{FORMAT_VERSION, Identities, iceberg_fit, obstacle_to_option, property};
use crate::engines::spark::Spark;
use crate::engines::{Alteration, Altered, ColumnIds, EngineRules, Fitted, Misfit, TypeInField};
use crate::grammar::marker::SQL_TYPE;
use crate::values::Literal;
use crate::{DataType, Engine, Field, Partitioning, Path, Rule, Schema, Trail};

const NO_PROMOTION: &str = "Iceberg has no such promotion";

pub(in crate::engines) struct Iceberg;

impl EngineRules for Iceberg {
    fn name(&self) -> &'static str {
        "iceberg"
    }

    fn title(&self) -> &'static str {
        "Iceberg"
    }

    fn loader(&self) -> Option<Engine> {
        Some(Engine::Spark)
    }

    fn fit(&self, schema: &Schema) -> Fitted {
        iceberg_fit::fit(schema)
    }

    /// A `uuid` is a string to us, and a marker tells the two apart.
    fn as_table(&self, schema: &Schema) -> Fitted {
        let (mut table, identities) =
            (self.fit(schema), Identities::of(schema, Engine::Iceberg).unwrap_or_default());
        table.schema.rewrite(|trail, field| {
            let mut marker = None;
            field.rewrite_types(trail, |trail, data_type| {
                marker = identities.spelling(trail, data_type).or(marker)
            });
            field.metadata.extend(marker.map(|spelling| (SQL_TYPE.to_owned(), spelling.into())));
        });
        table
    }

    fn fit_type(&self, data_type: &DataType) -> DataType {
        stand_in(data_type)
    }

    fn type_name(&self, TypeInField { data_type, field }: TypeInField) -> String {
        let marker = field.and_then(|field| field.metadata.get(SQL_TYPE)?.as_str());
        let is_its =
            |marker: &&str| parse(marker, &Trail::ROOT, &mut Vec::new()).as_ref() == Ok(data_type);
        marker.filter(is_its).map_or_else(|| spell(data_type), str::to_owned)
    }

    fn judge(&self, column: &DataType, value: Literal) -> Option<Misfit> {
        Spark.judge(column, value)
    }

    fn reads(&self, new: &DataType, old: &DataType) -> bool {
        Spark.reads(new, old)
    }

    fn column_ids(&self, old: &Schema, new: &Schema) -> Option<[ColumnIds; 2]> {
        Identities::of_both(old, new, Engine::Iceberg)
    }

    fn fills_old_rows(&self, field: &Field) -> bool {
        field.metadata.contains_key(DEFAULTS[0])
    }

    fn obstacle_in(&self, place: Altered, change: Alteration) -> Option<&'static str> {
        let version =
            property(place, FORMAT_VERSION).and_then(|version| version.parse::<u8>().ok());
        let is_too_old = version.is_some_and(|version| version < 3);
        match change {
            Alteration::Option(option) => obstacle_to_option(place, option),
            _ if place.trail.is_in_key() => Some("Iceberg does not change the keys of a map"),
            Alteration::Add(field) if is_too_old && iceberg_fit::needs_version_3(field) => {
                Some("its type or its default needs format-version 3")
            }
            Alteration::Relax if is_in_key(place) => {
                Some("it identifies a row, so Iceberg requires it")
            }
            Alteration::Metadata(key)
                if key == DEFAULTS[0] && place.new.home_engine() == Some(Engine::Iceberg) =>
            {
                Some("that would change the value in old rows")
            }
            Alteration::Retype { old, new, .. } => match (old.data_type, new.data_type) {
                (DataType::Null, _)
                | (DataType::Int32, DataType::Int64)
                | (DataType::Float32, DataType::Float64) => None,
                (DataType::Decimal(was), DataType::Decimal(is))
                    if was.scale == is.scale && is.holds(*was) =>
                {
                    None
                }
                (DataType::Date, DataType::Timestamp { zone: None, .. }) if version < Some(3) => {
                    Some("Iceberg promotes a date only in format-version 3")
                }
                (DataType::Date, DataType::Timestamp { zone: None, .. }) => {
                    is_partitioned_by_value(place)
                        .then_some("the values of its partitions would change")
                }
                _ => Some(NO_PROMOTION),
            },
            _ => None,
        }
    }
}

/// Whether the field is to identify a row. A schema that has no key of its own keeps the table's.
fn is_in_key(place: Altered) -> bool {
    let says_so = place.new.table.is_some() || place.new.home_engine() == Some(Engine::Iceberg);
    let (schema, path) = (if says_so { place.new } else { place.old }, Path::from(place.trail));
    let keys = schema
        .table
        .iter()
        .flat_map(|table| &table.constraints)
        .filter(|one| one.rule == Rule::PrimaryKey);
    keys.flat_map(|key| &key.columns).any(|column| column.0.starts_with(&path.0))
}

fn is_partitioned_by_value(place: Altered) -> bool {
    let path = Path::from(place.trail);
    [place.old, place.new]
        .iter()
        .flat_map(|side| &side.table)
        .flat_map(|table| &table.partitioning)
        .any(|level| match level {
            Partitioning::Column(column) => *column == path,
            Partitioning::Other(text) => text.ends_with(&format!(" {path})")),
            _ => false,
        })
}
