//! Turns any schema into one that Iceberg can have.

use std::collections::HashSet;

use super::Identities;
use super::iceberg_types::{DEFAULTS, stand_in};
use crate::engines::Fitted;
use crate::engines::spark::{DECLARED_TYPE, add_partitions};
use crate::grammar::marker::SQL_TYPE;
use crate::{
    DataType, Engine, Error, Field, Loss, LossKind, Path, Remedy, Rows, Schema, Text, Trail,
};

pub(super) fn fit(schema: &Schema) -> Fitted {
    let mut fitted = schema.with_fields(schema.fields.clone());
    let mut losses = schema.losses_for(Engine::Iceberg);
    let of_loader = schema
        .engine_losses
        .iter()
        .filter(|(engine, _)| *engine == Engine::Spark && schema.rows.exist());
    losses.extend(of_loader.map(|(_, loss)| loss.clone()));
    add_partitions(&mut fitted);
    fitted.allow_unstated_nulls();
    let identities = Identities::of(schema, Engine::Iceberg).unwrap_or_default();
    let overridden = Vec::from_iter(schema.declared.iter().flat_map(|one| &one.overridden));
    fitted.rewrite(|trail, field| {
        fit_metadata(field, trail, overridden.contains(&&Path::from(trail)), &mut losses);
        // `unknown` is never required.
        field.nullable |= field.data_type == DataType::Null;
        field.rewrite_types(trail, |trail, data_type| match data_type {
            DataType::List(inner) | DataType::Map(_, inner) => {
                inner.nullable |= inner.data_type == DataType::Null
            }
            DataType::Struct(fields) if fields.is_empty() => {
                let why = "no Parquet file can hold it, and pyiceberg may refuse it";
                losses.push(Loss::new(
                    LossKind::Unreadable,
                    trail,
                    "is a struct with no field",
                    why,
                ));
            }
            DataType::Struct(_) => {}
            // Inferred JSON is just a value of no one type, which Spark reads as a plain string.
            DataType::Json if schema.rows == Rows::Inferred => *data_type = DataType::STRING,
            _ if identities.spelling(trail, data_type).is_some() => {}
            _ => *data_type = fit_scalar(data_type, trail, &mut losses),
        });
        if needs_version_3(field) && !matches!(field.data_type.innermost(), DataType::Struct(_)) {
            losses.push(Loss::new(
                LossKind::Version,
                trail,
                "its type or its default is new",
                "it needs Iceberg's format-version 3",
            ));
        }
    });
    let refusals = refuse_repeated_names(&fitted);
    Fitted { schema: fitted.with_losses(losses), refusals }
}

pub(super) fn needs_version_3(field: &Field) -> bool {
    let is_new = |data_type: &DataType| {
        matches!(
            data_type,
            DataType::Null
                | DataType::Variant
                | DataType::Spatial(_)
                | DataType::Timestamp { precision: 9, .. }
        )
    };
    field.metadata.contains_key(DEFAULTS[0]) || field.data_type.has_any(is_new)
}

fn fit_metadata(field: &mut Field, trail: &Trail, is_retyped: bool, losses: &mut Vec<Loss>) {
    field.description = field.documentation().map(str::to_owned);
    field.metadata.retain(|key, value| {
        let is_default = DEFAULTS.contains(&key.as_str());
        let is_said_otherwise = [SQL_TYPE, DECLARED_TYPE].contains(&key.as_str())
            || key == "description" && value.as_str() == field.description.as_deref();
        if is_default && is_retyped {
            losses.push(Loss::of_metadata(trail, key, "it is a value of the earlier type"));
        } else if !is_default && !is_said_otherwise {
            losses.push(Loss::of_metadata(trail, key, "Iceberg's fields have no metadata"));
        }
        is_default && !is_retyped
    });
}

fn fit_scalar(wanted: &DataType, trail: &Trail, losses: &mut Vec<Loss>) -> DataType {
    let fitted = stand_in(wanted);
    losses.extend(Loss::of_zone(trail, wanted, "Iceberg"));
    match wanted {
        DataType::String(Text { collation: Some(collation), .. }) => {
            let what = format!("the collation {collation} is dropped");
            losses.push(Loss::new(LossKind::Attribute, trail, what, "Iceberg has no collations"));
        }
        DataType::Spatial(_) if fitted != *wanted => {
            losses.push(Loss::retyped(
                LossKind::Retyped,
                trail,
                wanted,
                &fitted,
                "Iceberg needs one reference system",
            ));
        }
        _ => {}
    }
    let is_only_collated =
        matches!(wanted, DataType::String(text) if text.length.limit().is_none());
    if fitted != *wanted && !is_only_collated {
        losses.extend(Loss::of_stand_in(trail, wanted, &fitted, false, "Iceberg"));
    }
    fitted
}

/// Iceberg finds a field by its names with dots between them, so `a.b` may not stand beside `a` with a `b`.
fn refuse_repeated_names(schema: &Schema) -> Vec<Error> {
    let (mut seen, mut refusals) = (HashSet::new(), Vec::new());
    schema.visit(|trail, _, _| {
        let path = Path::from(trail);
        if !seen.insert(Vec::from_iter(path.0.iter().map(|step| step.word())).join(".")) {
            let refusal = Error::unsupported("in Iceberg, another field has the same full name");
            refusals.push(refusal.with_remedy(Remedy::Rename).at(path));
        }
    });
    refusals
}
