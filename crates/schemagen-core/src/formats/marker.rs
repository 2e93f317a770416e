//! A type that a format lacks travels in the field's metadata, under its BigQuery name.

use crate::sql::{BigQueryType, SQL_TYPE};
use crate::{DataType, Field, Length, Text};

/// Gives the type that a format writes in place of one it lacks, or `None` if it has it.
pub(super) type StandIn = fn(&DataType) -> Option<DataType>;

/// Marks the field with its innermost type, before a stand-in takes its place.
/// Returns false if that type has no BigQuery name, or does not come back from it.
pub(super) fn mark(field: &mut Field, stand_in: StandIn) -> bool {
    let innermost = uncollated(field.data_type.innermost());
    let gives_it_back = |marker: &BigQueryType| {
        marker.to_model().is_ok_and(|model| {
            model.holds(&innermost)
                && stand_in(&model).is_some()
                && stand_in(&model) == stand_in(&innermost)
        })
    };
    let marker = BigQueryType::for_field(field).filter(gives_it_back);
    marker.map(|marker| field.metadata.insert(SQL_TYPE.into(), marker.to_string().into())).is_some()
}

/// Gives a field the type in its marker, if it still has the stand-in for that type.
pub(super) fn restore(field: &mut Field, stand_in: StandIn) {
    let Some(marker) = BigQueryType::marked_on(field) else { return };
    if marker
        .to_model()
        .is_ok_and(|model| stand_in(&model) == Some(uncollated(field.data_type.innermost())))
    {
        let _valid_as_just_seen = marker.assign_to(field);
    }
}

fn uncollated(data_type: &DataType) -> DataType {
    match data_type {
        DataType::String(text) => DataType::String(Text { length: text.length, collation: None }),
        other => other.clone(),
    }
}

/// The same string or binary without its bound, if it has one.
pub(super) fn unbounded(data_type: &DataType) -> Option<DataType> {
    match data_type {
        DataType::String(text) if text.length != Length::Any => {
            Some(DataType::String(Text { length: Length::Any, collation: text.collation.clone() }))
        }
        DataType::Binary(length) if *length != Length::Any => Some(DataType::BINARY),
        _ => None,
    }
}
