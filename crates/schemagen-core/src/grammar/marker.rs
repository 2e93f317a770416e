//! A type that a format lacks travels in the field's metadata, under its BigQuery name.

use super::bigquery_type::BigQueryType;
use crate::{DataType, Field, Length, Text};

/// The metadata key for a BigQuery type that the field's own type does not give back.
/// Spark's BigQuery connector marks JSON with it.
pub const SQL_TYPE: &str = "sqlType";

/// Gives the type that a format writes in place of one it lacks, or `None` if it has it.
pub type StandIn = fn(&DataType) -> Option<DataType>;

/// Marks the field with its innermost type, before a stand-in takes its place.
/// Returns false if that type has no BigQuery name, or does not come back from it.
pub fn mark(field: &mut Field, stand_in: StandIn) -> bool {
    let innermost = uncollated(field.data_type.innermost());
    let gives_it_back = |marker: &BigQueryType| {
        marker.to_model().is_ok_and(|model| {
            model.holds(&innermost)
                && stand_in(&model).is_some()
                && stand_in(&model) == stand_in(&innermost)
        })
    };
    let Some(marker) = BigQueryType::for_field(field).filter(gives_it_back) else { return false };
    field.metadata.insert(SQL_TYPE.into(), marker.to_string().into());
    true
}

/// Gives a field the type in its marker, if it still has the stand-in for that type.
pub fn restore(field: &mut Field, stand_in: StandIn) {
    let Some(marker) = BigQueryType::marked_on(field) else { return };
    if marker
        .to_model()
        .is_ok_and(|model| stand_in(&model) == Some(uncollated(field.data_type.innermost())))
    {
        let _valid_as_just_seen = marker.assign_to(field);
    }
}

/// Marks a field that was made from `olds` as they were, where its type allows. BigQuery cannot
/// turn a BIGNUMERIC into a NUMERIC, however few its digits.
pub fn keep_spelling<'a>(field: &mut Field, olds: impl Iterator<Item = &'a Field> + Clone) {
    field.metadata.remove(SQL_TYPE);
    let Some(marked) = olds.clone().find(|old| old.metadata.contains_key(SQL_TYPE)) else { return };
    let (marker, innermost) = (marked.metadata.get(SQL_TYPE), field.data_type.innermost());
    let is_unchanged = |old: &Field| {
        old.metadata.get(SQL_TYPE) == marker && old.data_type.innermost() == innermost
    };
    let is_big = |old: &Field| {
        BigQueryType::still_marked_on(old).is_some_and(|spelt| spelt.name == "BIGNUMERIC")
    };
    if let Some(marker) = marker.filter(|_| olds.clone().all(is_unchanged)) {
        field.metadata.insert(SQL_TYPE.into(), marker.clone());
    } else if let DataType::Decimal(decimal) = innermost
        && BigQueryType::for_model(innermost).is_some_and(|usual| usual.name == "NUMERIC")
        && olds.clone().any(is_big)
    {
        let marker = format!("BIGNUMERIC({}, {})", decimal.precision, decimal.scale);
        field.metadata.insert(SQL_TYPE.into(), marker.into());
    }
}

fn uncollated(data_type: &DataType) -> DataType {
    match data_type {
        DataType::String(text) => DataType::String(Text { length: text.length, collation: None }),
        other => other.clone(),
    }
}

/// The same string or binary without its bound, if it has one.
pub fn unbounded(data_type: &DataType) -> Option<DataType> {
    match data_type {
        DataType::String(text) if text.length != Length::Any => {
            Some(DataType::String(Text { length: Length::Any, collation: text.collation.clone() }))
        }
        DataType::Binary(length) if *length != Length::Any => Some(DataType::BINARY),
        _ => None,
    }
}
