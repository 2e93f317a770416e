//! A table's `CHAR` and `VARCHAR` are strings in its DataFrame, with the declared type in metadata.

use super::DECLARED_TYPE;
use crate::syntax::{Dialect, parse_type};
use crate::{DataType, Field, Length};

/// Gives the strings of a field the lengths that its metadata declares. The metadata stays, so
/// that the field can be written as it was.
pub(crate) fn restore(field: &mut Field) {
    if let Some(declared) = declared(field) {
        for_each_string(&mut field.data_type, &declared, &mut |length, declared| {
            *length = declared
        });
    }
}

/// Undoes [`restore`]. Metadata that the type no longer agrees with is dropped.
pub(super) fn hide(field: &mut Field) {
    let Some(declared) = declared(field) else { return };
    let mut agrees = true;
    let has_same_shape =
        for_each_string(&mut field.data_type, &declared, &mut |length, declared| {
            agrees &= *length == declared
        });
    if agrees && has_same_shape {
        for_each_string(&mut field.data_type, &declared, &mut |length, _| *length = Length::Any);
    } else {
        field.metadata.remove(DECLARED_TYPE);
    }
}

fn declared(field: &Field) -> Option<DataType> {
    parse_type(field.metadata.get(DECLARED_TYPE)?.as_str()?, Dialect::Spark).ok()
}

/// Calls `visit` with the length of each string and the declared one. Returns whether the two types
/// have their strings in the same places.
fn for_each_string(
    actual: &mut DataType,
    declared: &DataType,
    visit: &mut dyn FnMut(&mut Length, Length),
) -> bool {
    match (actual, declared) {
        (DataType::String(actual), DataType::String(declared)) => {
            visit(&mut actual.length, declared.length);
            true
        }
        (DataType::Struct(actual), DataType::Struct(declared)) => {
            let has_as_many = actual.len() == declared.len();
            has_as_many
                && actual.iter_mut().zip(declared).all(|(one, other)| {
                    for_each_string(&mut one.data_type, &other.data_type, visit)
                })
        }
        (actual, declared)
            if std::mem::discriminant(actual) == std::mem::discriminant(declared) =>
        {
            actual
                .parts_mut()
                .zip(declared.parts())
                .all(|((_, one), (_, other))| for_each_string(one, other, visit))
        }
        _ => false,
    }
}
