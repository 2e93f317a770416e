//! The changes that a BigQuery table takes in place.

use super::{BigQuery, DEFAULT};
use crate::engines::{Alteration, EngineRules, TypeInField};
use crate::grammar::bigquery_type::BigQueryType;
use crate::values::SAFE_INTEGER_DIGITS;
use crate::{DataType, Length};

const REWRITE: &str = "BigQuery must rewrite the table";

/// Both types are BigQuery's own.
pub(super) fn reads_json(new: &DataType, old: &DataType) -> bool {
    match (new, old) {
        _ if new == old => true,
        // JSON keeps a number only as a 64-bit integer or a double.
        (DataType::Json, _) => !old.has_any(|part| {
 matches!(BigQuery.fit_type(part), DataType::Decimal(decimal) if decimal.precision > SAFE_INTEGER_DIGITS.into())
}),
        // A timestamp may also be a number.
        (DataType::String(_), DataType::Timestamp { zone: Some(_), .. }) => false,
        (DataType::String(text), _) if text.length == Length::Any => old.is_written_as_text(),
        // A decimal also takes a whole number that is written as `1.0`.
        (DataType::Int64, DataType::Decimal(_)) => false,
        _ => !new.is_nested() && new.holds(old),
    }
}

pub(super) fn obstacle(change: Alteration) -> Option<&'static str> {
    match change {
        Alteration::Add(field) if field.metadata.contains_key(DEFAULT) => {
            Some("BigQuery needs two steps: add the column, then set its default")
        }
        Alteration::Add(_)
        | Alteration::Option(_)
        | Alteration::Relax
        | Alteration::Metadata(_) => None,
        Alteration::Insert => Some("BigQuery adds a column only at the end"),
        Alteration::Move | Alteration::Partitioning => Some(REWRITE),
        Alteration::Retype { old, new, is_in_array } => {
            let (old_type, new_type) =
                (BigQuery.fit_type(old.data_type), BigQuery.fit_type(new.data_type));
            let (old, new) = (
                TypeInField { data_type: &old_type, ..old },
                TypeInField { data_type: &new_type, ..new },
            );
            let is_same = old_type == new_type && kind(old) == kind(new);
            (!is_same && (is_in_array || !can_alter(old, new))).then_some(REWRITE)
        }
    }
}

/// The name of a type without its parameters.
fn kind(column: TypeInField) -> Option<&'static str> {
    Some(BigQueryType::for_column(column)?.name)
}

/// Whether `ALTER COLUMN` makes this widening.
fn can_alter(old: TypeInField, new: TypeInField) -> bool {
    if let (DataType::String(old), DataType::String(new)) = (old.data_type, new.data_type) {
        return old.collation == new.collation;
    }
    matches!(
        (kind(old), kind(new)),
        (Some("BYTES"), Some("BYTES"))
            | (Some("INTEGER" | "NUMERIC"), Some("NUMERIC" | "BIGNUMERIC" | "FLOAT"))
            | (Some("BIGNUMERIC"), Some("BIGNUMERIC"))
    )
}
